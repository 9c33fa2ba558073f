import { html } from "../../shared/html.js";
import { describeChanges, ruleLabel } from "../../shared/rule-words.js";
import { useEffect, useRef, useState } from "../../vendor/preact-hooks.js";
import { ActionDialog, Check, ReasonField, reasonIn } from "../forms.js";
import { Changes } from "../parts.js";
import { call, get, SLOW } from "../session.js";
import { announce } from "../toast.js";
import { inFormWords } from "./draft.js";

export function PublishDialog(props) {
  const { name, base, table, changes, edgeShift, isNew, onPublished, onRival, onClose } = props;
  const [advantages, setAdvantages] = useState(null);
  const [rival, setRival] = useState(null);
  const version = isNew ? 0 : base.version;

  function done(config) {
    announce(`Published ${name} as version ${config.version}.`);
    onPublished(config);
  }

  async function overtaken() {
    const current = await get("/blackjack/config", { table: name });
    // This is also how a retry is refused when the first try got through and its answer was lost.
    if (!describeChanges(current, table).length) return done(current);
    if (isNew) throw new Error(`Someone else has just made a table called ${name}.`);
    setRival({ version: current.version, changes: describeChanges(base, current) });
    setAdvantages(null);
    onRival(current);
    return false;
  }

  async function act(values) {
    const override = { allow_player_advantage: "override" in values };
    const body = { ...table, ...override, version, reason: reasonIn(values) };
    try {
      return done(await call("PUT", `/admin/tables/${name}`, { body, ...SLOW }));
    } catch (error) {
      if (error.code === "rules_changed") return overtaken();
      if (error.code !== "player_advantage") throw inFormWords(error);
      setAdvantages(betsNamedIn(error.message));
      return false;
    }
  }

  return html`<${ActionDialog}
    title="Publish ${name} as version ${version + 1}"
    verb=${advantages ? "Publish anyway" : "Publish"}
    danger=${Boolean(advantages)}
    ...${{ act, onClose }}
  >
    ${rival && html`<${Rival} ...${rival} />`}
    <div class="review stack">
      ${isNew &&
      html`<p class="muted">
        A copy of ${base.table}${changes.length ? ", except:" : "."}
      </p>`}
      ${changes.length > 0 && html`<${Changes} changes=${changes} />`}
      <p class="spread"><strong>House edge</strong>${edgeShift}</p>
    </div>
    <p class="muted small">
      Open rounds finish under their own version. Players get this one when they next rotate
      their seeds.
    </p>
    <${ReasonField} />
    ${advantages && html`<${Advantages} bets=${advantages} />`}
  <//>`;
}

function Rival({ version, changes }) {
  return html`<div class="notice warn stack" role="alert">
    <strong>Not published: someone else has just published version ${version}.</strong>
    <${Changes} changes=${changes} />
    <p>Your edits now apply on top of theirs. Check them below, then publish again.</p>
  </div>`;
}

function Advantages({ bets }) {
  const notice = useRef();
  useEffect(() => notice.current.querySelector("input").focus(), []);
  return html`<div class="notice bad stack" role="alert" ref=${notice}>
    <strong>Not published: this table favours the player.</strong>
    <ul>${bets.map((bet) => html`<li>${bet}</li>`)}</ul>
    <p>A player who keeps making such a bet wins from the house in the long run.</p>
    <${Check} name="override" required label="I accept the loss. Allow a player advantage." />
  </div>`;
}

/** The refusal lists the bets, and then names an option of the API that the checkbox stands for. */
function betsNamedIn(message) {
  const listed = message.replace(/^.*?: |\. Set allow_player_advantage.*$/g, "");
  return listed.split("; ").map((bet) => bet.replace(/^\w+/, ruleLabel));
}
