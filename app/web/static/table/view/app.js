// The way in: straight to the table with a token, or by one click as a demo's guest.

import { ApiError, request } from "../../shared/api.js";
import { html } from "../../shared/html.js";
import { useEffect, useState } from "../../vendor/preact-hooks.js";
import { Game } from "../play/game.js";
import { becomeGuest, currentLaunch, forgetLaunch, forgetLaunchTable } from "../play/launch.js";
import { SESSION_ENDED } from "../play/sentences.js";
import { Room } from "./room.js";

export function App() {
  const [{ about, game, problem, waiting }, setState] = useState({ waiting: true });

  async function enter(findLaunch) {
    setState((state) => ({ about: state.about, waiting: true }));
    let known = about;
    try {
      known ??= await request("GET", "/about");
      const launch = await findLaunch();
      setState({ about: known, game: launch && (await Game.open(launch, known.default_table)) });
      forgetLaunchTable();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (error.status === 401) leave(SESSION_ENDED, known);
      else setState({ about: known, problem: error.message });
    }
  }

  function leave(why, known = about) {
    forgetLaunch();
    setState({ about: known, problem: why });
  }

  useEffect(() => void enter(currentLaunch), []);

  if (game) return html`<${Room} game=${game} onLeave=${leave} />`;
  if (waiting && !about) return html`<main class="door" aria-busy="true" />`;

  const canResume = !about || currentLaunch();
  return html`<main class="door">
    <div class="door-card felt">
      <div class="door-fan" aria-hidden="true">
        <playing-card card="AS" /><playing-card card="JH" />
      </div>
      <h1>Fairjack</h1>
      <p class="door-line">Blackjack that proves every card.</p>
      ${problem && html`<p class="notice warn" role="alert">${problem}</p>`}
      ${
        canResume || about.demo
          ? html`<button
            class="primary large"
            aria-disabled=${waiting}
            onClick=${() => waiting || enter(canResume ? currentLaunch : becomeGuest)}
          >
            ${problem && problem !== SESSION_ENDED ? "Try again" : "Deal me in"}
          </button>`
          : html`<p>To play, open this table from the site that holds your account.</p>`
      }
      ${about?.demo && html`<p class="small">Play money, and no sign-up.</p>`}
    </div>
    <p class="small"><a href="/verify.html">Verify a history</a> · <a href="/docs">The API</a></p>
  </main>`;
}
