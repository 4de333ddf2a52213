// The box in which the user writes to the assistant.

import { html, useLayoutEffect } from "../core/preact.js";
import { route } from "../core/router.js";
import { collectionNamed } from "../core/session.js";
import { createStore, useStore } from "../core/store.js";
import { labelOf, number } from "../core/words.js";
import { Button, IconButton } from "../parts/buttons.js";
import { Form, TextArea } from "../parts/controls.js";
import { Icon } from "../parts/icon.js";
import { refName } from "../parts/names.js";
import { ask, exchanges, isReplying, screenContext, stop } from "./conversation.js";
import { canAnswer } from "./status.js";

/** @import { AssistantStatus, ChatContext } from "../core/wire.js" */

// Kept outside the panel, so that closing it does not lose half a question.
const unsent = createStore("");

/** Set when the user opens the panel. The message box takes the focus as soon as it is there. */
export const focusWanted = createStore(false);

/** @param {{ status: AssistantStatus }} props */
export function Composer({ status }) {
  const text = useStore(unsent);
  const conversation = useStore(exchanges);
  const replying = isReplying(conversation);
  const excess = [...text].length - status.limits.maxInputChars;
  const canSend = text.trim() !== "" && excess <= 0 && !replying && canAnswer(status);

  const wantsFocus = useStore(focusWanted);
  useLayoutEffect(() => {
    if (wantsFocus) document.getElementById("composer")?.focus();
    focusWanted.set(false);
  }, [wantsFocus]);

  function submit() {
    if (!canSend) return;
    unsent.set("");
    ask(text.trim());
  }
  /** @param {KeyboardEvent} event */
  function sendOnEnter(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    submit();
  }

  const tooLong = html`
    <span class="field-error" role="alert">Too long by ${number(excess)} characters.</span>
  `;
  const stopButton = html`
    <${Button} kind="small" icon="square" busy=${conversation.at(-1)?.stopping} onClick=${stop}>Stop<//>
  `;
  const sendButton = html`
    <${IconButton} type="submit" kind="primary small" icon="arrow-up" label="Send" disabled=${!canSend} />
  `;
  return html`
    <${Form} class="composer" onSubmit=${submit}>
      <${TextArea}
        id="composer"
        aria-label="Message"
        placeholder="Ask the assistant…"
        rows="1"
        value=${text}
        onChange=${unsent.set}
        onKeyDown=${sendOnEnter}
      />
      <div class="composer-foot">
        ${excess > 0 ? tooLong : html`<${Context} />`}
        ${replying ? stopButton : sendButton}
      </div>
    <//>
  `;
}

function Context() {
  const current = useStore(route);
  const { icon, name } = describeContext(screenContext(current));
  return html`
    <span class="context" title="The assistant is told what you are looking at">
      <${Icon} name=${icon} /><span>${name}</span>
    </span>
  `;
}

/** @param {ChatContext | undefined} context */
function describeContext(context) {
  if (context?.slug) return { icon: "file-text", name: refName(context) };
  const collection = collectionNamed(context?.collection);
  if (collection) return { icon: "files", name: labelOf(collection) };
  return { icon: "globe", name: "Whole site" };
}
