// The reviewer's way through the documents: which are drawn, which has the cursor, and which are ticked.

import { useLayoutEffect, useMemo, useRef } from "../core/preact.js";
import { useBookmark } from "./bookmark.js";
import { forSearch, SECTIONS } from "./sections.js";

/** @import { Bookmark } from "./bookmark.js" */
/** @import { Arrangement, Row, SectionName } from "./sections.js" */
/** @typedef {ReturnType<typeof useReading>} Reading */
/** @typedef {{ name: SectionName, rows: Row[], drawn: number }} Section */

// Thousands of differences at once would make the page slow.
export const ROWS_AT_A_TIME = 50;

/** @type {Record<string, (row: Row, seen: Set<string>) => boolean>} */
const FILTERS = {
  "": () => true,
  unseen: (row, seen) => !seen.has(row.fingerprint),
  left_out: (row) => row.document.state === "left_out",
};

/**
 * @param {string} reviewId
 * @param {Arrangement} arrangement
 */
export function useReading(reviewId, { rows }) {
  const bookmark = useBookmark(reviewId);
  const place = bookmark.place();
  const seen = useMemo(() => new Set(place.seen), [place.seen]);
  const search = forSearch(place.search.trim());
  const matching = rows.filter((row) => row.searchText.includes(search) && FILTERS[place.only](row, seen));
  const isFiltered = search !== "" || place.only === "left_out";

  /** @type {Section[]} */
  const sections = SECTIONS.map((name) => {
    const atFirst = name === "shared" ? 0 : ROWS_AT_A_TIME;
    const drawn = Math.max(place.drawn[name] ?? atFirst, isFiltered ? ROWS_AT_A_TIME : 0);
    return { name, rows: matching.filter((row) => row.section === name), drawn };
  });
  const drawnRows = sections.flatMap((section) => section.rows.slice(0, section.drawn));
  const current = drawnRows.find(({ key }) => key === place.cursor);
  const focusSoon = useCursorFocus();
  useKeptScroll(bookmark);

  /**
   * @param {SectionName} name
   * @param {number} drawn
   */
  function draw(name, drawn) {
    bookmark.change({ drawn: { ...bookmark.place().drawn, [name]: drawn } });
  }

  /** @param {Row} row */
  function goTo(row) {
    const isFilteredOut = !matching.includes(row);
    if (isFilteredOut) bookmark.change({ search: "", only: "" });
    const neighbours = (isFilteredOut ? rows : matching).filter(({ section }) => section === row.section);
    if (!drawnRows.includes(row) || isFilteredOut) {
      draw(row.section, (Math.floor(neighbours.indexOf(row) / ROWS_AT_A_TIME) + 1) * ROWS_AT_A_TIME);
    }
    focusSoon();
    bookmark.change({ cursor: row.key });
  }

  /**
   * The row after the cursor's or before it, drawn or not. Without a cursor, the first.
   * @param {1 | -1} direction
   */
  function beside(direction) {
    const index = matching.findIndex(({ key }) => key === bookmark.place().cursor);
    return index < 0 ? matching[0] : /** @type {Row | undefined} */ (matching[index + direction]);
  }

  /**
   * @param {Row[]} ticked
   * @param {boolean} isSeen
   */
  function setSeen(ticked, isSeen) {
    const all = new Set(bookmark.place().seen);
    const opened = { ...bookmark.place().opened };
    for (const { fingerprint, key } of ticked) {
      if (isSeen) all.add(fingerprint);
      else all.delete(fingerprint);
      delete opened[key];
    }
    bookmark.change({ seen: [...all], opened });
  }

  /**
   * What is set apart is open until it has been seen or left out.
   * @param {Row} row
   */
  function isOpen({ key, section, fingerprint, document }) {
    const isDealtWith = seen.has(fingerprint) || document.state === "left_out";
    return bookmark.place().opened[key] ?? (section !== "shared" && !isDealtWith);
  }

  /** @param {Row} row */
  function toggleOpen(row) {
    bookmark.change({ opened: { ...bookmark.place().opened, [row.key]: !isOpen(row) } });
  }

  return {
    bookmark,
    sections,
    seen,
    isFiltered,
    current,
    tabStop: current ?? drawnRows.at(0),
    draw,
    goTo,
    beside,
    setSeen,
    isOpen,
    toggleOpen,
  };
}

/** Returns a function that moves the focus to the cursor's row once it is drawn. */
function useCursorFocus() {
  const isWanted = useRef(false);
  useLayoutEffect(() => {
    if (!isWanted.current) return;
    isWanted.current = false;
    const row = document.querySelector(".reviewed[aria-current=true]");
    if (!(row instanceof HTMLElement)) return;
    row.focus({ preventScroll: true });
    const isTall = row.offsetHeight > innerHeight / 2;
    row.scrollIntoView({ block: isTall ? "start" : "nearest" });
  });
  return () => {
    isWanted.current = true;
  };
}

/** @param {Bookmark} bookmark */
function useKeptScroll(bookmark) {
  useLayoutEffect(() => {
    const body = document.querySelector(".screen-body");
    if (!body) return undefined;
    body.scrollTop = bookmark.place().scrollTop;
    const note = () => bookmark.note({ scrollTop: body.scrollTop });
    // A link or a reload can come before the end of a scroll is reported.
    body.addEventListener("scrollend", note);
    body.addEventListener("click", note);
    addEventListener("pagehide", note);
    return () => {
      body.removeEventListener("scrollend", note);
      body.removeEventListener("click", note);
      removeEventListener("pagehide", note);
    };
  }, [bookmark]);
}
