import { parseAmount } from "../../proof/money.js";
import { html } from "../../shared/html.js";
import { ruleLabel } from "../../shared/rule-words.js";
import { percent } from "../figures.js";
import { Problem } from "../forms.js";
import { Facts, Panel, Shift } from "../parts.js";
import { StrategyChart } from "./strategy-chart.js";

const NOT_OFFERED = html`<span class="muted">Not offered</span>`;

export function OddsPanels({ before, after: { data: odds, error, reload }, table, stale }) {
  const retry = html`<button type="button" class="small" onClick=${reload}>Try again</button>`;
  return html`<div class="odds stack">
    <${Problem} error=${error?.status !== 422 && error}>${retry}<//>
    ${odds &&
    html`<div class="stack" aria-busy=${stale}>
      <${Panel} title="House edge"><${Edges} ...${{ before, odds, table }} /><//>
      <${Panel} title="Strategy chart">
        <${StrategyChart} chart=${odds.strategy} before=${before?.strategy} />
      <//>
    </div>`}
  </div>`;
}

function edge(was, now) {
  return html`<span class=${now.startsWith("-") ? "bad" : null}>
    <${Shift} before=${was && percent(was)} after=${percent(now)} />
  </span>`;
}

function Edges({ before, odds, table: { limits, rebate } }) {
  const main = odds.house_edge_percent;
  // A rebate is never less than nothing, so it cannot raise the edge.
  const rebated = (term) => edge(undefined, parseAmount(term) < parseAmount(main) ? term : main);
  const insurance = (name) => edge(before?.insurance?.[name], odds.insurance[name]);
  const sideBets = Object.entries(odds.side_bets).map(([bet, { house_edge_percent: now }]) => [
    ruleLabel(bet),
    limits.max_side_bet === "0"
      ? NOT_OFFERED
      : edge(before?.side_bets[bet].house_edge_percent, now),
  ]);
  const facts = {
    "Within the rebate’s allowance": rebate && rebated(rebate.edge_within_allowance),
    "After the rebate’s allowance": rebate && rebated(rebate.edge_after_allowance),
    ...Object.fromEntries(sideBets),
    Insurance: odds.insurance ? insurance("house_edge_percent") : NOT_OFFERED,
    "Insurance, best case":
      odds.insurance?.best_case_house_edge_percent !== odds.insurance?.house_edge_percent &&
      insurance("best_case_house_edge_percent"),
  };
  return html`<div>
      <p class="headline">${edge(before?.house_edge_percent, main)}</p>
      <p class="muted small">
        ${main.startsWith("-") &&
        html`<strong class="bad">
          These rules favour the player. 
        </strong>`}
        Per initial bet, under optimal play.
      </p>
    </div>
    <${Facts} facts=${facts} />`;
}
