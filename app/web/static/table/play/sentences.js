// What the table says: of refusals, of restrictions, and of the cards to a screen reader.

import { showNet } from "../../shared/amounts.js";
import { cardName } from "../../shared/card.js";
import { isOpen, layOut } from "../../shared/round-layout.js";
import { headline, intervention, netOf, resultLines } from "../../shared/round-result.js";
import { totalOf } from "../../shared/round-view.js";

export const ACTIONS = {
  hit: "Hit",
  stand: "Stand",
  double: "Double",
  split: "Split",
  surrender: "Surrender",
  insurance: "Take insurance",
  no_insurance: "No insurance",
};

const MOVED_ON = "This round had already moved on, so that move was not made. Here it is now.";
const REFUSALS = {
  stale_step: MOVED_ON,
  action_not_allowed: MOVED_ON,
  round_open: "You already have a round in play. Finish this one first.",
  insufficient_funds: "Your balance does not cover that.",
  client_seed_required: "The house has retired your seeds. Deal again to play on with new ones.",
  rate_limited: "That was too fast for the server. Wait a moment and try again.",
};
const LOCKS = {
  other_game: "You are playing another game, so no new round is dealt",
  suspension: "Your account is suspended",
  self_exclusion: "You have excluded yourself from play",
};

export const SESSION_ENDED = "Your session has ended, or its link is not valid.";
export const UNANSWERED =
  "The server has not answered your last move. Trying again is safe: it cannot count twice.";

export const refusal = (error) => REFUSALS[error.code] ?? error.message;

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** "zero-edge" is "Zero edge". */
export const tableName = (name) => name[0].toUpperCase() + name.slice(1).replace(/[-_]/g, " ");

export function showTime(time) {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** Why no round can be dealt at this table now, or null. */
export function restriction({ me, table, tables }) {
  const terms = ({ until, reason }) => `${until ? ` until ${showTime(until)}` : ""}: “${reason}”.`;
  const [kind, lock] = Object.entries(me.locks)[0] ?? [];
  if (lock) return LOCKS[kind] + terms(lock);
  const pause = tables.find((each) => each.table === table.table)?.pause;
  return pause ? `This table is paused${terms(pause)}` : null;
}

/** The events from `start` on, and then where the round stands. */
export function narrate(round, start) {
  const { hands, dealer, active } = layOut(round);
  const sentences = round.events.slice(start).map(({ type, to, hand, card }) => {
    if (type === "split") return "You split.";
    if (type === "reveal") return `Dealer turns over the ${cardName(card)}.`;
    if (type !== "card") return "";
    const who = to === "dealer" ? "Dealer gets" : hands[1] ? `Hand ${hand + 1} gets` : "You get";
    return `${who} the ${cardName(card)}.`;
  });
  if (isOpen(round)) {
    const who = hands[1] ? `Playing hand ${active + 1}, which has` : "You have";
    sentences.push(`${who} ${totalOf(hands[active].cards)} against ${totalOf(dealer)}.`);
    if (round.state === "insurance_decision") sentences.push("Insurance?");
  } else {
    const totals = hands.map((hand) => totalOf(hand.cards)).join(" and ");
    sentences.push(`You have ${totals}, and the dealer ${totalOf(dealer)}.`);
    sentences.push(headline(round).replace(/\b$/, "."), intervention(round));
    for (const { name, outcome, net } of round.void ? [] : resultLines(round)) {
      sentences.push(`${name}: ${outcome} ${showNet(net)}.`);
    }
    sentences.push(`In all, ${showNet(netOf(round))} ${round.currency}.`);
  }
  return sentences.filter(Boolean).join(" ");
}
