// The card that shows a proposal, takes the user's decision and reports the outcome.

import { api } from "../core/api.js";
import { useLoad } from "../core/hooks.js";
import { html, useEffect, useLayoutEffect, useMemo, useRef } from "../core/preact.js";
import { useRedraw, useStore } from "../core/store.js";
import { count } from "../core/words.js";
import { Button } from "../parts/buttons.js";
import { closeDialog, Dialog, showDialog } from "../parts/dialog.js";
import { Icon } from "../parts/icon.js";
import { Tag } from "../parts/labels.js";
import { Linked, refName, withShortNames } from "../parts/names.js";
import { Notice, whenLoaded } from "../parts/states.js";
import { Choice } from "./choice.js";
import { decisionOn, decisions, isUndecided } from "./decisions.js";
import { Documents } from "./documents.js";
import { Flags, Rejected } from "./flags.js";
import { isPending } from "./requests.js";

/** @import { Load } from "../core/hooks.js" */
/** @import { ElementRef } from "../core/preact.js" */
/** @import { Activity, PendingActivity, Result } from "../core/wire.js" */
/** @import { ProposalProps } from "./documents.js" */

const STATE_TAGS = {
  waiting: { tone: "accent", label: "Needs your review" },
  working: { tone: "accent", label: "Applying" },
  confirmed: { tone: "green", label: "Confirmed" },
  refused: { tone: "red", label: "Not applied" },
  cancelled: { tone: "", label: "Cancelled" },
  expired: { tone: "", label: "Expired" },
};

const CHANGE_ACTIONS = {
  publish: { icon: "globe", verb: "Publish" },
  undo: { icon: "undo-2", verb: "Undo" },
};

/**
 * The answer of a route that proposes: a card, or why there is nothing to confirm.
 * @param {{ activity: Activity, onCancel: () => void }} props
 */
export function ProposalOrReason({ activity, onCancel }) {
  if (isPending(activity)) {
    return html`<${Proposal} key=${activity.pending.token} activity=${activity} onCancel=${onCancel} />`;
  }
  return html`
    <${Notice} tone=${activity.status === "failed" ? "error" : "info"}>${activity.summary}<//>
    <${Rejected} rejected=${activity.rejected} />
  `;
}

/**
 * `ready` is false while a reply streams, since a later step may still fold into this proposal.
 * @param {{ activity: PendingActivity, ready?: boolean, onCancel?: () => void }} props
 */
