import { useAction } from "../core/hooks.js";
import { html, useLayoutEffect, useRef } from "../core/preact.js";
import { createStore, useStore } from "../core/store.js";
import { Button, Form, IconButton } from "./controls.js";
import { Failure } from "./states.js";

const open = createStore(null);
let opened = 0;

/** Show one dialog, in place of any other. */
export const showDialog = (Component, props) => open.set(html`<${Component} key=${++opened} ...${props} />`);
export const closeDialog = () => open.set(null);
export const Dialogs = () => useStore(open);

/** The browser's own modal, which keeps the focus inside, closes on Escape and gives the focus back. */
export function Modal({ label, kind = "", onClose = closeDialog, children }) {
  const element = useRef(null);
  // A stray click outside must not cost what was typed or unticked inside.
  const typedIn = useRef(false);
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog.showModal();
    return () => dialog.close();
  }, []);
  const dismiss = (event) => isOnBackdrop(event) && !typedIn.current && onClose();
  // The screen that a link leads to would otherwise open behind the dialog.
  const follow = ({ target, ctrlKey, metaKey }) =>
    target.closest('a[href^="#/"]') && !ctrlKey && !metaKey && onClose();
  return html`
    <dialog
      ref=${element}
      class=${kind}
      aria-label=${label}
      onCancel=${onClose}
      onMouseDown=${dismiss}
      onClick=${follow}
      onInput=${() => (typedIn.current = kind !== "search")}
    >
      ${children}
    </dialog>
  `;
}

/** The backdrop's events have the dialog as their target, but so do those of the dialog's own scroll bar. */
function isOnBackdrop({ target, currentTarget, clientX: x, clientY: y }) {
  const { left, right, top, bottom } = currentTarget.getBoundingClientRect();
  return target === currentTarget && (x < left || x > right || y < top || y > bottom);
}

export function Dialog({ title, kind, children }) {
  return html`
    <${Modal} label=${title} kind=${kind}>
      <div class="dialog-body">
        <h2>${title}</h2>
        ${children}
        <${IconButton} kind="quiet dialog-close" icon="x" label="Close" onClick=${closeDialog} />
      </div>
    <//>
  `;
}

/** A dialog with one thing to do. It closes when `action` succeeds, and shows why when it does not. */
export function ActionDialog({ title, kind, label, destructive, disabled, action, children }) {
  const { run, busy, error } = useAction(async () => {
    await action();
    closeDialog();
  });
  return html`
    <${Dialog} title=${title} kind=${kind}>
      <${Form} onSubmit=${run}>
        ${children}
        <div class="dialog-actions">
          <${Failure} error=${error} />
          <${Button} onClick=${closeDialog}>Cancel<//>
          <${Button} type="submit" kind=${destructive ? "danger" : "primary"} busy=${busy} disabled=${disabled}>
            ${label}
          <//>
        </div>
      <//>
    <//>
  `;
}
