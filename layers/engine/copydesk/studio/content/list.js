// The screen that lists and searches one collection's documents.

import { api, refKey } from "../core/api.js";
import { useContent, useSettled } from "../core/hooks.js";
import { documentsWithTyping } from "../core/kept-typing.js";
import { html, useLayoutEffect } from "../core/preact.js";
import { documentLink, setQuery } from "../core/router.js";
import { currentSession, may } from "../core/session.js";
import { dayInWords, labelOf, languageName } from "../core/words.js";
import { Button, Pager, Segments } from "../parts/buttons.js";
import { Input, Select } from "../parts/controls.js";
import { showDialog } from "../parts/dialog.js";
import { useKeptPlace } from "../parts/kept-place.js";
import { Status, Time } from "../parts/labels.js";
import { DocumentLink } from "../parts/names.js";
import { LocalePicker, siteLocales } from "../parts/pickers.js";
import { Screen } from "../parts/screen.js";
import { snippetInWords } from "../parts/snippet.js";
import { Empty, Notice, whenLoaded } from "../parts/states.js";
import { useChosenDrafts } from "./chosen-drafts.js";
import { noteList } from "./list-place.js";
import { NewDocument } from "./new-document.js";

/** @import { Load } from "../core/hooks.js" */
/** @import { Children } from "../core/preact.js" */
/** @import { ScreenQuery } from "../core/router.js" */
/** @import { Collection, Listed, Page } from "../core/wire.js" */
/** @typedef {{ collection: Collection, locale: string }} ListProps */

const PAGE_SIZE = 50;
const SEARCH_PAGE_SIZE = 20;
/** @type {[string, string][]} */
const STATUSES = [
  ["", "All"],
  ["published", "Published"],
  ["draft", "Drafts"],
];
/** @type {[string, string][]} */
const ORDERS = [
  ["", "By address"],
  ["title", "By title"],
  ["-updatedAt", "Recently edited"],
  ["updatedAt", "Longest unedited"],
];
/** @type {[string, string][]} */
const ORDERS_OF_DATED = [
  ["-date", "Newest date first"],
  ["date", "Oldest date first"],
];
// The names under which the server looks for a page's own date.
const OWN_DATE = /^(date|pub(lish)?[-_]?date|published([-_]?at)?)$/i;

/** @param {{ collection: Collection, query: ScreenQuery }} props */
export function ListScreen({ collection, query }) {
  const { status, sort, locale = currentSession().site.defaultLocale } = query;
  const words = useSettled(query.q?.trim());
  const offset = Number(query.offset) || 0;
  const size = words ? SEARCH_PAGE_SIZE : PAGE_SIZE;
  /** @type {Load<Page<Listed>>} */
  const page = useContent(() => {
    const filters = { status, locale, limit: size, offset };
    if (words) return api.get("/api/search", { q: words, collection: collection.name, ...filters });
    return api.get(`/api/content/${encodeURIComponent(collection.name)}`, { sort, ...filters });
  }, [words, status, sort, locale, offset]);
  useKeptPlace(page.data !== undefined);
  useLayoutEffect(() => noteList(collection.name, query), [query]);

  const chosen = useChosenDrafts(page.data?.items);

  const isFiltered = Boolean(words || status || offset);
  const nothing = isFiltered
    ? html`<${Empty} icon="search" title="Nothing matches">Try other words, or another filter.<//>`
    : html`<${NoDocuments} collection=${collection} locale=${locale} />`;
  const list = whenLoaded(
    page,
    ({ items, hasMore }) => html`
      ${items.length ? drawRows(items, chosen.tickFor, words ?? "") : nothing}
      <${Pager}
        offset=${offset}
        size=${size}
        shown=${items.length}
        hasMore=${hasMore}
        onChange=${(next) => setQuery({ offset: next })}
      />
    `,
  );
  const newButton = html`<${NewButton} collection=${collection} locale=${locale} />`;
  const filters = html`
    <${Filters} collection=${collection} locale=${locale} status=${status} sort=${sort} search=${query.q} />
  `;
  return html`
    <${Screen} title=${labelOf(collection)} actions=${chosen.actions || newButton} toolbar=${filters} notice=${unsavedTyping(collection)} width="full">
      ${list}
    <//>
  `;
}

