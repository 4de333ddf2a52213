import { api } from "../core/api.js";
import { useLoad, useSettled } from "../core/hooks.js";
import { html, useLayoutEffect, useState } from "../core/preact.js";
import { documentLink, navigate } from "../core/router.js";
import { Input } from "../parts/controls.js";
import { closeDialog, Modal } from "../parts/dialog.js";
import { Icon, Spinner } from "../parts/icon.js";
import { refName } from "../parts/labels.js";
import { Failure } from "../parts/states.js";
import { places } from "./places.js";

const PAGE = 20;

/** Find a document by any of its words, or a screen by its name. */
export function Search() {
  const [text, setText] = useState("");
  const [position, setPosition] = useState(0);
  const { options, searching, error, more } = useOptions(text.trim());
  const isFruitless = !options.length && !searching && !error;
  const active = Math.min(position, options.length - 1);
  useLayoutEffect(() => {
    document.getElementById(`result-${active}`)?.scrollIntoView({ block: "nearest" });
  }, [active]);
  function choose(option) {
    if (!option.href) return more();
    closeDialog();
    navigate(option.href);
  }
  function keyDown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (step === undefined || event.isComposing || !options.length) return;
    event.preventDefault();
    if (step) setPosition((active + step + options.length) % options.length);
    else choose(options[active]);
  }
  function type(typed) {
    setText(typed);
    setPosition(0);
  }
  const result = (option, index) => html`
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
  `;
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
      <ul id="results" role="listbox" aria-label="Results" hidden=${!options.length}>${options.map(result)}</ul>
      ${isFruitless && html`<p class="no-results" role="status">Nothing matches “${text}”.</p>`}
    <//>
  `;
}

function useOptions(text) {
  const q = useSettled(text);
  const [pages, setPages] = useState({});
  const wanted = pages.q === q ? pages.count : 1;
  const { data, error } = useLoad(() => search(q, wanted), [q, wanted]);
  const named = ({ label }) => label.toLowerCase().includes(text.toLowerCase());
  const found = text && data ? data.items.map(asOption) : [];
  const last = text && data?.hasMore ? [{ icon: "chevron-down", label: "Show more" }] : [];
  return {
    options: [...Object.values(places()).flat().filter(named), ...found, ...last],
    searching: Boolean(text) && data?.q !== text && !error,
    error,
    more: () => setPages({ q, count: wanted + 1 }),
  };
}

async function search(q, count) {
  const page = (_, index) => api.get("/api/search", { q, limit: PAGE, offset: index * PAGE });
  const pages = await Promise.all(Array.from({ length: q ? count : 0 }, page));
  return { q, items: pages.flatMap(({ items }) => items), hasMore: pages.at(-1)?.hasMore };
}

function asOption(item) {
  return {
    href: documentLink(item),
    icon: "file-text",
    label: item.title || item.slug,
    name: refName(item),
    snippet: item.snippet,
  };
}
