// One question with its reply, and how each chat event adds to it. An exchange is plain JSON.

import { isPending } from "../review/requests.js";

/** @import { Activity, ChatContext, ChatEvent, TokenUsage } from "../core/wire.js" */

/**
 * A piece of a reply: text, a tool call that is running, or what a tool call did.
 * @typedef {{ kind: "text", text: string }
 *   | { kind: "call", id: string, label: string }
 *   | { kind: "activity", id: string, activity: Activity }} Part
 */

/**
 * @typedef {object} Exchange
 * @property {string} question
 * @property {ChatContext} [context] What was on screen.
 * @property {number} heardAt When it was asked, or the latest event of its reply came.
 * @property {boolean} scripted Whether the tour answered, and not a model.
 * @property {Part[]} parts
 * @property {boolean} [accepted] Whether the server took the question.
 * @property {boolean} [stopping]
 * @property {TokenUsage} [usage]
 * @property {{ message: string, code?: string }} [error]
 * @property {string} [done] Why the reply ended. It is absent until then.
 */

/**
 * What an event changes in an exchange.
 * @param {Exchange} exchange
 * @param {ChatEvent} event
 * @returns {Partial<Exchange>}
 */
export function effectOf({ parts }, event) {
  switch (event.type) {
    case "text":
      return { parts: withText(parts, event.text) };
    case "tool":
      return { parts: [...parts, { kind: "call", id: event.id, label: event.label }] };
    case "activity":
      return { parts: withActivity(parts, event.activity) };
    case "usage":
      return { usage: event };
    case "error":
      return { error: event };
    default:
      return {};
  }
}

/**
 * @param {Part[]} parts
 * @param {string} text
 * @returns {Part[]}
 */
function withText(parts, text) {
  if (!text) return parts;
  const last = parts.at(-1);
  if (last?.kind === "text") return parts.with(-1, { kind: "text", text: last.text + text });
  return [...parts, { kind: "text", text }];
}

/**
 * An activity takes the place of its call, and of the earlier proposals that it absorbs.
 * @param {Part[]} parts
 * @param {Activity} activity
 * @returns {Part[]}
 */
function withActivity(parts, activity) {
  const kept = parts.filter((part) => {
    if (part.kind === "call") return part.id !== activity.id;
    if (part.kind === "activity") return !activity.replaces?.includes(part.id);
    return true;
  });
  return [...kept, { kind: "activity", id: activity.id, activity }];
}

/** @param {Exchange} exchange */
export function proposalsOf({ parts }) {
  const activities = parts.filter((part) => part.kind === "activity").map((part) => part.activity);
  return activities.filter(isPending);
}

/** @param {Exchange} exchange */
export function replyTextOf({ parts }) {
  const texts = parts.filter((part) => part.kind === "text").map((part) => part.text);
  return texts.join("\n\n").trim();
}
