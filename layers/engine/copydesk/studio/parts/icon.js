// Icons, the logo and the spinner.

import { h, html } from "../core/preact.js";
import shapes from "../vendor/icons.js";

export const LOGO = new URL("../logo.svg", import.meta.url).href;

export const TONE_ICONS = {
  error: "circle-exclamation-point",
  warning: "triangle-exclamation-point",
  info: "info",
  success: "circle-check",
};

/** @typedef {keyof typeof TONE_ICONS} Tone */

/**
 * `name` is one of the icons that scripts/vendor_studio.py lists.
 * @param {{ name: string, tone?: Tone | "" }} props
 */
export function Icon({ name, tone = "" }) {
  return html`
    <svg class="icon ${tone}" viewBox="0 0 24 24" aria-hidden="true">
      ${shapes[name].map(([tag, attributes]) => h(tag, attributes))}
    </svg>
  `;
}

export function Spinner() {
  return html`<span class="spinner" aria-hidden="true"></span>`;
}
