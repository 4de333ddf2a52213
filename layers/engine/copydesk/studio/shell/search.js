// The dialog that finds a document by any of its words, or a screen by its name.

import { api } from "../core/api.js";
import { useLoad, useSettled } from "../core/hooks.js";
import { html, useLayoutEffect, useState } from "../core/preact.js";
import { documentLink, navigate } from "../core/router.js";
import { Input } from "../parts/controls.js";
import { closeDialog, Modal } from "../parts/dialog.js";
import { Icon, Spinner } from "../parts/icon.js";
import { refName } from "../parts/names.js";
import { Failure } from "../parts/states.js";
import { places } from "./places.js";

/** @import { Listed, Page } from "../core/wire.js" */
/** @typedef {{ icon: string, label: string, href?: string, name?: string, snippet?: string }} Option */

const PAGE_SIZE = 20;
const SHOW_MORE = { icon: "chevron-down", label: "Show more" };

export function Search() {
  const [text, setText] = useState("");
  const [position, setPosition] = useState(0);
  const { options, searching, error, showMore } = useOptions(text.trim());
  const foundNothing = !options.length && !searching && !error;
  const active = Math.min(position, options.length - 1);
  useLayoutEffect(() => {
    document.getElementById(`result-${active}`)?.scrollIntoView({ block: "nearest" });
  }, [active]);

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
    if (event.isComposing || !options.length) return;
    if (event.key === "ArrowDown") setPosition((active + 1) % options.length);
    else if (event.key === "ArrowUp") setPosition((active || options.length) - 1);
    else if (event.key === "Enter") choose(options[active]);
    else return;
    event.preventDefault();
  }
  /** @param {string} typed */
  function type(typed) {
    setText(typed);
    setPosition(0);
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
    options.push(...data.items.map(asOption));
    if (data.hasMore) options.push(SHOW_MORE);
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
    requests.push(api.get("/api/search", { q: words, limit: PAGE_SIZE, offset: page * PAGE_SIZE }));
  }
  const pages = await Promise.all(requests);
  return { words, items: pages.flatMap(({ items }) => items), hasMore: pages.at(-1)?.hasMore };
}

/** @param {Listed} item */
function asOption(item) {
  return {
    href: documentLink(item),
    icon: "file-text",
    label: item.title || item.slug,
    name: refName(item),
    snippet: item.snippet,
  };
}
