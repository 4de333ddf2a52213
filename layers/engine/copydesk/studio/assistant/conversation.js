// Holds the conversation, sends its questions and stops its replies.

import { ApiError, contentChanged, send } from "../core/api.js";
import { route } from "../core/router.js";
import { currentSession } from "../core/session.js";
import { createStore } from "../core/store.js";
import { effectOf } from "./exchange.js";
import { messagesFor, outcomeOf, untoldProposals } from "./history.js";
import { answeringProvider, assistantStatus, canAnswer, loadAssistantStatus } from "./status.js";
import { chatEvents } from "./stream.js";

/** @import { Route } from "../core/router.js" */
/** @import { ChatContext } from "../core/wire.js" */
/** @import { Exchange } from "./exchange.js" */
/** @typedef {{ controller: AbortController, id?: string | null, stopping?: boolean }} ChatRequest */

const STOP_PATIENCE_MS = 8000;
const BROKEN = "The connection broke before the answer ended. Anything that was saved is under Changes.";

export const panelOpen = createStore(false);

/** The conversation, oldest exchange first. */
export const exchanges = createStore(/** @type {Exchange[]} */ ([]));

/** @type {ChatRequest | null} */
let running = null;

addEventListener("pagehide", tellServerToStop);

/**
 * The collection or document on screen.
 * @param {Route} current
 * @returns {ChatContext | undefined}
 */
export function screenContext({ parts, query }) {
  const [screen, collection, ...slug] = parts;
  if (screen !== "content" || !collection) return undefined;
  return { collection, slug: slug.join("/") || undefined, locale: query.locale };
}

/** @param {Exchange[]} conversation */
export function isReplying(conversation) {
  const last = conversation.at(-1);
  return last !== undefined && !last.done;
}

/**
 * Opens the panel, sends a question, and follows the reply to its end.
 * @param {string} question
 */
export async function ask(question, context = screenContext(route.get())) {
  panelOpen.set(true);
  if (!assistantStatus.get().data) await loadAssistantStatus();
  const status = assistantStatus.get().data;
  if (running || !status || !canAnswer(status)) return;

  const earlier = exchanges.get();
  const settled = untoldProposals(earlier);
  const body = {
    messages: messagesFor(question, earlier, status.limits),
    outcomes: settled.map(outcomeOf),
    context,
    provider: answeringProvider(status),
  };
  const told = settled.map(({ pending }) => pending.token);
  const request = { controller: new AbortController() };
  running = request;
  exchanges.set([...earlier, { question, context, told, scripted: Boolean(status.scripted), parts: [] }]);

  const ending = await followReply(request, body).catch((error) => endingAfter(request, error));
  running = null;
  updateLatest(() => ending);
  // A reply that was cut short may have saved something that it had no time to report.
  if (ending.done !== "end_turn") contentChanged();
}

/**
 * @param {ChatRequest} request
 * @param {object} body
 * @returns {Promise<Partial<Exchange>>}
 */
async function followReply(request, body) {
  const url = currentSession().capabilities.urls.chat;
  const response = await send("POST", url, body, { signal: request.controller.signal });
  request.id = response.headers.get("x-request-id");
  updateLatest(() => ({ accepted: true }));
  if (request.stopping) tellServerToStop();

  for await (const event of chatEvents(response)) {
    if (event.type === "done") return { done: event.reason };
    updateLatest((exchange) => effectOf(exchange, event));
    if (event.type === "activity" && event.activity.status === "done" && event.activity.changes)
      contentChanged();
  }
  throw new Error(BROKEN);
}

/**
 * @param {ChatRequest} request
 * @param {Error} error
 * @returns {Partial<Exchange>}
 */
function endingAfter(request, error) {
  if (request.stopping) return { done: "aborted" };
  tellServerToStop();
  const message = request.id ? BROKEN : error.message;
  const code = error instanceof ApiError ? error.code : undefined;
  return { done: "error", error: { message, code } };
}

/** @param {(latest: Exchange) => Partial<Exchange>} changesTo */
function updateLatest(changesTo) {
  const all = exchanges.get();
  const latest = all[all.length - 1];
  exchanges.set(all.with(-1, { ...latest, ...changesTo(latest) }));
}

/** Stops the reply. It is read to its end all the same, so that a save that was under way is still listed. */
export function stop() {
  if (!running || running.stopping) return;
  const { controller } = running;
  running.stopping = true;
  updateLatest(() => ({ stopping: true }));
  setTimeout(() => controller.abort(), STOP_PATIENCE_MS);
  tellServerToStop();
}

/** A Lambda function never learns that its reader has gone. The request's id comes with its first byte. */
function tellServerToStop() {
  if (!running?.id) return;
  const { id, controller } = running;
  const stopping = send("POST", "/api/assistant/stop", { requestId: id }, { keepalive: true });
  stopping.catch(() => controller.abort());
}
