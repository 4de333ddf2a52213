// The dialogs that change what visitors see.

import { api, contentChanged, documentUrl } from "../core/api.js";
import { useLoad } from "../core/hooks.js";
import { html } from "../core/preact.js";
import { collectionLink, navigate } from "../core/router.js";
import { ActionDialog } from "../parts/dialog.js";
import { refName } from "../parts/labels.js";
import { Loaded } from "../parts/states.js";
import { toast } from "../parts/toast.js";
import { Change, Flags } from "../review/diff.js";

export function Publish({ document }) {
  const { version, liveVersion } = document;
  const difference = useLoad(() =>
    api.get(documentUrl("diff", document, { from: liveVersion ?? 0, to: version })),
  );
  async function publish() {
    await api.put(documentUrl("live", document), { basedOnVersion: version }).finally(contentChanged);
    toast("Published");
  }
  return html`
    <${ActionDialog}
      title="Publish ${refName(document)}"
      kind="wide"
      label="Publish"
      disabled=${!difference.data}
      action=${publish}
    >
      <p class="muted">
        ${liveVersion ? "This is what changes for visitors." : "This goes live for the first time."}
      </p>
      <${Loaded} from=${difference}>
        ${(change) => html`<${Flags} flags=${change.flags} /><${Change} change=${change} />`}
      <//>
    <//>
  `;
}

export function Unpublish({ document }) {
  async function unpublish() {
    await api
      .delete(documentUrl("live", document, { basedOnVersion: document.version }))
      .finally(contentChanged);
    toast("Unpublished");
  }
  return html`
    <${ActionDialog} title="Unpublish ${refName(document)}?" label="Unpublish" destructive action=${unpublish}>
      <p>Visitors will no longer see it. It stays here as a draft.</p>
    <//>
  `;
}

export function Delete({ document }) {
  async function remove() {
    await api
      .delete(documentUrl("content", document, { basedOnVersion: document.version }))
      .finally(contentChanged);
    navigate(collectionLink(document.collection));
    toast("Deleted");
  }
  return html`
    <${ActionDialog} title="Delete ${refName(document)}?" label="Delete" destructive action=${remove}>
      <p>It goes from the site and from Studio. Undo, under Changes, brings it back.</p>
    <//>
  `;
}
