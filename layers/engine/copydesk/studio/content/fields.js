// The form that a field tree generates. `form` is `{errors, readOnly}`, with the errors by dotted path.

import { html, useState } from "../core/preact.js";
import { faultSentence, inWords, labelOf } from "../core/words.js";
import { Button, IconButton, Labelled } from "../parts/controls.js";
import { Icon } from "../parts/icon.js";
import { plainText } from "../parts/rich-text.js";
import { useInputFor } from "./inputs.js";
import { isObject } from "./merge.js";

const OPEN_AT_FIRST = 1;
const graphemes = new Intl.Segmenter();

export function Fields({ fields = [], values, path = "", form, onChange }) {
  return fields.map(
    (field) => html`
      <${Field}
        key=${field.name}
        field=${field}
        value=${values && Object.hasOwn(values, field.name) ? values[field.name] : undefined}
        siblings=${values}
        path=${path + field.name}
        form=${form}
        onChange=${(value) => onChange({ ...values, [field.name]: value })}
      />
    `,
  );
}

export function Field(props) {
  const { field, value } = props;
  if (field.type === "group" && isObject(value ?? {})) return html`<${Group} ...${props} />`;
  if (field.type === "seoPreview" && value == null) return html`<${SearchPreview} ...${props} />`;
  const repeats = ["list", "blocks"].includes(field.type) && Array.isArray(value ?? []);
  return html`<${repeats ? Items : Leaf} ...${props} />`;
}

export const isWithin = (inner, path) => inner === path || inner.startsWith(`${path}.`);

function Leaf({ field, value, path, form, onChange }) {
  const Control = useInputFor(field, value);
  const reason = [...form.errors].find(([at]) => isWithin(at, path))?.[1];
  const lock = ["select", "toggle"].includes(field.type)
    ? { disabled: form.readOnly }
    : { readOnly: form.readOnly };
  return html`
    <${Labelled}
      label=${labelOf(field)}
      help=${field.help}
      required=${field.required}
      error=${faultSentence(labelOf(field), reason)}
      aside=${html`<${Length} field=${field} value=${value} />`}
    >
      ${(control) => html`
        <${Control} field=${field} value=${value} onChange=${onChange} ...${control} ...${lock} />
      `}
    <//>
  `;
}

function Length({ field, value = "" }) {
  const most = field.ai?.maxChars;
  if (!most || typeof value !== "string") return null;
  const length = [...graphemes.segment(field.type === "richtext" ? plainText(value) : value)].length;
  return html`<span class=${length > most ? "too-long" : "muted"}>${length} / ${most}</span>`;
}

function Container({ field, path, form, children }) {
  const error = faultSentence(labelOf(field), form.errors.get(path));
  return html`
    <fieldset>
      <legend>${labelOf(field)}</legend>
      ${field.help && html`<p class="field-help">${field.help}</p>`} ${children}
      ${error && html`<p class="field-error">${error}</p>`}
    </fieldset>
  `;
}

/** It holds nothing of its own, and shows the title and description beside it. */
function SearchPreview({ field, siblings, path, form }) {
  const text = (name) => (typeof siblings?.[name] === "string" && siblings[name]) || `No ${name} yet`;
  return html`
    <${Container} field=${field} path=${path} form=${form}>
      <div class="card search-preview">
        <p dir="auto">${text("title")}</p>
        <p dir="auto" class="muted">${text("description")}</p>
      </div>
    <//>
  `;
}

function Group({ field, value, path, form, onChange }) {
  return html`
    <${Container} field=${field} path=${path} form=${form}>
      <div class="nested">
        <${Fields} fields=${field.fields} values=${value} path="${path}." form=${form} onChange=${onChange} />
      </div>
    <//>
  `;
}

function Items({ field, value, path, form, onChange }) {
  const items = value ?? [];
  // Plain list items have no id, so their keys move with them here: a moved item keeps its focus and stays open.
  const [known, setKeys] = useState([]);
  const keys = items.map((_, index) => known[index] ?? `${known.length}+${index}`);
  function rearrange(change, added) {
    setKeys(change(keys, `new-${Date.now()}`));
    onChange(change(items, added));
  }
  const move = (from, to) => rearrange((list) => list.toSpliced(from, 1).toSpliced(to, 0, list[from]));
  const add = (item) => rearrange((list, entry) => [...list, entry], item);
  const item = (each, index) => html`
    <${Item}
      key=${keys[index]}
      field=${field}
      value=${each}
      index=${index}
      path="${path}.${index}"
      form=${form}
      startsOpen=${index < OPEN_AT_FIRST || keys[index].startsWith("new-")}
      onChange=${(changed) => onChange(items.with(index, changed))}
      onUp=${index > 0 && (() => move(index, index - 1))}
      onDown=${index < items.length - 1 && (() => move(index, index + 1))}
      onRemove=${() => rearrange((list) => list.toSpliced(index, 1))}
    />
  `;
  const adder = (label, blank) =>
    html`
      <${Button}
        kind="small"
        icon="plus"
        aria-label="Add ${label} to ${labelOf(field)}"
        onClick=${() => add(blank)}
      >
        ${label}
      <//>
    `;
  const adders = field.blocks
    ? Object.keys(field.blocks).map((type) => adder(inWords(type), { type }))
    : adder("Item", {});
  return html`
    <${Container} field=${field} path=${path} form=${form}>
      <ol class="items">${items.map(item)}</ol>
      ${!form.readOnly && html`<div class="row">${adders}</div>`}
    <//>
  `;
}

function Item({ field, value, index, path, form, startsOpen, onChange, onUp, onDown, onRemove }) {
  const [opened, setOpened] = useState(startsOpen);
  const open = opened || [...form.errors.keys()].some((at) => isWithin(at, path));
  const fields = isObject(value) && (field.blocks ? field.blocks[value.type] : field.fields);
  const name = field.blocks && value?.type ? inWords(String(value.type)) : `Item ${index + 1}`;
  const gist =
    fields && fields.map((each) => value[each.name]).find((text) => typeof text === "string" && text);
  const tool = (icon, label, action) => html`
    <${IconButton}
      kind="quiet small"
      icon=${icon}
      label=${label}
      aria-disabled=${!action}
      onClick=${action || undefined}
    />
  `;
  const tools = [
    tool("arrow-up", `Move ${name} up`, onUp),
    tool("arrow-down", `Move ${name} down`, onDown),
    tool("trash", `Remove ${name}`, onRemove),
  ];
  const inside = fields
    ? html`<${Fields} fields=${fields} values=${value} path="${path}." form=${form} onChange=${onChange} />`
    : html`
      <${Leaf}
        field=${{ name: "value", type: "json" }}
        value=${value}
        path=${path}
        form=${form}
        onChange=${onChange}
      />
    `;
  return html`
    <li class="item">
      <div class="item-head">
        <button type="button" class="item-name" aria-expanded=${open} onClick=${() => setOpened(!open)}>
          <${Icon} name=${open ? "chevron-down" : "chevron-right"} /><strong>${name}</strong>
          <span class="muted" dir="auto">${gist && plainText(gist)}</span>
        </button>
        ${!form.readOnly && tools}
      </div>
      ${open && html`<div class="item-body">${inside}</div>`}
    </li>
  `;
}
