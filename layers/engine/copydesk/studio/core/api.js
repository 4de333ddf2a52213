import { createStore, rememberedStore } from "./store.js";
import { parseJson } from "./text.js";

export const accessToken = rememberedStore("token");
export const tokenRefused = createStore(false);

/** Counts the writes that this page knows of. Screens that show content load again when it moves. */
export const revision = createStore(0);
export const contentChanged = () => revision.set(revision.get() + 1);

const UNREACHABLE = "The server cannot be reached. Check your connection and try again.";
let clockError = 0;

/** Expiry times are the server's, and a laptop's clock can be minutes out. */
export const serverNow = () => Date.now() + clockError;

export class ApiError extends Error {
  constructor(status, { error, code, details }) {
    super(error ?? `The server answered ${status}. Try again in a moment.`);
    Object.assign(this, { status, code, details });
  }
}

/** The response, if it is a success. Anything else becomes an `ApiError`, whose status is 0 when offline. */
export async function send(method, url, body, options = {}) {
  const headers = {};
  if (accessToken.get()) headers.authorization = `Bearer ${accessToken.get()}`;
  if (body !== undefined) headers["content-type"] = "application/json";
  const request = { method, headers, body: JSON.stringify(body), cache: "no-store", ...options };
  const started = Date.now();
  const response = await fetch(url, request).catch(() => {
    throw new ApiError(0, { error: UNREACHABLE });
  });
  // A slow answer's date may be that of its start or of its end.
  if (Date.now() - started < 2000) readClock(response);
  if (response.status === 401) tokenRefused.set(true);
  if (!response.ok) throw new ApiError(response.status, await response.json().catch(() => ({})));
  return response;
}

function readClock(response) {
  const difference = Date.parse(response.headers.get("date")) - Date.now();
  // The header has whole seconds and takes time to arrive, so a small difference means nothing.
  if (!Number.isNaN(difference)) clockError = Math.abs(difference) > 5000 ? difference : 0;
}

async function call(method, url, body) {
  const response = await send(method, url, body);
  return response.status === 204 ? null : parseJson(await response.text());
}

export const api = {
  get: (path, query) => call("GET", withQuery(path, query)),
  post: (path, body = {}) => call("POST", path, body),
  put: (path, body = {}) => call("PUT", path, body),
  delete: (path) => call("DELETE", path),
};

export function withQuery(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "");
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

export function refPath({ collection, slug }) {
  return [collection, ...slug.split("/")].map(encodeURIComponent).join("/");
}

/** A document's address under one family of routes: content, live, versions, locks or diff. */
export function documentUrl(family, ref, query) {
  return withQuery(`/api/${family}/${refPath(ref)}`, { locale: ref.locale, ...query });
}

export const refKey = ({ collection, slug, locale }) => JSON.stringify([collection, slug, locale]);
