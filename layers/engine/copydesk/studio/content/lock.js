// Takes, renews and watches a document's lock.

import { api, contentChanged, documentUrl, send, serverNow } from "../core/api.js";
import { useEffect, useState } from "../core/preact.js";
import { may } from "../core/session.js";

/** @import { Lock, Ref } from "../core/wire.js" */

const SHORTEST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 20_000;
const RENEWALS_BEFORE_EXPIRY = 3;

/**
 * Holds the document's lock while `editing`, and otherwise watches it. Returns who else holds it, if anyone.
 * @param {Ref} ref
 * @param {boolean} editing
 */
export function useLock(ref, editing) {
  const [holder, setHolder] = useState(/** @type {string | null} */ (null));
  useEffect(() => {
    if (!may("editor")) return undefined;
    return keepLock(documentUrl("locks", ref), editing, setHolder);
  }, [editing]);
  useEffect(() => {
    // When someone else lets go of the lock, they have probably saved.
    return holder ? contentChanged : undefined;
  }, [holder]);
  return holder;
}

/**
 * Renews or watches a lock until the function that it returns is called.
 * @param {string} url
 * @param {boolean} editing
 * @param {(holder: string | null) => void} setHolder
 */
function keepLock(url, editing, setHolder) {
  let timer = 0;
  let ended = false;
  let held = false;

  function release() {
    if (held) send("DELETE", url, undefined, { keepalive: true }).catch(console.error);
  }

  async function renew() {
    // The lock is advice, and a save checks it again, so a failure here only waits for the next round.
    const answer = await fetchLock(url, editing).catch(() => null);
    const lock = answer?.lock;
    held = editing && Boolean(lock?.mine);
    if (ended) {
      release();
      return;
    }
    if (answer) setHolder(lock && !lock.mine ? lock.holder : null);
    timer = setTimeout(renew, waitFor(lock));
  }

  renew();
  addEventListener("pagehide", release);
  return () => {
    ended = true;
    clearTimeout(timer);
    removeEventListener("pagehide", release);
    release();
  };
}

/**
 * @param {string} url
 * @param {boolean} take
 * @returns {Promise<{ lock: Lock | null }>}
 */
async function fetchLock(url, take) {
  if (!take) return api.get(url);
  try {
    return await api.put(url);
  } catch {
    // Someone else has it, and reading it says who.
    return api.get(url);
  }
}

/** @param {Lock | null | undefined} lock */
function waitFor(lock) {
  if (!lock) return LONGEST_WAIT_MS;
  const left = Date.parse(lock.expiresAt) - serverNow();
  const wait = Math.max(SHORTEST_WAIT_MS, left / RENEWALS_BEFORE_EXPIRY);
  return Math.min(LONGEST_WAIT_MS, wait);
}
