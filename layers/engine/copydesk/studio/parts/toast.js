// Says for a moment that something worked. A failure belongs beside what failed, where it stays.

import { html } from "../core/preact.js";
import { createStore, useStore } from "../core/store.js";
import { Icon } from "./icon.js";

const SHOWN_MS = 3500;

const message = createStore("");
let timer = 0;

/** @param {string} text */
export function toast(text) {
  clearTimeout(timer);
  message.set(text);
  timer = setTimeout(hideToast, SHOWN_MS);
}

export function hideToast() {
  message.set("");
}

export function Toast() {
  const text = useStore(message);
  return html`
    <div class="toast-place" role="status">
      ${text && html`<div class="toast"><${Icon} name="circle-check" />${text}</div>`}
    </div>
  `;
}
