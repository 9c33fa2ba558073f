// A draft is a published table with edits on top: `{"rules.decks": 6, "limits.min_bet": "5"}`.
// So when someone else publishes first, the same edits apply to their version.

import { formatMultiplier, parseMultiplier } from "../../proof/money.js";
import { CHOICES } from "../../proof/rules.js";
import { pick } from "../../proof/values.js";
import { ruleLabel, TABLE_PARTS } from "../../shared/rule-words.js";
import { typedAmount } from "../figures.js";

export const HAS_REBATE = "has_rebate";
const FIRST_REBATE = {
  daily_allowance: "1000",
  edge_within_allowance: "0",
  edge_after_allowance: "0.1",
};

/** `shown(field)` is what a control holds. A field in `problems` is unchanged in `table`. */
export function draftOf(base, edits) {
  const start = { ...pick(base, TABLE_PARTS), rebate: base.rebate ?? FIRST_REBATE };
  const published = (field) =>
    field === HAS_REBATE ? base.rebate !== null : valueAt(start, field);
  const shown = (field) => edits[field] ?? published(field);

  const table = structuredClone(start);
  if (!shown(HAS_REBATE)) table.rebate = null;
  const problems = {};
  for (const [field, typed] of Object.entries(edits)) {
    if (valueAt(table, field) === undefined) continue;
    const { value, problem } = read(field, typed);
    if (problem) problems[field] = problem;
    else setAt(table, field, value);
  }
  return { table, problems, shown, published };
}

/** The API names a field by its path, and the form by its label. */
export function inFormWords(error) {
  if (error.code !== "invalid_request") return error;
  return new Error(labelled(error.message.replace(/^[\w.]+(?=: )/, ruleLabel)));
}

/** The API's refusal of some rules, as `{field: sentence}`. */
export function refusedRule(error) {
  const [, field, reason] = /^(rules\.[\w.]+): (.+)/.exec(error?.message) ?? [];
  return field ? { [field]: labelled(reason[0].toUpperCase() + reason.slice(1)) } : {};
}

function labelled(text) {
  return text.replace(/\b[a-z]+(_[a-z0-9]+)+\b/g, (name) => `“${ruleLabel(name)}”`);
}

function read(field, typed) {
  const [part, name] = field.split(".");
  if (part === "currency") return { value: typed.trim() };
  if (part !== "rules") {
    const value = typedAmount(typed);
    return value ? { value } : { problem: "Type a plain number, such as 2500 or 0.5." };
  }
  if (name in CHOICES) return { value: typed };
  try {
    return { value: formatMultiplier(parseMultiplier(typed.trim())) };
  } catch {
    return { problem: "Type a number or a fraction, such as 2.5 for 3 to 2." };
  }
}

function valueAt(object, field) {
  return field.split(".").reduce((inner, key) => inner?.[key], object);
}

function setAt(object, field, value) {
  const [key, ...rest] = field.split(".");
  if (rest.length) setAt(object[key], rest.join("."), value);
  else object[key] = value;
}
