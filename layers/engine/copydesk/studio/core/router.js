// Screens live in the fragment (#/content/pages/about?locale=fr), so the server has one page to serve.

import { refPath, withQuery } from "./api.js";
import { useLayoutEffect } from "./preact.js";
import { createStore } from "./store.js";

/** `{parts, query, hash}` */
export const route = createStore(parse(location.hash));

const unsaved = new Set();
const LEAVE = "You have changes that are not saved. Leave and lose them?";

function parse(hash) {
  const { pathname, searchParams } = new URL(
    hash.startsWith("#/") ? hash.replace(/^#\/+/, "/") : "/",
    location,
  );
  return {
    hash,
    parts: pathname.split("/").filter(Boolean).map(decode),
    query: Object.fromEntries(searchParams),
  };
}

function decode(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

function follow() {
  if (location.hash.startsWith("#token=")) return;
  const next = parse(location.hash);
  const loses = [...unsaved].some((survives) => !survives(next));
  const stays = loses && !confirm(LEAVE);
  if (stays) history.pushState(null, "", route.get().hash || "#/");
  // Drawing the same route again puts back a picker that asked to leave it.
  route.set(stays ? route.get() : next);
}

addEventListener("hashchange", follow);
addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());

export function navigate(address, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", address);
  follow();
}

/** Change the screen's filters. A new filter starts again from the first page. */
export function setQuery(changes) {
  const { hash, query } = route.get();
  navigate(withQuery(hash.split("?")[0], { ...query, offset: null, ...changes }), { replace: true });
}

/** Ask before leaving while `dirty`, except for the routes that keep the work on screen. */
export function useUnsavedWarning(dirty, survives = () => false) {
  useLayoutEffect(() => {
    if (!dirty) return;
    unsaved.add(survives);
    return () => unsaved.delete(survives);
  }, [dirty]);
}

export const collectionLink = (name, query) => withQuery(`#/content/${encodeURIComponent(name)}`, query);
export const documentLink = (ref, query) =>
  withQuery(`#/content/${refPath(ref)}`, { locale: ref.locale, ...query });
