// Turns a time on the editor's own clock into an instant, and back into words.

const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;
const USUAL_HOUR = 9;

/** As in "Europe/Berlin". */
export function zoneName() {
  return Intl.DateTimeFormat().resolvedOptions().timeZone.replaceAll("_", " ");
}

/**
 * The instants at which the editor's clock shows this time, each with its offset, the earlier first. There is
 * none if daylight saving skips the time, and there are two if it repeats it.
 * @param {string} clockTime As a `datetime-local` input has it: "2027-03-28T09:00".
 */
export function instantsAt(clockTime) {
  const asIfUtc = Date.parse(`${clockTime}Z`);
  if (Number.isNaN(asIfUtc)) return [];
  const nearbyOffsets = new Set([offsetAt(asIfUtc - DAY_MS), offsetAt(asIfUtc + DAY_MS)]);
  const fitting = [...nearbyOffsets].filter((offset) => offsetAt(asIfUtc - offset * MINUTE_MS) === offset);
  const toTheSecond = new Date(asIfUtc).toISOString().replace(/\.\d+Z$/, "");
  return fitting.map((offset) => toTheSecond + offsetText(offset));
}

/**
 * How many minutes the editor's clock is ahead of UTC.
 * @param {number} instant
 */
function offsetAt(instant) {
  return -new Date(instant).getTimezoneOffset();
}

/** @param {number} offset */
function offsetText(offset) {
  const sign = offset < 0 ? "-" : "+";
  const hours = String(Math.floor(Math.abs(offset) / 60)).padStart(2, "0");
  const minutes = String(Math.abs(offset) % 60).padStart(2, "0");
  return `${sign}${hours}:${minutes}`;
}

/**
 * What the editor's clock shows at an instant, for a `datetime-local` input.
 * @param {number} instant
 */
export function clockTimeAt(instant) {
  const shifted = new Date(instant + offsetAt(instant) * MINUTE_MS);
  return shifted.toISOString().replace(/:\d\d\.\d+Z$/, "");
}

/** @param {number} now */
export function nextMorning(now) {
  const morning = new Date(now);
  morning.setDate(morning.getDate() + 1);
  morning.setHours(USUAL_HOUR, 0, 0, 0);
  return morning.getTime();
}

/**
 * As in "Sun, 28 Mar 2027, 09:00 CEST".
 * @param {string} time
 */
export function inOwnZone(time) {
  return new Date(time).toLocaleString("en-GB", {
    weekday: "short",
    day: "numeric",
    month: "short",
    year: "numeric",
    hour: "2-digit",
    minute: "2-digit",
    timeZoneName: "short",
  });
}
