// What the model is told of the conversation so far: its text, and what the user decided.

import { decisionOn, isUndecided } from "../review/decisions.js";
import { proposalsOf, replyTextOf } from "./exchange.js";

/** @import { ChatLimits, PendingActivity } from "../core/wire.js" */
/** @import { Exchange } from "./exchange.js" */

// Vendors refuse an empty turn.
const NO_ANSWER = "(No answer was given.)";

/**
 * The newest exchanges that fit the limits, then the question. Exchanges are taken whole, so that the
 * messages start with one of the user's.
 * @param {string} question
 * @param {Exchange[]} exchanges
 * @param {ChatLimits} limits
 */
export function messagesFor(question, exchanges, { maxHistoryMessages, maxInputChars }) {
  const newestFirst = exchanges.filter(({ accepted }) => accepted).reverse();
  const messages = [{ role: "user", content: question }];
  let characters = question.length;
  for (const exchange of newestFirst) {
    const asked = { role: "user", content: exchange.question };
    const answered = { role: "assistant", content: replyTextOf(exchange) || NO_ANSWER };
    characters += asked.content.length + answered.content.length;
    if (messages.length + 2 > maxHistoryMessages || characters > maxInputChars) break;
    messages.unshift(asked, answered);
  }
  return messages;
}

/**
 * The proposals that have been settled since the model last heard.
 * @param {Exchange[]} exchanges
 */
export function untoldProposals(exchanges) {
  const heard = exchanges.filter(({ accepted }) => accepted);
  const told = new Set(heard.flatMap((exchange) => exchange.told));
  const untold = exchanges.flatMap(proposalsOf).filter(({ pending }) => !told.has(pending.token));
  return untold.filter((activity) => !isUndecided(decisionOn(activity)));
}

/** @param {PendingActivity} activity */
export function outcomeOf(activity) {
  const { state, skipped, changeId } = decisionOn(activity);
  let summary = activity.pending.title;
  if (state === "confirmed" && skipped.size) summary += ` (the user left out ${skipped.size} of them)`;
  return { summary, status: state, changeId };
}
