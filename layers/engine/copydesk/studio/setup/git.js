// The view of Setup that connects a repository, and shows how its sync goes.

import { api } from "../core/api.js";
import { useAction, useLoad } from "../core/hooks.js";
import { html, useEffect, useState } from "../core/preact.js";
import { useStore } from "../core/store.js";
import { Button } from "../parts/buttons.js";
import { askFirst } from "../parts/dialog.js";
import { Failure, Notice, whenLoaded } from "../parts/states.js";
import { SyncDetails } from "../sync/details.js";
import { refreshSyncStatus, syncStatus } from "../sync/status.js";
import { ForgeWebhook, GeneratedFiles } from "./git-extras.js";
import { ConnectionForm, GIT_ROUTE, MODES } from "./git-form.js";
import { TestResult } from "./git-test.js";

/** @import { Load } from "../core/hooks.js" */
/** @import { Connection, GitSettings } from "../sync/wire.js" */
/** @import { GitProps } from "./git-form.js" */

const POLL_MS = 1000;

export function Repository() {
  /** @type {Load<GitSettings>} */
  const loaded = useLoad(() => api.get(GIT_ROUTE));
  return html`
    <div class="stack loose">
      <div class="intro">
        <h2>Repository</h2>
        <p>Keep the site and its git repository the same. Publishes go out, and developers’ work comes in.</p>
      </div>
      ${whenLoaded(loaded, (first) => html`<${RepositorySettings} first=${first} />`)}
    </div>
  `;
}

/** @param {{ first: GitSettings }} props */
function RepositorySettings({ first }) {
  const [settings, setSettings] = useState(first);
  const [editing, setEditing] = useState(false);
  const { connection, candidate, readOnly } = settings;
  usePollingForTest(settings, setSettings);
  useEffect(() => {
    refreshSyncStatus();
  }, [JSON.stringify(connection)]);

  const props = { settings, onChange: setSettings };
  if (!connection && readOnly) return html`<${Notice} icon="lock">${readOnly}<//>`;
  if (!connection || candidate || editing) {
    return html`<${ConnectionForm} ...${props} onDone=${() => setEditing(false)} />`;
  }
  return html`
    <${Connected} ...${props} connection=${connection} onEdit=${() => setEditing(true)} />
    <${ForgeWebhook} ...${props} />
    <${GeneratedFiles} ...${props} />
  `;
}

/**
 * The publisher runs a test apart from the request that asks for it.
 * @param {GitSettings} settings
 * @param {(settings: GitSettings) => void} onResult
 */
function usePollingForTest({ test }, onResult) {
  const awaited = test?.state === "waiting" ? test.id : null;
  useEffect(() => {
    if (!awaited) return undefined;
    let wanted = true;
    const timer = setInterval(async () => {
      if (document.hidden) return;
      // A look that fails is followed by the next one.
      const fresh = /** @type {GitSettings | null} */ (await api.get(GIT_ROUTE).catch(() => null));
      const isNews = fresh?.test?.id !== awaited || fresh.test.state !== "waiting";
      if (wanted && fresh && isNews) onResult(fresh);
    }, POLL_MS);
    return () => {
      wanted = false;
      clearInterval(timer);
    };
  }, [awaited]);
}

/** @param {GitProps & { connection: Connection, onEdit: () => void }} props */
function Connected({ settings: { test, readOnly }, connection, onChange, onEdit }) {
  const status = useStore(syncStatus);
  // An earlier visit's result may have stopped being true.
  const [askedForTest, setAskedForTest] = useState(false);
  const testing = useAction(async () => {
    onChange(await api.post(`${GIT_ROUTE}/test`));
    setAskedForTest(true);
  });
  const disconnecting = useAction(async () => {
    const children = html`
      <p>Every document stays, and so does the repository. Copydesk stops syncing, and forgets the token.</p>
    `;
    const question = {
      title: "Disconnect the repository?",
      yes: "Disconnect",
      no: "Stay connected",
      children,
    };
    if (await askFirst(question)) onChange(/** @type {GitSettings} */ (await api.delete(GIT_ROUTE)));
  });

  const changeButtons = html`
    <${Button} onClick=${onEdit}>Change…<//>
    <${Button} kind="quiet end" onClick=${disconnecting.run}>Disconnect…<//>
  `;
  return html`
    ${status?.connected && html`<div class="card sync-card"><${SyncDetails} status=${status} /></div>`}
    <section class="stack" aria-label="Connection">
      <dl class="connection">
        <dt>Address</dt>
        <dd>${connection.url}</dd>
        <dt>Branch</dt>
        <dd>${connection.branch}</dd>
        <dt>Content folder</dt>
        <dd>${connection.folder || "The whole repository"}</dd>
        <dt>Publishing</dt>
        <dd>${MODES[connection.mode].label}</dd>
      </dl>
      ${readOnly && html`<${Notice} icon="lock">${readOnly}<//>`}
      ${askedForTest && test && html`<${TestResult} test=${test} />`}
      <${Failure} error=${testing.error ?? disconnecting.error} />
      <div class="row">
        <${Button} busy=${testing.busy} onClick=${testing.run}>Test the connection<//>
        ${!readOnly && changeButtons}
      </div>
    </section>
  `;
}
