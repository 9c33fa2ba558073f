// Who is playing: the player that an operator launched, or else a demo's guest.

import { request } from "../../shared/api.js";
import { browserSlot, tabSlot } from "./slots.js";

// A real player's token ends with the tab, so the next person at this computer does not get it.
const launched = tabSlot("launch");
const guest = browserSlot("guest");

/** Takes `#token=…&table=…` out of the address bar. Says whether there was a token. */
export function takeLaunch() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  if (!fragment.has("token")) return false;
  // A mangled token must still fit in a header, for the server to refuse it.
  const token = encodeURIComponent(fragment.get("token").trim());
  launched.set({ token, table: fragment.get("table") });
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}

/** `{token, table?}`, or null. */
export function currentLaunch() {
  return launched.get() ?? guest.get();
}

/** The operator's choice of table holds once. After that the player's own does. */
export function forgetLaunchTable() {
  if (launched.get()) launched.set({ token: launched.get().token });
}

export function forgetLaunch() {
  (launched.get() ? launched : guest).set(null);
}

export async function becomeGuest() {
  const { token } = await request("POST", "/guests");
  guest.set({ token });
  return { token };
}
