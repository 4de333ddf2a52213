// For what shows a running time.

import { useEffect } from "../core/preact.js";
import { useRedraw } from "../core/store.js";

/** @param {boolean} wanted */
export function useRedrawEachSecond(wanted) {
  const redraw = useRedraw();
  useEffect(() => {
    const timer = wanted ? setInterval(redraw, 1000) : undefined;
    return () => clearInterval(timer);
  }, [wanted]);
}

/** @param {number} milliseconds */
export function minutesAndSeconds(milliseconds) {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
