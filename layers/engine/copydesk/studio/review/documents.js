// Lists the documents of one proposal: a few in full, or many as rows that open.

import { refKey } from "../core/api.js";
import { useAction } from "../core/hooks.js";
import { html, useEffect, useState } from "../core/preact.js";
import { count, number } from "../core/words.js";
import { Button, LinkButton } from "../parts/buttons.js";
import { Checkbox } from "../parts/controls.js";
import { Tag } from "../parts/labels.js";
import { namesItsDocument, refName } from "../parts/names.js";
import { Failure } from "../parts/states.js";
import { ChangeRow } from "./change-row.js";
import { setIncluded } from "./decisions.js";
import { fetchPreview } from "./requests.js";

/** @import { Children } from "../core/preact.js" */
/** @import { Change, Flag, PendingActivity, Ref } from "../core/wire.js" */
/** @import { Decision } from "./decisions.js" */
/** @import { ChangePart, FetchPart } from "./long-diff.js" */
/** @typedef {{ activity: PendingActivity, decision: Decision }} ProposalProps */

const MOST_SHOWN_IN_FULL = 2;

/** @param {ProposalProps} props */
export function Documents({ activity, decision }) {
  const { changes, left, showMore } = useChanges(activity);
  const [allOpen, setAllOpen] = useState(false);
  const { documents } = activity;
  const foldable = documents.length > MOST_SHOWN_IN_FULL;
  const included = documents.length - decision.skipped.size;

  const foldButton = html`
    <${LinkButton} onClick=${() => setAllOpen(!allOpen)}>${allOpen ? "Fold all" : "Open all"}<//>
  `;
  const head = html`
    <div class="documents-head">
      <${Tick} activity=${activity} decision=${decision} refs=${documents}>
        ${number(included)} of ${count(documents.length, "document")}
      <//>
      ${foldable && foldButton}
    </div>
  `;
  const rows = changes.map(
    (change, offset) => html`
      <${ProposedChange}
        key=${offset}
        activity=${activity}
        decision=${decision}
        change=${change}
        offset=${offset}
        alone=${changes.length + left === 1}
        folded=${foldable && !allOpen && change.ref !== undefined}
      />
    `,
  );
  const more = html`
    <div class="documents-more">
      <${Button} busy=${showMore.busy} onClick=${showMore.run}>Show more<//>
      <span class="muted">${count(left, "more document is", "more documents are")} in this proposal.</span>
      <${Failure} error=${showMore.error} />
    </div>
  `;
  return html`
    ${documents.length > 1 && head}
    <ul class="documents">${rows}</ul>
    ${left > 0 && more}
  `;
}

/**
 * An activity carries only so many documents' changes. The preview route has the rest.
 * @param {PendingActivity} activity
 */
function useChanges(activity) {
  const { changes: carried = [], omitted = 0 } = activity;
  const [fetched, setFetched] = useState(/** @type {ChangePart[]} */ ([]));
  const changes = [...carried, ...fetched];
  const showMore = useAction(async () => {
    const page = await fetchPreview(activity, { offset: changes.length });
    const parts = page.changes.map((change) =>
      change.cut ? { ...change, nextPart: page.nextPart } : change,
    );
    setFetched([...fetched, ...parts]);
  });
  useEffect(() => {
    // The first change was too large to be carried, and nobody should confirm a card that shows nothing.
    if (!carried.length && omitted) showMore.run();
  }, []);
  return { changes, left: omitted - fetched.length, showMore };
}

/** @param {ProposalProps & { change: Change, offset: number, alone: boolean, folded: boolean }} props */
function ProposedChange({ activity, decision, change, offset, alone, folded }) {
  const { documents, pending, flags: cardFlags = [] } = activity;
  const { ref, flags = [] } = change;

  /** @type {FetchPart} */
  async function fetchPart(part) {
    const { changes, nextPart } = await fetchPreview(activity, { offset, part });
    return { ...changes[0], nextPart };
  }
  const exists = ref !== undefined && (change.baseVersion > 0 || decision.state === "confirmed");
  const isNamedByTitle = ref ? namesItsDocument(pending.title, documents) : alone;
  const mixesDraftsWithUpdates = cardFlags.some(({ kind }) => kind === "goes_live");
  const tag = mixesDraftsWithUpdates && isFirstPublish(change) && html`<${Tag} tone="amber">Not live yet<//>`;
  const canLeaveOut = ref && documents.length > 1;
  const tick =
    canLeaveOut &&
    html`<${Tick} activity=${activity} decision=${decision} refs=${[ref]} label="Include ${refName(ref)}" />`;
  return html`
    <${ChangeRow}
      change=${change}
      fetchPart=${fetchPart}
      flags=${folded ? flags : notAmong(flags, cardFlags)}
      folded=${folded}
      linked=${exists}
      headless=${isNamedByTitle}
      tick=${tick}
      tag=${tag}
    />
  `;
}

/** @param {Change} change */
function isFirstPublish({ status }) {
  return status?.after === "published" && status.before !== "published";
}

/**
 * The flags that the card does not already show. The card's copy of one starts with its document's name.
 * @param {Flag[]} flags
 * @param {Flag[]} cardFlags
 */
function notAmong(flags, cardFlags) {
  return flags.filter((flag) => !cardFlags.some(({ message }) => message.endsWith(flag.message)));
}

/** @param {ProposalProps & { refs: Ref[], label?: string, children?: Children }} props */
function Tick({ activity, decision, refs, label, children }) {
  // A document that was left out of a schema's change would keep its values under names that are gone.
  const isAllOrNothing = activity.changes?.some(({ ref }) => !ref);
  return html`
    <${Checkbox}
      aria-label=${label}
      disabled=${decision.state !== "waiting" || decision.started || isAllOrNothing}
      value=${refs.some((ref) => !decision.skipped.has(refKey(ref)))}
      onChange=${(included) => setIncluded(activity, refs, included)}
    >
      ${children}
    <//>
  `;
}
