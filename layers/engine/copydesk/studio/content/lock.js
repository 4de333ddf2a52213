// Takes, renews and watches a document's lock.

import { accessToken, api, contentChanged, documentUrl, send, serverNow } from "../core/api.js";
import { useEffect, useRef, useState } from "../core/preact.js";
import { may } from "../core/session.js";

/** @import { Lock, Ref } from "../core/wire.js" */

const SHORTEST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 10_000;
const RENEWALS_BEFORE_EXPIRY = 3;

/**
 * Holds the document's lock while `editing`, and otherwise watches it. `holder` is whoever else has it, and
 * `check` asks without waiting for the next round.
 * @param {Ref} ref
 * @param {boolean} editing
 */
export function useLock(ref, editing) {
  const [holder, setHolder] = useState(/** @type {string | null} */ (null));
  const keeping = useRef(/** @type {ReturnType<typeof keepLock> | null} */ (null));
  useEffect(() => {
    if (!may("editor")) return undefined;
    keeping.current = keepLock(documentUrl("locks", ref), editing, setHolder);
    return keeping.current.end;
  }, [editing]);
  useEffect(() => {
    // When someone else lets go of the lock, they have probably saved.
    return holder ? contentChanged : undefined;
  }, [holder]);
  return { holder, check: () => keeping.current?.renew() };
}

/**
 * Renews or watches a lock until `end` is called.
 * @param {string} url
 * @param {boolean} editing
 * @param {(holder: string | null) => void} setHolder
 */
function keepLock(url, editing, setHolder) {
  let timer = 0;
  let ended = false;
  let asking = false;
  let held = false;
  const tokenAtStart = accessToken.get();

  function release() {
    // A request that is under way may have taken the lock, and the page may go before its answer comes.
    const mayHold = held || (editing && asking);
    if (!mayHold) return;
    // Signing out forgets the token before the page goes.
    const token = accessToken.get() ?? tokenAtStart;
    /** @type {Record<string, string>} */
    const headers = token ? { authorization: `Bearer ${token}` } : {};
    // A lock that cannot be released lapses by itself.
    send("DELETE", url, undefined, { keepalive: true, headers }).catch(() => null);
  }

  async function renew() {
    if (asking || ended) return;
    clearTimeout(timer);
    asking = true;
    // The lock is advice, and a save checks it again, so a failure here only waits for the next round.
    const answer = await fetchLock(url, editing).catch(() => null);
    asking = false;
    const lock = answer?.lock;
    if (answer) held = editing && Boolean(lock?.mine);
    if (ended) {
      release();
      return;
    }
    if (answer) setHolder(lock && !lock.mine ? lock.holder : null);
    timer = setTimeout(renew, waitFor(lock));
  }

  function end() {
    ended = true;
    clearTimeout(timer);
    removeEventListener("pagehide", release);
    stopWatchingTheToken();
    release();
  }

  renew();
  addEventListener("pagehide", release);
  // A request that is sent only as the page goes may be lost.
  const stopWatchingTheToken = accessToken.subscribe(() => {
    if (!accessToken.get()) end();
  });
  return { renew, end };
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
