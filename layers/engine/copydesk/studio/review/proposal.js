import { api, serverNow } from "../core/api.js";
import { useAction, useLoad } from "../core/hooks.js";
import { html, useEffect, useLayoutEffect, useMemo, useReducer, useRef } from "../core/preact.js";
import { useStore } from "../core/store.js";
import { count, faultSentence } from "../core/words.js";
import { Button } from "../parts/controls.js";
import { closeDialog, Dialog, showDialog } from "../parts/dialog.js";
import { Icon } from "../parts/icon.js";
import { Linked, plainly, refName, Tag } from "../parts/labels.js";
import { Loaded, Notice } from "../parts/states.js";
import { canConfirm, cancel, confirmProposal, decisionOn, decisions } from "./decisions.js";
import { Flags } from "./diff.js";
import { Documents } from "./documents.js";

const STATES = {
  waiting: ["accent", "Needs your review"],
  working: ["accent", "Applying"],
  confirmed: ["green", "Confirmed"],
  refused: ["red", "Not applied"],
  cancelled: ["", "Cancelled"],
  expired: ["", "Expired"],
};

const CHANGE_ACTIONS = {
  publish: { icon: "globe", verb: "Publish" },
  undo: { icon: "undo-2", verb: "Undo" },
};

/** `ready` is false while a reply streams, since a later step may still fold into this proposal. */
export function Proposal({ activity, ready = true, onCancel }) {
  const decided = useStore(decisions);
  const decision = decisionOn(activity);
  const open = ["waiting", "working"].includes(decision.state);
  const card = useFocusKeeper(open);
  useTick(open);
  const [tone, label] = STATES[decision.state];
  const { documents } = activity;
  const { title } = activity.pending;
  // A document that is yet to be created has no screen to link to.
  const exists = decision.state === "confirmed" || documents.every(({ version }) => version);
  // Hundreds of differences are not drawn again for each tick of the clock, or each word of a reply.
  const review = useMemo(
    () => html`<${Contents} activity=${activity} decision=${decision} />`,
    [activity, decided, decision.state],
  );
  return html`
    <div class="card proposal" role="group" aria-label=${title} tabindex="-1" ref=${card}>
      <div class="card-head">
        <h3>${exists ? html`<${Linked} text=${title} refs=${documents} />` : plainly(title, documents)}</h3>
        <${Tag} tone=${tone}>${label}<//>
      </div>
      ${open ? review : html`<details class="past"><summary>What was proposed</summary>${review}</details>`}
      <div class="card-foot">
        ${decision.message && html`<${Notice} tone="warning">${decision.message}<//>`}
        ${decision.results && html`<${Results} activity=${activity} decision=${decision} />`}
        ${open && html`
          <${Choice} activity=${activity} decision=${decision} ready=${ready} onCancel=${onCancel} />
        `}
      </div>
    </div>
  `;
}

function Contents({ activity, decision }) {
  const { summary, pending, flags = [], documents, rejected } = activity;
  // The summary repeats the title, and may go on to say more.
  const note = summary.slice(summary.indexOf(pending.title) + pending.title.length).replace(/^\.\s*/, "");
  return html`
    ${note && html`<p class="proposal-note">${note}</p>`}
    <${Flags} flags=${flags.map((flag) => ({ ...flag, message: plainly(flag.message, documents) }))} />
    <${Rejected} rejected=${rejected} />
    <${Documents} activity=${activity} decision=${decision} />
  `;
}

function useTick(ticking) {
  const [, tick] = useReducer((seconds) => seconds + 1, 0);
  useEffect(() => {
    const timer = ticking && setInterval(tick, 1000);
    return () => clearInterval(timer);
  }, [ticking]);
}

/** The buttons go once the user has decided. If one of them had the focus, the card takes it. */
function useFocusKeeper(open) {
  const card = useRef(null);
  const hadFocus = card.current?.contains(document.activeElement);
  useLayoutEffect(() => {
    if (hadFocus && !open) card.current.focus();
  }, [open]);
  return card;
}

function Choice({ activity, decision, ready, onCancel }) {
  const { pending } = activity;
  const working = decision.state === "working";
  function dismiss() {
    cancel(activity);
    onCancel?.();
  }
  return html`
    <div class="row">
      <${Button}
        kind=${pending.destructive ? "danger" : "primary"}
        busy=${working}
        disabled=${!ready || !(working || canConfirm(activity))}
        onClick=${() => confirmProposal(activity)}
        >${pending.confirmLabel}<//
      >
      <${Button} disabled=${!ready || working} onClick=${dismiss}>Cancel<//>
      <span class="countdown">
        ${decision.remaining
          ? `${count(decision.remaining, "document")} to go`
          : html`<${Countdown} to=${pending.expiresAt} />`}
      </span>
    </div>
  `;
}

function Countdown({ to }) {
  const seconds = Math.max(0, Math.floor((Date.parse(to) - serverNow()) / 1000));
  const clock = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  return html`<${Icon} name="clock" /><span role="timer"><span>Expires in </span>${clock}</span>`;
}

function Results({ activity, decision: { results, changeId, state } }) {
  const [done, skipped, failed] = ["done", "skipped", "failed"].map((each) =>
    results.filter(({ status }) => status === each),
  );
  const tally = `${count(done.length, "document")} done${skipped.length ? `, ${skipped.length} left out` : ""}.`;
  const summary = results.length > 1 ? tally : (done[0]?.message ?? "This was already applied.");
  const next = activity.pending.kind === "save_documents" ? ["publish", "undo"] : ["undo"];
  const failure = (result) =>
    html`<${Notice} tone="error">${result.slug && `${refName(result)}: `}${result.message}<//>`;
  return html`
    ${failed.map(failure)}
    ${state === "confirmed" && html`
      <div class="row outcome">
        <p role="status"><${Icon} name="circle-check" tone="success" />${summary}</p>
        <span class="row">
          ${changeId && next.map((action) => html`<${ChangeButton} id=${changeId} action=${action} />`)}
        </span>
      </div>
    `}
  `;
}

