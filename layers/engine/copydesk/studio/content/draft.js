// Holds what is in a document's form, beside the saved version that it started from.

import { contentChanged, hasStatus } from "../core/api.js";
import { useLayoutEffect, useMemo } from "../core/preact.js";
import { createStore, useStore } from "../core/store.js";
import { merge, same, valueAt, withValueAt } from "./merge.js";
import { fetchDocument, saveDocument } from "./requests.js";

/** @import { Content, Document, Flag, Values } from "../core/wire.js" */
/** @import { Path } from "./merge.js" */

/**
 * @typedef {object} DraftState
 * @property {Document} saved
 * @property {Content} content What is in the form.
 * @property {Path[]} clashes Where the form kept the user's value over a newer saved one.
 * @property {Flag[]} flags What the last save said about structure that it broke.
 * @property {boolean} deleted Whether the document was deleted elsewhere. Saving then creates it again.
 */
/** @typedef {ReturnType<typeof useDraft>} Draft */

const STALE =
  "A newer version was saved meanwhile. The form now has it and your changes: check it and save again.";

/**
 * @param {Partial<Content>} document
 * @returns {Content}
 */
function contentOf({ fields, body, seo }) {
  return { fields: fields ?? {}, body: body ?? "", seo: seo ?? {} };
}

/**
 * @param {Document} latest Is merged into the form whenever it moves.
 * @param {Values} startingFields What the form of a new document starts with.
 */
export function useDraft(latest, startingFields) {
  const store = useMemo(() => {
    const content = contentOf(latest.version ? latest : { fields: startingFields });
    /** @type {DraftState} */
    const state = { saved: latest, content, clashes: [], flags: [], deleted: false };
    return createStore(state);
  }, []);
  const state = useStore(store);

  /** @param {Partial<DraftState>} changes */
  function update(changes) {
    store.set({ ...store.get(), ...changes });
  }
  useLayoutEffect(() => update(afterLoading(store.get(), latest)), [latest]);

  /** Returns the saved document, or null if the user chose to go on editing. */
  async function save() {
    const { saved, content: sent } = store.get();
    let answer;
    try {
      answer = await saveDocument(saved, sent);
    } catch (error) {
      if (!hasStatus(error, 409)) throw error;
      const newer = await fetchDocument(saved);
      update(afterLoading(store.get(), newer));
      throw new Error(STALE);
    }
    if (!answer) return null;
    // The server may have tidied what was sent, and the user may have typed on.
    const content = merge(sent, store.get().content, contentOf(answer), () => {});
    update({ saved: answer, content, clashes: [], flags: answer.flags ?? [], deleted: false });
    contentChanged();
    return answer;
  }

  /** @param {Path} path */
  function keepMine(path) {
    update({ clashes: store.get().clashes.filter((other) => other !== path) });
  }

  /** @param {Path} path */
  function takeSaved(path) {
    const { saved, content } = store.get();
    const savedValue = valueAt(contentOf(saved), path);
    update({ content: withValueAt(content, path, savedValue) });
    keepMine(path);
  }

  /** @param {Partial<Content>} changes */
  function edit(changes) {
    update({ content: { ...store.get().content, ...changes } });
  }

  return {
    ...state,
    dirty: !same(state.content, contentOf(state.saved)),
    discard: () => update({ content: contentOf(store.get().saved), clashes: [] }),
    dismissFlags: () => update({ flags: [] }),
    edit,
    save,
    keepMine,
    takeSaved,
  };
}

/**
 * What changes in the form when a version of its document has been loaded.
 * @param {DraftState} state
 * @param {Document} loaded
 * @returns {Partial<DraftState>}
 */
function afterLoading({ saved, content, clashes }, loaded) {
  if (loaded.version === 0 && saved.version > 0) return { saved: loaded, deleted: true };
  if (loaded.version <= saved.version) return {};

  const clashesByName = new Map(clashes.map((path) => [path.join("."), path]));
  const merged = merge(contentOf(saved), content, contentOf(loaded), (path) => {
    clashesByName.set(path.join("."), path);
  });
  return { saved: loaded, content: merged, clashes: [...clashesByName.values()], flags: [], deleted: false };
}
