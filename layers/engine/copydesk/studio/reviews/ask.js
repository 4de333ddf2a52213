// The dialog that keeps a proposal, a change of drafts or some drafts as a review.

import { api } from "../core/api.js";
import { html, useState } from "../core/preact.js";
import { navigate } from "../core/router.js";
import { currentSession } from "../core/session.js";
import { count } from "../core/words.js";
import { Entry } from "../parts/controls.js";
import { ActionDialog, showDialog } from "../parts/dialog.js";
import { toast } from "../parts/toast.js";
import { refreshInbox } from "./inbox.js";
import { reviewLink } from "./links.js";

/** @import { Children } from "../core/preact.js" */
/** @import { Ref } from "../core/wire.js" */
/** @import { Review } from "./wire.js" */

/**
 * It has one of `token`, `changeId` and `documents`.
 * @typedef {object} ReviewRequest
 * @property {string} title What the title's box starts with.
 * @property {string} [token] The user's own proposal, which may have expired.
 * @property {string} [changeId] A change of drafts.
 * @property {Ref[]} [documents] Whole drafts.
 * @property {Ref[]} [skip] The documents to leave out.
 * @property {Children} [note] Said above the title.
 * @property {(review: Review) => void} [onAsked] Called in place of going to the review.
 */

export const LONGEST_TITLE = 500;

/** @param {ReviewRequest} request */
export function askForReview(request) {
  showDialog(AskDialog, request);
}

/** @param {ReviewRequest} props */
function AskDialog({ title: suggested, token, changeId, documents, skip, note, onAsked }) {
  const [title, setTitle] = useState([...suggested].slice(0, LONGEST_TITLE).join(""));
  async function ask() {
    /** @type {Review} */
    const review = await api.post("/api/reviews", {
      title: asOneLine(title),
      token,
      changeId,
      documents: documents?.map(bareRef),
      skip: skip?.map(bareRef),
    });
    refreshInbox();
    toast("Review requested");
    if (onAsked) onAsked(review);
    else navigate(reviewLink(review.id));
  }
  return html`
    <${ActionDialog} title="Ask for review" label="Ask for review" disabled=${!title.trim()} action=${ask}>
      ${note}
      <${Entry}
        label="Title"
        help=${whatFollows()}
        maxlength=${LONGEST_TITLE}
        autofocus
        value=${title}
        onChange=${setTitle}
      />
    <//>
  `;
}

function whatFollows() {
  const { approvalsNeeded } = currentSession().site;
  if (!approvalsNeeded) return "Colleagues find it under Reviews. Nothing changes until it is published.";
  const people = count(approvalsNeeded, "other person", "other people");
  return `Nothing changes until it is approved by ${people}, and then published.`;
}

/**
 * A pasted title can hold tabs or line breaks, which the server refuses.
 * @param {string} text
 */
export function asOneLine(text) {
  return text.replace(/\p{Cc}+/gu, " ");
}

/**
 * @param {Ref} ref
 * @returns {Ref}
 */
export function bareRef({ collection, slug, locale }) {
  return { collection, slug, locale };
}
