import { html } from "../../shared/html.js";
import { useRef, useState } from "../../vendor/preact-hooks.js";
import { ActionDialog, Dialog, Field, ReasonField, reasonIn } from "../forms.js";
import { post } from "../session.js";
import { announce } from "../toast.js";

const admit = (externalId) => post("/admin/players", { external_id: externalId });

export function NewPlayerDialog({ onClose }) {
  const [admission, setAdmission] = useState(null);
  if (admission) {
    const showPlayer = () => (location.hash = `#/players/${admission.id}`);
    return html`<${LinkDialog} token=${admission.token} onClose=${showPlayer} />`;
  }
  async function act(values) {
    setAdmission(await admit(values.externalId.trim()));
    return false;
  }
  return html`<${ActionDialog} title="New player" verb="Create" ...${{ act, onClose }}>
    <${Field}
      label="External id"
      name="externalId"
      required
      maxlength="255"
      hint="Your own id for this customer. A known one gets a new link to the same player."
    />
  <//>`;
}

export function LaunchDialog({ player, onDone, onClose }) {
  const [token, setToken] = useState(null);
  if (token) return html`<${LinkDialog} ...${{ token, onClose }} />`;
  async function act() {
    setToken((await admit(player.external_id)).token);
    onDone();
    return false;
  }
  return html`<${ActionDialog} title="Launch link" verb="Make a link" ...${{ act, onClose }}>
    <p class="muted">
      This issues a new token. Earlier ones work until you revoke them or they expire.
    </p>
  <//>`;
}

function LinkDialog({ token, onClose }) {
  const [copied, setCopied] = useState(false);
  const box = useRef();
  const link = `${location.origin}/#token=${token}`;
  function copy() {
    box.current.querySelector("input").select();
    // navigator.clipboard is missing on plain HTTP, and this is not.
    setCopied(document.execCommand("copy"));
  }
  return html`<${Dialog} title="Launch link" onClose=${onClose}>
    <div ref=${box}>
      <${Field}
        label="Link to the table"
        class="mono"
        readonly
        value=${link}
        hint="It is shown this once. Anyone who has it can bet this player’s money."
        onFocus=${(event) => event.target.select()}
      />
    </div>
    <div class="row buttons">
      <button class="quiet" onClick=${onClose}>Done</button>
      <button class="primary" aria-live="polite" onClick=${copy}>
        ${copied ? "Copied" : "Copy link"}
      </button>
    </div>
  <//>`;
}

export function RevokeDialog({ player, onDone, onClose }) {
  async function act(values) {
    await post(`/admin/players/${player.id}/revoke-tokens`, { reason: reasonIn(values) });
    announce("Revoked the player’s tokens.");
    onDone();
  }
  const wayBack = player.external_id
    ? "They need a new link to get back in."
    : "A guest cannot get back in.";
  return html`<${ActionDialog} title="Revoke tokens" verb="Revoke" danger ...${{ act, onClose }}>
    <p class="muted">The player is signed out everywhere at once. ${wayBack}</p>
    <${ReasonField} />
  <//>`;
}
