import { api, contentChanged, documentUrl, send, serverNow } from "../core/api.js";
import { useEffect, useState } from "../core/preact.js";
import { may } from "../core/session.js";

const LONGEST_WAIT = 20_000;

/** Holds the document's lock while `editing`, and otherwise watches it. Answers who else holds it, if anyone. */
export function useLock(address, editing) {
  const [holder, setHolder] = useState(null);
  useEffect(
    () => (may("editor") ? keepLock(documentUrl("locks", address), editing, setHolder) : undefined),
    [editing],
  );
  // Whoever held it has probably saved.
  useEffect(() => (holder ? contentChanged : undefined), [holder]);
  return holder;
}

function keepLock(url, editing, setHolder) {
  let timer;
  let ended = false;
  let held = false;
  const release = () => held && send("DELETE", url, undefined, { keepalive: true }).catch(console.error);

  async function renew() {
    // The lock is advice, and a save checks it again, so a failure here only waits for the next round.
    const { lock } = await (editing ? api.put(url).catch(() => api.get(url)) : api.get(url)).catch(
      () => ({}),
    );
    held = editing && lock?.mine;
    if (ended) return release();
    if (lock !== undefined) setHolder(lock && !lock.mine ? lock.holder : null);
    const left = lock ? Date.parse(lock.expiresAt) - serverNow() : Infinity;
    timer = setTimeout(renew, Math.min(LONGEST_WAIT, Math.max(500, left / 3)));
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
