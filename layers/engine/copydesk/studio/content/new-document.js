// The dialog that names a new document. Nothing is stored until its form is saved, as fields may be required.

import { html, useState } from "../core/preact.js";
import { documentLink, navigate } from "../core/router.js";
import { labelOf, slugOf } from "../core/words.js";
import { Entry } from "../parts/controls.js";
import { ActionDialog } from "../parts/dialog.js";
import { refName } from "../parts/names.js";
import { fetchDocument } from "./requests.js";

/** @import { Collection } from "../core/wire.js" */

const TITLE_NAMES = ["title", "name", "headline", "question"];
const OUTER_SLASHES = /^\/+|\/+$/g;
const NOT_NAMES = ["", ".", ".."];

/**
 * The field that holds a document's title, if the collection has one.
 * @param {Collection} collection
 */
export function titleField({ fields = [] }) {
  for (const wanted of TITLE_NAMES) {
    const field = fields.find(({ name, type }) => name.toLowerCase() === wanted && type === "text");
    if (field) return field;
  }
  return undefined;
}

/** @param {{ collection: Collection, locale: string }} props */
export function NewDocument({ collection, locale }) {
  const [title, setTitle] = useState("");
  const [typedSlug, setTypedSlug] = useState(/** @type {string | null} */ (null));
  const shownSlug = typedSlug ?? slugOf(title);
  const field = titleField(collection);

  async function openForm() {
    const slug = shownSlug.trim().replace(OUTER_SLASHES, "");
    if (slug.split("/").some((part) => NOT_NAMES.includes(part))) {
      throw new Error("A slug is one or more names joined by /, such as docs/setup.");
    }
    const address = { collection: collection.name, slug, locale };
    const existing = await fetchDocument(address);
    if (existing.version) throw new Error(`${refName(address)} already exists. Choose another slug.`);
    navigate(documentLink(address, { new: title.trim() || slug }));
  }
  return html`
    <${ActionDialog} title="New document in ${labelOf(collection)}" label="Continue" action=${openForm}>
      ${field && html`<${Entry} label=${labelOf(field)} required value=${title} onChange=${setTitle} />`}
      <${Entry}
        label="Slug"
        help="Names the document, and ends its address."
        required
        value=${shownSlug}
        onChange=${setTypedSlug}
      />
    <//>
  `;
}
