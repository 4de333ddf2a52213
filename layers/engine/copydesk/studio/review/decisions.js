// Keeps what the user has done about each proposal. The server stores nothing until Confirm.

import { ApiError, contentChanged, refKey, serverNow } from "../core/api.js";
import { createStore } from "../core/store.js";
import { applyProposal } from "./requests.js";

/** @import { PendingActivity, Ref, Result } from "../core/wire.js" */

/**
 * @typedef {object} Decision
 * @property {"waiting" | "working" | "confirmed" | "refused" | "cancelled" | "expired"} state
 * @property {Set<string>} skipped The `refKey` of each document that is left out.
 * @property {string} [message] Why the last confirm did not go through.
 * @property {boolean} [started] Whether part of the proposal may have been applied.
 * @property {number} [remaining] How many documents are still to be applied.
 * @property {Result[]} [results]
 * @property {string} [changeId]
 */

const CHANGED =
  "Something that it touches has changed since it was made, so nothing was written. Ask for it again.";
const EXPIRED = "This proposal expired, and nothing was written. Ask for it again.";
const SAFE_TO_REPEAT = "Confirming again is safe: nothing is applied twice.";
const LOCKED =
  "Someone else is editing a document here. Open it to see who, and confirm again when they have finished.";
const STATUSES_WORTH_A_RETRY = [401, 409, 429];

/** The decisions, by their proposals' tokens. */
export const decisions = createStore(/** @type {Map<string, Partial<Decision>>} */ (new Map()));

/**
 * @param {PendingActivity} activity
 * @returns {Decision}
 */
export function decisionOn({ pending }) {
  /** @type {Decision} */
  const decision = { state: "waiting", skipped: new Set(), ...decisions.get().get(pending.token) };
  // A confirm that began in time can be finished, or found to have finished, at any time.
  const canExpire = decision.state === "waiting" && !decision.started;
  if (canExpire && Date.parse(pending.expiresAt) <= serverNow()) {
    return { ...decision, state: "expired", message: EXPIRED };
  }
  return decision;
}

/** @param {Decision} decision */
export function isUndecided({ state }) {
  return state === "waiting" || state === "working";
}

/**
 * @param {PendingActivity} activity
 * @param {Partial<Decision>} changes
 */
function record({ pending: { token } }, changes) {
  const all = new Map(decisions.get());
  all.set(token, { ...all.get(token), ...changes });
  decisions.set(all);
}

/** @param {PendingActivity} activity */
export function cancelProposal(activity) {
  record(activity, { state: "cancelled", message: undefined });
}

/**
 * Ticks or unticks some of a proposal's documents.
 * @param {PendingActivity} activity
 * @param {Ref[]} refs
 * @param {boolean} included
 */
export function setIncluded(activity, refs, included) {
  const skipped = new Set(decisionOn(activity).skipped);
  for (const ref of refs) {
    if (included) skipped.delete(refKey(ref));
    else skipped.add(refKey(ref));
  }
  record(activity, { skipped });
}

/** @param {PendingActivity} activity */
export function canConfirm(activity) {
  const { state, skipped } = decisionOn(activity);
  const leavesOutAll = skipped.size > 0 && skipped.size === activity.documents.length;
  return state === "waiting" && !leavesOutAll;
}

/** @param {PendingActivity} activity */
export async function confirmProposal(activity) {
  if (!canConfirm(activity)) return;
  const { skipped } = decisionOn(activity);
  record(activity, { state: "working", message: undefined });
  try {
    const { ok, results, changeId } = await applyProposal(activity, {
      skip: activity.documents.filter((ref) => skipped.has(refKey(ref))),
      onProgress: (remaining) => record(activity, { started: true, remaining }),
    });
    const wroteSomething = ok || results.some(({ status }) => status === "done");
    record(activity, { state: wroteSomething ? "confirmed" : "refused", results, changeId });
  } catch (error) {
    record(activity, decisionAfter(/** @type {Error} */ (error)));
  }
  contentChanged();
}

/**
 * Where a proposal stands after a confirm has failed.
 * @param {Error} error
 * @returns {Partial<Decision>}
 */
function decisionAfter(error) {
  const { message } = error;
  // Without an answer from Copydesk itself, nobody knows how much was applied.
  /** @type {Partial<Decision>} */
  const unknownOutcome = { state: "waiting", started: true, message: `${message} ${SAFE_TO_REPEAT}` };
  if (!(error instanceof ApiError)) return unknownOutcome;

  const { status, code } = error;
  if (code === "already_applied") {
    const details = /** @type {{ changeId?: string } | undefined} */ (error.details);
    return { state: "confirmed", results: [], changeId: details?.changeId };
  }
  if (code === "changed") return { state: "refused", message: CHANGED };
  if (status === 410) return { state: "expired", message: EXPIRED };
  if (status === 423) return { state: "waiting", message: LOCKED };
  if (status === 0 || status >= 500) return code ? { ...unknownOutcome, message } : unknownOutcome;
  if (STATUSES_WORTH_A_RETRY.includes(status)) return { state: "waiting", message };
  return { state: "refused", message };
}
