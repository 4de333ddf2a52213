import { useAction, useContent, useSettled, useShortcut } from "../core/hooks.js";
import { html, useLayoutEffect, useRef } from "../core/preact.js";
import { collectionLink, documentLink, navigate, useUnsavedWarning } from "../core/router.js";
import { may, session } from "../core/session.js";
import { labelOf } from "../core/words.js";
import { Button } from "../parts/controls.js";
import { showDialog } from "../parts/dialog.js";
import { refName, Status } from "../parts/labels.js";
import { LocalePicker } from "../parts/pickers.js";
import { Screen, Tabs } from "../parts/screen.js";
import { Empty, Loaded } from "../parts/states.js";
import { toast } from "../parts/toast.js";
import { fetchDocument, useDraft } from "./draft.js";
import { Editor } from "./editor.js";
import { History } from "./history.js";
import { useLock } from "./lock.js";
import { titleField } from "./new-document.js";
import { Publish } from "./publish.js";

const IDLE_MS = 15 * 60_000;

export function DocumentScreen({ collection, address, query }) {
  const loaded = useContent(() => fetchDocument(address));
  const parent = { href: collectionLink(collection.name, { locale: query.locale }), label: labelOf(collection) };
  // Once the form is up it stays up: a refresh that fails must not take the user's typing with it.
  const latest = useRef(null);
  const opens = latest.current || loaded.data?.version || ("new" in query && may("editor"));
  if (opens && loaded.data) latest.current = loaded.data;
  if (latest.current) {
    return html`<${OpenDocument} ...${{ collection, address, query, parent }} latest=${latest.current} />`;
  }
  return html`
    <${Screen} title=${address.slug} parent=${parent} actions=${html`<${LocaleSwitch} address=${address} />`}>
      <${Loaded} from=${loaded}>${() => html`<${Absent} address=${address} />`}<//>
    <//>
  `;
}

function Absent({ address }) {
  const create = html`
    <a class="button primary" href=${documentLink(address, { new: address.slug })}>Create it</a>
  `;
  return html`
    <${Empty} icon="file-text" title="No such document" action=${may("editor") && create}>
      ${refName(address)} does not exist.
    <//>
  `;
}

function OpenDocument({ collection, address, query, parent, latest }) {
  const titleName = titleField(collection)?.name;
  const draft = useDraft(latest, titleName && query.new ? { [titleName]: query.new } : {});
  // A tab that was left open with unsaved work must not keep everyone else out.
  const idle = useSettled(draft.content, IDLE_MS) === draft.content;
  const holder = useLock(address, draft.dirty && !idle);
  const saving = useSaving(draft, may("editor") && !holder, query);
  useUnsavedWarning(draft.dirty, (next) => isSameDocument(next, address));

  const inHistory = "history" in query && draft.saved.version > 0;
  const title = draft.content.fields[titleName];
  const unsaved = html`<span class="status unsaved">Not saved</span>`;
  return html`
    <${Screen}
      title=${(typeof title === "string" && title) || address.slug}
      parent=${parent}
      status=${saving.needed ? unsaved : html`<${Status} of=${draft.saved} />`}
      actions=${may("editor") && html`<${Actions} saved=${draft.saved} saving=${saving} />`}
      toolbar=${html`<${Toolbar} address=${address} draft=${draft} inHistory=${inHistory} />`}
    >
      ${inHistory
        ? html`<${History} document=${draft.saved} canRestore=${saving.allowed && !draft.dirty} />`
        : html`<${Editor} collection=${collection} draft=${draft} holder=${holder} saving=${saving} />`}
    <//>
  `;
}

/** A `useAction` that saves the form, and takes the user to what is wrong when it cannot. */
function useSaving(draft, allowed, query) {
  const form = useRef(null);
  const needed = draft.dirty || !draft.saved.version;
  const action = useAction(async ({ thenPublish } = {}) => {
    if (!allowed || form.current?.reportValidity() === false) return;
    const saved = needed ? await draft.save() : draft.saved;
    if (thenPublish) showDialog(Publish, { document: saved });
    else toast("Saved");
    if ("new" in query) navigate(documentLink(saved), { replace: true });
  });
  useShortcut("s", () => needed && action.run());
  useLayoutEffect(() => {
    if (!action.error) return;
    toast(null);
    if ("history" in query) navigate(documentLink(draft.saved));
    const fault =
      form.current?.querySelector("[aria-invalid]") ?? form.current?.querySelector("[role=alert]");
    fault?.scrollIntoView({ block: "center" });
    fault?.focus();
  }, [action.error]);
  return { ...action, form, needed, allowed };
}

function Actions({ saved, saving: { run, busy, needed, allowed } }) {
  const isLive = !needed && saved.liveVersion === saved.version;
  return html`
    <${Button} busy=${busy} disabled=${!allowed || !needed} onClick=${() => run()}>Save<//>
    ${!isLive && html`
      <${Button} kind="primary" disabled=${!allowed} onClick=${() => run({ thenPublish: true })}>Publish…<//>
    `}
  `;
}

function Toolbar({ address, draft, inHistory }) {
  const edit = [documentLink(address), may("editor") ? "Edit" : "Content"];
  const history = [documentLink(address, { history: "all" }), "History"];
  const [current] = inHistory ? history : edit;
  const discard = () => confirm("Discard your unsaved changes?") && draft.discard();
  return html`
    <${Tabs} label="Document" tabs=${draft.saved.version ? [edit, history] : [edit]} current=${current} />
    <span class="toolbar-end">
      ${draft.dirty && html`<${Button} kind="quiet small" onClick=${discard}>Discard changes<//>`}
      <${LocaleSwitch} address=${address} />
    </span>
  `;
}

function isSameDocument({ parts, query }, { collection, slug, locale }) {
  return (
    parts.join("/") === `content/${collection}/${slug}` &&
    (query.locale ?? session.get().site.defaultLocale) === locale
  );
}

function LocaleSwitch({ address }) {
  return html`
    <${LocalePicker}
      value=${address.locale}
      onChange=${(locale) => navigate(documentLink({ ...address, locale }))}
    />
  `;
}
