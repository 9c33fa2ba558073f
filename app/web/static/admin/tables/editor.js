import { same } from "../../proof/values.js";
import { html } from "../../shared/html.js";
import { describeChanges, ruleLabel } from "../../shared/rule-words.js";
import { useState } from "../../vendor/preact-hooks.js";
import { counted, percent } from "../figures.js";
import { TYPING_MS, useGet, useLoad } from "../loading.js";
import { Shift } from "../parts.js";
import { call, SLOW } from "../session.js";
import { store, useStored } from "../stored.js";
import { draftOf, inFormWords, refusedRule } from "./draft.js";
import { OddsPanels } from "./odds.js";
import { PublishDialog } from "./publish.js";
import { TableFields } from "./table-fields.js";

/** The form beside its odds. A new table starts from `base`, and `children` name it. */
export function Editor({ name, base, isNew, onPublished, onRival, children }) {
  const slot = isNew ? "new-table" : `edits.${name}`;
  const edits = useStored(slot) ?? {};
  const [reviewing, setReviewing] = useState(false);
  const draft = draftOf(base, edits);
  const { table } = draft;
  const changes = describeChanges(base, table);
  const { before, after } = useOdds(base, table.rules);
  const problems = { ...refusedRule(after.error), ...draft.problems };
  const [wrongField] = Object.keys(problems);
  const edge = !wrongField && !after.busy && !after.error && after.data.house_edge_percent;

  function edit(field, value) {
    const { [field]: _, ...others } = edits;
    store(slot, value === draft.published(field) ? others : { ...others, [field]: value });
  }

  function review(event) {
    event.preventDefault();
    const wrong = event.target.querySelector('[aria-invalid="true"]');
    if (wrong) wrong.focus();
    else if (isNew || changes.length) setReviewing(true);
  }

  function published(config) {
    store(slot, null);
    onPublished(config);
  }

  let pending = "Working out the edge…";
  if (wrongField) pending = `Check “${ruleLabel(wrongField)}”.`;
  else if (after.error) pending = inFormWords(after.error).message;
  const edgeShift = edge
    ? html`<${Shift}
        before=${isNew ? undefined : percent(base.house_edge_percent)}
        after=${percent(edge)}
      />`
    : html`<span class=${wrongField || after.error ? "bad" : "muted"}>${pending}</span>`;
  const edited = new Set([...changes.map(({ field }) => field), ...Object.keys(problems)]).size;
  const state = edited ? `${counted(edited, "change")} to publish` : "No changes";

  return html`<form class="editor" onSubmit=${review}>
      <div class="stack">${children}<${TableFields} ...${{ draft, problems, edit }} /></div>
      <${OddsPanels} before=${before} after=${after} table=${table} stale=${!edge} />
      <div class="publish-bar">
        <p role="status">
          <strong>${isNew ? "Not published yet" : state}</strong>
          <span>${edge && "House edge "}${edgeShift}</span>
        </p>
        <div class="row">
          ${Object.keys(edits).length > 0 &&
          html`<button type="button" class="quiet" onClick=${() => store(slot, null)}>
            Discard
          </button>`}
          <button class="primary" aria-disabled=${!isNew && !edited}>Review and publish</button>
        </div>
      </div>
    </form>
    ${reviewing &&
    html`<${PublishDialog}
      ...${{ name, base, table, changes, edgeShift, isNew, onRival }}
      onPublished=${published}
      onClose=${() => setReviewing(false)}
    />`}`;
}

/** The odds as published, and as edited. Until the latter come, the last ones stand in. */
function useOdds(base, rules) {
  const published = useGet("/blackjack/odds", { table: base.table, version: base.version });
  const unchanged = same(rules, base.rules);
  const compute = async (signal) =>
    unchanged ? null : call("POST", "/admin/odds", { body: { rules }, key: null, signal, ...SLOW });
  const edited = useLoad(compute, [rules, unchanged], TYPING_MS);
  const after = unchanged ? published : { ...edited, data: edited.data ?? published.data };
  return { before: published.data, after };
}
