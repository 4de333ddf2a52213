// Keeps the list of unfinished reviews, for the inbox, its count and the warning of one that did not go out.

import { api, revision } from "../core/api.js";
import { useEffect } from "../core/preact.js";
import { createStore, useStore } from "../core/store.js";

/** @import { Page } from "../core/wire.js" */
/** @import { Review } from "./wire.js" */

const REFRESH_MS = 60_000;
const LARGEST_PAGE = 1000;

export const inbox = createStore(/** @type {{ data?: Review[], error?: Error }} */ ({}));

let latestRequest = 0;

export async function refreshInbox() {
  latestRequest += 1;
  const request = latestRequest;
  let state;
  try {
    state = { data: await fetchEvery("/api/reviews", { finished: "false" }) };
  } catch (error) {
    state = { error: /** @type {Error} */ (error) };
  }
  if (request === latestRequest) inbox.set(state);
}

/** A colleague or the publisher can move a review along at any time, so the frame asks now and then. */
export function useFreshInbox() {
  const contentRevision = useStore(revision);
  useEffect(() => {
    refreshInbox();
    const timer = setInterval(() => {
      if (!document.hidden) refreshInbox();
    }, REFRESH_MS);
    return () => clearInterval(timer);
  }, [contentRevision]);
}

/**
 * All the pages of a list.
 * @template [Item=Review]
 * @param {string} path
 * @param {Record<string, string>} [query]
 */
export async function fetchEvery(path, query) {
  /** @type {Item[]} */
  const items = [];
  for (;;) {
    /** @type {Page<Item>} */
    const page = await api.get(path, { ...query, limit: LARGEST_PAGE, offset: items.length });
    items.push(...page.items);
    if (!page.hasMore) return items;
  }
}
