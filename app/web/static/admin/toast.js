import { html } from "../shared/html.js";
import { useEffect, useState } from "../vendor/preact-hooks.js";

const SHOWN_MS = 6000;
let show = null;

/** Says that something was done, on the screen and to screen readers. */
export function announce(text) {
  show?.({ text });
}

export function Toast() {
  const [message, setMessage] = useState(null);
  show = setMessage;
  useEffect(() => {
    const timer = setTimeout(() => setMessage(null), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [message]);
  return html`<div class="toast" role="status">
    ${message && html`<p class="notice good">${message.text}</p>`}
  </div>`;
}
