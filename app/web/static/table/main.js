import { html } from "../shared/html.js";
import { render } from "../vendor/preact.js";
import { takeLaunch } from "./play/launch.js";
import { App } from "./view/app.js";

takeLaunch();
// A new fragment loads no page, so an operator who relaunches a frame would keep the old player.
addEventListener("hashchange", () => takeLaunch() && location.reload());

render(html`<${App} />`, document.getElementById("app"));
