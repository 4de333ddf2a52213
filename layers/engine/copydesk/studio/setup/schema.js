import { JsonInput } from "../content/inputs.js";
import { api } from "../core/api.js";
import { html, useEffect, useState } from "../core/preact.js";
import { setQuery } from "../core/router.js";
import { collectionNamed, hasAssistant, loadSession, session } from "../core/session.js";
import { useStore } from "../core/store.js";
import { inWords, labelOf, slugOf } from "../core/words.js";
import { Button, Checkbox, Entry, IconButton } from "../parts/controls.js";
import { ActionDialog, showDialog } from "../parts/dialog.js";
import { Tag } from "../parts/labels.js";
import { CollectionPicker } from "../parts/pickers.js";
import { Empty } from "../parts/states.js";
import { toast } from "../parts/toast.js";
import { FieldDialog, isOpenToAssistant, TYPES } from "./field-dialog.js";

const FIRST_FIELDS = [
  { name: "title", type: "text", required: true, ai: { purpose: "The page's title", maxChars: 60 } },
  {
    name: "description",
    type: "textarea",
    ai: { purpose: "What search results show under the title", maxChars: 160 },
  },
];

const schemaUrl = (name) => `/api/schema/${encodeURIComponent(name)}`;

async function saveCollection(collection) {
  await api.put(schemaUrl(collection.name), collection);
  await loadSession();
  toast("Schema saved");
}

export function Schema({ query }) {
  const { collections } = useStore(session);
  // A save sends the whole collection, so it has to start from the one that is stored now.
  useEffect(() => void loadSession(), []);
  const collection = collectionNamed(query.collection) ?? collectionNamed("pages") ?? collections[0];
  const add = html`
    <${Button} icon="plus" onClick=${() => showDialog(NewCollection)}>New collection<//>
  `;
  if (!collection) {
    return html`
      <${Empty} icon="files" title="No collections yet" action=${add}>
        A collection is a kind of document, such as pages or posts.
      <//>
    `;
  }
  return html`
    <div class="stack">
      <div class="intro">
        <h2>Schema</h2>
        <p>The fields of each collection. Changing them never loses a stored value.</p>
      </div>
      <div class="row">
        <${CollectionPicker} value=${collection.name} onChange=${(name) => setQuery({ collection: name })} />
        <span class="end">${add}</span>
      </div>
      <${FieldList}
        of=${labelOf(collection)}
        fields=${collection.fields}
        save=${(fields) => saveCollection({ ...collection, fields })}
      />
      <div><${Button} onClick=${() => showDialog(AsJson, { collection })}>Edit as JSON<//></div>
    </div>
  `;
}

/** `save` stores the whole collection with this list replaced. */
function FieldList({ of, fields = [], save }) {
  const row = (field, index) => html`
    <${FieldRow}
      key=${field.name}
      field=${field}
      save=${(changed) => save(fields.with(index, changed))}
      remove=${() => save(fields.toSpliced(index, 1))}
    />
  `;
  const add = () =>
    showDialog(FieldDialog, { title: `Add a field to ${of}`, save: (field) => save([...fields, field]) });
  return html`
    <ul class="schema">
      ${fields.map(row)}
      <li><${Button} kind="quiet small" icon="plus" onClick=${add}>Add a field to ${of}<//></li>
    </ul>
  `;
}

function FieldRow({ field, save, remove }) {
  const label = labelOf(field);
  const block = ([type, fields]) => html`
    <p class="muted">${inWords(type)} block</p>
    <${FieldList}
      of=${inWords(type)}
      fields=${fields}
      save=${(changed) => save({ ...field, blocks: { ...field.blocks, [type]: changed } })}
    />
  `;
  const removal = {
    title: `Remove ${label}?`,
    label: "Remove",
    destructive: true,
    action: remove,
    children: html`<p>Documents keep what they hold in it, and show it again if the field comes back.</p>`,
  };
  return html`
    <li>
      <div class="schema-field">
        <span class="entry-text">
          <span><strong>${label}</strong> <code>${field.name}</code></span>
          <span class="muted">
            ${TYPES[field.type]}
            ${field.required && " · Required"}
            ${hasAssistant() && field.ai?.purpose && ` · ${field.ai.purpose}`}
          </span>
        </span>
        ${hasAssistant() && !isOpenToAssistant(field) && html`<${Tag}>People only<//>`}
        <${IconButton}
          icon="square-pen"
          label="Edit ${label}"
          onClick=${() => showDialog(FieldDialog, { title: `Edit ${label}`, field, save })}
        />
        <${IconButton}
          icon="trash"
          label="Remove ${label}"
          onClick=${() => showDialog(ActionDialog, removal)}
        />
      </div>
      ${(field.fields || field.blocks) && html`
        <div class="schema-inside">
          ${field.fields && html`
            <${FieldList} of=${label} fields=${field.fields} save=${(fields) => save({ ...field, fields })} />
          `}
          ${Object.entries(field.blocks ?? {}).map(block)}
        </div>
      `}
    </li>
  `;
}

function NewCollection() {
  const [label, setLabel] = useState("");
  const [hasPages, setHasPages] = useState(true);
  const name = slugOf(label);
  async function create() {
    if (!name) throw new Error("The name needs a letter or a digit.");
    if (collectionNamed(name)) throw new Error(`There is already a collection named ${name}.`);
    await saveCollection({
      name,
      label: label.trim(),
      path: hasPages && `/${name}/{slug}`,
      fields: FIRST_FIELDS,
    });
    setQuery({ collection: name });
  }
  return html`
    <${ActionDialog} title="New collection" label="Create" action=${create}>
      <${Entry}
        label="Name"
        help="It starts with a title and a description."
        required
        value=${label}
        onChange=${setLabel}
      />
      <${Checkbox} value=${hasPages} onChange=${setHasPages}>Each document is a page of the site<//>
    <//>
  `;
}

function AsJson({ collection }) {
  const [definition, setDefinition] = useState(collection);
  return html`
    <${ActionDialog}
      title="${labelOf(collection)} as JSON"
      kind="wide"
      label="Save"
      action=${() => saveCollection({ ...definition, name: collection.name })}
    >
      <${Entry} as=${JsonInput} label="Definition" required value=${definition} onChange=${setDefinition} />
    <//>
  `;
}
