import { api } from "../core/api.js";
import { useContent } from "../core/hooks.js";
import { html } from "../core/preact.js";
import { count, number } from "../core/words.js";
import { Loaded } from "../parts/states.js";

export function Usage() {
  return html`
    <${Loaded} from=${useContent(() => api.get("/api/settings/usage"))}>
      ${({ limits, siteTokensThisMonth, yourTokensToday }) => html`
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
          <p class="muted">
            ${rate(limits)} The deployment sets the limits, under <code>assistant.limits</code>.
          </p>
        </div>
      `}
    <//>
  `;
}

function rate({ requestsPerMinute }) {
  return requestsPerMinute ? `Each person may send ${count(requestsPerMinute, "request")} a minute.` : "";
}

function Gauge({ label, used, limit }) {
  return html`
    <div class="card gauge">
      <span class="muted">${label}</span>
      <strong>${number(used)}</strong>
      ${limit > 0 && html`
        <progress aria-label=${label} class=${used >= 0.9 * limit ? "full" : ""} value=${used} max=${limit} />
      `}
      <span class="muted">${limit ? `of ${count(limit, "token")}` : "tokens, with no limit"}</span>
    </div>
  `;
}
