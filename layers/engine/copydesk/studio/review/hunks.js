// Reads the hunks of a change. The server computed them from the plan that it signed; nothing is compared
// here.

/** @import { Change, Difference, Hunk, Piece, ValueDifference } from "../core/wire.js" */

/** @param {Piece} piece */
export function isEdit({ op }) {
  return op !== "same";
}

/**
 * A value has no hunks where only its type differs, as with 5 and "5". Its JSON then shows the difference.
 * @param {ValueDifference} value
 * @returns {Hunk[]}
 */
export function hunksOf({ hunks, before = null, after = null }) {
  if (hunks?.length) return hunks;
  return [
    [
      { op: "remove", text: JSON.stringify(before) },
      { op: "add", text: JSON.stringify(after) },
    ],
  ];
}

/**
 * @param {Difference} difference
 * @returns {ValueDifference[]}
 */
function valuesIn({ fields = [], body }) {
  return body ? [...fields, body] : fields;
}

/** @param {Change} change */
function allValues(change) {
  return [...valuesIn(change), ...valuesIn(change.draft ?? {})];
}

/** @param {Change} change */
export function allHunks(change) {
  return allValues(change).flatMap(hunksOf);
}

/**
 * How many separate stretches a change touches.
 * @param {Change} change
 */
export function countEdits(change) {
  let edits = 0;
  for (const hunk of allHunks(change)) {
    let insideEdit = false;
    for (const piece of hunk) {
      if (isEdit(piece) && !insideEdit) edits += 1;
      insideEdit = isEdit(piece);
    }
  }
  return edits;
}

/**
 * Splits a hunk into lines of pieces, without the empty lines at its ends.
 * @param {Hunk} hunk
 */
export function linesOf(hunk) {
  /** @type {Piece[]} */
  let line = [];
  const lines = [line];
  for (const piece of hunk) {
    for (const [index, text] of visibleText(piece).split("\n").entries()) {
      if (index > 0) {
        line = [];
        lines.push(line);
      }
      if (text) line.push({ op: piece.op, text });
    }
  }
  const first = lines.findIndex((pieces) => pieces.length > 0);
  const last = lines.findLastIndex((pieces) => pieces.length > 0);
  return lines.slice(first, last + 1);
}

/**
 * An edit of nothing but line breaks would otherwise have nothing to show.
 * @param {Piece} piece
 */
function visibleText(piece) {
  const isBlankEdit = isEdit(piece) && !piece.text.trim();
  return isBlankEdit ? piece.text.replaceAll("\n", "¶\n") : piece.text;
}
