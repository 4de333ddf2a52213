// The dialog that adds a field to a collection, or edits one.

import { StringList } from "../content/inputs.js";
import { html, useState } from "../core/preact.js";
import { currentSession, hasAssistant } from "../core/session.js";
import { inWords } from "../core/words.js";
import { Checkbox, Entry, Select } from "../parts/controls.js";
import { CollectionPicker } from "../parts/pickers.js";
import { SchemaDialog } from "./schema-dialog.js";

/** @import { Collection, Definition, Descriptor, Field } from "../core/wire.js" */

/** @type {Record<string, string>} */
export const TYPE_NAMES = {
  text: "One line of text",
  textarea: "Several lines of text",
  markdown: "Markdown",
  richtext: "Rich text",
  stringlist: "List of texts",
  number: "Number",
  date: "Date",
  toggle: "On or off",
  select: "One of some options",
  image: "Image",
  group: "Group of fields",
  list: "List of items",
  blocks: "Blocks",
  url: "Link",
  email: "E-mail address",
  tel: "Phone number",
  avatar: "Portrait",
  reference: "Another document",
  seoPreview: "Search preview",
  json: "JSON",
};

const CLOSED_TYPES = ["url", "email", "tel", "avatar", "seoPreview", "reference", "json"];
const TEXT_TYPES = ["text", "textarea", "markdown", "richtext", "stringlist"];
const NAME_HELP = "How the API and your templates call it, such as answer-summary.";
const RENAME_HELP = "Stored values follow a new name. Your templates do not, so change them too.";

/** @param {Field} field */
export function isOpenToAssistant({ type, ai }) {
  return ai?.editable ?? !CLOSED_TYPES.includes(type);
}

/**
 * @param {object} props
 * @param {string} props.title
 * @param {Collection} props.collection
 * @param {{ field: Field, path: string }} [props.stored] The field to edit. Without it, one is added.
 * @param {(field: Field) => Definition} props.withField The collection, with the field in its place.
 */
export function FieldDialog({ title, collection, stored, withField }) {
  const [field, setField] = useState(stored?.field ?? { name: "", type: "text" });
  const finished = withPartsOfItsType(field);
  const isRenamed = stored && stored.field.name !== finished.name;
  const edit = {
    definition: withField(finished),
    renames: isRenamed ? [{ path: stored.path, to: finished.name }] : [],
  };

  /** @param {Partial<Field>} changes */
  function change(changes) {
    setField({ ...field, ...changes });
  }
  const options = html`
    <${Entry}
      as=${StringList}
      label="Options"
      required
      value=${field.options}
      onChange=${(options) => change({ options })}
    />
  `;
  const target = html`
    <${Entry}
      as=${CollectionPicker}
      label="Collection"
      value=${finished.collection}
      onChange=${(name) => change({ collection: name })}
    />
  `;
  const descriptor = html`
    <${DescriptorFields} field=${field} onChange=${(ai) => change({ ai: { ...field.ai, ...ai } })} />
  `;
  return html`
    <${SchemaDialog}
      title=${title}
      label=${stored ? "Save" : "Add the field"}
      base=${collection}
      edit=${edit}
    >
      <${Entry}
        label="Name"
        help=${stored ? RENAME_HELP : NAME_HELP}
        required
        value=${field.name}
        onChange=${(name) => change({ name })}
      />
      <div class="pair">
        <${Entry}
          label="Label"
          placeholder=${inWords(field.name)}
          value=${field.label}
          onChange=${(text) => change({ label: text || undefined })}
        />
        <${Entry}
          as=${Select}
          label="Type"
          options=${Object.entries(TYPE_NAMES)}
          value=${field.type}
          onChange=${(type) => change({ type })}
        />
      </div>
      ${field.type === "select" && options}
      ${field.type === "reference" && target}
      <${Entry}
        label="Help"
        help="Shown to editors under the field."
        value=${field.help}
        onChange=${(text) => change({ help: text || undefined })}
      />
      <${Checkbox} value=${field.required} onChange=${(required) => change({ required })}>Required<//>
      ${hasAssistant() && descriptor}
    <//>
  `;
}

/**
 * The field with only the parts that its type takes. A new container gets one child, as it cannot be empty.
 * @param {Field} typed
 * @returns {Field}
 */
function withPartsOfItsType({ fields, blocks, options, collection, ...rest }) {
  const field = { ...rest, name: rest.name.trim() };
  const firstChild = { name: "text", type: "text", ai: { purpose: field.ai?.purpose } };
  switch (field.type) {
    case "group":
    case "list":
      return { ...field, fields: fields ?? [firstChild] };
    case "blocks":
      return { ...field, blocks: blocks ?? { text: [firstChild] } };
    case "select":
      return { ...field, options };
    case "reference":
      return { ...field, collection: collection ?? currentSession().collections[0].name };
    default:
      return field;
  }
}

/**
 * What the assistant is told about a field.
 * @param {{ field: Field, onChange: (changes: Descriptor) => void }} props
 */
function DescriptorFields({ field, onChange }) {
  const open = isOpenToAssistant(field);
  const purpose = html`
    <${Entry}
      label="Purpose"
      help="Tells the assistant what belongs here."
      value=${field.ai?.purpose}
      onChange=${(text) => onChange({ purpose: text || undefined })}
    />
  `;
  const length = html`
    <${Entry}
      label="Most characters"
      class="short"
      type="number"
      min="1"
      value=${field.ai?.maxChars}
      onChange=${(text) => onChange({ maxChars: Number(text) || undefined })}
    />
  `;
  return html`
    <${Checkbox} value=${open} onChange=${(editable) => onChange({ editable })}>The assistant may write it<//>
    ${open && purpose}
    ${open && TEXT_TYPES.includes(field.type) && length}
  `;
}
