// The requests that preview and confirm a signed proposal.

import { api } from "../core/api.js";
import { currentSession, loadSession } from "../core/session.js";

/** @import { Activity, Change, Confirmation, PendingActivity, Preview, Ref } from "../core/wire.js" */

const KINDS_THAT_TOUCH_SCHEMAS = ["save_schema", "undo"];

/**
 * @param {Activity} activity
 * @returns {activity is PendingActivity}
 */
export function isPending(activity) {
  return activity.pending !== undefined;
}

/** @param {Change} change */
export function isFirstPublish({ status }) {
  return status?.after === "published" && status.before !== "published";
}

/** @param {string} id */
export function changeUrl(id) {
  return `/api/changes/${encodeURIComponent(id)}`;
}

/**
 * A proposal's changes from `offset` on, or one `part` of the change at that offset.
 * @param {PendingActivity} activity
 * @param {{ offset: number, part?: number }} place
 * @returns {Promise<Preview>}
 */
export function fetchPreview({ pending }, place) {
  return api.post("/api/proposals/preview", { token: pending.token, ...place });
}

/**
 * Confirms a proposal. A large one is applied in steps, so its token is sent until nothing remains.
 * @param {PendingActivity} activity
 * @param {object} [options]
 * @param {Ref[]} [options.skip] The documents to leave out.
 * @param {(remaining: number) => void} [options.onProgress]
 */
export async function applyProposal(activity, { skip = [], onProgress } = {}) {
  const url = currentSession().capabilities.urls.confirm;
  const request = {
    token: activity.pending.token,
    skip: skip.map(({ collection, slug, locale }) => ({ collection, slug, locale })),
  };
  /** @type {Confirmation} */
  let answer = await api.post(url, request);
  while (answer.remaining) {
    onProgress?.(answer.remaining);
    answer = await api.post(url, request);
  }
  // The session holds the collections.
  if (KINDS_THAT_TOUCH_SCHEMAS.includes(activity.pending.kind)) await loadSession();
  return answer;
}
