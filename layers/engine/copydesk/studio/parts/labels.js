// The small marks that show a document's state, a time and an author.

import { html } from "../core/preact.js";
import { personOf, timeAgo } from "../core/words.js";

/** @import { Children } from "../core/preact.js" */
/** @import { Authorship, Source, Standing } from "../core/wire.js" */

/** @param {{ tone?: string, children: Children }} props */
export function Tag({ tone = "", children }) {
  return html`<span class="tag ${tone}">${children}</span>`;
}

/** @param {{ of: Standing }} props */
export function Status({ of: standing }) {
  if (standing.status === "draft") return html`<span class="status draft">Draft</span>`;
  if (isAheadOfLive(standing)) return html`<span class="status ahead">Unpublished changes</span>`;
  return html`<span class="status published">Published</span>`;
}

/**
 * An item of a list says so itself. A document says whether its newer draft equals what is live.
 * @param {Standing} standing
 */
export function isAheadOfLive({ version, liveVersion, sameAsLive, hasUnpublishedChanges }) {
  return hasUnpublishedChanges ?? (version !== liveVersion && !sameAsLive);
}

/** @param {{ at: string }} props */
export function Time({ at }) {
  return html`<time datetime=${at} title=${new Date(at).toLocaleString()}>${timeAgo(at)}</time>`;
}

/** @param {{ source: Source }} props */
export function SourceTag({ source }) {
  if (source === "ai") return html`<${Tag} tone="amber">Assistant<//>`;
  if (source === "import") return html`<${Tag}>Import<//>`;
  return null;
}

/** @param {{ of: Authorship }} props */
export function Byline({ of: { changedBy, createdAt } }) {
  return html`<span class="muted">${personOf(changedBy)} · <${Time} at=${createdAt} /></span>`;
}
