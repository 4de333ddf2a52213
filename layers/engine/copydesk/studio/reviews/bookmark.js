// Remembers how far the user has got in a review, across Back and a reload. It stays in this browser.

import { useEffect, useMemo } from "../core/preact.js";
import { currentSession } from "../core/session.js";
import { useRedraw } from "../core/store.js";

/**
 * @typedef {object} Place
 * @property {string[]} seen The fingerprint of each row that is ticked.
 * @property {Record<string, boolean>} opened The rows that the user opened or folded, by key.
 * @property {Record<string, number>} drawn How many rows each section shows, where the user changed that.
 * @property {string} cursor The key of the row that the keys act on.
 * @property {string} search
 * @property {string} only
 * @property {number} scrollTop
 * @property {number} savedAt
 */
/** @typedef {ReturnType<typeof useBookmark>} Bookmark */

const PREFIX = "copydesk.review.";
const KEPT_MS = 60 * 24 * 60 * 60_000;

/** @type {Place} */
const START = { seen: [], opened: {}, drawn: {}, cursor: "", search: "", only: "", scrollTop: 0, savedAt: 0 };

/** @param {string} reviewId */
export function useBookmark(reviewId) {
  const key = `${PREFIX}${reviewId}.${currentSession().me.email}`;
  const redraw = useRedraw();
  useEffect(forgetOldPlaces, []);
  return useMemo(() => {
    let place = storedPlace(key);
    /** @param {Partial<Place>} changes */
    function note(changes) {
      place = { ...place, ...changes, savedAt: Date.now() };
      localStorage.setItem(key, JSON.stringify(place));
    }
    /** @param {Partial<Place>} changes */
    function change(changes) {
      note(changes);
      redraw();
    }
    return { place: () => place, note, change };
  }, [key]);
}

/**
 * @param {string} key
 * @returns {Place}
 */
function storedPlace(key) {
  return { ...START, ...JSON.parse(localStorage.getItem(key) ?? "{}") };
}

function forgetOldPlaces() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  for (const key of keys) {
    if (storedPlace(key).savedAt < Date.now() - KEPT_MS) localStorage.removeItem(key);
  }
}
