// What the model is told of the conversation so far: its text, and what the user decided.

import { decisionOn } from "../review/decisions.js";

export const activitiesOf = ({ parts }) => parts.flatMap(({ activity }) => activity ?? []);

function messagesOf(exchange) {
  const said = exchange.parts.flatMap(({ text }) => text ?? []).join("\n\n");
  // Vendors refuse an empty turn.
  return [
    { role: "user", content: exchange.question },
    { role: "assistant", content: said.trim() || "(No answer was given.)" },
  ];
}

/** The newest exchanges that fit the limits, then the question. Whole exchanges, so it starts at a user turn. */
export function messagesFor(question, exchanges, { maxHistoryMessages, maxInputChars }) {
  let messages = [{ role: "user", content: question }];
  for (const exchange of exchanges.filter(({ accepted }) => accepted).reverse()) {
    const longer = [...messagesOf(exchange), ...messages];
    const characters = longer.reduce((sum, { content }) => sum + content.length, 0);
    if (longer.length > maxHistoryMessages || characters > maxInputChars) break;
    messages = longer;
  }
  return messages;
}

/** The proposals that have been settled since the model last heard. */
export function untoldOutcomes(exchanges) {
  const told = new Set(exchanges.filter(({ accepted }) => accepted).flatMap((exchange) => exchange.told));
  return exchanges
    .flatMap(activitiesOf)
    .filter((activity) => activity.pending && !told.has(activity))
    .filter((activity) => !["waiting", "working"].includes(decisionOn(activity).state));
}

export function outcomeOf(activity) {
  const { state, skipped, changeId } = decisionOn(activity);
  const without = state === "confirmed" && skipped.size ? ` (the user left out ${skipped.size} of them)` : "";
  return { summary: activity.pending.title + without, status: state, changeId };
}
