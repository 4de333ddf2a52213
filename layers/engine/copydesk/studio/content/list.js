import { api, refKey } from "../core/api.js";
import { useContent, useSettled } from "../core/hooks.js";
import { html } from "../core/preact.js";
import { documentLink, setQuery } from "../core/router.js";
import { may, session } from "../core/session.js";
import { labelOf, languageName } from "../core/words.js";
import { Button, Input, Pager, Segments } from "../parts/controls.js";
import { showDialog } from "../parts/dialog.js";
import { Status, Time } from "../parts/labels.js";
import { LocalePicker, siteLocales } from "../parts/pickers.js";
import { Screen } from "../parts/screen.js";
import { Empty, Loaded } from "../parts/states.js";
import { NewDocument } from "./new-document.js";

const PAGE = 50;
const SEARCH_PAGE = 20;
const STATUSES = [
  ["", "All"],
  ["published", "Published"],
  ["draft", "Drafts"],
];

export function ListScreen({ collection, query }) {
  const { status, locale = session.get().site.defaultLocale } = query;
  const q = useSettled(query.q?.trim());
  const offset = Number(query.offset) || 0;
  const size = q ? SEARCH_PAGE : PAGE;
  const page = useContent(() => {
    const filters = { locale, limit: size, offset };
    if (q) return api.get("/api/search", { q, collection: collection.name, ...filters });
    return api.get(`/api/content/${encodeURIComponent(collection.name)}`, { status, ...filters });
  }, [q, status, locale, offset]);
  const create =
    may("editor") &&
    html`
      <${Button} kind="primary" icon="plus" onClick=${() => showDialog(NewDocument, { collection, locale })}>
        New
      <//>
    `;
  const label = `Search ${labelOf(collection)}`;
  const toolbar = html`
    <${Segments}
      label="Status"
      value=${q ? "" : status}
      options=${STATUSES}
      onChange=${(chosen) => setQuery({ status: chosen, q: null })}
    />
    <span class="toolbar-end">
      <${LocalePicker} value=${locale} onChange=${(chosen) => setQuery({ locale: chosen })} />
      <${Input}
        type="search"
        aria-label=${label}
        placeholder=${label}
        value=${query.q}
        onChange=${(text) => setQuery({ q: text })}
      />
    </span>
  `;
  const nothing =
    q || status || offset
      ? html`<${Empty} icon="search" title="Nothing matches">Try other words, or another filter.<//>`
      : html`
        <${Empty}
          icon="file-text"
          title=${siteLocales().length > 1 ? `Nothing in ${languageName(locale)}` : "No documents yet"}
          action=${create}
        >
          Documents in ${labelOf(collection)} will be listed here.
        <//>
      `;
  return html`
    <${Screen} title=${labelOf(collection)} actions=${create} toolbar=${toolbar} width="full">
      <${Loaded} from=${page}>
        ${({ items, hasMore }) => html`
          ${items.length ? html`<ul class="rows">${items.map(Row)}</ul>` : nothing}
          <${Pager}
            offset=${offset}
            size=${size}
            shown=${items.length}
            hasMore=${hasMore}
            onChange=${(next) => setQuery({ offset: next })}
          />
        `}
      <//>
    <//>
  `;
}

function Row(item) {
  return html`
    <li key=${refKey(item)}>
      <a href=${documentLink(item)}>
        <span class="row-text">
          <span class="row-title"><bdi>${item.title || item.slug}</bdi></span>
          <span class="muted"><bdi>${item.snippet || item.slug}</bdi></span>
        </span>
        ${item.status && html`<${Status} of=${item} />`}
        ${item.updatedAt && html`<${Time} at=${item.updatedAt} />`}
      </a>
    </li>
  `;
}

export function NoCollections() {
  const setup = may("admin") && html`<a class="button primary" href="#/setup/schema">Add a collection</a>`;
  return html`
    <${Screen} title="Content">
      <${Empty} icon="files" title="This site is empty" action=${setup}>
        Bring in a folder of Markdown with <code>copydesk import</code>, or start from a new collection.
      <//>
    <//>
  `;
}
