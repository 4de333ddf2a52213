import { api, documentUrl, refKey } from "../core/api.js";
import { useContent, useLoad } from "../core/hooks.js";
import { html, useState } from "../core/preact.js";
import { setQuery } from "../core/router.js";
import { count } from "../core/words.js";
import { Opener, Pager } from "../parts/controls.js";
import { Icon } from "../parts/icon.js";
import { Byline, DocumentLink, plainly, refName, SourceTag, Tag } from "../parts/labels.js";
import { Screen } from "../parts/screen.js";
import { Empty, Loaded } from "../parts/states.js";
import { Change } from "../review/diff.js";
import { ChangeButton } from "../review/proposal.js";

const PAGE = 25;

export function ChangesScreen({ query }) {
  const offset = Number(query.offset) || 0;
  const page = useContent(() => api.get("/api/changes", { limit: PAGE, offset }), [offset]);
  const entry = (change) => html`<${Entry} key=${change.id} change=${change} />`;
  const nothing = html`
    <${Empty} icon="rotate-ccw-clock" title="No changes yet">
      Every save, publish and deletion is listed here, and can be undone.
    <//>
  `;
  return html`
    <${Screen} title="Changes">
      <${Loaded} from=${page}>
        ${({ items, hasMore }) => html`
          ${items.length ? html`<ol class="entries">${items.map(entry)}</ol>` : nothing}
          <${Pager}
            offset=${offset}
            size=${PAGE}
            shown=${items.length}
            hasMore=${hasMore}
            onChange=${(next) => setQuery({ offset: next })}
          />
        `}
      <//>
    <//>
  `;
}

function Entry({ change }) {
  const [open, setOpen] = useState(false);
  const publishable = change.actions.every((action) => ["create", "save"].includes(action));
  return html`
    <li class="entry">
      <div class="entry-row">
        <button type="button" class="entry-head" aria-expanded=${open} onClick=${() => setOpen(!open)}>
          <${Icon} name=${open ? "chevron-down" : "chevron-right"} />
          <span class="entry-text">
            <strong>${plainly(change.title, change.documents)}</strong>
            <span>
              <${Byline} of=${change} />
              ${change.count > 1 && html`<span class="muted"> · ${count(change.count, "document")}</span>`}
            </span>
          </span>
          <${SourceTag} source=${change.source} />
          ${!change.complete && html`<${Tag} tone="red">Unfinished<//>`}
        </button>
        <${ChangeButton} id=${change.id} action="undo" kind="quiet small" />
      </div>
      ${open && html`<${Touched} id=${change.id} publishable=${publishable} />`}
    </li>
  `;
}

function Touched({ id, publishable }) {
  const change = useLoad(() => api.get(`/api/changes/${encodeURIComponent(id)}`));
  const list = ({ documents }) => html`
    <ul class="card documents">
      ${documents.map(
        (each) => html`
          <${TouchedDocument} key=${refKey(each)} document=${each} startsOpen=${documents.length === 1} />
        `,
      )}
    </ul>
  `;
  return html`
    <div class="entry-body">
      ${publishable && html`<div><${ChangeButton} id=${id} action="publish" /></div>`}
      <${Loaded} from=${change}>${list}<//>
    </div>
  `;
}

function TouchedDocument({ document, startsOpen }) {
  const [open, setOpen] = useState(startsOpen);
  return html`
    <li>
      <div class="document-head">
        <${DocumentLink} to=${document} />
        <${Opener} open=${open} onChange=${setOpen} name=${refName(document)}>Version ${document.version}<//>
      </div>
      ${open && html`<${Difference} document=${document} />`}
    </li>
  `;
}

function Difference({ document }) {
  const difference = useLoad(() =>
    api.get(documentUrl("diff", document, { from: document.version - 1, to: document.version })),
  );
  return html`<${Loaded} from=${difference}>${(change) => html`<${Change} change=${change} />`}<//>`;
}
