// Draws the differences that the server computed from the plan it signed. Nothing is compared here.

import { html, useState } from "../core/preact.js";
import { collectionNamed } from "../core/session.js";
import { directionOf } from "../core/text.js";
import { inWords, labelOf, sentence } from "../core/words.js";
import { Icon } from "../parts/icon.js";

const EXCERPT_REACH = 48;
const FLAGS_AT_FIRST = 4;
const FATES = { add: "Added", remove: "Removed" };
// Joiners and variation selectors are left alone inside a word or an emoji, where they are ordinary spelling.
const UNSEEN = /((?![\u200c\u200d\ufe0f])\p{Default_Ignorable_Code_Point}|^[\u200c\u200d\ufe0f]$)/u;
const moves = (status) => status && status.before !== status.after;
const isChanged = ({ op }) => op !== "same";
const directionOfAll = (pieces) => directionOf(pieces.map(({ text }) => text).join(""));

/** The server puts the gravest first. */
export function Flags({ flags }) {
  const [opened, setOpened] = useState(false);
  if (!flags?.length) return null;
  // The button takes a line of its own, so it never stands for just one flag.
  const shown = opened || flags.length <= FLAGS_AT_FIRST + 1 ? flags.length : FLAGS_AT_FIRST;
  const flag = ({ kind, message }) => html`
    <li><${Icon} name=${kind === "goes_live" ? "globe" : "flag"} /><span>${message}</span></li>
  `;
  const more = html`
    <li>
      <button type="button" class="link" onClick=${() => setOpened(true)}>
        ${flags.length - shown} more to look at
      </button>
    </li>
  `;
  return html`
    <ul class="flags" aria-label="Look at these">
      ${flags.slice(0, shown).map(flag)}${flags.length > shown && more}
    </ul>
  `;
}

/** One entry of an activity's `changes`. Where what is live and the draft change differently, it has both. */
export function Change({ change: { ref, status, draft, ...own } }) {
  const side = (heading, difference) => html`
    <p class="change-side">${heading}</p>
    <${Difference} of=${ref} ...${difference} />
  `;
  return html`
    <div class="change">
      ${moves(status) && html`<${StatusChange} ...${status} />`}
      ${draft
        ? [side("On the live page", own), side("In the draft", draft)]
        : html`<${Difference} of=${ref} quiet=${moves(status)} ...${own} />`}
    </div>
  `;
}

function Difference({ of: ref, fields = [], body, quiet }) {
  const field = (each) => html`<${Value} key=${each.name} label=${pathLabel(ref, each.name)} ...${each} />`;
  if (!fields.length && !body) return !quiet && html`<p class="muted">The content is the same.</p>`;
  return html`${fields.map(field)}${body && html`<${Value} label=${ref ? "Body" : "Text"} long ...${body} />`}`;
}

/** The words are the same where only a value's type differs, as with 5 and "5". Its JSON is not. */
function hunksOf({ hunks, before = null, after = null }) {
  if (hunks?.length) return hunks;
  const piece = (op, value) => ({ op, text: JSON.stringify(value) });
  return [[piece("remove", before), piece("add", after)]];
}

/** `sections.0.button.label` reads "Sections › 1 › Button › Label". */
export function pathLabel(ref, path) {
  const [first, ...rest] = path.split(".");
  const field = collectionNamed(ref?.collection)?.fields?.find(({ name }) => name === first);
  const head = field ? labelOf(field) : first === "seo" ? "Schema.org" : inWords(first);
  return [head, ...rest.map((part) => (/^\d+$/.test(part) ? Number(part) + 1 : inWords(part)))].join(" › ");
}

function StatusChange({ before, after }) {
  return html`
    <p class="status-change">
      <span class="diff-label">Status</span>
      ${sentence(before ?? "new")}<${Icon} name="arrow-right" /><span class="unseen"> becomes </span>
      <strong>${sentence(after ?? "deleted")}</strong>
    </p>
  `;
}

