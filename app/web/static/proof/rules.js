// A table's rules, as docs/rules.md lists them.

import { InputError, show } from "./errors.js";
import { parseMultiplier } from "./money.js";
import { isObject } from "./values.js";

const OFF = [false, true];
const ON = [true, false];

/** The values that each rule may take. The first is its default. */
export const CHOICES = {
  decks: ["infinite", 1, 2, 3, 4, 5, 6, 7, 8],
  deal_order: ["hole_first", "up_first"],
  double_on: ["any", "9-11", "10-11"],
  split_by: ["value", "rank"],
  max_hands: [2, 1, 3, 4],
  dealer_hits_soft_17: OFF,
  dealer_peeks: ON,
  allow_double_after_split: OFF,
  resplit_aces: OFF,
  hit_split_aces: OFF,
  allow_surrender: OFF,
  offer_insurance: ON,
  insurance_on_natural: OFF,
};
export const MULTIPLIERS = {
  blackjack_multiplier: "2.5",
  win_multiplier: "2",
  insurance_multiplier: "3",
};
export const PAY_TABLES = {
  perfect_pairs: { perfect_pair: "27", colored_pair: "11", mixed_pair: "7" },
  twenty_one_plus_three: {
    suited_trips: "1576/13",
    straight_flush: "53",
    three_of_a_kind: "32",
    straight: "12",
    flush: "5",
  },
};
const DEFAULTS = {
  ...Object.fromEntries(Object.entries(CHOICES).map(([name, values]) => [name, values[0]])),
  ...MULTIPLIERS,
  ...PAY_TABLES,
};

/** The rules as they are served, with every rule and outcome named. */
export function withDefaults(given) {
  const rules = fill(DEFAULTS, given, "The rules");
  for (const [bet, payTable] of Object.entries(PAY_TABLES)) {
    rules[bet] = fill(payTable, rules[bet], `The outcomes of ${bet}`);
  }
  return rules;
}

/** The rules ready to play under, with multipliers as fractions. */
export function readRules(given) {
  const rules = withDefaults(given);
  for (const [name, values] of Object.entries(CHOICES)) {
    if (!values.includes(rules[name])) {
      throw new InputError(
        `${name} must be one of ${values.join(", ")}, not ${show(rules[name])}.`,
      );
    }
  }
  for (const name in MULTIPLIERS) {
    rules[name] = parseMultiplier(rules[name], name);
    if (rules[name].numerator < rules[name].denominator) {
      throw new InputError(`${name} includes the stake, so it must be at least 1.`);
    }
  }
  for (const bet in PAY_TABLES) {
    for (const name in rules[bet]) rules[bet][name] = parseMultiplier(rules[bet][name], name);
  }
  const { blackjack_multiplier: natural, win_multiplier: win } = rules;
  if (natural.numerator * win.denominator < win.numerator * natural.denominator) {
    throw new InputError(
      "blackjack_multiplier is below win_multiplier. It includes the stake, so 3:2 is 2.5.",
    );
  }
  if (rules.allow_surrender && !rules.dealer_peeks) {
    throw new InputError("Surrender needs a dealer who peeks.");
  }
  return rules;
}

function fill(defaults, given, what) {
  if (!isObject(given)) throw new InputError(`${what} must be an object, not ${show(given)}.`);
  const unknown = Object.keys(given).find((name) => !Object.hasOwn(defaults, name));
  if (unknown !== undefined) throw new InputError(`${what} do not include ${show(unknown)}.`);
  return { ...defaults, ...given };
}