export function Proposal({ activity, ready = true, onCancel }) {
  const allDecisions = useStore(decisions);
  const decision = decisionOn(activity);
  const undecided = isUndecided(decision);
  const card = useFocusKeeper(undecided);
  useRedrawEachSecond(undecided);
  // Hundreds of differences are not drawn again for each tick of the clock, or each word of a reply.
  const contents = useMemo(
    () => html`<${Contents} activity=${activity} decision=${decision} />`,
    [activity, allDecisions, decision.state],
  );

  const { tone, label } = STATE_TAGS[decision.state];
  const folded = html`<details class="past"><summary>What was proposed</summary>${contents}</details>`;
  const choice = html`
    <${Choice} activity=${activity} decision=${decision} ready=${ready} onCancel=${onCancel} />
  `;
  return html`
    <div class="card proposal" role="group" aria-label=${activity.pending.title} tabindex="-1" ref=${card}>
      <div class="card-head">
        <h3><${Title} activity=${activity} decision=${decision} /></h3>
        <${Tag} tone=${tone}>${label}<//>
      </div>
      ${undecided ? contents : folded}
      <div class="card-foot">
        ${decision.message && html`<${Notice} tone="warning">${decision.message}<//>`}
        ${decision.results?.filter(({ status }) => status === "failed").map(drawFailure)}
        ${decision.state === "confirmed" && html`<${Outcome} activity=${activity} decision=${decision} />`}
        ${undecided && choice}
      </div>
    </div>
  `;
}

/**
 * The buttons go once the user has decided. If one of them had the focus, the element with this ref takes it.
 * @param {boolean} undecided
 */
function useFocusKeeper(undecided) {
  /** @type {ElementRef<HTMLElement>} */
  const card = useRef(null);
  const hadFocus = card.current?.contains(document.activeElement);
  useLayoutEffect(() => {
    if (hadFocus && !undecided) card.current?.focus();
  }, [undecided]);
  return card;
}

/** @param {boolean} wanted */
function useRedrawEachSecond(wanted) {
  const redraw = useRedraw();
  useEffect(() => {
    const timer = wanted ? setInterval(redraw, 1000) : undefined;
    return () => clearInterval(timer);
  }, [wanted]);
}

/** @param {ProposalProps} props */
function Title({ activity: { pending, documents }, decision }) {
  // A document that is yet to be created has no screen to link to.
  const allExist = decision.state === "confirmed" || documents.every(({ version }) => version);
  if (!allExist) return withShortNames(pending.title, documents);
  return html`<${Linked} text=${pending.title} refs=${documents} />`;
}

/** @param {ProposalProps} props */
function Contents({ activity, decision }) {
  const { flags = [], documents, rejected } = activity;
  const note = noteOf(activity);
  const shortFlags = flags.map(({ kind, message }) => ({
    kind,
    message: withShortNames(message, documents),
  }));
  return html`
    ${note && html`<p class="proposal-note">${note}</p>`}
    <${Flags} flags=${shortFlags} />
    <${Rejected} rejected=${rejected} />
    <${Documents} activity=${activity} decision=${decision} />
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

/** @param {Result} result */
function drawFailure(result) {
  return html`<${Notice} tone="error">${result.slug && `${refName(result)}: `}${result.message}<//>`;
}

/** @param {ProposalProps} props */
function Outcome({ activity, decision: { results = [], changeId } }) {
  const canPublish = activity.pending.kind === "save_documents";
  return html`
    <div class="row outcome">
      <p role="status"><${Icon} name="circle-check" tone="success" />${summaryOf(results)}</p>
      <span class="row">
        ${changeId && canPublish && html`<${ChangeButton} id=${changeId} action="publish" />`}
        ${changeId && html`<${ChangeButton} id=${changeId} action="undo" />`}
      </span>
    </div>
  `;
}

/** @param {Result[]} results */
function summaryOf(results) {
  const done = results.filter(({ status }) => status === "done");
  if (!done.length) return "This was already applied.";
  const documents = done.filter(({ slug }) => slug);
  if (results.length === 1 || !documents.length) return done[0].message;
  const skipped = results.filter(({ status }) => status === "skipped");
  const tally = `${count(documents.length, "document")} done`;
  return skipped.length ? `${tally}, ${skipped.length} left out.` : `${tally}.`;
}

/**
 * Publishes or undoes a whole change. Either is one more proposal to review.
 * @param {{ id: string, action: "publish" | "undo", kind?: string }} props
 */
export function ChangeButton({ id, action, kind = "small" }) {
  const { icon, verb } = CHANGE_ACTIONS[action];
  function propose() {
    const url = `/api/changes/${encodeURIComponent(id)}/${action}`;
    showDialog(ProposalDialog, { title: `${verb} this change`, url });
  }
  return html`<${Button} kind=${kind} icon=${icon} onClick=${propose}>${verb}…<//>`;
}

/**
 * Asks a route for a proposal, and shows it.
 * @param {{ title: string, url: string }} props
 */
function ProposalDialog({ title, url }) {
  /** @type {Load<Activity>} */
  const answer = useLoad(() => api.post(url));
  const card = whenLoaded(
    answer,
    (activity) => html`
    <${ProposalOrReason} activity=${activity} onCancel=${closeDialog} />
  `,
  );
  return html`<${Dialog} title=${title} kind="wide">${card}<//>`;
}
