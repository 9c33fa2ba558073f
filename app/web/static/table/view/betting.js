// Building a bet from chips or typing it, and dealing.

import { showAmount } from "../../shared/amounts.js";
import { html } from "../../shared/html.js";
import { useMemo, useRef, useState } from "../../vendor/preact-hooks.js";
import * as bets from "../play/bets.js";
import { Chip } from "./chips.js";
import { onEnter, press, useFallbackFocus } from "./press.js";

/** The bets for the next round, which start as those of the last, and the spot being filled. */
export function useBetting(table, round, balance) {
  // New rules clear the felt, but not the bets.
  const lastId = useRef();
  lastId.current = round?.id ?? lastId.current;
  const start = useMemo(
    () => ({
      draft: round ? bets.draftOf(round) : bets.openingDraft(table, balance),
      spot: "main",
    }),
    [table.table, table.currency, lastId.current],
  );
  const [edited, setEdited] = useState({});
  const now = edited.start === start ? edited : start;
  const edit = (changes) => setEdited({ ...now, start, problem: null, touched: true, ...changes });
  const spots = ["main", ...bets.sideBetsOf(table)];
  const spot = spots.includes(now.spot) ? now.spot : "main";
  const stakeOn = (name) => bets.readTyped(now.draft[name]) ?? 0n;
  const type = (text) => edit({ draft: { ...now.draft, [spot]: text } });
  const limited = (name, amount) => (amount ? bets.withinLimits(table, name, amount) : "");
  return {
    ...now,
    spot,
    stakeOn,
    type,
    select: (name) => edit({ spot: name }),
    add: (chip) => type(limited(spot, stakeOn(spot) + chip)),
    double: () => type(limited(spot, stakeOn(spot) * 2n)),
    /** The bets to send, or null after showing what is wrong with them. */
    read() {
      const read = bets.readDraft(now.draft, table);
      edit(read.problem ? read : { spot: "main" });
      return read.bets ?? null;
    },
  };
}

export function BetControls({ game, betting }) {
  const { table, busy } = game.state;
  const { spot, draft, problem } = betting;
  const dealButton = useFallbackFocus();
  const name = bets.spotName(spot);

  function deal() {
    const placed = !busy && betting.read();
    if (placed) game.deal(placed);
  }

  return html`<div class="controls betting">
    <div class="rack" role="group" aria-label="Chips">
      ${bets.chipsOf(table).map(
        (chip, rank) =>
          html`<button
            aria-label="Add ${showAmount(chip)} to ${name}"
            onClick=${() => betting.add(chip)}
          >
            <${Chip} rank=${rank} amount=${chip} />
          </button>`,
      )}
    </div>
    <div class="stake-field">
      <label>
        <span>${name}</span>
        <input
          class="number"
          inputmode="decimal"
          autocomplete="off"
          maxlength="50"
          placeholder="0"
          value=${draft[spot] ?? ""}
          aria-invalid=${Boolean(problem)}
          aria-describedby=${problem && "notices"}
          onInput=${(event) => betting.type(event.target.value)}
          onFocus=${(event) => event.target.select()}
          onKeyDown=${onEnter(deal)}
        />
      </label>
      <button class="quiet" aria-label="×2: twice the ${name}" onClick=${betting.double}>×2</button>
      <button class="quiet" onClick=${() => betting.type("")}>Clear</button>
    </div>
    <button class="primary large deal" ref=${dealButton} ...${press(deal, busy)}>Deal</button>
  </div>`;
}
