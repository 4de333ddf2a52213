import { html } from "../core/preact.js";
import { createStore, useStore } from "../core/store.js";
import { Icon } from "./icon.js";

const message = createStore(null);
let timer;

/** Say for a moment that something worked. Failures belong beside what failed, where they stay. */
export function toast(text) {
  clearTimeout(timer);
  message.set(text);
  timer = setTimeout(() => message.set(null), 3500);
}

export function Toast() {
  const text = useStore(message);
  return html`
    <div class="toast-place" role="status">
      ${text && html`<div class="toast"><${Icon} name="circle-check" />${text}</div>`}
    </div>
  `;
}
