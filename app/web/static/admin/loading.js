import { html } from "../shared/html.js";
import { useEffect, useState } from "../vendor/preact-hooks.js";
import { Problem } from "./forms.js";
import { DataTable } from "./parts.js";
import { get } from "./session.js";

export const TYPING_MS = 250;

/**
 * Runs `load(signal)` whenever `question` changes, and drops the answer to any older question.
 * While `busy`, `data` is still the last answer.
 */
export function useLoad(load, question, delayMs = 0) {
  const [reloads, setReloads] = useState(0);
  const [answer, setAnswer] = useState({});
  const asked = JSON.stringify([question, reloads]);

  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    const settle = (outcome) =>
      signal.aborted || setAnswer(({ data }) => ({ asked, data, ...outcome }));
    const start = () =>
      load(signal).then(
        (data) => settle({ data }),
        (error) => settle({ error }),
      );
    const timer = setTimeout(start, answer.asked ? delayMs : 0);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [asked]);

  const busy = answer.asked !== asked;
  return {
    data: answer.data,
    error: busy ? null : answer.error,
    busy,
    reload: () => setReloads((count) => count + 1),
    replace: (data) => setAnswer((last) => ({ asked: last.asked, data })),
  };
}

export function useGet(path, query) {
  return useLoad((signal) => get(path, query, signal), [path, query]);
}

/** Calls its child with the data, once there is some. */
export function Loaded({ from: { data, error, reload }, children: show }) {
  if (error) {
    return html`<${Problem} error=${error}>
      <button type="button" class="small" onClick=${reload}>Try again</button>
    <//>`;
  }
  return data ? show(data) : html`<p class="empty" role="status">Loading…</p>`;
}

/** One of the API's lists as a table. A change of `revision` loads it afresh. */
export function PagedTable({ path, query, revision, delayMs, empty, ...table }) {
  const first = useLoad((signal) => get(path, query, signal), [path, query, revision], delayMs);
  return html`<${Loaded} from=${first}>
    ${(page) =>
      page.items.length
        ? html`<${Pages} first=${page} busy=${first.busy} ...${{ path, query, table }} />`
        : html`<p class="empty" role="status">${empty}</p>`}
  <//>`;
}

function Pages({ first, busy, path, query, table }) {
  const [grown, setGrown] = useState(null);
  const { items, next, error } = grown?.first === first ? grown : first;
  const showMore = () =>
    get(path, { ...query, cursor: next }).then(
      (page) => setGrown({ first, items: [...items, ...page.items], next: page.next }),
      (failure) => setGrown({ first, items, next, error: failure }),
    );
  return html`<div class="stack" aria-busy=${busy}>
    <${DataTable} rows=${items} ...${table} />
    <${Problem} error=${error} />
    ${next &&
    html`<button class="more small" disabled=${busy} onClick=${showMore}>
      Show more
    </button>`}
  </div>`;
}
