// The body of a proposal's card: its note, its flags and its documents.

import { useAction } from "../core/hooks.js";
import { html } from "../core/preact.js";
import { Button } from "../parts/buttons.js";
import { closeDialog } from "../parts/dialog.js";
import { withShortNames } from "../parts/names.js";
import { Failure, Notice } from "../parts/states.js";
import { keepAsReview } from "./deciding.js";
import { isOpen, leavesOutAll } from "./decisions.js";
import { Documents } from "./documents.js";
import { Flags, Rejected } from "./flags.js";

/** @import { PendingActivity } from "../core/wire.js" */
/** @import { ProposalProps } from "./documents.js" */

const MOST_READ_ON_A_CARD = 20;

/** @param {ProposalProps} props */
export function Contents(props) {
  const { activity, decision, ofReview } = props;
  const { flags = [], documents, rejected } = activity;
  const note = noteOf(activity);
  const shortFlags = flags.map(({ kind, message }) => ({
    kind,
    message: withShortNames(message, documents),
  }));
  const isLarge = documents.length > MOST_READ_ON_A_CARD;
  return html`
    ${note && html`<p class="proposal-note">${note}</p>`}
    ${isLarge && isOpen(decision) && !ofReview && html`<${LeadToReview} ...${props} />`}
    <${Flags} flags=${shortFlags} />
    <${Rejected} rejected=${rejected} />
    <${Documents} key=${activity.pending.changeId} ...${props} />
  `;
}

/**
 * The summary repeats the title, and may go on to say more. This is that more.
 * @param {PendingActivity} activity
 */
function noteOf({ summary, pending: { title } }) {
  const titleEnd = summary.indexOf(title) + title.length;
  return summary.slice(titleEnd).replace(/^\.\s*/, "");
}

/** @param {ProposalProps} props */
function LeadToReview({ activity, decision, ready }) {
  const { run, busy, error } = useAction(async () => {
    const title = decision.reviewTitle ?? activity.pending.title;
    await keepAsReview(activity, { title, suggested: title, thenOpen: true });
    closeDialog();
  });
  const disabled = !ready || decision.state === "working" || leavesOutAll(activity);
  const open = html`
    <${Button} kind="small" busy=${busy} disabled=${disabled} onClick=${run}>Open as a review<//>
  `;
  return html`
    <${Notice} actions=${open}>
      This is quicker to read as a review, which groups like edits, has a filter and does not expire.
    <//>
    <${Failure} error=${error} />
  `;
}
