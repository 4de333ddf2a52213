import { html, useState } from "../core/preact.js";
import { documentLink, navigate } from "../core/router.js";
import { labelOf, slugOf } from "../core/words.js";
import { Entry } from "../parts/controls.js";
import { ActionDialog } from "../parts/dialog.js";
import { refName } from "../parts/labels.js";
import { fetchDocument } from "./draft.js";

const TITLE_NAMES = ["title", "name", "headline", "question"];

export function titleField({ fields = [] }) {
  const named = (wanted) => fields.find(({ name, type }) => name.toLowerCase() === wanted && type === "text");
  return TITLE_NAMES.map(named).find(Boolean);
}

/** Only names the document. Nothing is stored until its form is saved, as the form may have required fields. */
export function NewDocument({ collection, locale }) {
  const [title, setTitle] = useState("");
  const [typedSlug, setSlug] = useState(null);
  const slug = typedSlug ?? slugOf(title);
  const field = titleField(collection);
  async function start() {
    const address = { collection: collection.name, slug: slug.trim().replace(/^\/+|\/+$/g, ""), locale };
    if (address.slug.split("/").some((part) => /^\.{0,2}$/.test(part)))
      throw new Error("A slug is one or more names joined by /, such as docs/setup.");
    if ((await fetchDocument(address)).version)
      throw new Error(`${refName(address)} already exists. Choose another slug.`);
    navigate(documentLink(address, { new: title.trim() || address.slug }));
  }
  return html`
    <${ActionDialog} title="New document in ${labelOf(collection)}" label="Continue" action=${start}>
      ${field && html`<${Entry} label=${labelOf(field)} required value=${title} onChange=${setTitle} />`}
      <${Entry}
        label="Slug"
        help="Names the document, and ends its address."
        required
        value=${slug}
        onChange=${setSlug}
      />
    <//>
  `;
}
