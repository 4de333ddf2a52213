import { StringList } from "../content/inputs.js";
import { html, useState } from "../core/preact.js";
import { hasAssistant, session } from "../core/session.js";
import { inWords } from "../core/words.js";
import { Checkbox, Entry, Select } from "../parts/controls.js";
import { ActionDialog } from "../parts/dialog.js";
import { CollectionPicker } from "../parts/pickers.js";

export const TYPES = {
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

export const isOpenToAssistant = ({ type, ai }) => ai?.editable ?? !CLOSED_TYPES.includes(type);

/** The field with only the parts that its type takes. A new container gets one child, as it cannot be empty. */
function completed({ fields, blocks, options, collection, ...field }) {
  const child = [{ name: "text", type: "text", ai: { purpose: field.ai?.purpose } }];
  const parts = {
    group: { fields: fields ?? child },
    list: { fields: fields ?? child },
    blocks: { blocks: blocks ?? { text: child } },
    select: { options },
    reference: { collection: collection ?? session.get().collections[0].name },
  };
  return { ...field, name: field.name.trim(), ...parts[field.type] };
}

export function FieldDialog({ title, field: stored, save }) {
  const [field, setField] = useState(stored ?? { name: "", type: "text" });
  const bind = (key) => ({
    value: field[key],
    onChange: (value) => setField({ ...field, [key]: value === "" && key !== "name" ? undefined : value }),
  });
  const nameHelp = stored
    ? "Stored values are kept under this name, so it stays."
    : "How the API and your templates call it, such as answer-summary.";
  return html`
    <${ActionDialog}
      title=${title}
      label=${stored ? "Save" : "Add the field"}
      action=${() => save(completed(field))}
    >
      <${Entry} label="Name" help=${nameHelp} required readOnly=${Boolean(stored)} ...${bind("name")} />
      <div class="pair">
        <${Entry} label="Label" placeholder=${inWords(field.name)} ...${bind("label")} />
        <${Entry} as=${Select} label="Type" options=${Object.entries(TYPES)} ...${bind("type")} />
      </div>
      ${field.type === "select" && html`
        <${Entry} as=${StringList} label="Options" required ...${bind("options")} />
      `}
      ${field.type === "reference" && html`
        <${Entry}
          as=${CollectionPicker}
          label="Collection"
          value=${completed(field).collection}
          onChange=${bind("collection").onChange}
        />
      `}
      <${Entry} label="Help" help="Shown to editors under the field." ...${bind("help")} />
      <${Checkbox} ...${bind("required")}>Required<//>
      ${hasAssistant() && html`
        <${Descriptor} field=${field} onChange=${(ai) => setField({ ...field, ai: { ...field.ai, ...ai } })} />
      `}
    <//>
  `;
}

function Descriptor({ field, onChange }) {
  const open = isOpenToAssistant(field);
  const hasLength = open && TEXT_TYPES.includes(field.type);
  const purpose = { value: field.ai?.purpose, onChange: (text) => onChange({ purpose: text || undefined }) };
  const length = {
    value: field.ai?.maxChars,
    onChange: (text) => onChange({ maxChars: Number(text) || undefined }),
  };
  return html`
    <${Checkbox} value=${open} onChange=${(editable) => onChange({ editable })}>The assistant may write it<//>
    ${open && html`<${Entry} label="Purpose" help="Tells the assistant what belongs here." ...${purpose} />`}
    ${hasLength && html`
      <${Entry} label="Most characters" class="short" type="number" min="1" ...${length} />
    `}
  `;
}
