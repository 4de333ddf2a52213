// What a screen shows in place of its content, or above it.

import { html } from "../core/preact.js";
import { Button } from "./controls.js";
import { Icon, TONE_ICONS } from "./icon.js";

export function Notice({ tone = "info", icon = TONE_ICONS[tone], actions, children }) {
  return html`
    <div class="notice ${tone}" role=${tone === "error" ? "alert" : "status"}>
      <${Icon} name=${icon} />
      <div class="notice-text">${children}</div>
      ${actions && html`<div class="row">${actions}</div>`}
    </div>
  `;
}

export const Failure = ({ error }) => error && html`<${Notice} tone="error">${error.message}<//>`;

export function Empty({ icon, title, action, children }) {
  return html`
    <div class="empty">
      <span class="empty-icon"><${Icon} name=${icon} /></span>
      <h2>${title}</h2>
      <p>${children}</p>
      ${action}
    </div>
  `;
}

export function Loading() {
  return html`<div class="loading" role="status" aria-label="Loading"><i /><i /><i /><i /></div>`;
}

/** The three states of a `useLoad`. `children` draws the data. */
export function Loaded({ from: { data, error, reload }, children }) {
  if (!error) return data === undefined ? html`<${Loading} />` : children(data);
  const retry = html`<${Button} onClick=${reload}>Try again<//>`;
  return html`
    <${Empty} icon=${TONE_ICONS.error} title="This did not load" action=${retry}>${error.message}<//>
  `;
}
