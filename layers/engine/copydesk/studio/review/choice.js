// The buttons that confirm or cancel proposals.

import { serverNow } from "../core/api.js";
import { useAction } from "../core/hooks.js";
import { html } from "../core/preact.js";
import { useStore } from "../core/store.js";
import { count } from "../core/words.js";
import { Button } from "../parts/buttons.js";
import { Icon } from "../parts/icon.js";
import { canConfirm, cancelProposal, confirmProposal, decisions } from "./decisions.js";

/** @import { PendingActivity } from "../core/wire.js" */
/** @import { ProposalProps } from "./documents.js" */

/** @param {ProposalProps & { ready: boolean, onCancel?: () => void }} props */
export function Choice({ activity, decision, ready, onCancel }) {
  const { pending } = activity;
  const working = decision.state === "working";
  const confirmable = ready && (working || canConfirm(activity));
  const progress = decision.remaining && `${count(decision.remaining, "document")} to go`;
  function cancel() {
    cancelProposal(activity);
    onCancel?.();
  }
  return html`
    <div class="row">
      <${Button}
        kind=${pending.destructive ? "danger" : "primary"}
        busy=${working}
        disabled=${!confirmable}
        onClick=${() => confirmProposal(activity)}
      >
        ${pending.confirmLabel}
      <//>
      <${Button} disabled=${!ready || working} onClick=${cancel}>Cancel<//>
      <span class="countdown">${progress || html`<${Countdown} to=${pending.expiresAt} />`}</span>
    </div>
  `;
}

/** @param {{ to: string }} props */
function Countdown({ to }) {
  const secondsLeft = Math.max(0, Math.floor((Date.parse(to) - serverNow()) / 1000));
  const minutes = Math.floor(secondsLeft / 60);
  const seconds = String(secondsLeft % 60).padStart(2, "0");
  return html`
    <${Icon} name="clock" /><span role="timer"><span>Expires in </span>${minutes}:${seconds}</span>
  `;
}

/**
 * Appears while several proposals wait.
 * @param {{ activities: PendingActivity[] }} props
 */
export function ConfirmAll({ activities }) {
  useStore(decisions);
  const waiting = activities.filter(canConfirm);
  const { run, busy } = useAction(async () => {
    for (const activity of waiting) await confirmProposal(activity);
  });
  if (waiting.length < 2 && !busy) return null;
  const destructive = waiting.some(({ pending }) => pending.destructive);
  return html`
    <div class="row">
      <${Button} kind=${destructive ? "danger" : "primary"} busy=${busy} onClick=${run}>Confirm all<//>
      <span class="muted">${count(waiting.length, "proposal")} waiting</span>
    </div>
  `;
}
