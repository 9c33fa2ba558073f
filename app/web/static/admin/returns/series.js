// Adding up the report's rows. The caller passes rows of one currency.

import { ONE, parseAmount } from "../../proof/money.js";

const HUNDRED = 100n * ONE;

/** Amounts and percentages are units. The returns are absent if no round was completed. */
export function totalOf(rows) {
  return withReturns(rows.map(figuresOf).reduce(add, figuresOf(null)));
}

/** A total for each day that had a completed round; with `running`, of all the days up to it. */
export function totalsByDay(rows, running) {
  const days = new Map();
  for (const row of rows.filter(({ rounds }) => rounds)) {
    days.set(row.day, add(days.get(row.day) ?? figuresOf(null), figuresOf(row)));
  }
  let soFar = figuresOf(null);
  return [...days.keys()].sort().map((day) => {
    soFar = add(soFar, days.get(day));
    return { day, ...withReturns(running ? soFar : days.get(day)) };
  });
}

export const isOutsideBand = ({ actual, low, high }) => actual < low || actual > high;

function figuresOf(row) {
  const units = (name) => parseAmount(row?.[name] ?? "0");
  const wagered = units("wagered");
  const theory = units("theoretical_return_percent");
  // The band's top is used, because its bottom is cut off at zero.
  const margin = wagered * (units("band_high_percent") - theory);
  return {
    rounds: BigInt(row?.rounds ?? 0),
    wagered,
    won: units("won"),
    rebated: units("rebated"),
    voided: units("voided"),
    held: units("held"),
    weightedTheory: wagered * theory,
    squaredMargin: margin * margin,
  };
}

function add(a, b) {
  return Object.fromEntries(Object.keys(a).map((name) => [name, a[name] + b[name]]));
}

/** Rounds are independent, so the squares of the margins add. */
function withReturns({ weightedTheory, squaredMargin, ...total }) {
  if (!total.wagered) return total;
  const theory = weightedTheory / total.wagered;
  const margin = BigInt(Math.round(Math.sqrt(Number(squaredMargin / total.wagered ** 2n))));
  const low = theory > margin ? theory - margin : 0n;
  return {
    ...total,
    actual: (total.won * HUNDRED) / total.wagered,
    theory,
    low,
    high: theory + margin,
  };
}
