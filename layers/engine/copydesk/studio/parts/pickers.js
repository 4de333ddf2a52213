// Selects whose options come from the site. `any` labels an extra option that stands for all of them.

import { html } from "../core/preact.js";
import { currentSession } from "../core/session.js";
import { labelOf, languageName } from "../core/words.js";
import { Select } from "./controls.js";

/** @import { TextProps } from "./controls.js" */

export function siteLocales() {
  const { defaultLocale, locales } = currentSession().site;
  return [...new Set([defaultLocale, ...locales])];
}

/**
 * A site with one language gets no picker.
 * @param {TextProps & { any?: string }} props
 */
export function LocalePicker({ any, ...rest }) {
  const options = siteLocales().map((locale) => [locale, languageName(locale)]);
  if (options.length < 2) return null;
  options.sort(([, one], [, other]) => one.localeCompare(other));
  if (any) options.unshift(["", any]);
  return html`<${Select} aria-label="Language" options=${options} ...${rest} />`;
}

/** @param {TextProps & { any?: string }} props */
export function CollectionPicker({ any, ...rest }) {
  const options = currentSession().collections.map((collection) => [collection.name, labelOf(collection)]);
  if (any) options.unshift(["", any]);
  return html`<${Select} aria-label="Collection" options=${options} ...${rest} />`;
}
