// The table with all that is around it: the bar above, the controls below and the panels.

import { showAmount } from "../../shared/amounts.js";
import { html } from "../../shared/html.js";
import { isOpen, layOut } from "../../shared/round-layout.js";
import { parseAmount } from "../../proof/money.js";
import { useEffect, useLayoutEffect, useMemo, useReducer, useRef, useState } from "../../vendor/preact-hooks.js";
import { placesOf } from "../play/bets.js";
import { narrate, restriction, tableName } from "../play/sentences.js";
import { Actions } from "./actions.js";
import { BetControls, useBetting } from "./betting.js";
import { useDealing } from "./dealing.js";
import { FairnessPanel, fairnessStatus } from "./fairness-panel.js";
import { Felt } from "./felt.js";
import { HistoryPanel } from "./history-panel.js";
import { Icon } from "./icon.js";
import { ChangePanel, TablesPanel } from "./tables-panel.js";

const PANELS = { tables: TablesPanel, history: HistoryPanel, fairness: FairnessPanel };

export function Room({ game, onEnded }) {
  const { me, table, round, live, change, busy, ended } = useGame(game);
  const [panel, setPanel] = useState(null);
  const shown = useDealing(round, live);
  const layout = round && layOut(round, shown);
  const dealing = Boolean(round) && shown < round.events.length;
  const playing = Boolean(round) && !layout.settled;

  // Winnings reach the balance when the cards have shown why.
  const unshown = dealing && !isOpen(round) ? parseAmount(round.amount_won) + parseAmount(round.rebate) : 0n;
  const balance = parseAmount(me.balances[table.currency] ?? "0") - unshown;
  const betting = useBetting(table, round, balance);

  useEffect(() => void (ended && onEnded()), [ended]);

  const Panel = PANELS[panel];
  const close = () => setPanel(null);
  return html`<div class="room">
    <${Bar} game=${game} balance=${balance} onOpen=${setPanel} />
    <main aria-busy=${busy || dealing}>
      <${Felt} table=${table} round=${round} layout=${layout} playing=${playing} betting=${betting} />
      <div class="dock">
        <${Notices} game=${game} playing=${playing} betProblem=${!playing && betting.problem} onOpen=${setPanel} />
        ${playing
          ? html`<${Actions} game=${game} waiting=${busy || dealing} />`
          : html`<${BetControls} game=${game} betting=${betting} />`}
      </div>
    </main>
    <${Narrator} round=${dealing ? null : round} />
    ${Panel && html`<${Panel} game=${game} onClose=${close} />`}
    ${change && html`<${ChangePanel} game=${game} change=${change} />`}
  </div>`;
}

function useGame(game) {
  const [, redraw] = useReducer((count) => count + 1, 0);
  useLayoutEffect(() => {
    game.onChange = redraw;
    const refresh = () => document.hidden || game.refresh();
    document.addEventListener("visibilitychange", refresh);
    return () => document.removeEventListener("visibilitychange", refresh);
  }, [game]);
  return game.state;
}

function Bar({ game, balance, onOpen }) {
  const { table } = game.state;
  const { tone, word } = fairnessStatus(game.witness);
  return html`<header class="bar">
    <h1 class="brand"><img src="/static/shared/favicon.svg" alt="" /><span>Fairjack</span></h1>
    <button class="picker" aria-haspopup="dialog" onClick=${() => onOpen("tables")}>
      <span class="visually-hidden">Tables and rules: </span>
      <span class="picked">${tableName(table.table)}</span><${Icon} name="down" />
    </button>
    <p class="balance number" title=${showAmount(balance)}>
      <span>Balance <span>${table.currency}</span></span>
      <strong key=${`${balance}`}>${showAmount(balance, placesOf(table))}</strong>
    </p>
    <button class="quiet tool" aria-haspopup="dialog" onClick=${() => onOpen("history")}>
      <${Icon} name="history" /><span>History</span>
    </button>
    <button class="quiet tool ${tone}" aria-haspopup="dialog" onClick=${() => onOpen("fairness")}>
      <${Icon} name=${tone === "bad" ? "failed" : tone === "good" ? "passed" : "shield"} />
      <span>Fairness${word && `: ${word}`}</span>
    </button>
  </header>`;
}

function Notices({ game, playing, betProblem, onOpen }) {
  const { problem, reconnecting, busy } = game.state;
  const { journal, reports } = game.witness;
  const closed = !playing && restriction(game.state);
  const notice = (tone, text, label, onClick) =>
    html`<div class="notice ${tone}">
      <p>${text}</p>
      ${label && html`<button class="small" onClick=${onClick}>${label}</button>`}
    </div>`;
  const toFairness = () => onOpen("fairness");
  return html`<div class="notices" id="notices" role="alert">
    ${reports[0]?.failures.length > 0 && notice("bad", "A fairness check has failed.", "See why", toFairness)}
    ${journal.hasUnsaved &&
    notice("warn", "This browser will not store your receipts. Export them before you leave.", "Export…", toFairness)}
    ${closed && notice("warn", closed)} ${betProblem && notice("warn", betProblem)}
    ${reconnecting && busy && notice("warn", "No answer yet. Asking again…")}
    ${problem &&
    (game.line.pending
      ? notice("warn", problem, "Try again", () => game.retry())
      : notice("warn", problem, "OK", () => game.dismissProblem()))}
  </div>`;
}

/** Tells a screen reader what is new, once the cards have been dealt. */
function Narrator({ round }) {
  const told = useRef({ text: "" });
  useMemo(() => {
    if (!round) return;
    const start = told.current.id === round.id ? told.current.count : 0;
    told.current = { id: round.id, count: round.events.length, text: narrate(round, start) };
  }, [round?.id, round?.step, round?.state]);
  return html`<p class="visually-hidden" role="status">${told.current.text}</p>`;
}
