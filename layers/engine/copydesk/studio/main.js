import { html, render } from "./core/preact.js";
import { openSession } from "./core/session.js";
import { App } from "./shell/app.js";

openSession();
render(html`<${App} />`, document.getElementById("studio"));
