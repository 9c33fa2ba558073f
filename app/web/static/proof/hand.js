// A hand's total, what it may do, and what it wins.

import { rankOf } from "./cards.js";

const fraction = (numerator, denominator = 1n) => ({ numerator, denominator });
export const NOTHING = fraction(0n);
const STAKE_BACK = fraction(1n);
const HALF_BACK = fraction(1n, 2n);
const LOWEST_DOUBLE = { "9-11": 9, "10-11": 10 };

export const isAce = (card) => rankOf(card) === "A";
const valueOf = (card) => (isAce(card) ? 1 : Number(rankOf(card)) || 10);

export function score(cards) {
  const hard = cards.reduce((total, card) => total + valueOf(card), 0);
  const soft = hard <= 11 && cards.some(isAce);
  return { total: soft ? hard + 10 : hard, soft };
}

export function isNatural({ cards, fromSplit }) {
  return !fromSplit && cards.length === 2 && score(cards).total === 21;
}

export function legalActions(hand, handCount, rules) {
  const { total } = score(hand.cards);
  if (hand.ended || total >= 21) return [];
  if (hand.cards.length > 2) return ["hit", "stand"];

  const [first, second] = hand.cards;
  const splitAce = hand.fromSplit && isAce(first);
  const kind = rules.split_by === "rank" ? rankOf : valueOf;
  const maySplit =
    handCount < rules.max_hands &&
    kind(first) === kind(second) &&
    (!splitAce || rules.resplit_aces);
  if (splitAce && !rules.hit_split_aces) return maySplit ? ["stand", "split"] : [];

  const actions = ["hit", "stand"];
  const totalFits =
    rules.double_on === "any" || (total >= LOWEST_DOUBLE[rules.double_on] && total <= 11);
  if (totalFits && (!hand.fromSplit || (rules.allow_double_after_split && !splitAce))) {
    actions.push("double");
  }
  if (maySplit) actions.push("split");
  if (rules.allow_surrender && !hand.fromSplit) actions.push("surrender");
  return actions;
}

/** `[result, multiplier]` of a finished hand. */
export function settle(hand, dealer, rules) {
  const mine = score(hand.cards).total;
  const theirs = score(dealer.cards).total;
  if (hand.surrendered) return ["surrender", HALF_BACK];
  if (mine > 21) return ["bust", NOTHING];
  if (isNatural(dealer)) return isNatural(hand) ? ["push", STAKE_BACK] : ["lose", NOTHING];
  if (isNatural(hand)) return ["blackjack", rules.blackjack_multiplier];
  if (theirs > 21 || theirs < mine) return ["win", rules.win_multiplier];
  return theirs === mine ? ["push", STAKE_BACK] : ["lose", NOTHING];
}
