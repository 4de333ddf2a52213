// The documents of one proposal: a few in full, or many as rows that open.

import { api, refKey } from "../core/api.js";
import { useAction } from "../core/hooks.js";
import { html, useState } from "../core/preact.js";
import { count, number } from "../core/words.js";
import { Button, Checkbox, Opener } from "../parts/controls.js";
import { Icon } from "../parts/icon.js";
import { DocumentLink, namesItsDocument, refName, Tag } from "../parts/labels.js";
import { Failure } from "../parts/states.js";
import { include } from "./decisions.js";
import { Change, countEdits, Excerpt, Flags } from "./diff.js";

const SHOWN_IN_FULL = 2;

const isFirstPublish = ({ status }) => status?.after === "published" && status.before !== "published";

export function Documents({ activity, decision }) {
  const { changes, left, more } = useChanges(activity);
  const [allOpen, setAllOpen] = useState(false);
  const folded = activity.documents.length > SHOWN_IN_FULL;
  const mixed = activity.flags?.some(({ kind }) => kind === "goes_live");
  const several = activity.documents.length > 1;
  const locked = decision.state !== "waiting" || decision.started;
  const tick = (refs, label, text) => html`
    <${Checkbox}
      aria-label=${label}
      disabled=${locked}
      value=${refs.some((ref) => !decision.skipped.has(refKey(ref)))}
      onChange=${(included) => include(activity, refs, included)}
      >${text}<//
    >
  `;
  const isNamedByTitle = ({ ref }) =>
    ref ? namesItsDocument(activity.pending.title, activity.documents) : changes.length === 1;
  const row = (change) => html`
    <${Row}
      key=${refKey(change.ref ?? {})}
      change=${change}
      told=${activity.flags}
      exists=${change.ref && (change.baseVersion > 0 || decision.state === "confirmed")}
      named=${isNamedByTitle(change)}
      folded=${folded && !allOpen}
      goesLive=${mixed && isFirstPublish(change)}
      tick=${several && change.ref && tick([change.ref], `Include ${refName(change.ref)}`)}
    />
  `;
  const included = activity.documents.length - decision.skipped.size;
  const tally = `${number(included)} of ${count(activity.documents.length, "document")}`;
  const opener = html`
    <button type="button" class="link" onClick=${() => setAllOpen(!allOpen)}>
      ${allOpen ? "Fold all" : "Open all"}
    </button>
  `;
  return html`
    ${several && html`
      <div class="documents-head">${tick(activity.documents, undefined, tally)}${folded && opener}</div>
    `}
    <ul class="documents">
      ${changes.map(row)}
    </ul>
    ${left > 0 && html`
      <div class="documents-more">
        <${Button} busy=${more.busy} onClick=${more.run}>Show more<//>
        <span class="muted">${count(left, "more document is", "more documents are")} in this proposal.</span>
        <${Failure} error=${more.error} />
      </div>
    `}
  `;
}

/** An event carries only so many documents' changes; the preview route has the rest. */
function useChanges({ changes: first = [], omitted = 0, pending }) {
  const [fetched, setFetched] = useState([]);
  const changes = [...first, ...fetched];
  const more = useAction(async () => {
    const page = await api.post("/api/proposals/preview", { token: pending.token, offset: changes.length });
    setFetched([...fetched, ...page.changes]);
  });
  return { changes, left: omitted - fetched.length, more };
}

function Row({ change, told = [], exists, named, folded, goesLive, tick }) {
  const [open, setOpen] = useState(false);
  const name = change.ref ? refName(change.ref) : "llms.txt";
  const edits = countEdits(change);
  const flags = change.flags?.filter(
    (flag) => folded || !told.some(({ message }) => message.endsWith(flag.message)),
  );
  const opener = html`
    <${Opener} open=${open} onChange=${setOpen} name=${name}>
      ${change.flags?.length > 0 && html`<${Icon} name="flag" tone="warning" />`}
      ${edits ? count(edits, "edit") : "Details"}
    <//>
  `;
  return html`
    <li>
      <div class="document-head" hidden=${named}>
        ${tick}
        ${exists ? html`<${DocumentLink} to=${change.ref} />` : html`<span class="ref">${name}</span>`}
        ${goesLive && html`<${Tag} tone="amber">Not live yet<//>`}
        ${folded && opener}
      </div>
      ${folded && !open
        ? html`<${Excerpt} change=${change} />`
        : html`<${Flags} flags=${flags} /><${Change} change=${change} />`}
    </li>
  `;
}
