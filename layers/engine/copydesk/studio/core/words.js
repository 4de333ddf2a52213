import { serverNow } from "./api.js";

export const MODIFIER = /Mac|iPhone|iPad/.test(navigator.platform) ? "⌘" : "Ctrl ";

export const number = (value) => value.toLocaleString("en");
export const count = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** `answer-summary`, `answer_summary` and `answerSummary` all read "Answer summary". */
export function inWords(name) {
  const spaced = name.replace(/(\p{Ll})(\p{Lu})/gu, (_, low, high) => `${low} ${high.toLowerCase()}`);
  return sentence(spaced.replace(/[-_]+/g, " ").trim() || name);
}

export const labelOf = ({ label, name }) => label ?? inWords(name);

export function languageName(locale) {
  try {
    return new Intl.DisplayNames("en", { type: "language" }).of(locale.replaceAll("_", "-"));
  } catch {
    return locale;
  }
}

export function timeAgo(time) {
  const minutes = Math.floor((serverNow() - Date.parse(time)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${count(Math.floor(minutes / 60), "hour")} ago`;
  if (minutes < 7 * 24 * 60) return `${count(Math.floor(minutes / 24 / 60), "day")} ago`;
  return new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });
}

/** History records `editor:ada@example.com via assistant`; the screen has other ways to show the rest. */
export const personOf = (changedBy) =>
  changedBy.replace(/^(viewer|editor|admin):| via (assistant|import)$/g, "");

export function slugOf(text) {
  const words = text
    .normalize("NFC")
    .toLowerCase()
    .replace(/['’]/g, "")
    .match(/[\p{L}\p{M}\p{N}]+/gu);
  return words?.join("-") ?? "";
}

/** The server's reasons are written to follow a name: "is required". */
export const faultSentence = (label, reason) =>
  reason && `${label}${/^(is|must|needs) /.test(reason) ? "" : ":"} ${reason}`;