export function Rejected({ rejected }) {
  if (!rejected?.length) return null;
  return html`
    <details class="rejected" open=${rejected.length <= 3}>
      <summary>${count(rejected.length, "thing was", "things were")} left out</summary>
      <ul>
        ${rejected.map(({ path, reason }) => html`<li><code>${path}</code>${faultSentence("", reason)}</li>`)}
      </ul>
    </details>
  `;
}

/** Publish or undo a whole change. Either is one more proposal to review. */
export function ChangeButton({ id, action, kind = "small" }) {
  const { icon, verb } = CHANGE_ACTIONS[action];
  const review = { title: `${verb} this change`, url: `/api/changes/${encodeURIComponent(id)}/${action}` };
  return html`
    <${Button} kind=${kind} icon=${icon} onClick=${() => showDialog(ChangeReview, review)}>${verb}…<//>
  `;
}

function ChangeReview({ title, url }) {
  const activity = useLoad(() => api.post(url));
  return html`
    <${Dialog} title=${title} kind="wide">
      <${Loaded} from=${activity}>${(data) => html`<${Review} activity=${data} onCancel=${closeDialog} />`}<//>
    <//>
  `;
}

/** The answer of a route that proposes: a card, or why there is nothing to confirm. */
export function Review({ activity, onCancel }) {
  if (activity.pending)
    return html`<${Proposal} key=${activity.pending.token} activity=${activity} onCancel=${onCancel} />`;
  return html`
    <${Notice} tone=${activity.status === "failed" ? "error" : "info"}>${activity.summary}<//>
    <${Rejected} rejected=${activity.rejected} />
  `;
}

export function ConfirmAll({ activities }) {
  useStore(decisions);
  const waiting = activities.filter((activity) => activity.pending && canConfirm(activity));
  const { run, busy } = useAction(async () => {
    for (const activity of waiting) await confirmProposal(activity);
  });
  if (waiting.length < 2 && !busy) return null;
  const kind = waiting.some(({ pending }) => pending.destructive) ? "danger" : "primary";
  return html`
    <div class="row">
      <${Button} kind=${kind} busy=${busy} onClick=${run}>Confirm all<//>
      <span class="muted">${count(waiting.length, "proposal")} waiting</span>
    </div>
  `;
}
