import { InputError } from "../proof/errors.js";
import { CHOICES, MULTIPLIERS, PAY_TABLES, readRules, withDefaults } from "../proof/rules.js";
import { same } from "../proof/values.js";
import { html } from "../shared/html.js";
import { useState } from "../vendor/preact-hooks.js";
import { TextField } from "./parts.js";
import { counted, label } from "./words.js";

export const DEFAULT_RULES = withDefaults({});

const isFlag = (name) => typeof DEFAULT_RULES[name] === "boolean";

export function RulesForm({ rules, onChange }) {
  const set = (name, value) => onChange({ ...rules, [name]: value });
  const changes = Object.keys(rules).filter((name) => !same(rules[name], DEFAULT_RULES[name]));
  const summary = changes.length ? counted(changes.length, "change") : "default";
  const names = Object.keys(CHOICES);

  const choice = (name) =>
    html`<label class="field">
      <span>${label(name)}</span>
      <select
        value=${rules[name]}
        onChange=${(event) =>
          set(
            name,
            CHOICES[name].find((c) => `${c}` === event.target.value),
          )}
      >
        ${[...CHOICES[name]].sort().map((c) => html`<option value=${c}>${label(`${c}`)}</option>`)}
      </select>
    </label>`;
  const flag = (name) =>
    html`<label class="check">
      <input type="checkbox" checked=${rules[name]} onChange=${() => set(name, !rules[name])} />
      ${label(name)}
    </label>`;
  const multiplier = (name, value, change) =>
    html`<${TextField}
      title=${label(name)}
      value=${value}
      onChange=${(text) => change(text.trim())}
    />`;

  return html`<details>
    <summary>
      Rules <span class="muted">· ${summary}</span>
    </summary>
    <div class="stack">
      <${PastedRules} onChange=${onChange} />
      <div class="pairs">${names.filter((name) => !isFlag(name)).map(choice)}</div>
      <div>${names.filter(isFlag).map(flag)}</div>
      <p class="muted small">Multipliers include the stake, so 3:2 is 2.5.</p>
      <div class="pairs">
        ${Object.keys(MULTIPLIERS).map((name) => multiplier(name, rules[name], (v) => set(name, v)))}
      </div>
      ${Object.keys(PAY_TABLES).map(
        (bet) =>
          html`<fieldset>
            <legend>${label(bet)}</legend>
            <div class="pairs">
              ${Object.entries(rules[bet]).map(([name, value]) =>
                multiplier(name, value, (v) => set(bet, { ...rules[bet], [name]: v })),
              )}
            </div>
          </fieldset>`,
      )}
    </div>
  </details>`;
}

function PastedRules({ onChange }) {
  const [problem, setProblem] = useState(null);
  const read = (text) => {
    try {
      const pasted = JSON.parse(text.trim() || "{}");
      const rules = withDefaults(pasted?.rules ?? pasted);
      readRules(rules);
      onChange(rules);
      setProblem(null);
    } catch (error) {
      setProblem(error instanceof InputError ? error.message : "That is not JSON.");
    }
  };
  return html`<label class="field">
      <span>Paste a table’s config, or choose below</span>
      <textarea
        class="mono"
        rows="2"
        spellcheck=${false}
        placeholder='{"decks": 6}'
        aria-invalid=${problem !== null}
        onInput=${(event) => read(event.target.value)}
      />
    </label>
    ${problem && html`<p class="bad small" role="alert">${problem}</p>`}`;
}
