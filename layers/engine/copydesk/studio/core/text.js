// Where the browser's own handling of text would change it, or show it wrongly.

const LINE_ENDING = /\r\n?|\n/g;
const RIGHT_TO_LEFT = /[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/gu;
const LETTERS_SAMPLED = 2000;
// Addresses, code and product names are Latin in any language.
const SHARE_THAT_DECIDES = 0.2;

/** `JSON.parse` rounds a long whole number, such as a post's id, and the next save would store it so. */
export function parseJson(text) {
  const isRounded = (value) => Number.isInteger(value) && !Number.isSafeInteger(value);
  return JSON.parse(text, (_, value, parsed) =>
    parsed && isRounded(value) ? JSON.rawJSON(parsed.source) : value,
  );
}

/** A textarea knows no line ending but LF. */
export const asInTextArea = (text) => text.replace(/\r\n?/g, "\n");

/** What a textarea holds after one edit of `original`, with each line's own ending put back. */
export function withEndingsOf(original, typed) {
  if (!original.includes("\r")) return typed;
  const endings = original.match(LINE_ENDING);
  const [before, after] = [original.split(LINE_ENDING), typed.split("\n")];
  const added = after.length - before.length;
  let edited = 0;
  while (edited < Math.min(before.length, after.length) - 1 && before[edited] === after[edited]) edited++;
  const ending = (line) => {
    if (line < edited) return endings[line];
    return line < edited + added ? endings[0] : (endings[line - added] ?? "");
  };
  return after.map((text, line) => text + ending(line)).join("");
}

/** `dir="auto"` goes by the first letter, which scrambles a Hebrew sentence that starts with a Latin name. */
export function directionOf(text) {
  const sample = text.slice(0, LETTERS_SAMPLED);
  const reversed = sample.match(RIGHT_TO_LEFT)?.length;
  return reversed >= SHARE_THAT_DECIDES * sample.match(/\p{L}/gu)?.length ? "rtl" : "auto";
}
