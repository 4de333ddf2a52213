// Brings a newer saved version into a form that holds unsaved typing.

import { isObject } from "../core/json.js";

/** @typedef {(string | number)[]} Path */
/** @typedef {any} Json Any JSON value. These functions look at its type as they go. */
/**
 * A stretch of a list, and what takes its place.
 * @typedef {object} Run
 * @property {number} start
 * @property {number} end
 * @property {Json[]} items
 */

/** @param {Json[]} values */
function keysOf(...values) {
  return [...new Set(values.flatMap((value) => Object.keys(value ?? {})))];
}

/**
 * @param {Json} value
 * @returns {boolean}
 */
function isBlank(value) {
  if (isObject(value)) return Object.values(value).every(isBlank);
  return value == null || value.length === 0;
}

/**
 * Whether two values are equal to a person: a field that was typed in and emptied again has not changed.
 * @param {Json} one
 * @param {Json} other
 * @returns {boolean}
 */
export function same(one, other) {
  if (isBlank(one) || isBlank(other)) return isBlank(one) && isBlank(other);
  if (typeof one !== "object" || typeof other !== "object") return one === other;
  if (Array.isArray(one) !== Array.isArray(other)) return false;
  if (Array.isArray(one) && one.length !== other.length) return false;
  return keysOf(one, other).every((key) => same(one[key], other[key]));
}

/**
 * Both sides' changes since `base`. Where they clash `mine` wins, and `onClash` is called with the path.
 * @param {Json} base
 * @param {Json} mine
 * @param {Json} theirs
 * @param {(path: Path) => void} onClash
 * @param {Path} [path]
 * @returns {Json}
 */
export function merge(base, mine, theirs, onClash, path = []) {
  if (same(base, mine)) return theirs;
  if (same(base, theirs) || same(mine, theirs)) return mine;

  /** @param {string | number} key */
  const mergeChild = (key) => merge(base?.[key], mine[key], theirs[key], onClash, [...path, key]);
  if (isObject(mine) && isObject(theirs)) {
    return Object.fromEntries(keysOf(mine, theirs).map((key) => [key, mergeChild(key)]));
  }
  const areLists = [base, mine, theirs].every(Array.isArray);
  if (areLists && isEditedInPlace(base, mine) && isEditedInPlace(base, theirs)) {
    return [...base.keys()].map(mergeChild);
  }
  const merged = areLists ? mergeRuns(base, mine, theirs) : mergeLines(base, mine, theirs);
  if (merged === undefined) onClash(path);
  return merged ?? mine;
}

/**
 * @param {Json[]} base
 * @param {Json[]} side
 */
function isEditedInPlace(base, side) {
  if (base.length !== side.length) return false;
  return side.every((item, index) => {
    const hasMoved = !same(item, base[index]) && base.some((other) => same(item, other));
    return item?.id === base[index]?.id && !hasMoved;
  });
}

/** @param {Json[]} sides */
function mergeLines(...sides) {
  if (!sides.every((side) => typeof side === "string")) return undefined;
  const [base, mine, theirs] = sides.map((side) => side.split("\n"));
  return mergeRuns(base, mine, theirs)?.join("\n");
}

/**
 * Joins two lists that each changed runs of `base`. Returns undefined if any two runs overlap.
 * @param {Json[]} base
 * @param {Json[]} mine
 * @param {Json[]} theirs
 */
function mergeRuns(base, mine, theirs) {
  const runs = [...changedRuns(base, mine), ...changedRuns(base, theirs)];
  runs.sort((one, other) => one.start - other.start);
  const stretches = [];
  let previous = { start: -1, end: 0 };
  for (const run of runs) {
    if (run.start < previous.end || run.start === previous.start) return undefined;
    stretches.push(base.slice(previous.end, run.start), run.items);
    previous = run;
  }
  stretches.push(base.slice(previous.end));
  return stretches.flat();
}

/**
 * Where nothing was added or removed, as after a rename, each changed item is a run of its own.
 * @param {Json[]} base
 * @param {Json[]} side
 * @returns {Run[]}
 */
function changedRuns(base, side) {
  if (base.length === side.length) {
    const changed = [...side.keys()].filter((index) => !same(side[index], base[index]));
    return changed.map((index) => ({ start: index, end: index + 1, items: [side[index]] }));
  }
  const shortest = Math.min(base.length, side.length);
  let start = 0;
  while (start < shortest && same(base[start], side[start])) start++;
  let tail = 0;
  while (start + tail < shortest && same(base.at(-1 - tail), side.at(-1 - tail))) tail++;
  return [{ start, end: base.length - tail, items: side.slice(start, side.length - tail) }];
}

/**
 * @param {Json} value
 * @param {Path} path
 */
export function valueAt(value, path) {
  return path.reduce((parent, key) => parent?.[key], value);
}

/**
 * @param {Json} value
 * @param {Path} path
 * @param {Json} replacement
 * @returns {Json}
 */
export function withValueAt(value, [key, ...rest], replacement) {
  if (key === undefined) return replacement;
  const child = withValueAt(value?.[key], rest, replacement);
  return Array.isArray(value) ? Object.assign([...value], { [key]: child }) : { ...value, [key]: child };
}
