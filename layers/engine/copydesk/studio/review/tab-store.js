// State that survives a reload. Each tab has its own, for each user, so no two can write over each other.

import { accessToken, hasStatus } from "../core/api.js";
import { parseJson } from "../core/json.js";
import { session, signInFailure } from "../core/session.js";
import { createStore } from "../core/store.js";

/** @import { Store } from "../core/store.js" */

// Its number goes up when what is stored changes shape, so that a new Studio never reads an old one's.
const PREFIX = "copydesk.tab1.";
const SAVE_DELAY_MS = 300;

/** The names of the stores that the browser had no room for. A reload would lose what they hold. */
export const unsavedStores = createStore(/** @type {string[]} */ ([]));

/** @type {Set<() => void>} */
const dueSaves = new Set();
let signedOut = false;

accessToken.subscribe(() => {
  if (accessToken.get()) return;
  signedOut = true;
  forgetAll();
});
// This tab was showing another site when the user signed out.
signInFailure.subscribe(() => {
  if (hasStatus(signInFailure.get()?.error, 401) && !accessToken.get()) forgetAll();
});
addEventListener("pagehide", saveAll);
addEventListener("beforeunload", (event) => {
  saveAll();
  if (unsavedStores.get().length && !signedOut) event.preventDefault();
});

function saveAll() {
  for (const save of dueSaves) save();
}

function forgetAll() {
  const keys = Object.keys(sessionStorage).filter((key) => key.startsWith(PREFIX));
  for (const key of keys) sessionStorage.removeItem(key);
}

/**
 * A store of JSON, which is filled from the tab's storage once it is known who is signed in.
 * @template T
 * @param {string} name
 * @param {T} empty
 * @param {(stored: T) => T} [revive] Ends whatever was under way when the page went.
 * @returns {Store<T>}
 */
export function tabStore(name, empty, revive = (stored) => stored) {
  const store = createStore(empty);
  let key = "";

  function save() {
    if (!dueSaves.delete(save) || signedOut) return;
    const fits = write(key, JSON.stringify(store.get())) || write(key, JSON.stringify(store.get(), slimmed));
    // An older copy would come back as if it were the latest.
    if (!fits) sessionStorage.removeItem(key);
    noteRoom(name, fits);
  }
  store.subscribe(() => {
    if (!key || dueSaves.has(save)) return;
    dueSaves.add(save);
    setTimeout(save, SAVE_DELAY_MS);
  });
  session.subscribe(() => {
    const usersKey = `${PREFIX}${name}.${session.get()?.me.email}`;
    if (usersKey === key) return;
    save();
    const text = sessionStorage.getItem(usersKey);
    key = "";
    store.set(text ? revive(/** @type {T} */ (parseJson(text))) : empty);
    key = usersKey;
  });
  return store;
}

/**
 * Returns whether there was room.
 * @param {string} key
 * @param {string} text
 */
function write(key, text) {
  try {
    sessionStorage.setItem(key, text);
    return true;
  } catch (error) {
    if (error instanceof DOMException) return false;
    throw error;
  }
}

/**
 * Leaves out a proposal's differences, which are most of its size and which the preview route has too.
 * @param {string} _key
 * @param {import("../core/wire.js").Activity | null} value Any part of the JSON, of which only cards matter.
 */
function slimmed(_key, value) {
  if (!value?.pending?.token || !value.changes?.every(({ ref }) => ref)) return value;
  return { ...value, changes: [], omitted: value.documents.length };
}

/**
 * @param {string} name
 * @param {boolean} fits
 */
function noteRoom(name, fits) {
  const others = unsavedStores.get().filter((each) => each !== name);
  unsavedStores.set(fits ? others : [...others, name]);
}
