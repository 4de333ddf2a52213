// What the model is told of the conversation so far: its text, what was saved, and where each card stands.

import { decisionOn, idOf, latestOf, untickedOf } from "../review/decisions.js";
import { proposalsOf, replyTextOf } from "./exchange.js";

/** @import { ChatLimits, Ref } from "../core/wire.js" */
/** @import { Card } from "../review/decisions.js" */
/** @import { Exchange } from "./exchange.js" */

// Vendors refuse an empty turn.
const NO_ANSWER = "(No answer was given.)";
const MOST_NOTES = 200;
const LONGEST_NOTE = 1000;
// A request may have 5 MB and 100,000 values. Weighing each unticked document so keeps it within both.
const ROOM_FOR_TOKENS = 3_000_000;
const WEIGHT_OF_UNTICKED = 500;

/** @type {Partial<Record<string, string>>} */
const STATUS_WORDS = {
  outdated: "refused",
  interrupted: "partly applied",
  kept: "kept as a review",
  submitted: "not live until its pull request is merged, in a review",
};
const STATES_THAT_WAIT = ["waiting", "working", "expired"];
const STATES_WITHOUT_OUTCOME = ["waiting", "working", "replaced"];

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
 * The server remembers nothing, so every question carries all of this.
 * @param {Exchange[]} exchanges
 */
export function notesOn(exchanges) {
  const cards = exchanges.flatMap(proposalsOf);
  const settled = cards.filter((card) => !STATES_WITHOUT_OUTCOME.includes(decisionOn(card).state));
  const waiting = cards.filter((card) => STATES_THAT_WAIT.includes(decisionOn(card).state));
  return {
    outcomes: settled.slice(-MOST_NOTES).map(outcomeOf),
    actions: exchanges.flatMap(actionsOf).slice(-MOST_NOTES),
    waiting: withTokensThatFit(waiting.slice(-MOST_NOTES)),
  };
}

/** @param {Card} card */
function outcomeOf(card) {
  const { state, changeId, reviewId } = decisionOn(card);
  const unticked = untickedOf(card).length;
  let summary = shortened(latestOf(card).pending.title);
  if (state === "confirmed" && unticked) summary += ` (the user left out ${unticked} of them)`;
  const status = STATUS_WORDS[state] ?? state;
  return { summary, status: reviewId ? `${status} (id ${reviewId})` : status, changeId };
}

/**
 * What a reply saved, and the calls whose results never arrived.
 * @param {Exchange} exchange
 */
function actionsOf({ parts }) {
  const actions = [];
  for (const part of parts) {
    if (part.kind === "call") {
      actions.push({ status: "cut off, so check whether it happened", summary: part.label });
    } else if (part.kind === "activity" && part.activity.status === "done" && part.activity.changes) {
      actions.push({ status: "done", summary: shortened(part.activity.summary) });
    }
  }
  return actions;
}

/**
 * The newest cards get the room. The model is still told of one that goes without its token.
 * @param {Card[]} cards
 */
function withTokensThatFit(cards) {
  /** @type {{ id: string, summary: string, token?: string, skip?: Ref[] }[]} */
  const entries = [];
  let room = ROOM_FOR_TOKENS;
  for (const card of cards.toReversed()) {
    const { summary, pending } = latestOf(card);
    const entry = { id: idOf(card), summary: shortened(summary) };
    const skip = untickedOf(card);
    const weight = pending.token.length + WEIGHT_OF_UNTICKED * skip.length;
    // Nothing is built on a proposal that is being applied just now.
    if (weight > room || decisionOn(card).state === "working") {
      entries.unshift(entry);
    } else {
      room -= weight;
      entries.unshift({ ...entry, token: pending.token, skip });
    }
  }
  return entries;
}

/** @param {string} text */
function shortened(text) {
  return [...text].slice(0, LONGEST_NOTE).join("");
}
