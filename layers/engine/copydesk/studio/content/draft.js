import { api, contentChanged, documentUrl } from "../core/api.js";
import { useLayoutEffect, useMemo } from "../core/preact.js";
import { createStore, useStore } from "../core/store.js";
import { merge, same, valueAt, withValueAt } from "./merge.js";

const STALE =
  "A newer version was saved meanwhile. The form now has it and your changes: check it and save again.";

const contentOf = ({ fields, body, seo }) => ({ fields, body: body ?? "", seo: seo ?? {} });

/** The latest version, or version 0 of a document that does not exist. */
export async function fetchDocument(address) {
  try {
    return await api.get(documentUrl("content", address));
  } catch (error) {
    if (error.status !== 404) throw error;
    return { ...address, version: 0, status: "draft", fields: {} };
  }
}

/**
 * What is in the form (`content`) beside the version that it started from (`saved`). `latest` is merged in
 * whenever it moves, and `clashes` lists the paths where the form kept the user's value over the new one.
 */
export function useDraft(latest, startingFields) {
  const store = useMemo(() => {
    const content = contentOf(latest.version ? latest : { fields: startingFields });
    return createStore({ saved: latest, content, clashes: [] });
  }, []);
  const state = useStore(store);
  const update = (changes) => store.set({ ...store.get(), ...changes });

  function adopt(newer) {
    const { saved, content, clashes } = store.get();
    if (newer.version === saved.version || (newer.version && newer.version < saved.version)) return;
    // The form still holds a document that was deleted elsewhere, and saving creates it again.
    if (!newer.version) return update({ saved: newer, deleted: true });
    const found = [...clashes];
    const merged = merge(contentOf(saved), content, contentOf(newer), (path) => found.push(path));
    update({
      saved: newer,
      content: merged,
      clashes: [...new Map(found.map((path) => [path.join("."), path])).values()],
      deleted: false,
    });
  }
  useLayoutEffect(() => adopt(latest), [latest]);

  async function save() {
    const { saved, content: sent } = store.get();
    const answer = await api
      .put(documentUrl("content", saved), { ...sent, basedOnVersion: saved.version })
      .catch(async (error) => {
        if (error.status !== 409) throw error;
        adopt(await fetchDocument(saved));
        throw new Error(STALE);
      });
    // The server may have tidied what was sent, and the user may have typed on.
    const content = merge(sent, store.get().content, contentOf(answer), () => {});
    update({ saved: answer, content, clashes: [], deleted: false });
    contentChanged();
    return answer;
  }

  function settle(path, keepMine) {
    const { saved, content, clashes } = store.get();
    const settled = keepMine ? content : withValueAt(content, path, valueAt(contentOf(saved), path));
    update({ content: settled, clashes: clashes.filter((other) => other !== path) });
  }

  return {
    ...state,
    dirty: !same(state.content, contentOf(state.saved)),
    edit: (changes) => update({ content: { ...store.get().content, ...changes } }),
    discard: () => update({ content: contentOf(store.get().saved), clashes: [] }),
    save,
    settle,
  };
}
