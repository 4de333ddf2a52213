// The screen that lists who changed what, and undoes it.

import { api, refKey } from "../core/api.js";
import { useContent, useLoad } from "../core/hooks.js";
import { html, useState } from "../core/preact.js";
import { setQuery } from "../core/router.js";
import { count, listed } from "../core/words.js";
import { EntryHead, Opener, Pager } from "../parts/buttons.js";
import { Byline, SourceTag, Tag } from "../parts/labels.js";
import { DocumentLink, refName, withShortNames } from "../parts/names.js";
import { Screen } from "../parts/screen.js";
import { Empty, whenLoaded } from "../parts/states.js";
import { VersionDiff } from "../review/long-diff.js";
import { ChangeButton } from "../review/proposal.js";

/** @import { Load } from "../core/hooks.js" */
/** @import { ScreenProps } from "../core/router.js" */
/** @import { ChangeRecord, Page, Ref } from "../core/wire.js" */

const PAGE_SIZE = 25;
const DRAFT_ACTIONS = ["create", "save"];

/** @param {ScreenProps} props */
export function ChangesScreen({ query }) {
  const offset = Number(query.offset) || 0;
  /** @type {Load<Page<ChangeRecord>>} */
  const page = useContent(() => api.get("/api/changes", { limit: PAGE_SIZE, offset }), [offset]);
  const nothing = html`
    <${Empty} icon="rotate-ccw-clock" title="No changes yet">
      Every save, publish and deletion is listed here, and can be undone.
    <//>
  `;
  const list = whenLoaded(page, ({ items, hasMore }) => {
    const entries = items.map((change) => html`<${ChangeEntry} key=${change.id} change=${change} />`);
    return html`
      ${items.length ? html`<ol class="entries">${entries}</ol>` : nothing}
      <${Pager}
        offset=${offset}
        size=${PAGE_SIZE}
        shown=${items.length}
        hasMore=${hasMore}
        onChange=${(next) => setQuery({ offset: next })}
      />
    `;
  });
  return html`<${Screen} title="Changes">${list}<//>`;
}

/** @param {{ change: ChangeRecord }} props */
function ChangeEntry({ change }) {
  const [open, setOpen] = useState(false);
  const documents = change.count - (change.subjects?.length ?? 0);
  const showsCount = change.count > 1 && documents > 0;
  return html`
    <li class="entry">
      <div class="entry-row">
        <${EntryHead} open=${open} onChange=${setOpen}>
          <span class="entry-text">
            <strong>${withShortNames(change.title, change.documents)}</strong>
            <span>
              <${Byline} of=${change} />
              ${showsCount && html`<span class="muted"> · ${count(documents, "document")}</span>`}
            </span>
          </span>
          <${SourceTag} source=${change.source} />
          ${!change.complete && html`<${Tag} tone="red">Unfinished<//>`}
        <//>
        <${ChangeButton} id=${change.id} action="undo" kind="quiet small" />
      </div>
      ${open && html`<${Touched} change=${change} />`}
    </li>
  `;
}

/**
 * The list's entry has only the first few documents, so this loads them all.
 * @param {{ change: ChangeRecord }} props
 */
function Touched({ change: { id, actions, subjects = [] } }) {
  /** @type {Load<ChangeRecord>} */
  const whole = useLoad(() => api.get(`/api/changes/${encodeURIComponent(id)}`));
  const isPublishable = !subjects.length && actions.every((action) => DRAFT_ACTIONS.includes(action));
  const list = whenLoaded(whole, ({ documents }) => {
    const rows = documents.map(
      (each) =>
        html`
          <${TouchedDocument} key=${refKey(each)} document=${each} startsOpen=${documents.length === 1} />
        `,
    );
    return rows.length > 0 && html`<ul class="card documents">${rows}</ul>`;
  });
  const subjectsNote = html`
    <p class="muted">This changed ${listed(subjects)}. Undo shows the difference before it asks.</p>
  `;
  return html`
    <div class="entry-body">
      ${isPublishable && html`<div><${ChangeButton} id=${id} action="publish" /></div>`}
      ${subjects.length > 0 && subjectsNote}
      ${list}
    </div>
  `;
}

/** @param {{ document: Ref & { version: number }, startsOpen: boolean }} props */
function TouchedDocument({ document, startsOpen }) {
  const [open, setOpen] = useState(startsOpen);
  const { version } = document;
  return html`
    <li>
      <div class="document-head">
        <${DocumentLink} to=${document} />
        <${Opener} open=${open} onChange=${setOpen} name=${refName(document)}>Version ${version}<//>
      </div>
      ${open && html`<${VersionDiff} of=${document} from=${version - 1} to=${version} />`}
    </li>
  `;
}
