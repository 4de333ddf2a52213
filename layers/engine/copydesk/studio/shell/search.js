// The dialog that finds a document by any of its words, or a screen by its name.

import { api } from "../core/api.js";
import { useLoad, useSettled } from "../core/hooks.js";
import { html, useLayoutEffect, useState } from "../core/preact.js";
import { documentLink, navigate, route } from "../core/router.js";
import { currentSession } from "../core/session.js";
import { Input } from "../parts/controls.js";
import { closeDialog, Modal } from "../parts/dialog.js";
import { Icon, Spinner } from "../parts/icon.js";
import { refName } from "../parts/names.js";
import { snippetInWords } from "../parts/snippet.js";
import { Failure } from "../parts/states.js";
import { places } from "./places.js";

/** @import { Listed, Page } from "../core/wire.js" */
/** @typedef {{ icon: string, label: string, href?: string, name?: string, snippet?: string, isStale?: boolean }} Option */

const PAGE_SIZE = 20;
const SHOW_MORE = { icon: "chevron-down", label: "Show more" };

export function Search() {
  const [text, setText] = useState("");
  const [position, setPosition] = useState(0);
  const [waitsToOpen, setWaitsToOpen] = useState(false);
  const { options, searching, error, showMore } = useOptions(text.trim());
  const foundNothing = !options.length && !searching && !error;
  const active = Math.min(position, options.length - 1);
  useLayoutEffect(() => {
    document.getElementById(`result-${active}`)?.scrollIntoView({ block: "nearest" });
  }, [active]);

  useLayoutEffect(() => {
    if (!waitsToOpen || searching) return;
    setWaitsToOpen(false);
    if (options.length) choose(options[0]);
  }, [waitsToOpen, searching]);

  /** The results on show may be those of earlier words. Enter then waits for the right ones. */
  function openActive() {
    const option = options[active];
    if (option && !option.isStale) choose(option);
    else setWaitsToOpen(true);
  }
  /** @param {Option} option */
  function choose({ href }) {
    if (!href) {
      showMore();
      return;
    }
    closeDialog();
    navigate(href);
  }
  /** @param {KeyboardEvent} event */
  function keyDown(event) {
    if (event.isComposing) return;
    if (event.key === "Enter") openActive();
    else if (!options.length) return;
    else if (event.key === "ArrowDown") setPosition((active + 1) % options.length);
    else if (event.key === "ArrowUp") setPosition((active || options.length) - 1);
    else return;
    event.preventDefault();
  }
  /** @param {string} typed */
  function type(typed) {
    setText(typed);
    setPosition(0);
    setWaitsToOpen(false);
  }

  const results = options.map(
    (option, index) => html`
      <li
        id="result-${index}"
        role="option"
        aria-selected=${index === active}
        onClick=${() => choose(option)}
        onMouseMove=${() => setPosition(index)}
      >
        <${Icon} name=${option.icon} /><span class="result-title" dir="auto">${option.label}</span>
        <span class="muted">${option.name}</span>
        ${option.snippet && html`<span class="result-snippet" dir="auto">${option.snippet}</span>`}
      </li>
    `,
  );
  return html`
    <${Modal} label="Search" kind="search">
      <div class="search-box">
        ${searching ? html`<${Spinner} />` : html`<${Icon} name="search" />`}
        <${Input}
          role="combobox"
          aria-label="Search"
          aria-controls="results"
          aria-expanded=${options.length > 0}
          aria-activedescendant=${options.length ? `result-${active}` : undefined}
          placeholder="Search every document, or go to…"
          autocomplete="off"
          value=${text}
          onChange=${type}
          onKeyDown=${keyDown}
        />
      </div>
      <${Failure} error=${error} />
      <ul id="results" role="listbox" aria-label="Results" hidden=${!options.length}>${results}</ul>
      ${foundNothing && html`<p class="no-results" role="status">Nothing matches “${text}”.</p>`}
    <//>
  `;
}

/** @param {string} text */
function useOptions(text) {
  const words = useSettled(text);
  const [extended, setExtended] = useState({ words: "", pages: 1 });
  const pages = extended.words === words ? extended.pages : 1;
  const { data, error } = useLoad(() => search(words, pages), [words, pages]);

  const screens = Object.values(places()).flat();
  /** @type {Option[]} */
  const options = screens.filter(({ label }) => label.toLowerCase().includes(text.toLowerCase()));
  if (text && data) {
    const isStale = data.words !== text;
    options.push(...data.items.map((item) => ({ ...asOption(item, data.words), isStale })));
    if (data.hasMore && !isStale) options.push(SHOW_MORE);
  }
  return {
    options,
    searching: text !== "" && data?.words !== text && !error,
    error,
    showMore: () => setExtended({ words, pages: pages + 1 }),
  };
}

/**
 * @param {string} words
 * @param {number} pageCount
 */
async function search(words, pageCount) {
  if (!words) return { words, items: [], hasMore: false };
  /** @type {Promise<Page<Listed>>[]} */
  const requests = [];
  for (let page = 0; page < pageCount; page++) {
    const query = { q: words, prefer: readersLocale(), limit: PAGE_SIZE, offset: page * PAGE_SIZE };
    requests.push(api.get("/api/search", query));
  }
  const pages = await Promise.all(requests);
  return { words, items: pages.flatMap(({ items }) => items), hasMore: pages.at(-1)?.hasMore };
}

/** The language on the screen, or else the browser's if the site has that, or else the site's own. */
function readersLocale() {
  const { locales, defaultLocale } = currentSession().site;
  const [language] = navigator.language.split("-");
  for (const wanted of [route.get().query.locale, navigator.language, language]) {
    const known = locales.find((locale) => locale.toLowerCase() === wanted?.toLowerCase());
    if (known) return known;
  }
  return defaultLocale;
}

/**
 * @param {Listed} item
 * @param {string} words
 */
function asOption(item, words) {
  return {
    href: documentLink(item),
    icon: "file-text",
    label: item.title || item.slug,
    name: refName(item),
    snippet: item.snippet && snippetInWords(item.snippet, words),
  };
}
