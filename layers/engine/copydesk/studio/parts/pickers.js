// Selects whose options come from the site. `any` labels an extra option that stands for all of them.

import { html } from "../core/preact.js";
import { session } from "../core/session.js";
import { labelOf, languageName } from "../core/words.js";
import { Select } from "./controls.js";

export function siteLocales() {
  const { defaultLocale, locales } = session.get().site;
  return [...new Set([defaultLocale, ...locales])];
}

export function LocalePicker({ any, ...rest }) {
  const options = siteLocales().map((locale) => [locale, languageName(locale)]);
  options.sort(([, one], [, other]) => one.localeCompare(other));
  return (
    options.length > 1 &&
    html`<${Select} aria-label="Language" options=${any ? [["", any], ...options] : options} ...${rest} />`
  );
}

export function CollectionPicker({ any, ...rest }) {
  const options = session.get().collections.map((collection) => [collection.name, labelOf(collection)]);
  return html`
    <${Select} aria-label="Collection" options=${any ? [["", any], ...options] : options} ...${rest} />
  `;
}