function Value({ label, long, ...value }) {
  const { after } = value;
  const hunks = hunksOf(value);
  const [whole, setWhole] = useState(false);
  const shownLength = hunks
    .flat()
    .reduce((sum, { op, text }) => sum + (op === "remove" ? 0 : text.length), 0);
  const folded = long && typeof after === "string" && shownLength < after.trimEnd().length;
  // A text that comes or goes whole is marked once, and is left easy to read.
  const fate = hunks.flat().length === 1 ? FATES[hunks[0][0].op] : undefined;
  const toggle = html`
    <button type="button" class="link" onClick=${() => setWhole(!whole)}>
      ${whole ? "Show the changes" : "Show all"}
    </button>
  `;
  return html`
    <div>
      <div class="diff-label">${label}${fate && html`<span>${fate}</span>`}${folded && toggle}</div>
      <div class="diff ${fate?.toLowerCase() ?? ""}">
        ${whole
          ? html`<div class="diff-line" dir=${directionOf(after)}>${after}</div>`
          : hunks.map((hunk, index) => Hunk(hunk, index, long && !fate))}
      </div>
    </div>
  `;
}

function Hunk(hunk, index, marksLines) {
  const line = (pieces) => html`
    <div class="diff-line ${marksLines && pieces.some(isChanged) ? "changed" : ""}" dir=${directionOfAll(pieces)}>
      ${pieces.map(Piece)}
    </div>
  `;
  return html`${index > 0 && html`<div class="diff-fold">Unchanged text</div>`}${lines(hunk).map(line)}`;
}

function lines(hunk) {
  const found = [[]];
  for (const { op, text } of hunk) {
    // A change of nothing but line breaks would otherwise have nothing to show.
    const marked = op !== "same" && !text.trim() ? text.replaceAll("\n", "¶\n") : text;
    marked.split("\n").forEach((part, index) => {
      if (index > 0) found.push([]);
      if (part) found.at(-1).push({ op, text: part });
    });
  }
  const filled = found.map((pieces) => pieces.length > 0);
  return found.slice(filled.indexOf(true), filled.lastIndexOf(true) + 1);
}

function Piece({ op, text }) {
  if (op === "same") return text;
  // Characters that take no room can hide a message, or turn the text around them backwards.
  const shown = text.split(UNSEEN).map((part, index) => (index % 2 ? CodePoint(part) : part));
  return op === "add" ? html`<ins>${shown}</ins>` : html`<del>${shown}</del>`;
}

function CodePoint(character) {
  const code = character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0");
  return html`<span class="code-point" title="An invisible character">U+${code}</span>`;
}

function allHunks({ fields = [], body, draft }) {
  return [...fields.flatMap(hunksOf), ...(body?.hunks ?? []), ...(draft ? allHunks(draft) : [])];
}

/** How many separate stretches a change touches. */
export function countEdits(change) {
  const starts = (hunk) =>
    hunk.filter((piece, index) => isChanged(piece) && !(index && isChanged(hunk[index - 1])));
  return allHunks(change).flatMap(starts).length;
}

/** A change's first edit among a few of its neighbouring words, for scanning many documents. */
export function Excerpt({ change }) {
  const hunk = allHunks(change).find((pieces) => pieces.some(isChanged));
  const status = moves(change.status) && html`<${StatusChange} ...${change.status} />`;
  return html`<div class="excerpt">${status}${hunk && firstEdit(hunk)}</div>`;
}

function firstEdit(hunk) {
  const line = lines(hunk).find((pieces) => pieces.some(isChanged)) ?? [];
  const first = line.findIndex(isChanged);
  const lead = line[first - 1]?.text ?? "";
  const cut = lead.length > EXCERPT_REACH ? `…${lead.slice(-EXCERPT_REACH).replace(/^\S*\s/, "")}` : lead;
  // More than the two lines that the style sheet shows, so that it is what marks the cut.
  const rest = line.slice(first, first + 40).map(({ op, text }) => Piece({ op, text: text.slice(0, 400) }));
  return html`<p class="edit" dir=${directionOfAll(line)}>${cut}${rest}</p>`;
}
