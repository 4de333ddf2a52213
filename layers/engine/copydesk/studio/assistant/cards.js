// What a reply's activities mean for the cards that the conversation has already.

import { decisionOn, forget, idOf, isOpen, latestOf, record } from "../review/decisions.js";
import { isPending } from "../review/requests.js";
import { proposalsOf } from "./exchange.js";

/** @import { Activity, PendingActivity } from "../core/wire.js" */
/** @import { Exchange } from "./exchange.js" */

/**
 * @param {Activity} activity
 * @param {Exchange[]} conversation As it was before this activity.
 */
export function applyToCards(activity, conversation) {
  if (isPending(activity)) replaceCards(activity, conversation);
  const offer = activity.reviewOffer;
  if (!offer) return;
  const cards = conversation.flatMap(proposalsOf);
  const offered = cards.find((card) => latestOf(card).pending.changeId === offer.changeId);
  if (offered) record(offered, { reviewTitle: offer.title });
}

/**
 * A card of the same reply is named by its call's id, and goes. An earlier reply's is named by its own id.
 * @param {PendingActivity} successor
 * @param {Exchange[]} conversation
 */
function replaceCards(successor, conversation) {
  const { replaces = [] } = successor;
  const ofThisReply = conversation.slice(-1).flatMap(proposalsOf);
  const ofEarlierReplies = conversation.slice(0, -1).flatMap(proposalsOf);
  const gone = ofThisReply.filter((card) => replaces.includes(card.id));
  const replaced = ofEarlierReplies.filter((card) => replaces.includes(idOf(card)));
  for (const card of [...replaced, ...gone]) {
    const { reviewTitle } = decisionOn(card);
    if (reviewTitle) record(successor, { reviewTitle });
  }
  for (const card of gone) forget(card);
  for (const card of replaced) record(card, { state: "replaced", message: undefined, obstacles: undefined });
}

/** @param {Exchange[]} conversation */
export function openCardsOf(conversation) {
  return conversation.flatMap(proposalsOf).filter((card) => isOpen(decisionOn(card)));
}
