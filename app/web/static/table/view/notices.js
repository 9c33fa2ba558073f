// What the player must know before their next move, just above the controls.

import { html } from "../../shared/html.js";
import { parseAmount } from "../../proof/money.js";
import { limitsOf } from "../play/bets.js";
import { restriction } from "../play/sentences.js";
import { hasFailed } from "./report.js";

const UNSAVED = "This browser will not store your receipts. Export them before you leave.";

/** `betting` is false during a round. */
export function Notices({ game, betting, onFairness, onLeave }) {
  const { me, table, problem, reconnecting, busy } = game.state;
  const { journal, reports } = game.witness;
  const isGuest = me.external_id === null;
  const isBroke = parseAmount(me.balances[table.currency] ?? "0") < limitsOf(table).min_bet;
  const answer = game.line.pending
    ? { label: "Try again", onClick: () => game.retry() }
    : { label: "OK", onClick: () => game.dismissProblem() };

  const notices = [
    {
      text: reports[0] && hasFailed(reports[0]) && "A fairness check has failed.",
      tone: "bad",
      label: "See why",
      onClick: onFairness,
    },
    { text: journal.hasUnsaved && UNSAVED, label: "Export…", onClick: onFairness },
    {
      text: betting && isGuest && isBroke && "You are out of play money.",
      label: "Start afresh",
      onClick: () => onLeave(),
    },
    { text: betting && restriction(game.state) },
    { text: betting && betting.problem },
    { text: reconnecting && busy && "No answer yet. Asking again…" },
    { text: problem, ...answer },
  ];
  return html`<div class="notices" id="notices" role="alert">
    ${notices.map((notice) => (notice.text ? html`<${Notice} ...${notice} />` : null))}
  </div>`;
}

function Notice({ text, tone = "warn", label, onClick }) {
  return html`<div class="notice ${tone}">
    <p>${text}</p>
    ${label && html`<button class="small" onClick=${onClick}>${label}</button>`}
  </div>`;
}
