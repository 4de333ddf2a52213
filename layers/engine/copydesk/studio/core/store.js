import { useLayoutEffect, useReducer } from "./preact.js";

/** A value that several screens share. Components read it with `useStore`, other code with `get`. */
export function createStore(value) {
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

export function useStore(store) {
  const [, redraw] = useReducer((count) => count + 1, 0);
  const drawn = store.get();
  useLayoutEffect(() => {
    if (store.get() !== drawn) redraw();
    return store.subscribe(redraw);
  }, [store]);
  return drawn;
}

/** Text that outlives the page, and follows the browser's other tabs. */
export function rememberedStore(name) {
  const key = `copydesk.${name}`;
  const store = createStore(localStorage.getItem(key));
  store.subscribe(() =>
    store.get() ? localStorage.setItem(key, store.get()) : localStorage.removeItem(key),
  );
  addEventListener("storage", (event) => event.key === key && store.set(event.newValue));
  return store;
}
