// Draws a change that may be too large for one answer, and fetches the rest when the user asks for it.

import { api, documentUrl } from "../core/api.js";
import { useAction, useLoad } from "../core/hooks.js";
import { html, useState } from "../core/preact.js";
import { Button } from "../parts/buttons.js";
import { Failure, Notice, whenLoaded } from "../parts/states.js";
import { Diff } from "./diff.js";

/** @import { Change, Ref } from "../core/wire.js" */
/** @typedef {Change & { nextPart?: number | null }} ChangePart */
/** @typedef {(part: number) => Promise<ChangePart>} FetchPart */

/**
 * `change` is the first part. Each part names the next, if there is one.
 * @param {{ change: ChangePart, fetchPart: FetchPart }} props
 */
export function LongDiff({ change, fetchPart }) {
  const [fetched, setFetched] = useState(/** @type {ChangePart[]} */ ([]));
  const parts = [change, ...fetched];
  const nextPart = parts.at(-1)?.nextPart;
  const showMore = useAction(async () => {
    if (nextPart) setFetched([...fetched, await fetchPart(nextPart)]);
  });
  const button = html`
    <${Button} kind="small" busy=${showMore.busy} onClick=${showMore.run}>Show the next part<//>
  `;
  const notice = html`<${Notice} actions=${button}>This difference is too large to show at once.<//>`;
  return html`
    ${parts.map((part) => html`<${Diff} change=${part} />`)}
    ${nextPart && notice}
    <${Failure} error=${showMore.error} />
  `;
}

/**
 * Loads the difference between two versions of a document, as the props of a `LongDiff`.
 * @param {Ref} ref
 * @param {number} from Version 0 is the empty document.
 * @param {number} to
 */
export function useVersionDiff(ref, from, to) {
  return useLoad(async () => {
    /** @type {FetchPart} */
    const fetchPart = (part) => api.get(documentUrl("diff", ref, { from, to, part }));
    return { key: `${from}-${to}`, change: await fetchPart(0), fetchPart };
  }, [from, to]);
}

/** @param {{ of: Ref, from: number, to: number }} props */
export function VersionDiff({ of: ref, from, to }) {
  const difference = useVersionDiff(ref, from, to);
  return whenLoaded(difference, (loaded) => html`<${LongDiff} ...${loaded} />`);
}
