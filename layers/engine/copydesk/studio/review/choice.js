// The buttons at the foot of a card that is still open, and the one that confirms several cards.

import { refKey, serverNow } from "../core/api.js";
import { useAction } from "../core/hooks.js";
import { html } from "../core/preact.js";
import { useStore } from "../core/store.js";
import { count } from "../core/words.js";
import { Button } from "../parts/buttons.js";
import { Icon } from "../parts/icon.js";
import { withShortNames } from "../parts/names.js";
import { Failure } from "../parts/states.js";
import { minutesAndSeconds } from "./clock.js";
import {
  cancelProposal,
  confirmProposal,
  confirmWithoutObstacles,
  keepAsReview,
  renewProposal,
} from "./deciding.js";
import { canConfirm, decisions, isAllOrNothing, leavesOutAll, needsApproval } from "./decisions.js";

/** @import { Card } from "./decisions.js" */
/** @import { ProposalProps } from "./documents.js" */
/** @typedef {ProposalProps & { run: (action: () => unknown) => void }} StepProps */

// For a card from which all that would go live has been unticked.
const DRAFTS_ONLY = "Confirm and save";

/** @param {ProposalProps & { inDialog?: boolean, onCancel?: () => void }} props */
export function Choice({ inDialog = false, onCancel, ...card }) {
  const { activity, decision, ready, ofReview } = card;
  const { run, busy, error } = useAction((/** @type {() => unknown} */ action) => action());
  const blocked = !ready || decision.state === "working";
  const mustBeReviewed = needsApproval(activity);
  const isCurrent = decision.state === "waiting" || decision.state === "working";
  const offersConfirm = isCurrent && !mustBeReviewed;

  async function cancel() {
    if (await cancelProposal(activity)) onCancel?.();
  }
  function keep() {
    const suggested = withShortNames(activity.pending.title, activity.documents);
    return keepAsReview(activity, { title: decision.reviewTitle, suggested, thenOpen: inDialog });
  }
  const renewButton = html`
    <${Button}
      kind=${mustBeReviewed ? "" : "primary"}
      disabled=${blocked}
      onClick=${() => run(() => renewProposal(activity))}
    >
      Renew
    <//>
  `;
  const keepButton = html`
    <${Button}
      kind=${mustBeReviewed ? "primary" : ""}
      disabled=${blocked || leavesOutAll(activity)}
      onClick=${() => run(keep)}
    >
      Keep as review
    <//>
  `;
  return html`
    <${ReviewNote} needed=${mustBeReviewed} title=${decision.reviewTitle} />
    <${Failure} error=${error} />
    <div class="row" aria-busy=${busy}>
      ${offersConfirm && html`<${ConfirmButton} ...${card} run=${run} />`}
      ${!isCurrent && renewButton}
      <${ConfirmWithoutButton} ...${card} run=${run} />
      ${!ofReview && keepButton}
      <${Button} disabled=${blocked} onClick=${() => run(cancel)}>Cancel<//>
      ${offersConfirm && html`<${Countdown} ...${card} />`}
    </div>
  `;
}

/** @param {{ needed: boolean, title?: string }} props */
function ReviewNote({ needed, title }) {
  return html`
    ${needed && html`<p class="choice-note">This changes what is live, so it needs approval.</p>`}
    ${title && html`<p class="choice-note">As a review, its title will be “<bdi>${title}</bdi>”.</p>`}
  `;
}

/** @param {StepProps} props */
function ConfirmButton({ activity, decision, ready, run }) {
  const { destructive, confirmLabel, needsApproval: hadLivePart } = activity.pending;
  const working = decision.state === "working";
  return html`
    <${Button}
      kind=${destructive ? "danger" : "primary"}
      busy=${working}
      disabled=${!ready || !(working || canConfirm(activity))}
      onClick=${() => run(() => confirmProposal(activity))}
    >
      ${hadLivePart && !destructive ? DRAFTS_ONLY : confirmLabel}
    <//>
  `;
}

/**
 * Appears when some documents stopped the confirm, and others that are ticked did not.
 * @param {StepProps} props
 */
function ConfirmWithoutButton({ activity, decision: { obstacles = [], skipped }, ready, ofReview, run }) {
  if (!obstacles.length || ofReview || isAllOrNothing(activity)) return null;
  const leftOut = new Set([...skipped, ...obstacles.map(refKey)]);
  if (activity.documents.every((ref) => leftOut.has(refKey(ref)))) return null;
  return html`
    <${Button} disabled=${!ready} onClick=${() => run(() => confirmWithoutObstacles(activity))}>
      Confirm without ${obstacles.length === 1 ? "it" : "them"}
    <//>
  `;
}

/** @param {ProposalProps} props */
function Countdown({ activity, decision: { remaining } }) {
  if (remaining) return html`<span class="countdown">${count(remaining, "document")} to go</span>`;
  const left = minutesAndSeconds(Date.parse(activity.pending.expiresAt) - serverNow());
  return html`
    <span class="countdown">
      <${Icon} name="clock" /><span role="timer"><span>Expires in </span>${left}</span>
    </span>
  `;
}

/**
 * Appears while several proposals wait.
 * @param {{ activities: Card[] }} props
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
