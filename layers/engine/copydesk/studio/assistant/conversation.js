import { api, contentChanged, send } from "../core/api.js";
import { route } from "../core/router.js";
import { session } from "../core/session.js";
import { createStore, rememberedStore } from "../core/store.js";
import { messagesFor, outcomeOf, untoldOutcomes } from "./history.js";
import { events } from "./stream.js";

const STOP_PATIENCE_MS = 8000;
const BROKEN = "The connection broke before the answer ended. Anything that was saved is under Changes.";

/** The answer of `GET /api/assistant`, as `{data}` or `{error}`. */
export const assistantStatus = createStore({});
export const pickedProvider = rememberedStore("provider");
export const panelOpen = createStore(false);

/**
 * Oldest first: `{question, parts, accepted?, stopping?, usage?, error?, done?}`. A part is `{text}`, or a
 * tool call: `{id, label}` while it runs, then `{id, activity}`. `done` is the reason that the reply ended.
 */
export const exchanges = createStore([]);

/** The request being answered: `{controller, id?, stopping?}`. */
let running = null;

export function loadAssistantStatus() {
  return api.get("/api/assistant").then(
    (data) => assistantStatus.set({ data }),
    (error) => assistantStatus.set({ error }),
  );
}

/** The collection or document on screen. */
export function screenContext({ parts: [screen, collection, ...slug], query } = route.get()) {
  if (screen !== "content" || !collection) return undefined;
  return { collection, slug: slug.join("/") || undefined, locale: query.locale };
}

export function canAsk() {
  const { configured, scripted } = assistantStatus.get().data ?? {};
  return !running && Boolean(configured || scripted);
}

/** The provider that will answer: the user's pick while it is on, else the site's. */
export function answeringProvider() {
  const { provider, providers = [] } = assistantStatus.get().data;
  return providers.some((each) => each.provider === pickedProvider.get()) ? pickedProvider.get() : provider;
}

export async function ask(question, context = screenContext()) {
  panelOpen.set(true);
  if (!assistantStatus.get().data) await loadAssistantStatus();
  if (!canAsk()) return;
  const earlier = exchanges.get();
  const told = untoldOutcomes(earlier);
  const { limits, scripted } = assistantStatus.get().data;
  const request = {
    messages: messagesFor(question, earlier, limits),
    outcomes: told.map(outcomeOf),
    context,
    provider: answeringProvider(),
  };
  running = { controller: new AbortController() };
  exchanges.set([...earlier, { question, context, told, scripted: Boolean(scripted), parts: [] }]);
  const ending = await stream(request).catch(endingAfter);
  running = null;
  update(() => ending);
  // A reply that was cut short may have saved something that it had no time to report.
  if (ending.done !== "end_turn") contentChanged();
}

async function stream(request) {
  const { signal } = running.controller;
  const response = await send("POST", session.get().capabilities.urls.chat, request, { signal });
  running.id = response.headers.get("x-request-id");
  update(() => ({ accepted: true }));
  if (running.stopping) tellServerToStop();
  for await (const event of events(response)) {
    if (event.type === "done") return { done: event.reason };
    update((exchange) => EFFECTS[event.type]?.(exchange, event));
    if (event.activity?.status === "done" && event.activity.changes) contentChanged();
  }
  throw new Error(BROKEN);
}

function endingAfter(error) {
  if (running.stopping) return { done: "aborted" };
  tellServerToStop();
  return { done: "error", error: { message: running.id ? BROKEN : error.message, code: error.code } };
}

function update(changes) {
  const last = exchanges.get().at(-1);
  exchanges.set([...exchanges.get().slice(0, -1), { ...last, ...changes(last) }]);
}

const EFFECTS = {
  text: ({ parts }, { text }) => ({
    parts: parts.at(-1)?.text
      ? parts.with(-1, { text: parts.at(-1).text + text })
      : [...parts, ...(text ? [{ text }] : [])],
  }),
  tool: ({ parts }, { id, label }) => ({ parts: [...parts, { id, label }] }),
  activity: ({ parts }, { activity }) => {
    const isSuperseded = (part) =>
      part.activity ? activity.replaces?.includes(part.id) : part.id === activity.id;
    return { parts: [...parts.filter((part) => !isSuperseded(part)), { id: activity.id, activity }] };
  },
  usage: (_, usage) => ({ usage }),
  error: (_, error) => ({ error }),
};

/** The reply is read to its end all the same, so that a save that was under way is still listed. */
export function stop() {
  if (!running || running.stopping) return;
  const { controller } = running;
  running.stopping = true;
  update(() => ({ stopping: true }));
  setTimeout(() => controller.abort(), STOP_PATIENCE_MS);
  tellServerToStop();
}

/** A Lambda function never learns that its reader has gone. The request's id comes with its first byte. */
function tellServerToStop() {
  if (!running?.id) return;
  const { id, controller } = running;
  send("POST", "/api/assistant/stop", { requestId: id }, { keepalive: true }).catch(() => controller.abort());
}

addEventListener("pagehide", tellServerToStop);
