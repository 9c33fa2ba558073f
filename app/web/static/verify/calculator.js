// One round from typed seeds, replayed as they are typed.

import { InputError } from "../proof/errors.js";
import { SIDE_BETS } from "../proof/side-bets.js";
import { html } from "../shared/html.js";
import { useState } from "../vendor/preact-hooks.js";
import { TextField } from "./parts.js";
import { RoundView } from "./round-view.js";
import { DEFAULT_RULES, RulesForm } from "./rules-form.js";
import { readActions, replayTyped } from "./typed-round.js";
import { label } from "./words.js";

const BLANK = {
  serverSeed: "",
  hash: "",
  clientSeed: "",
  nonce: "0",
  amount: "1",
  perfect_pairs: "",
  twenty_one_plus_three: "",
  actions: "",
};
const EXAMPLE = {
  ...BLANK,
  serverSeed: "27fa3967c605e599f2580abe7a33e36cada3bd3610ee8639fdafe7b78394a215",
  hash: "5e71cdbf40dc248668970ce2ca5bb9485b6d94ccbbf937df48db46d3018cdd3c",
  clientSeed: "wcJKB0KlS07Nrg2_",
  nonce: "5",
  amount: "10",
  actions: "double",
};
const COMMITMENTS = {
  bytes: ["good", "The server seed matches its commitment."],
  text: ["warn", "The hash is of the seed’s hex text, as some casinos commit. Fairjack’s is:"],
  mismatch: ["bad", "The server seed does not match its commitment. It hashes to:"],
  null: ["", "Compare this seed’s hash with the one that you saw before you played:"],
};

export function Calculator() {
  const [typed, setTyped] = useState(BLANK);
  const [rules, setRules] = useState(DEFAULT_RULES);
  const set = (name, value) => setTyped((before) => ({ ...before, [name]: value }));
  const field = (name, title, attributes) =>
    html`<${TextField}
      title=${title}
      value=${typed[name]}
      onChange=${(value) => set(name, value)}
      ...${attributes}
    />`;
  const showExample = () => {
    setTyped(EXAMPLE);
    setRules(DEFAULT_RULES);
  };
  const act = (action) => set("actions", [...readActions(typed.actions), action].join(", "));

  return html`<div class="calculator">
    <form class="panel stack" aria-label="The round" onSubmit=${(event) => event.preventDefault()}>
      ${field("serverSeed", "Server seed", { class: "mono", placeholder: "64 hex digits" })}
      ${field("hash", "Its hash, as committed", { class: "mono", placeholder: "Optional" })}
      ${field("clientSeed", "Client seed", { class: "mono" })}
      <div class="pairs">
        ${field("nonce", "Nonce", { inputmode: "numeric" })}
        ${field("amount", "Main bet", { inputmode: "decimal" })}
        ${Object.keys(SIDE_BETS).map((name) =>
          field(name, `${label(name)} bet`, { inputmode: "decimal", placeholder: "None" }),
        )}
      </div>
      ${field("actions", "Actions", { placeholder: "For example: split, hit, stand" })}
      <${RulesForm} rules=${rules} onChange=${setRules} />
    </form>
    <section class="panel stack" aria-labelledby="replay-title">
      <h2 id="replay-title">The replay</h2>
      ${
        typed.serverSeed && typed.clientSeed
          ? html`<${Replay} typed=${typed} rules=${rules} onAction=${act} />`
          : html`<div class="felt replay">
            <div class="fan"><playing-card /><playing-card /></div>
            <p>Type a revealed server seed and your client seed, and the round is dealt here.</p>
            <button onClick=${showExample}>Try an example</button>
          </div>`
      }
    </section>
  </div>`;
}

function Replay({ typed, rules, onAction }) {
  let replayed;
  try {
    replayed = replayTyped(typed, rules);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return html`<p class="notice bad" role="status">${error.message}</p>`;
  }
  const { round, steps, hash, commitment } = replayed;
  const [tone, sentence] = COMMITMENTS[commitment];
  return html`<p class="notice ${tone}" role="status">
      ${sentence} ${commitment !== "bytes" && html`<code>${hash}</code>`}
    </p>
    <${RoundView} round=${round} steps=${steps}>
      ${
        round.available_actions.length > 0 &&
        html`<div class="row" role="group" aria-label="What did you do next?">
        ${round.available_actions.map(
          (action) =>
            html`<button key=${action} onClick=${() => onAction(action)}>${label(action)}</button>`,
        )}
      </div>`
      }
    <//>`;
}
