// The sync's state in the frame, which opens its details. A site without a repository shows nothing.

import { html } from "../core/preact.js";
import { may } from "../core/session.js";
import { useStore } from "../core/store.js";
import { Dialog, showDialog } from "../parts/dialog.js";
import { SummaryIcon, SyncDetails, useUnmerged } from "./details.js";
import { refreshSyncStatus, syncStatus } from "./status.js";
import { summaryOf } from "./summary.js";

/**
 * `compact` shows the icon alone, for a phone's bar.
 * @param {{ compact?: boolean }} props
 */
export function SyncIndicator({ compact }) {
  const status = useStore(syncStatus);
  const unmerged = useUnmerged();
  if (!status?.connected) return null;
  const summary = summaryOf(status, unmerged.length);
  const name = `Repository: ${summary.label}`;
  return html`
    <button
      type="button"
      class="sync-indicator ${compact ? "button quiet square" : "place"}"
      aria-label=${name}
      title=${name}
      onClick=${showDetails}
    >
      <${SummaryIcon} summary=${summary} />${!compact && html`<span>${summary.label}</span>`}
    </button>
  `;
}

function showDetails() {
  refreshSyncStatus();
  showDialog(SyncDialog);
}

function SyncDialog() {
  const status = useStore(syncStatus);
  return html`
    <${Dialog} title="Repository">
      ${status?.connected ? html`<${SyncDetails} status=${status} />` : html`<p>No repository is connected.</p>`}
      ${may("admin") && html`<p><a href="#/setup/git">The repository’s settings</a></p>`}
    <//>
  `;
}
