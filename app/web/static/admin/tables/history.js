import { html } from "../../shared/html.js";
import { describeChange } from "../../shared/rule-words.js";
import { percent } from "../figures.js";
import { PagedTable } from "../loading.js";
import { Changes, when } from "../parts.js";

function whatChanged({ changes }) {
  if (!changes.length) return "First version";
  const described = changes.map((change) => describeChange(change.field, change.old, change.new));
  return html`<${Changes} changes=${described} />`;
}

const COLUMNS = [
  ["Version", (entry) => html`<strong>${entry.version}</strong>`, "tight"],
  ["Published (UTC)", (entry) => when(entry.published_at), "tight"],
  ["What changed", whatChanged, "wide"],
  ["Reason", (entry) => entry.reason, "wide"],
  ["House edge", (entry) => percent(entry.config.house_edge_percent), "number"],
];

export function History({ name }) {
  return html`<${PagedTable}
    label="Versions"
    path="/admin/tables/${name}/versions"
    columns=${COLUMNS}
  />`;
}
