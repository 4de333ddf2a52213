// Shows a test of the repository's connection: that it is awaited, or each step and how it went.

import { html, useEffect, useState } from "../core/preact.js";
import { Icon, Spinner } from "../parts/icon.js";

/** @import { ConnectionTest } from "../sync/wire.js" */

const USUAL_MS = 20_000;
const SLOW =
  "The publisher runs this test, and has not answered yet. If that goes on, check that it is running.";

/** @param {{ test: ConnectionTest }} props */
export function TestResult({ test: { id, state, passed, problem } }) {
  const steps = passed.map((step) => html`<li><${Icon} name="check" tone="success" />${step}</li>`);
  return html`
    <div class="test-steps" role="status">
      <ul aria-label="The connection’s test">
        ${state === "waiting" && html`<${Awaited} key=${id} />`}
        ${steps}
        ${problem && html`<li class="failed"><${Icon} name="x" tone="error" />${problem}</li>`}
      </ul>
    </div>
  `;
}

function Awaited() {
  const [slow, setSlow] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSlow(true), USUAL_MS);
    return () => clearTimeout(timer);
  }, []);
  return html`<li><${Spinner} />${slow ? SLOW : "Testing the connection…"}</li>`;
}
