// Keeps the cards that publish or undo a change while they are out of sight, so that the user can go back.

import { decisionOn, forget, isOpen } from "./decisions.js";
import { tabStore } from "./tab-store.js";

/** @import { Card } from "./decisions.js" */
/** @import { Sequel } from "./sequels.js" */

/**
 * `onScreen` is the address at which its dialog was open, unless the user closed that.
 * @typedef {{ id: string, action: Sequel, card: Card, onScreen?: string }} UnfinishedCard
 */

export const unfinished = tabStore("unfinished", /** @type {UnfinishedCard[]} */ ([]));

/** Those that can still be confirmed, renewed or kept. */
export function openCards() {
  return unfinished.get().filter(({ card }) => isOpen(decisionOn(card)));
}

/** @param {UnfinishedCard} entry */
export function hold(entry) {
  const others = openCards().filter(({ card }) => card !== entry.card);
  unfinished.set([...others, entry]);
}

/**
 * The user has closed a card's dialog. It is held only if it has ticks or a confirm that would be lost.
 * @param {UnfinishedCard} entry
 */
export function putAway(entry) {
  const decision = decisionOn(entry.card);
  const holdsWork = decision.skipped.length > 0 || decision.started || decision.state === "working";
  if (isOpen(decision) && holdsWork) {
    hold({ ...entry, onScreen: undefined });
    return;
  }
  unfinished.set(unfinished.get().filter(({ card }) => card !== entry.card));
  forget(entry.card);
}
