import { html, useState } from "../core/preact.js";
import { may } from "../core/session.js";
import { faultSentence } from "../core/words.js";
import { Button, Form } from "../parts/controls.js";
import { showDialog } from "../parts/dialog.js";
import { refName } from "../parts/labels.js";
import { Failure, Notice } from "../parts/states.js";
import { pathLabel } from "../review/diff.js";
import { Field, Fields, isWithin } from "./fields.js";
import { Delete, Unpublish } from "./publish.js";

const FEWEST_FOLDED = 4;
const WRITTEN_TYPES = ["text", "textarea", "richtext", "markdown", "list", "group"];
const BODY = { name: "body", type: "markdown" };
const STRUCTURED_DATA = [
  {
    name: "type",
    type: "text",
    label: "Schema.org type",
    help: "Such as Article, Product or LocalBusiness.",
  },
  { name: "properties", type: "json" },
];

export function Editor({ collection, draft, holder, saving }) {
  const { error } = saving;
  const { saved } = draft;
  const faults = error?.status === 422 && Array.isArray(error.details) ? error.details : [];
  const said = ({ path, reason }) => `${faultSentence(pathLabel(saved, path), reason)}.`;
  const form = {
    errors: new Map(faults.map(({ path, reason }) => [path, reason])),
    readOnly: !may("editor") || Boolean(holder),
  };
  return html`
    <${Form} class="editor" ref=${saving.form} onSubmit=${saving.run}>
      <${Failure} error=${faults.length ? { message: `Not saved. ${faults.map(said).join(" ")}` } : error} />
      ${holder && html`
        <${Notice} tone="warning" icon="lock">
          ${holder} is editing this document. You can edit it when they have finished.
        <//>
      `}
      ${draft.deleted && html`
        <${Notice} tone="warning">This document has been deleted. Saving it creates it again.<//>
      `}
      ${draft.clashes.map((path) => html`<${Clash} draft=${draft} path=${path} />`)}
      <${OwnFields} collection=${collection} draft=${draft} form=${form} />
      <${Body} collection=${collection} draft=${draft} form=${form} />
      ${collection.path !== false && html`<${StructuredData} draft=${draft} form=${form} />`}
      ${saved.version > 0 && html`<${Footer} document=${saved} readOnly=${form.readOnly} />`}
    <//>
  `;
}

function Clash({ draft, path }) {
  const name = pathLabel(draft.saved, (path[0] === "fields" ? path.slice(1) : path).join("."));
  const actions = html`
    <${Button} kind="small" onClick=${() => draft.settle(path, true)}>Keep mine<//>
    <${Button} kind="small" onClick=${() => draft.settle(path, false)}>Use the saved text<//>
  `;
  return html`
    <${Notice} tone="warning" actions=${actions}>
      <strong>${name}</strong> changed while you were editing it. Yours is in the form, the other in History.
    <//>
  `;
}

/** Any document may have a body, but one made of blocks, or with no page, seldom does. */
const expectsBody = ({ path, fields = [] }) =>
  path !== false && !fields.some(({ type }) => type === "blocks");

const isMinor = ({ type, required, ai }) =>
  !required && (!WRITTEN_TYPES.includes(type) || ai?.editable === false);

/** Imported front matter can run to dozens of settings. Those are folded, so that the body is in sight. */
function OwnFields({ collection, draft, form }) {
  const all = collection.fields ?? [];
  const minor = all.filter(isMinor);
  const shared = { values: draft.content.fields, form, onChange: (fields) => draft.edit({ fields }) };
  if (minor.length < FEWEST_FOLDED || !expectsBody(collection))
    return html`<${Fields} fields=${all} ...${shared} />`;
  return html`
    <${Fields} fields=${all.filter((field) => !isMinor(field))} ...${shared} />
    <${Fold} label="${minor.length} more fields" fields=${minor} ...${shared} />
  `;
}

/** Fields behind a summary, which opens when one of them is wrong. */
function Fold({ label, startsOpen = false, ...rest }) {
  const [open, setOpen] = useState(startsOpen);
  const { fields, form, path = "" } = rest;
  const isWrong = ({ name }) => [...form.errors.keys()].some((at) => isWithin(at, path + name));
  return html`
    <details
      open=${open || fields.some(isWrong)}
      onToggle=${({ target }) => setOpen(target.open)}
      onInvalidCapture=${({ currentTarget }) => (currentTarget.open = true)}
    >
      <summary>${label}</summary>
      <div class="nested"><${Fields} ...${rest} /></div>
    </details>
  `;
}

function Body({ collection, draft, form }) {
  const [wanted, setWanted] = useState(expectsBody(collection) || Boolean(draft.content.body));
  if (!wanted && !draft.content.body) {
    return (
      !form.readOnly &&
      html`
        <div>
          <${Button} kind="quiet small" icon="plus" onClick=${() => setWanted(true)}>Add a Markdown body<//>
        </div>
      `
    );
  }
  return html`
    <div class="body">
      <${Field}
        field=${BODY}
        path="body"
        value=${draft.content.body}
        form=${form}
        onChange=${(body) => draft.edit({ body })}
      />
    </div>
  `;
}

function StructuredData({ draft, form }) {
  const { seo } = draft.content;
  return html`
    <${Fold}
      label="Structured data"
      startsOpen=${Boolean(seo.type || seo.properties)}
      fields=${STRUCTURED_DATA}
      values=${seo}
      path="seo."
      form=${form}
      onChange=${(changed) => draft.edit({ seo: changed })}
    />
  `;
}

function Footer({ document, readOnly }) {
  const button = (Dialog, label) =>
    html`<${Button} kind="quiet small" onClick=${() => showDialog(Dialog, { document })}>${label}<//>`;
  return html`
    <div class="editor-foot">
      <span class="muted">${refName(document)} · version ${document.version}</span>
      ${!readOnly && document.status === "published" && button(Unpublish, "Unpublish…")}
      ${!readOnly && may("admin") && button(Delete, "Delete…")}
    </div>
  `;
}
