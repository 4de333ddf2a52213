import { revision } from "./api.js";
import { useEffect, useLayoutEffect, useRef, useState } from "./preact.js";
import { useStore } from "./store.js";

/** What `load` answers, as `{data, error, reload}`. Old data stays up while new data loads. */
export function useLoad(load, dependencies = []) {
  const [state, setState] = useState({});
  const [attempt, setAttempt] = useState(0);
  useLayoutEffect(() => {
    let wanted = true;
    load().then(
      (data) => wanted && setState({ data }),
      (error) => wanted && setState({ error }),
    );
    return () => (wanted = false);
  }, [attempt, ...dependencies]);
  return { ...state, reload: () => setAttempt((count) => count + 1) };
}

/** `useLoad` for anything that a save, a confirm or the assistant can change. */
export function useContent(load, dependencies = []) {
  return useLoad(load, [useStore(revision), ...dependencies]);
}

/** One thing that a button does, as `{run, busy, error}`. A second press while it runs is ignored. */
export function useAction(action) {
  const [state, setState] = useState({});
  const running = useRef(false);
  async function run(...values) {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    try {
      await action(...values);
      setState({});
    } catch (error) {
      setState({ error });
    } finally {
      running.current = false;
    }
  }
  return { ...state, run };
}

/** Ctrl or ⌘ with a key. */
export function useShortcut(key, action) {
  useLayoutEffect(() => {
    function listener(event) {
      if (!(event.ctrlKey || event.metaKey) || event.shiftKey || event.altKey || event.key !== key) return;
      event.preventDefault();
      action();
    }
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  });
}

export function useMedia(query) {
  const [matches, setMatches] = useState(() => matchMedia(query).matches);
  useEffect(() => {
    const media = matchMedia(query);
    media.onchange = () => setMatches(media.matches);
    return () => (media.onchange = null);
  }, [query]);
  return matches;
}

/** `value`, once it has stopped changing for a moment. */
export function useSettled(value, milliseconds = 150) {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), milliseconds);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

/** Make a textarea as tall as its text, whenever the text or its own width changes. */
export function useAutoHeight(ref, text) {
  function fit() {
    const area = ref.current;
    if (!area) return;
    // Holding the parent's height keeps the page from jumping while the area is measured.
    area.parentElement.style.minHeight = `${area.parentElement.offsetHeight}px`;
    area.style.height = "0";
    area.style.height = `${area.scrollHeight + area.offsetHeight - area.clientHeight}px`;
    area.parentElement.style.minHeight = "";
  }
  useLayoutEffect(fit, [text]);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => requestAnimationFrame(fit));
    observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
}
