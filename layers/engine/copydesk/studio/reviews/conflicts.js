// Shows both wordings of each conflict in a document, and takes a decision for each.

import { useAction } from "../core/hooks.js";
import { html, useId, useState } from "../core/preact.js";
import { useUnsavedWarning } from "../core/router.js";
import { directionOf } from "../core/text.js";
import { count } from "../core/words.js";
import { Button } from "../parts/buttons.js";
import { Form, TextArea } from "../parts/controls.js";
import { pathLabel, withShortNames } from "../parts/names.js";
import { Failure, Notice } from "../parts/states.js";
import { useGitConflict } from "../sync/status.js";
import { decideConflicts } from "./revising.js";

/** @import { Ref } from "../core/wire.js" */
/** @import { GitConflict } from "../sync/wire.js" */
/** @import { OpenReview } from "./open-review.js" */
/** @import { Row } from "./sections.js" */
/** @import { Conflict } from "./wire.js" */
/** @typedef {{ take: "ours" | "theirs" | "own", text: string }} Verdict */

const SIDES = { live: "on the live page", draft: "in the draft" };
const WORD_OR_GAP = /[\p{L}\p{M}\p{N}]+|./gsu;

/** @param {{ opened: OpenReview, row: Row, canDecide: boolean }} props */
export function Conflicts({ opened, row, canDecide }) {
  const { ref, reason = "", conflicts = [] } = row.document;
  const gitConflict = useGitConflict(opened.id);
  const [verdicts, setVerdicts] = useState(/** @type {Record<string, Verdict>} */ ({}));
  // The live page and the draft often conflict in the very same words, and one decision settles both.
  const byPlace = [...Map.groupBy(conflicts, ({ place }) => place)];
  const decided = byPlace.map(([place]) => place).filter((place) => place in verdicts);
  useUnsavedWarning(decided.some((place) => verdicts[place].take === "own"));
  const save = useAction(() => {
    const choices = decided.map((place) => [place, choiceOf(verdicts[place])]);
    return decideConflicts(opened, row, Object.fromEntries(choices));
  });
  if (!ref || !conflicts.length) {
    const wayOn = ref ? "It can only be left out." : "Close this review, and make the change again.";
    return html`<${Notice} tone="error">${withShortNames(reason, ref ? [ref] : [])} ${wayOn}<//>`;
  }
  const places = byPlace.map(
    ([place, alike]) => html`
      <${ConflictingPlace}
        key=${place}
        of=${ref}
        alike=${alike}
        names=${namesOfWordings(alike, gitConflict)}
        verdict=${verdicts[place]}
        onChange=${canDecide ? (verdict) => setVerdicts({ ...verdicts, [place]: verdict }) : undefined}
      />
    `,
  );
  const footer = html`
    <${Failure} error=${save.error} />
    <div class="row">
      <${Button} type="submit" kind="primary small" busy=${save.busy} disabled=${!decided.length}>
        Save decisions
      <//>
      <span class="muted">
        ${decided.length} of ${count(byPlace.length, "place")} decided. Whoever decides one cannot approve.
      </span>
    </div>
  `;
  return html`<${Form} onSubmit=${save.run}>${places}${canDecide && footer}<//>`;
}

/**
 * In a conflict with the repository, the live page has the developer's words. A draft may have anyone's.
 * @param {Conflict[]} alike
 * @param {GitConflict | undefined} gitConflict
 */
function namesOfWordings(alike, gitConflict) {
  if (!gitConflict) return { ours: "This review’s", theirs: "The other edit’s" };
  if (gitConflict.developerSide === "ours") return { ours: "The developer’s", theirs: "The draft’s" };
  const isLive = alike.some(({ side }) => side === "live");
  return { ours: "The editor’s", theirs: isLive ? "The developer’s" : "The draft’s" };
}

/** @param {Verdict} verdict */
function choiceOf({ take, text }) {
  if (take !== "own") return take;
  if (text === "ours" || text === "theirs") {
    throw new Error(`The one word “${text}” cannot be your own wording here. Add to it, or edit the draft.`);
  }
  return text;
}

/**
 * Without `onChange` it is only to be read.
 * @param {object} props
 * @param {Ref} props.of
 * @param {Conflict[]} props.alike
 * @param {{ ours: string, theirs: string }} props.names
 * @param {Verdict} [props.verdict]
 * @param {(verdict: Verdict) => void} [props.onChange]
 */
function ConflictingPlace({ of: ref, alike, names, verdict, onChange }) {
  const group = useId();
  const [{ path, base, ours, theirs }] = alike;
  const where = alike.map(({ side }) => SIDES[side]).join(" and ");
  const text = verdict?.text ?? ours;

  /**
   * @param {Verdict["take"]} take
   * @param {string} label
   */
  function option(take, label) {
    if (!onChange) return html`<span class="wording-name">${label}</span>`;
    return html`
      <label class="wording-name">
        <input
          type="radio"
          name=${group}
          checked=${verdict?.take === take}
          onChange=${() => onChange({ take, text })}
        />
        ${label}
      </label>
    `;
  }
  const ownText = html`
    <${TextArea}
      aria-label="Your wording"
      value=${text}
      onChange=${(typed) => onChange?.({ take: "own", text: typed })}
    />
  `;
  const own = html`
    <div class="wording own">${option("own", "Write my own")}${verdict?.take === "own" && ownText}</div>
  `;
  return html`
    <fieldset class="conflict">
      <legend>${pathLabel(ref, path.replace(/^fields\./, ""))}, ${where}</legend>
      <p class="muted">It was: <${Wording} text=${base} base=${base} /></p>
      <div class="wordings">
        <div class="wording">${option("ours", names.ours)}<${Wording} text=${ours} base=${base} /></div>
        <div class="wording">
          ${option("theirs", names.theirs)}<${Wording} text=${theirs} base=${base} />
        </div>
        ${onChange && own}
      </div>
    </fieldset>
  `;
}

/**
 * A wording, with the stretch marked in which it differs from `base`.
 * @param {{ text: string, base: string }} props
 */
function Wording({ text, base }) {
  if (!text.trim()) return html`<em class="wording-text">Nothing</em>`;
  const words = [...(text.match(WORD_OR_GAP) ?? [])];
  const earlier = [...(base.match(WORD_OR_GAP) ?? [])];
  const start = sharedLength(words, earlier);
  const end = words.length - sharedLength(words.slice(start).reverse(), earlier.slice(start).reverse());
  const changed = words.slice(start, end).join("");
  return html`
    <span class="wording-text" dir=${directionOf(text)}>
      ${words.slice(0, start).join("")}${changed && html`<mark>${changed}</mark>`}${words.slice(end).join("")}
    </span>
  `;
}

/**
 * @param {string[]} one
 * @param {string[]} other
 */
function sharedLength(one, other) {
  const firstDifference = one.findIndex((word, index) => word !== other[index]);
  return firstDifference < 0 ? one.length : firstDifference;
}
