import { html } from "../../shared/html.js";
import { useState } from "../../vendor/preact-hooks.js";
import { money } from "../figures.js";
import { Field, useDialog } from "../forms.js";
import { PagedTable, TYPING_MS } from "../loading.js";
import { Page, when } from "../parts.js";
import { lockBadges } from "./locks.js";
import { NewPlayerDialog } from "./tokens.js";

export const playerName = (player) => player.external_id ?? `Guest ${player.id.slice(0, 8)}`;

function balances(player) {
  const held = Object.entries(player.balances);
  return held.length
    ? held.map(([currency, amount]) => html`<div>${money(amount, currency)}</div>`)
    : null;
}

const COLUMNS = [
  ["Player", (player) => html`<a href="#/players/${player.id}">${playerName(player)}</a>`, "lead"],
  ["Id", (player) => html`<code class="muted">${player.id}</code>`, "tight"],
  ["Status", (player) => html`<span class="badges">${lockBadges(player)}</span>`],
  ["Joined (UTC)", (player) => when(player.created_at), "tight"],
  ["Balance", balances, "number"],
];

export function PlayersPage() {
  const [search, setSearch] = useState("");
  const [dialog, open] = useDialog();
  const create = html`<button class="primary" onClick=${() => open(NewPlayerDialog)}>
    New player
  </button>`;
  return html`<${Page} title="Players" actions=${create}>
    <div class="search" role="search">
      <${Field}
        label="Find a player"
        type="search"
        maxlength="255"
        placeholder="Start of an id or external id"
        value=${search}
        onInput=${(event) => setSearch(event.target.value)}
      />
    </div>
    <${PagedTable}
      label="Players"
      path="/admin/players"
      query=${{ search: search.trim() }}
      delayMs=${TYPING_MS}
      columns=${COLUMNS}
      empty=${search ? "No id starts with that. Capital letters count." : "There are no players yet."}
    />
    ${dialog}
  <//>`;
}
