// Finds the edits that many documents of a review share, so that a reviewer reads each of those once.

import { allHunks, isEdit } from "../review/hunks.js";

/** @import { Change, Difference, Hunk, Piece, ValueDifference } from "../core/wire.js" */

/**
 * One stretch of a hunk that changed. Edits with the same key are the same edit.
 * @typedef {{ key: string, removed: string, added: string, pieces: Piece[] }} Edit
 */
/** @typedef {{ key: string, removed: string, added: string, times: number, documents: number }} SharedEdit */

// A slip that was made on a few pages must not pass for the review's purpose.
const FEWEST_SHARING = 3;
const SMALLEST_SHARE = 0.1;
const MOST_SHARED_EDITS = 8;
const WORD_ENDING = /^['’]\p{L}{0,2}\s?$/u;
const WRAP_BETWEEN_WORDS = /(?<=\S) ?\r?\n[ \t]*(?=\S)/g;
const LONGEST_TRIMMED = 200;
const TOKEN = /[\p{L}\p{M}\p{N}]+|./gsu;

/**
 * The edits of one hunk. An ending that stayed between two changes does not part them: in
 * "Let's Encrypt's" a comparison may keep either "'s".
 * @param {Hunk} hunk
 */
function editsOfHunk(hunk) {
  /** @type {Piece[][]} */
  const runs = [[]];
  for (const [index, piece] of hunk.entries()) {
    const run = runs[runs.length - 1];
    const joinsTwoChanges = run.length > 0 && index < hunk.length - 1 && WORD_ENDING.test(piece.text);
    if (isEdit(piece) || joinsTwoChanges) run.push(piece);
    else if (run.length > 0) runs.push([]);
  }
  return runs.filter((run) => run.length > 0).map(asEdit);
}

/**
 * @param {Piece[]} pieces
 * @returns {Edit}
 */
function asEdit(pieces) {
  const [removed, added] = withoutSharedEnd(textWithout(pieces, "add"), textWithout(pieces, "remove"));
  // A find matches either apostrophe, and across a wrapped line. What takes its place has to be just the same.
  const found = removed.replaceAll("’", "'").replace(WRAP_BETWEEN_WORDS, " ");
  const key = JSON.stringify([found, added]);
  return { key, removed, added, pieces };
}

/**
 * @param {Piece[]} pieces
 * @param {Piece["op"]} op
 */
function textWithout(pieces, op) {
  const kept = pieces.filter((piece) => piece.op !== op);
  return kept.map(({ text }) => text).join("");
}

/**
 * @param {string} removed
 * @param {string} added
 */
function withoutSharedEnd(removed, added) {
  if (removed.length + added.length > LONGEST_TRIMMED) return [removed, added];
  const before = [...(removed.match(TOKEN) ?? [])];
  const after = [...(added.match(TOKEN) ?? [])];
  while (before.length > 0 && before.at(-1) === after.at(-1)) {
    before.pop();
    after.pop();
  }
  return [before.join(""), after.join("")];
}

/**
 * Those of the live page and, where it changes differently, those of the draft.
 * @param {Change} change
 */
export function editsOf(change) {
  return allHunks(change).flatMap(editsOfHunk);
}

/**
 * The edits that a good share of the changes make, the most frequent first.
 * @param {Change[]} changes
 * @returns {SharedEdit[]}
 */
export function sharedEdits(changes) {
  /** @type {Map<string, SharedEdit>} */
  const tallies = new Map();
  for (const change of changes) {
    // The draft's own difference mostly repeats the live page's, and would count twice.
    const byKey = Map.groupBy(editsOf({ ...change, draft: undefined }), ({ key }) => key);
    for (const [key, edits] of byKey) {
      const { removed, added } = edits[0];
      const tally = tallies.get(key) ?? { key, removed, added, times: 0, documents: 0 };
      tally.times += edits.length;
      tally.documents += 1;
      tallies.set(key, tally);
    }
  }
  const fewest = Math.max(FEWEST_SHARING, changes.length * SMALLEST_SHARE);
  const shared = [...tallies.values()].filter(({ documents }) => documents >= fewest);
  return shared.sort((one, other) => other.times - one.times).slice(0, MOST_SHARED_EDITS);
}

/**
 * A change with its shared edits drawn as plain text, and without the hunks that have nothing else.
 * @param {Change} change
 * @param {Set<string>} sharedKeys
 * @returns {Change}
 */
export function withoutSharedEdits(change, sharedKeys) {
  /** @param {ValueDifference} value */
  function ofValue(value) {
    if (!value.hunks?.length) return value;
    const hunks = value.hunks.map((hunk) => withSharedApplied(hunk, sharedKeys));
    const left = hunks.filter((hunk) => hunk.some(isEdit));
    return left.length > 0 ? { hunks: left } : undefined;
  }
  /** @param {Difference} difference */
  function ofSide({ fields = [], body }) {
    const left = [];
    for (const field of fields) {
      const value = ofValue(field);
      if (value) left.push({ ...value, name: field.name });
    }
    return { fields: left, body: body && ofValue(body) };
  }
  return { ...change, ...ofSide(change), draft: change.draft && ofSide(change.draft) };
}

/**
 * @param {Hunk} hunk
 * @param {Set<string>} sharedKeys
 * @returns {Hunk}
 */
function withSharedApplied(hunk, sharedKeys) {
  const shared = editsOfHunk(hunk).filter(({ key }) => sharedKeys.has(key));
  const applied = new Set(shared.flatMap(({ pieces }) => pieces));
  const kept = hunk.filter((piece) => !(applied.has(piece) && piece.op === "remove"));
  return kept.map((piece) => (applied.has(piece) ? { op: "same", text: piece.text } : piece));
}
