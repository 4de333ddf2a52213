// What the user has done about each proposal. The server stores nothing until Confirm.

import { api, contentChanged, refKey, serverNow } from "../core/api.js";
import { session } from "../core/session.js";
import { createStore } from "../core/store.js";

/** By token: `{state, skipped, message?, results?, changeId?, remaining?, started?}`. */
export const decisions = createStore(new Map());

const FINAL_REFUSALS = {
  changed:
    "Something that it touches has changed since it was made, so nothing was written. Ask for it again.",
  expired: "This proposal expired, and nothing was written. Ask for it again.",
};
const SAFE_TO_REPEAT = "Confirming again is safe: nothing is applied twice.";
const LOCKED =
  "Someone else is editing a document here. Open it to see who, and confirm again when they have finished.";

/** `state` is `waiting`, `working`, `confirmed`, `refused`, `cancelled` or `expired`. */
export function decisionOn({ pending }) {
  const decision = { state: "waiting", skipped: new Set(), ...decisions.get().get(pending.token) };
  // A confirm that began in time can be finished, or found to have finished, at any time.
  const lapsed =
    decision.state === "waiting" && !decision.started && Date.parse(pending.expiresAt) <= serverNow();
  return lapsed ? { ...decision, state: "expired", message: FINAL_REFUSALS.expired } : decision;
}

function decide({ pending: { token } }, changes) {
  decisions.set(new Map(decisions.get()).set(token, { ...decisions.get().get(token), ...changes }));
}

export const cancel = (activity) => decide(activity, { state: "cancelled", message: null });

export function include(activity, refs, included) {
  const skipped = new Set(decisionOn(activity).skipped);
  for (const ref of refs) skipped[included ? "delete" : "add"](refKey(ref));
  decide(activity, { skipped });
}

export function canConfirm(activity) {
  const { state, skipped } = decisionOn(activity);
  return state === "waiting" && !(skipped.size && skipped.size === activity.documents.length);
}

export async function confirmProposal(activity) {
  if (!canConfirm(activity)) return;
  decide(activity, { state: "working", message: null });
  try {
    const { ok, results, changeId } = await applyInSteps(activity);
    const state = ok || results.some(({ status }) => status === "done") ? "confirmed" : "refused";
    decide(activity, { state, results, changeId });
  } catch (error) {
    decide(activity, afterRefusal(error));
  }
  contentChanged();
}

async function applyInSteps(activity) {
  const { skipped } = decisionOn(activity);
  const skip = activity.documents
    .filter((ref) => skipped.has(refKey(ref)))
    .map(({ collection, slug, locale }) => ({ collection, slug, locale }));
  for (;;) {
    const answer = await api.post(session.get().capabilities.urls.confirm, {
      token: activity.pending.token,
      skip,
    });
    if (!answer.remaining) return answer;
    decide(activity, { started: true, remaining: answer.remaining });
  }
}

function afterRefusal({ status, code, message, details }) {
  if (code === "already_applied") return { state: "confirmed", results: [], changeId: details?.changeId };
  if (code === "changed") return { state: "refused", message: FINAL_REFUSALS.changed };
  if (status === 410) return { state: "expired", message: FINAL_REFUSALS.expired };
  if (status === 423) return { state: "waiting", message: LOCKED };
  if (!status || status >= 500) {
    // Part of it may have been applied. The server says so itself, when it is the one that answered.
    return { state: "waiting", started: true, message: code ? message : `${message} ${SAFE_TO_REPEAT}` };
  }
  return { state: [401, 409, 429].includes(status) ? "waiting" : "refused", message };
}
