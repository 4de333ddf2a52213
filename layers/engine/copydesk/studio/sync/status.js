// Keeps how the site stands with its repository, and asks more often while something is under way.

import { api, contentChanged, revision } from "../core/api.js";
import { useEffect } from "../core/preact.js";
import { loadSession } from "../core/session.js";
import { createStore, useStore } from "../core/store.js";

/** @import { SyncStatus } from "./wire.js" */

const ROUTE = "/api/sync";
const QUICKEST_MS = 700;
const SLOWEST_MS = 60_000;
const SLOWING = 1.4;
// A sync that fails as it did before changes nothing that Studio can see, so the wait has an end.
const LONGEST_WAIT_MS = 15_000;

export const syncStatus = createStore(/** @type {SyncStatus | null} */ (null));
/** Whether a sync that was asked for here is still awaited. */
export const syncAwaited = createStore(false);

let pause = QUICKEST_MS;
let nextLook = 0;
let endOfWait = 0;
let latestRequest = 0;

/** In this mode nothing is published until its pull request is merged. */
export function usesPullRequests() {
  return syncStatus.get()?.mode === "pull-request";
}

/**
 * The conflict with the repository that a review is for, if it is for one.
 * @param {string} reviewId
 */
export function useGitConflict(reviewId) {
  return useStore(syncStatus)?.conflicts.find((conflict) => conflict.reviewId === reviewId);
}

/** For the frame. Any write may have put something into the queue. */
export function useFreshSyncStatus() {
  const contentRevision = useStore(revision);
  useEffect(() => {
    refreshSyncStatus();
    return () => clearTimeout(nextLook);
  }, [contentRevision]);
}

export function refreshSyncStatus() {
  pause = QUICKEST_MS;
  return look();
}

export async function syncNow() {
  show(await api.post(ROUTE));
  syncAwaited.set(true);
  clearTimeout(endOfWait);
  endOfWait = setTimeout(() => syncAwaited.set(false), LONGEST_WAIT_MS);
  await refreshSyncStatus();
}

async function look() {
  clearTimeout(nextLook);
  latestRequest += 1;
  const request = latestRequest;
  /** @type {SyncStatus | null} */
  let status = null;
  try {
    status = await api.get(ROUTE);
  } catch {
    // The last answer stays up. It shows its own age once it is old, and the next look may succeed.
  }
  if (request !== latestRequest) return;
  if (status) show(status);
  pause = isUnderWay() ? Math.min(pause * SLOWING, SLOWEST_MS) : SLOWEST_MS;
  nextLook = setTimeout(lookIfSeen, pause);
}

/** Coming back to a hidden tab loads the session again, and that starts the looks again. */
function lookIfSeen() {
  if (!document.hidden) look();
}

/** @param {SyncStatus} status */
function show(status) {
  const before = syncStatus.get();
  syncStatus.set(status);
  if (!before) return;
  if (status.syncedAt !== before.syncedAt || status.error !== before.error) syncAwaited.set(false);
  if (status.progress?.done !== before.progress?.done) pause = QUICKEST_MS;
  // What came in may have brought new collections, besides new text for the screen.
  const hasArrived = status.settled && (!before.settled || status.commit !== before.commit);
  const reviewsMoved = status.waiting < before.waiting || status.conflicts.length !== before.conflicts.length;
  if (hasArrived) loadSession();
  else if (reviewsMoved) contentChanged();
}

function isUnderWay() {
  const status = syncStatus.get();
  if (!status?.connected) return false;
  return syncAwaited.get() || !status.settled || !status.syncedAt || status.waiting > 0;
}
