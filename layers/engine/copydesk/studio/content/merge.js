// Bringing a newer saved version into a form that holds unsaved typing.

export const isObject = (value) => value instanceof Object && !Array.isArray(value);
const keysOf = (...values) => [...new Set(values.flatMap((value) => Object.keys(value ?? {})))];

function isBlank(value) {
  if (isObject(value)) return Object.values(value).every(isBlank);
  return value == null || value.length === 0;
}

/** Equal to a person: a field that was typed in and emptied again has not changed. */
export function same(one, other) {
  if (isBlank(one) || isBlank(other)) return isBlank(one) && isBlank(other);
  if (typeof one !== "object" || typeof other !== "object") return one === other;
  if (Array.isArray(one) !== Array.isArray(other) || (Array.isArray(one) && one.length !== other.length))
    return false;
  return keysOf(one, other).every((key) => same(one[key], other[key]));
}

/** Both sides' changes since `base`. Where they clash `mine` wins, and `clash` is called with the path. */
export function merge(base, mine, theirs, clash, path = []) {
  if (same(base, mine)) return theirs;
  if (same(base, theirs) || same(mine, theirs)) return mine;
  const child = (key) => merge(base?.[key], mine[key], theirs[key], clash, [...path, key]);
  if (isObject(mine) && isObject(theirs))
    return Object.fromEntries(keysOf(mine, theirs).map((key) => [key, child(key)]));
  const sides = [base, mine, theirs];
  if (sides.every(Array.isArray) && [mine, theirs].every((side) => isEditedInPlace(base, side))) {
    return base.map((_, index) => child(index));
  }
  const merged = sides.every(Array.isArray) ? mergeRuns(...sides) : mergeLines(sides);
  if (merged === undefined) clash(path);
  return merged ?? mine;
}

function isEditedInPlace(base, side) {
  const stayed = (item, index) => same(item, base[index]) || !base.some((other) => same(item, other));
  return (
    base.length === side.length &&
    side.every((item, index) => item?.id === base[index]?.id && stayed(item, index))
  );
}

function mergeLines(sides) {
  if (!sides.every((side) => typeof side === "string")) return undefined;
  return mergeRuns(...sides.map((side) => side.split("\n")))?.join("\n");
}

/** Two lists that each changed runs of `base`, joined; undefined if any two runs overlap. */
function mergeRuns(base, mine, theirs) {
  const runs = [mine, theirs].flatMap((side) => changedRuns(base, side)).sort((a, b) => a.start - b.start);
  const overlaps = (run, index) => run.end > runs[index + 1]?.start || run.start === runs[index + 1]?.start;
  if (runs.some(overlaps)) return undefined;
  const upToEndOf = (run, index) => [...base.slice(runs[index - 1]?.end, run.start), ...run.items];
  return [...runs.flatMap(upToEndOf), ...base.slice(runs.at(-1).end)];
}

/** Where nothing was added or removed, as after a rename, each changed item is a run of its own. */
function changedRuns(base, side) {
  if (base.length !== side.length) return [changedRun(base, side)];
  return side.flatMap((item, start) => (same(item, base[start]) ? [] : { start, end: start + 1, items: [item] }));
}

function changedRun(base, side) {
  const shortest = Math.min(base.length, side.length);
  let start = 0;
  let tail = 0;
  while (start < shortest && same(base[start], side[start])) start++;
  while (start + tail < shortest && same(base.at(-1 - tail), side.at(-1 - tail))) tail++;
  return { start, end: base.length - tail, items: side.slice(start, side.length - tail) };
}

export const valueAt = (value, path) => path.reduce((parent, key) => parent?.[key], value);

export function withValueAt(value, [key, ...rest], replacement) {
  if (key === undefined) return replacement;
  const child = withValueAt(value?.[key], rest, replacement);
  return Array.isArray(value) ? Object.assign([...value], { [key]: child }) : { ...value, [key]: child };
}
