// Comments on a review, or on one of its documents.

import { useAction } from "../core/hooks.js";
import { html, useLayoutEffect, useRef, useState } from "../core/preact.js";
import { useUnsavedWarning } from "../core/router.js";
import { directionOf } from "../core/text.js";
import { Button, LinkButton } from "../parts/buttons.js";
import { Form, TextArea } from "../parts/controls.js";
import { Time } from "../parts/labels.js";
import { refName } from "../parts/names.js";
import { Failure } from "../parts/states.js";

/** @import { ElementRef } from "../core/preact.js" */
/** @import { Ref } from "../core/wire.js" */
/** @import { OpenReview } from "./open-review.js" */
/** @import { ReviewComment } from "./wire.js" */

const LONGEST_COMMENT = 10_000;

/**
 * With `onShowDocument`, a comment on a document names it.
 * @param {{ comments: ReviewComment[], onShowDocument?: (ref: Ref) => void }} props
 */
export function Comments({ comments, onShowDocument }) {
  if (!comments.length) return null;

  /** @param {Ref | undefined} ref */
  function subject(ref) {
    if (!ref || !onShowDocument) return null;
    return html` on <${LinkButton} onClick=${() => onShowDocument(ref)}>${refName(ref)}<//>`;
  }
  const items = comments.map(
    ({ id, author, text, createdAt, ref }) => html`
      <li key=${id}>
        <p class="muted"><strong>${author}</strong>${subject(ref)} · <${Time} at=${createdAt} /></p>
        <p class="comment-text" dir=${directionOf(text)}>${text}</p>
      </li>
    `,
  );
  return html`<ul class="comments" aria-label="Comments">${items}</ul>`;
}

/** @param {{ opened: OpenReview, about?: Ref, onDone: () => void }} props */
export function CommentForm({ opened, about, onDone }) {
  const [text, setText] = useState("");
  const isWritten = text.trim() !== "";
  const send = useAction(async () => {
    if (!isWritten) return;
    await opened.addComment({ text, ref: about });
    onDone();
  });
  useUnsavedWarning(isWritten);
  /** @type {ElementRef<HTMLElement>} */
  const frame = useRef(null);
  useLayoutEffect(() => frame.current?.querySelector("textarea")?.focus(), []);

  /** @param {KeyboardEvent} event */
  function followKeys(event) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) send.run();
    if (event.key === "Escape" && !isWritten) onDone();
  }
  const label = about ? `Comment on ${refName(about)}` : "Comment on the review";
  return html`
    <div class="comment-form" ref=${frame}>
      <${Form} onSubmit=${send.run}>
        <${TextArea}
          aria-label=${label}
          placeholder=${label}
          maxlength=${LONGEST_COMMENT}
          value=${text}
          onChange=${setText}
          onKeyDown=${followKeys}
        />
        <${Failure} error=${send.error} />
        <div class="row">
          <${Button} type="submit" kind="primary small" busy=${send.busy} disabled=${!isWritten}>
            Add comment
          <//>
          <${Button} kind="small" onClick=${onDone}>Cancel<//>
        </div>
      <//>
    </div>
  `;
}
