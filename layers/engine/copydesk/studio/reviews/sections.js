// Sorts a review's documents by how much attention each needs.

import { refKey } from "../core/api.js";
import { capitalised } from "../core/words.js";
import { refName } from "../parts/names.js";
import { editsOf, sharedEdits } from "./edits.js";

/** @import { ReviewedDocument } from "./wire.js" */
/** @typedef {"conflicts" | "flagged" | "other" | "shared"} SectionName */

/**
 * A document of the review, with what the screen needs to know of it.
 * @typedef {object} Row
 * @property {string} key
 * @property {string} name
 * @property {number} position Its offset among the review's documents.
 * @property {ReviewedDocument} document
 * @property {SectionName} section
 * @property {number} sharedEdits How many of its edits are shared ones.
 * @property {number} otherEdits
 * @property {string} fingerprint Changes with what there is to see, so that a tick does not outlast that.
 * @property {string} searchText
 */
/** @typedef {ReturnType<typeof arrange>} Arrangement */

/** @type {SectionName[]} */
export const SECTIONS = ["conflicts", "flagged", "other", "shared"];

/** @param {ReviewedDocument[]} documents */
export function arrange(documents) {
  const shared = sharedEdits(documents);
  const sharedKeys = new Set(shared.map(({ key }) => key));
  const rows = documents.map((document, position) => rowOf(document, position, sharedKeys));
  const usualness = usualnessAmong(rows);
  rows.sort((one, other) => usualness(one) - usualness(other));
  rows.sort((one, other) => SECTIONS.indexOf(one.section) - SECTIONS.indexOf(other.section));
  return { rows, shared, sharedKeys };
}

/**
 * A rename can flag twenty pages for the same harmless reason, and the page that is flagged for another must
 * not be lost among them. This measures a row by how often its rarest kind of flag occurs. One with an edit of
 * its own is as unusual as can be.
 * @param {Row[]} rows
 */
function usualnessAmong(rows) {
  const allFlags = rows.flatMap(({ document }) => document.flags ?? []);
  const byKind = Map.groupBy(allFlags, ({ kind }) => kind);
  /** @param {Row} row */
  return function usualness({ document: { flags = [] }, otherEdits }) {
    if (otherEdits > 0 || !flags.length) return 0;
    return Math.min(...flags.map(({ kind }) => byKind.get(kind)?.length ?? 0));
  };
}

/**
 * @param {ReviewedDocument} document
 * @param {number} position
 * @param {Set<string>} sharedKeys
 * @returns {Row}
 */
function rowOf(document, position, sharedKeys) {
  const { ref, subject = "", flags, status, reason } = document;
  const key = ref ? refKey(ref) : subject;
  const name = ref ? refName(ref) : subjectTitle(subject);
  const edits = editsOf(document);
  const otherEdits = edits.filter((edit) => !sharedKeys.has(edit.key)).length;
  const isOnlyShared = edits.length > 0 && otherEdits === 0;
  const wordings = new Set(edits.flatMap(({ removed, added }) => [removed, added]));
  const toSee = JSON.stringify([
    edits.map((edit) => edit.key),
    flags,
    reason,
    status?.before === status?.after,
  ]);
  return {
    key,
    name,
    position,
    document,
    section: sectionOf(document, isOnlyShared),
    sharedEdits: edits.length - otherEdits,
    otherEdits,
    fingerprint: `${position}:${digest(toSee)}`,
    searchText: forSearch([name, ...wordings].join("\n")),
  };
}

/**
 * "the style guide" gets a capital, and a file's name such as "llms.txt" does not.
 * @param {string} subject
 */
function subjectTitle(subject) {
  return subject.includes(" ") ? capitalised(subject) : subject;
}

/**
 * One that is left out stays where it was, so that the list does not move under the reviewer.
 * @param {ReviewedDocument} document
 * @param {boolean} isOnlyShared
 * @returns {SectionName}
 */
function sectionOf({ reason, flags, status, cut, ref }, isOnlyShared) {
  if (reason) return "conflicts";
  if (flags?.length) return "flagged";
  const changesStatus = status?.before !== status?.after;
  // The rest of a cut difference has not been read, and may hold anything.
  if (!isOnlyShared || changesStatus || cut || !ref) return "other";
  return "shared";
}

/** @param {string} text */
export function forSearch(text) {
  return text.normalize("NFC").toLowerCase().replaceAll("’", "'");
}

/**
 * FNV-1a. It only has to tell one state of a document from the next.
 * @param {string} text
 */
function digest(text) {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  }
  return (hash >>> 0).toString(36);
}
