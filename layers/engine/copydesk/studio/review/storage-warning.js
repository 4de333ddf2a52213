// Warns when the browser has no room to keep a conversation or a card through a reload.

import { html } from "../core/preact.js";
import { useStore } from "../core/store.js";
import { Notice } from "../parts/states.js";
import { unsavedStores } from "./tab-store.js";

export function StorageWarning() {
  if (!useStore(unsavedStores).length) return null;
  return html`
    <${Notice} tone="warning">
      This browser's storage is full, so a reload would lose what is here. Keep what matters as a review.
    <//>
  `;
}
