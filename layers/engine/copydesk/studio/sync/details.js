// How the site stands with its repository, in full: for the indicator's dialog, and for Setup.

import { useAction } from "../core/hooks.js";
import { html } from "../core/preact.js";
import { may } from "../core/session.js";
import { useStore } from "../core/store.js";
import { count, number } from "../core/words.js";
import { Button } from "../parts/buttons.js";
import { Icon, Spinner, TONE_ICONS } from "../parts/icon.js";
import { Time } from "../parts/labels.js";
import { Bullets, Failure, Notice } from "../parts/states.js";
import { inbox } from "../reviews/inbox.js";
import { reviewLink } from "../reviews/links.js";
import { syncAwaited, syncNow } from "./status.js";
import { isLate, summaryOf } from "./summary.js";

/** @import { Children } from "../core/preact.js" */
/** @import { Summary } from "./summary.js" */
/** @import { SyncStatus } from "./wire.js" */

const SHORT_COMMIT = 7;
const MOST_CONFLICTS = 50;

/** The reviews whose pull requests wait to be merged. */
export function useUnmerged() {
  const { data: reviews = [] } = useStore(inbox);
  return reviews.filter((review) => review.status === "submitted" && review.pullRequest);
}

/** @param {{ summary: Summary }} props */
export function SummaryIcon({ summary: { tone, icon = TONE_ICONS[tone], busy } }) {
  return busy ? html`<${Spinner} />` : html`<${Icon} name=${icon} tone=${tone} />`;
}

/** @param {{ status: SyncStatus }} props */
export function SyncDetails({ status }) {
  const unmerged = useUnmerged();
  const awaited = useStore(syncAwaited);
  const asking = useAction(syncNow);
  const summary = summaryOf(status, unmerged.length);
  const { progress, error } = status;
  const pullRequests = unmerged.map(({ id, title }) => html`<a href=${reviewLink(id)}>${title}</a>`);
  const button = html`<${Button} busy=${asking.busy || awaited} onClick=${asking.run}>Sync now<//>`;
  return html`
    <div class="stack sync-details">
      <div class="sync-summary">
        <${SummaryIcon} summary=${summary} />
        <div role="status">
          <strong>${summary.label}</strong>
          <p class="muted"><${LastSync} status=${status} /></p>
        </div>
        ${may("editor") && button}
      </div>
      ${progress && html`<progress aria-label="Files imported" value=${progress.done} max=${progress.total} />`}
      <${Failure} error=${asking.error} />
      ${error && html`<${Notice} tone="error">${error} Copydesk tries again by itself.<//>`}
      ${!error && isLate(status) && html`<${Late} />`}
      ${status.waiting > 0 && html`<p>${whyWaiting(status)}</p>`}
      <${Conflicts} status=${status} />
      <${Listed} heading="Files that are not synced" items=${status.problems.map(Problem)} />
      <${Listed} heading="Open pull requests" items=${pullRequests}>
        The site changes when each is merged.
      <//>
    </div>
  `;
}

/** @param {{ status: SyncStatus }} props */
function LastSync({ status: { branch, commit, syncedAt, error } }) {
  if (!syncedAt) return error ? "No sync has finished yet." : "You can go on working meanwhile.";
  const at = commit && html` at <code>${commit.slice(0, SHORT_COMMIT)}</code>`;
  return html`Last synced with ${branch}${at} · <${Time} at=${syncedAt} />`;
}

function Late() {
  return html`
    <${Notice} tone="warning">
      No sync has finished for a while. Whoever runs this site should check that its publisher is running.
    <//>
  `;
}

/** @param {SyncStatus} status */
function whyWaiting({ waiting, mode, branch, error, problems }) {
  const changes = count(waiting, "change is", "changes are");
  const goal = mode === "pull-request" ? "for a pull request to be opened" : `to be pushed to ${branch}`;
  const what = `${changes} waiting ${goal}.`;
  if (error) return `${what} Nothing is lost: the next sync that works will send what waits.`;
  if (problems.length) return `${what} A change to a file that is listed below waits until that is mended.`;
  return `${what} The next sync sends what waits.`;
}

/** @param {{ status: SyncStatus }} props */
function Conflicts({ status: { conflicts } }) {
  const items = conflicts
    .slice(0, MOST_CONFLICTS)
    .map(({ file, reviewId }) => html`<a href=${reviewLink(reviewId)}>${file}</a>`);
  const more = conflicts.length - items.length;
  return html`
    <${Listed} heading="Conflicts" items=${more ? [...items, `and ${number(more)} more`] : items}>
      The repository and Copydesk disagree about these files. Decide each in its review.
    <//>
  `;
}

/** @param {{ file: string, message: string }} problem */
function Problem({ file, message }) {
  return html`<code>${file}</code><p class="muted">${message}</p>`;
}

/** @param {{ heading: string, items: Children[], children?: Children }} props */
function Listed({ heading, items, children }) {
  if (!items.length) return null;
  return html`
    <section>
      <h3>${heading}</h3>
      ${children && html`<p class="muted">${children}</p>`}
      <${Bullets} items=${items} />
    </section>
  `;
}
