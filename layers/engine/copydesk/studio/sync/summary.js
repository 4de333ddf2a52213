// Puts the sync's state into a few words, for the navigation and as the heading of its details.

import { serverNow } from "../core/api.js";
import { count, number, timeAgo } from "../core/words.js";

/** @import { Tone } from "../parts/icon.js" */
/** @import { SyncStatus } from "./wire.js" */
/** @typedef {{ tone: Tone, label: string, icon?: string, busy?: boolean }} Summary */

// The publisher runs each minute.
const LATE_MS = 10 * 60_000;

/**
 * The one thing that matters most.
 * @param {SyncStatus} status
 * @param {number} unmerged How many pull requests are open.
 * @returns {Summary}
 */
export function summaryOf(status, unmerged) {
  const { error, progress, conflicts, problems, waiting, settled, syncedAt } = status;
  if (error) return { tone: "error", label: "Sync failed" };
  if (progress) {
    const label = `Importing ${number(progress.done)} of ${number(progress.total)}`;
    return { tone: "info", label, busy: true };
  }
  if (!syncedAt) return { tone: "info", label: "First sync…", busy: true };
  if (conflicts.length) return { tone: "warning", label: count(conflicts.length, "sync conflict") };
  if (problems.length) return { tone: "warning", label: `${count(problems.length, "file")} not synced` };
  if (isLate(status)) return { tone: "warning", label: `Synced ${timeAgo(syncedAt)}` };
  if (waiting) return { tone: "info", icon: "clock", label: `${count(waiting, "change")} waiting` };
  if (!settled) return { tone: "info", label: "Syncing…", busy: true };
  if (unmerged) return { tone: "info", icon: "clock", label: `${count(unmerged, "pull request")} open` };
  return { tone: "success", label: "Up to date" };
}

/** @param {SyncStatus} status */
export function isLate({ syncedAt }) {
  return syncedAt !== undefined && serverNow() - Date.parse(syncedAt) > LATE_MS;
}
