// Starts Studio.

import { html, render } from "./core/preact.js";
import { openSession } from "./core/session.js";
import { App } from "./shell/app.js";

const root = /** @type {HTMLElement} */ (document.getElementById("studio"));

openSession();
render(html`<${App} />`, root);
