// The types of the fields that the checks rely on. A replay or a receipt vouches for the rest.

import { isClientSeed } from "./cards.js";
import { show } from "./errors.js";
import { SIDE_BETS } from "./side-bets.js";
import { isObject, own } from "./values.js";

// A shape is a function that gives the first `{field, expected, found}` that does not fit it.
const kind = (expected, fits) => (found, field) =>
  fits(found) ? null : { field, expected, found };
const matching = (expected, pattern) =>
  kind(expected, (value) => typeof value === "string" && pattern.test(value));
const orNull = (shape) => (found, field) => (found === null ? null : shape(found, field));

const text = kind("text", (value) => typeof value === "string");
const flag = kind("true or false", (value) => typeof value === "boolean");
const count = kind("a whole number", (value) => Number.isSafeInteger(value) && value >= 0);
const object = kind("an object", isObject);
const array = kind(
  "a list of up to 1,000",
  (value) => Array.isArray(value) && value.length <= 1000,
);
const hex = matching("64 hex digits", /^[0-9a-f]{64}$/);
const amount = matching("an amount", /^\d{1,40}(\.\d{1,18})?$/);
const percent = matching("a percentage", /^-?\d{1,40}(\.\d{1,18})?$/);
const time = matching("a time in UTC", /^\d{4}-\d\d-\d\dT[\d:.]+Z$/);
const clientSeed = kind("1 to 64 characters, none a control character", isClientSeed);
const sideBet = kind("a side bet", (name) => Object.hasOwn(SIDE_BETS, name));

function firstMisfit(items, misfitOf) {
  for (const item of items) {
    const misfit = misfitOf(item);
    if (misfit) return misfit;
  }
  return null;
}

const listOf = (shape) => (found, field) =>
  array(found, field) ?? firstMisfit(found.keys(), (i) => shape(found[i], `${field}[${i}]`));
const mapOf = (keyShape, shape) => (found, field) =>
  object(found, field) ??
  firstMisfit(Object.keys(found), (k) => keyShape(k, field) ?? shape(found[k], `${field}.${k}`));
const having = (shapes) => (found, field) =>
  object(found, field) ??
  firstMisfit(Object.keys(shapes), (k) => shapes[k](own(found, k), field ? `${field}.${k}` : k));

const cards = having({ cards: listOf(text) });

const SHAPES = {
  header: having({ player: text, keys: listOf(having({ kty: text, crv: text, x: text })) }),
  commitment: having({ number: count, next_server_seed_hash: hex }),
  table: having({
    table: text,
    version: count,
    currency: text,
    rules: object,
    limits: having({ min_bet: amount, max_bet: amount, bet_step: amount, max_side_bet: amount }),
    rebate: orNull(
      having({
        daily_allowance: amount,
        edge_within_allowance: percent,
        edge_after_allowance: percent,
      }),
    ),
    house_edge_percent: percent,
    side_bet_edge_percent: mapOf(text, percent),
  }),
  pair: having({
    number: count,
    server_seed_hash: hex,
    client_seed: clientSeed,
    server_seed: orNull(hex),
    tables: mapOf(text, count),
    rounds: count,
  }),
  round: having({
    id: text,
    table: text,
    version: count,
    currency: text,
    server_seed_hash: hex,
    client_seed: clientSeed,
    nonce: count,
    state: text,
    amount,
    actions: listOf(text),
    available_actions: listOf(text),
    hands: listOf(cards),
    dealer: cards,
    side_bet_results: mapOf(sideBet, having({ amount_placed: amount })),
    events: listOf(object),
    amount_wagered: amount,
    amount_won: orNull(amount),
    rebate: amount,
    balance: amount,
    dealt_at: time,
    finished_at: orNull(time),
    forced: flag,
    house_actions: count,
    void: orNull(
      having({
        reason: text,
        voided_at: time,
        was_open: flag,
        would_have_won: amount,
        would_have_rebated: amount,
      }),
    ),
  }),
  retirement: having({
    number: count,
    server_seed_hash: hex,
    server_seed: hex,
    rounds: count,
    reason: text,
  }),
  end: having({ seeds: count, rounds: count, next_server_seed_hash: hex }),
  revealed: having({ server_seed: hex, server_seed_hash: hex, rounds: count }),
};

/** Whether `value` has the shape of `type`. If not, it is reported. */
export function hasShape(value, type, report) {
  const misfit = SHAPES[type](value, "");
  if (misfit) {
    const { field, expected, found } = misfit;
    report.fail("format", `${field || type} must be ${expected}, not ${show(found)}.`, misfit);
  }
  return !misfit;
}