/**
 * Typing that a crash has left would otherwise be found only by opening its document.
 * @param {Collection} collection
 */
function unsavedTyping({ name }) {
  const refs = documentsWithTyping().filter(({ collection }) => collection === name);
  if (!refs.length || !may("editor")) return null;
  const links = refs.map((ref, index) => html`${index > 0 && ", "}<${DocumentLink} to=${ref} />`);
  return html`<${Notice} icon="rotate-ccw-clock">You have unsaved typing in ${links}.<//>`;
}

/** @param {ListProps & { status?: string, sort?: string, search?: string }} props */
function Filters({ collection, locale, status, sort, search }) {
  const isSearching = Boolean(search?.trim());
  const isDated = collection.fields?.some(({ name, type }) => OWN_DATE.test(name) && type !== "toggle");
  const orders = isDated ? [...ORDERS, ...ORDERS_OF_DATED] : ORDERS;
  const label = `Search ${labelOf(collection)}`;
  return html`
    <${Segments}
      label="Status"
      value=${status}
      options=${STATUSES}
      onChange=${(chosen) => setQuery({ status: chosen })}
    />
    <span class="toolbar-end list-filters">
      <${Select}
        aria-label="Sort"
        value=${isSearching ? "" : sort}
        options=${isSearching ? [["", "Best match first"]] : orders}
        disabled=${isSearching}
        onChange=${(chosen) => setQuery({ sort: chosen })}
      />
      <${LocalePicker} value=${locale} onChange=${(chosen) => setQuery({ locale: chosen })} />
      <${Input}
        type="search"
        aria-label=${label}
        placeholder=${label}
        value=${search}
        onChange=${(text) => setQuery({ q: text })}
      />
    </span>
  `;
}

/** @param {ListProps} props */
function NewButton(props) {
  if (!may("editor")) return null;
  return html`<${Button} kind="primary" icon="plus" onClick=${() => showDialog(NewDocument, props)}>New<//>`;
}

/**
 * @param {Listed[]} items
 * @param {(item: Listed) => Children} tickFor
 * @param {string} words
 */
function drawRows(items, tickFor, words) {
  const ticks = items.map(tickFor);
  const rows = items.map((item, index) => drawRow(item, ticks[index], words));
  return html`<ul class="rows ${ticks.some(Boolean) ? "choosable" : ""}">${rows}</ul>`;
}

/**
 * @param {Listed} item
 * @param {Children} tick
 * @param {string} words
 */
function drawRow(item, tick, words) {
  return html`
    <li key=${refKey(item)}>
      ${tick}
      <a href=${documentLink(item)}>
        <span class="row-text">
          <span class="row-title"><bdi>${item.title || item.slug}</bdi></span>
          <span class="muted">${item.date && `${dayInWords(item.date)} · `}<bdi>${item.snippet ? snippetInWords(item.snippet, words) : item.slug}</bdi></span>
        </span>
        <${Status} of=${item} />
        ${item.updatedAt && html`<${Time} at=${item.updatedAt} />`}
      </a>
    </li>
  `;
}

/** @param {ListProps} props */
function NoDocuments({ collection, locale }) {
  const title = siteLocales().length > 1 ? `Nothing in ${languageName(locale)}` : "No documents yet";
  const newButton = html`<${NewButton} collection=${collection} locale=${locale} />`;
  return html`
    <${Empty} icon="file-text" title=${title} action=${newButton}>
      Documents in ${labelOf(collection)} will be listed here.
    <//>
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
