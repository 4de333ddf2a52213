// The small marks that name a document, its state, a time and an author.

import { html } from "../core/preact.js";
import { documentLink } from "../core/router.js";
import { session } from "../core/session.js";
import { personOf, sentence, timeAgo } from "../core/words.js";

export const Tag = ({ tone = "", children }) => html`<span class="tag ${tone}">${children}</span>`;

export function Status({ of: { status, version, liveVersion } }) {
  const ahead = status === "published" && version > liveVersion;
  const [tone, text] = ahead
    ? ["ahead", "Unpublished changes"]
    : [status, status === "draft" ? "Draft" : "Published"];
  return html`<span class="status ${tone}">${text}</span>`;
}

export function refName({ collection, slug, locale }) {
  const foreign = locale && locale !== session.get().site.defaultLocale;
  return `${collection}/${slug}${foreign ? ` (${locale})` : ""}`;
}

export const DocumentLink = ({ to }) => html`<a class="ref" href=${documentLink(to)}>${refName(to)}</a>`;

const serverName = ({ collection, slug, locale }) => `${collection}/${slug} (${locale})`;

/** Whether one of the server's sentences is about a single document, and names it. */
export const namesItsDocument = (text, refs) => refs.length === 1 && text.includes(serverName(refs[0]));

/** One of the server's sentences, naming `refs` as the rest of Studio does. */
export const plainly = (text, refs) =>
  refs.reduce((said, ref) => said.split(serverName(ref)).join(refName(ref)), text);

/** Such a sentence, with the name as a link. */
export function Linked({ text, refs }) {
  if (!namesItsDocument(text, refs)) return text;
  const [before, ...after] = text.split(serverName(refs[0]));
  return html`${before}<${DocumentLink} to=${refs[0]} />${after.join(refName(refs[0]))}`;
}

export function Time({ at }) {
  return html`<time datetime=${at} title=${new Date(at).toLocaleString()}>${timeAgo(at)}</time>`;
}

export function SourceTag({ source }) {
  if (source === "ai") return html`<${Tag} tone="amber">Assistant<//>`;
  return source === "import" && html`<${Tag}>Import<//>`;
}

export function Byline({ of: { changedBy, createdAt } }) {
  return html`<span class="muted">${personOf(changedBy)} · <${Time} at=${createdAt} /></span>`;
}

const ACTIONS = {
  create: "created",
  save: "edited",
  publish: "published",
  unpublish: "unpublished",
  delete: "deleted",
};

export function actionWords(actions) {
  const done = Object.keys(ACTIONS).filter((action) => actions.includes(action));
  return sentence(new Intl.ListFormat("en-GB").format(done.map((action) => ACTIONS[action])));
}
