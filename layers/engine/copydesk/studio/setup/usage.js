// The view of Setup that shows the tokens spent, beside their limits.

import { api } from "../core/api.js";
import { useContent } from "../core/hooks.js";
import { html } from "../core/preact.js";
import { count, number } from "../core/words.js";
import { whenLoaded } from "../parts/states.js";

/** @import { Load } from "../core/hooks.js" */
/** @import { Spending } from "../core/wire.js" */

const NEARLY_FULL = 0.9;

export function Usage() {
  /** @type {Load<Spending>} */
  const spending = useContent(() => api.get("/api/settings/usage"));
  return whenLoaded(spending, drawSpending);
}

/** @param {Spending} spending */
function drawSpending({ limits, siteTokensThisMonth, yourTokensToday }) {
  const { requestsPerMinute } = limits;
  const rate = requestsPerMinute
    ? `Each person may send ${count(requestsPerMinute, "request")} a minute.`
    : "";
  return html`
    <div class="stack">
      <div class="intro">
        <h2>Usage</h2>
        <p>Tokens sent to and received from the model. Days and months follow UTC.</p>
      </div>
      <div class="pair">
        <${Gauge}
          label="The whole site, this month"
          used=${siteTokensThisMonth}
          limit=${limits.siteTokensPerMonth}
        />
        <${Gauge} label="You, today" used=${yourTokensToday} limit=${limits.userTokensPerDay} />
      </div>
      <p class="muted">${rate} The deployment sets the limits, under <code>assistant.limits</code>.</p>
    </div>
  `;
}

/** @param {{ label: string, used: number, limit: number }} props */
function Gauge({ label, used, limit }) {
  const tone = used >= NEARLY_FULL * limit ? "full" : "";
  return html`
    <div class="card gauge">
      <span class="muted">${label}</span>
      <strong>${number(used)}</strong>
      ${limit > 0 && html`<progress aria-label=${label} class=${tone} value=${used} max=${limit} />`}
      <span class="muted">${limit ? `of ${count(limit, "token")}` : "tokens, with no limit"}</span>
    </div>
  `;
}
