// What Save and Publish do on a document's screen.

import { useAction, useShortcut } from "../core/hooks.js";
import { useLayoutEffect, useRef } from "../core/preact.js";
import { documentLink, navigate } from "../core/router.js";
import { hideToast, toast } from "../parts/toast.js";
import { offerPublishing, offerReview } from "./publish.js";

/** @import { ElementRef } from "../core/preact.js" */
/** @import { ScreenQuery } from "../core/router.js" */
/** @import { Document } from "../core/wire.js" */
/** @import { Draft } from "./draft.js" */
/** @typedef {ReturnType<typeof useSaving>} Saving */

/**
 * Saves the form, and takes the user to what is wrong when it cannot.
 * @param {Draft} draft
 * @param {boolean} allowed
 * @param {ScreenQuery} query
 */
export function useSaving(draft, allowed, query) {
  /** @type {ElementRef<HTMLFormElement>} */
  const form = useRef(null);
  const needed = draft.dirty || draft.saved.version === 0;

  /** @param {(saved: Document) => void} goOn */
  async function saveForm(goOn) {
    if (!allowed) return;
    if (form.current && !form.current.reportValidity()) return;
    const saved = needed ? await draft.save() : draft.saved;
    if (!saved) return;
    goOn(saved);
    if ("new" in query) navigate(documentLink(saved), { replace: true });
  }
  const { run, busy, error } = useAction(saveForm);
  const save = () => run(() => toast("Saved"));
  const saveAndPublish = () => run(offerPublishing);
  const saveAndAsk = () => run(offerReview);

  useShortcut("s", () => {
    if (needed) save();
  });
  useLayoutEffect(() => {
    if (!error) return;
    hideToast();
    if ("history" in query) navigate(documentLink(draft.saved));
    if (form.current) goToFault(form.current);
  }, [error]);
  return { save, saveAndPublish, saveAndAsk, busy, error, form, needed, allowed };
}

/** @param {HTMLFormElement} form */
function goToFault(form) {
  const fault = form.querySelector("[aria-invalid]") ?? form.querySelector("[role=alert]");
  if (!(fault instanceof HTMLElement)) return;
  fault.scrollIntoView({ block: "center" });
  fault.focus();
}
