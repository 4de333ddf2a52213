// State that is shared between screens.

import { useLayoutEffect, useState } from "./preact.js";

/**
 * @template T
 * @typedef {object} Store
 * @property {() => T} get
 * @property {(value: T) => void} set
 * @property {(listener: () => void) => () => void} subscribe Returns a function that ends the subscription.
 */

/**
 * Components read a store with `useStore`, and other code with `get`.
 * @template T
 * @param {T} initial
 * @returns {Store<T>}
 */
export function createStore(initial) {
  let value = initial;
  /** @type {Set<() => void>} */
  const listeners = new Set();
  return {
    get: () => value,
    set(next) {
      value = next;
      for (const listener of listeners) listener();
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

/**
 * The store's value. The component is drawn again whenever it is set.
 * @template T
 * @param {Store<T>} store
 */
export function useStore(store) {
  const redraw = useRedraw();
  const drawn = store.get();
  useLayoutEffect(() => {
    if (store.get() !== drawn) redraw();
    return store.subscribe(redraw);
  }, [store]);
  return drawn;
}

/**
 * A store of text that outlives the page, and follows the browser's other tabs.
 * @param {string} name
 */
export function rememberedStore(name) {
  const key = `copydesk.${name}`;
  const store = createStore(localStorage.getItem(key));
  store.subscribe(() => {
    const text = store.get();
    if (text) localStorage.setItem(key, text);
    else localStorage.removeItem(key);
  });
  addEventListener("storage", (event) => {
    if (event.key === key) store.set(event.newValue);
  });
  return store;
}

/** Returns a function that draws the component again. */
export function useRedraw() {
  const [, setDraws] = useState(0);
  return () => setDraws((draws) => draws + 1);
}
