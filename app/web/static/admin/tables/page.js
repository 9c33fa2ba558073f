import { html } from "../../shared/html.js";
import { useState } from "../../vendor/preact-hooks.js";
import {
  ActionDialog,
  Field,
  ReasonField,
  reasonIn,
  RestrictionFields,
  restrictionIn,
  useDialog,
} from "../forms.js";
import { Loaded, useGet } from "../loading.js";
import { badge, Page, Panel, restrictionTerms, Tabs } from "../parts.js";
import { post } from "../session.js";
import { announce } from "../toast.js";
import { Editor } from "./editor.js";
import { History } from "./history.js";
import { statusBadge } from "./list.js";

const BACK = ["#/tables", "Tables"];
const TABS = { "": "Rules and limits", history: "Version history" };
const NAME = /^[a-z0-9][a-z0-9_-]{0,39}$/;

export function TablePage({ id: name, tab }) {
  const loaded = useGet("/blackjack/config", { table: name });
  const [dialog, open] = useDialog();
  const config = loaded.data;
  const pause = config?.pause;
  const verb = pause ? "Resume" : "Pause";
  const toggle = () => open(pause ? ResumeDialog : PauseDialog, { name, onDone: loaded.reload });

  return html`<${Page}
    title=${name}
    back=${BACK}
    badges=${config && [statusBadge(config), badge(`Version ${config.version}`)]}
    actions=${config && html`<button onClick=${toggle}>${verb} table</button>`}
  >
    ${pause &&
    html`<p class="notice warn">
      <strong>Paused: ${pause.reason}</strong><br />${restrictionTerms(pause)}
    </p>`}
    <${Tabs} label="Table" base="#/tables/${name}" tabs=${TABS} current=${tab} />
    <${Loaded} from=${loaded}>
      ${() =>
        tab
          ? html`<${History} name=${name} />`
          : html`<${Editor}
              name=${name}
              base=${config}
              onPublished=${loaded.replace}
              onRival=${loaded.replace}
            />`}
    <//>
    ${dialog}
  <//>`;
}

export function NewTablePage() {
  const loaded = useGet("/blackjack/tables");
  return html`<${Page} title="New table" back=${BACK}>
    <${Loaded} from=${loaded}>${(tables) => html`<${NewTable} tables=${tables} />`}<//>
  <//>`;
}

function NewTable({ tables }) {
  const names = tables.map((config) => config.table);
  const [typed, setTyped] = useState("");
  const [model, setModel] = useState(names.includes("standard") ? "standard" : names[0]);
  const name = typed.trim();
  let problem;
  if (names.includes(name)) problem = "A table has this name already.";
  else if (name && !NAME.test(name)) problem = "Use up to 40 lower-case letters, digits, - and _.";

  return html`<${Editor}
    isNew
    name=${name}
    base=${tables[names.indexOf(model)]}
    onPublished=${() => (location.hash = `#/tables/${name}`)}
  >
    <${Panel} title="Table">
      <div class="fields two">
        <${Field}
          label="Name"
          required
          value=${typed}
          problem=${problem}
          hint="Such as high-rollers. It cannot be changed."
          onInput=${(event) => setTyped(event.target.value)}
        />
        <${Field}
          label="Start from"
          value=${model}
          options=${names.map((each) => [each, each])}
          onChange=${(event) => setModel(event.target.value)}
        />
      </div>
    <//>
  <//>`;
}

function PauseDialog({ name, onDone, onClose }) {
  async function act(values) {
    await post(`/admin/tables/${name}/pause`, restrictionIn(values));
    announce(`Paused ${name}.`);
    onDone();
  }
  return html`<${ActionDialog} title="Pause ${name}" verb="Pause" ...${{ act, onClose }}>
    <p class="muted">New deals stop. Players can still finish their rounds, rotate and export.</p>
    <${RestrictionFields} />
  <//>`;
}

function ResumeDialog({ name, onDone, onClose }) {
  async function act(values) {
    await post(`/admin/tables/${name}/resume`, { reason: reasonIn(values) });
    announce(`Resumed ${name}.`);
    onDone();
  }
  return html`<${ActionDialog} title="Resume ${name}" verb="Resume" ...${{ act, onClose }}>
    <${ReasonField} />
  <//>`;
}
