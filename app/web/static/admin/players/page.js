import { html } from "../../shared/html.js";
import { ruleLabel } from "../../shared/rule-words.js";
import { useReducer } from "../../vendor/preact-hooks.js";
import { money, signedMoney, time } from "../figures.js";
import { useDialog } from "../forms.js";
import { Loaded, PagedTable, useLoad } from "../loading.js";
import { Log } from "../log.js";
import { Page, Tabs, when } from "../parts.js";
import { ROUND_COLUMNS, roundLink } from "../rounds/list.js";
import { get } from "../session.js";
import { playerName } from "./list.js";
import { lockBadges, Locks } from "./locks.js";
import { LaunchDialog, RevokeDialog } from "./tokens.js";
import { Wallet } from "./wallet.js";

const TABS = { "": "Rounds", ledger: "Ledger", log: "Operator actions" };

const LEDGER_COLUMNS = [
  ["Time (UTC)", (entry) => when(entry.at), "tight"],
  ["Entry", (entry) => ruleLabel(entry.kind), "tight"],
  ["Round", (entry) => entry.round_id && roundLink(entry.round_id), "tight"],
  ["Reason", (entry) => entry.reason, "wide"],
  ["Amount", (entry) => signedMoney(entry.amount, entry.currency), "number"],
  ["Balance", (entry) => money(entry.balance, entry.currency), "number"],
];
const LISTS = {
  rounds: { label: "Rounds", columns: ROUND_COLUMNS, empty: "This player has not played yet." },
  ledger: { label: "Ledger", columns: LEDGER_COLUMNS, empty: "No money has moved yet." },
};

export function PlayerPage({ id, tab }) {
  const [revision, onDone] = useReducer((count) => count + 1, 0);
  const loaded = useLoad((signal) => get(`/admin/players/${id}`, {}, signal), revision);
  const [dialog, open] = useDialog();
  const player = loaded.data;
  const opener = (Component, props) => () => open(Component, { player, onDone, ...props });

  const actions = [
    player?.external_id && html`<button onClick=${opener(LaunchDialog)}>Launch link</button>`,
    html`<button onClick=${opener(RevokeDialog)}>Revoke tokens</button>`,
  ];
  const body = ({ active_round: round }) =>
    html`${round && html`<p class="notice">A round is in play: ${roundLink(round.id)}</p>`}
      <div class="columns">
        <${Wallet} player=${player} opener=${opener} />
        <${Locks} player=${player} opener=${opener} />
      </div>
      <${Tabs} label="Player" base="#/players/${id}" tabs=${TABS} current=${tab} />
      <${Activity} id=${id} list=${tab ?? "rounds"} revision=${revision} />`;

  return html`<${Page}
    title=${player ? playerName(player) : "Player"}
    back=${["#/players", "Players"]}
    badges=${player && lockBadges(player)}
    summary=${player &&
    html`<span class="row small">
      <code>${id}</code> Joined ${time(player.created_at)} UTC
    </span>`}
    actions=${player && actions}
  >
    <${Loaded} from=${loaded}>${body}<//>
    ${dialog}
  <//>`;
}

function Activity({ id, list, revision }) {
  if (list === "log") return html`<${Log} subject=${id} revision=${revision} />`;
  const path = `/admin/players/${id}/${list}`;
  return html`<${PagedTable} key=${list} path=${path} revision=${revision} ...${LISTS[list]} />`;
}
