// Keeps the browser from changing a text's line endings, or showing it in the wrong direction.

const LINE_ENDING = /\r\n?|\n/g;
const LETTER = /\p{L}/gu;
const RIGHT_TO_LEFT = /[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/gu;
const CHARACTERS_SAMPLED = 2000;
// Addresses, code and product names are Latin in any language, so a small share is enough.
const RIGHT_TO_LEFT_SHARE = 0.2;

/**
 * The text as a textarea holds it, which knows no line ending but LF.
 * @param {string} text
 */
export function asInTextArea(text) {
  return text.replace(LINE_ENDING, "\n");
}

/**
 * What a textarea holds after one edit of `original`, with each line's own ending put back.
 * @param {string} original
 * @param {string} typed
 */
export function withEndingsOf(original, typed) {
  if (!original.includes("\r")) return typed;
  const endings = original.match(LINE_ENDING) ?? [];
  const before = original.split(LINE_ENDING);
  const after = typed.split("\n");
  const linesAdded = after.length - before.length;

  const lastSharedLine = Math.min(before.length, after.length) - 1;
  let editedLine = 0;
  while (editedLine < lastSharedLine && before[editedLine] === after[editedLine]) editedLine++;

  /** @param {number} line */
  function endingOf(line) {
    if (line < editedLine) return endings[line];
    if (line < editedLine + linesAdded) return endings[0];
    return endings[line - linesAdded] ?? "";
  }
  return after.map((text, line) => text + endingOf(line)).join("");
}

/**
 * The `dir` attribute for a text. "auto" alone goes by the first letter, which scrambles a Hebrew sentence
 * that starts with a Latin name.
 * @param {string} text
 */
export function directionOf(text) {
  const sample = text.slice(0, CHARACTERS_SAMPLED);
  const letters = sample.match(LETTER);
  const rightToLeft = sample.match(RIGHT_TO_LEFT);
  if (!letters || !rightToLeft) return "auto";
  return rightToLeft.length / letters.length >= RIGHT_TO_LEFT_SHARE ? "rtl" : "auto";
}
