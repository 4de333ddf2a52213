import { accessToken, api, contentChanged, tokenRefused } from "./api.js";
import { finishOidcSignIn } from "./oidc.js";
import { navigate } from "./router.js";
import { createStore } from "./store.js";
import { labelOf } from "./words.js";

const ROLES = ["viewer", "editor", "admin"];

/** `{capabilities, me, site, collections}` when signed in, `{capabilities?, error}` when not. */
export const session = createStore({});

export const may = (role) => ROLES.indexOf(session.get().me?.role) >= ROLES.indexOf(role);
export const hasAssistant = () => Boolean(session.get().me?.assistant);
export const collectionNamed = (name) => session.get().collections.find((each) => each.name === name);

export function openSession() {
  takeTokenFromLink();
  loadSession();
  addEventListener("hashchange", takeTokenFromLink);
  // Whoever comes back to this tab may have imported, or someone may have edited, in the meantime.
  addEventListener("visibilitychange", () => !document.hidden && session.get().me && loadSession());
  accessToken.subscribe(() => (accessToken.get() ? loadSession() : location.reload()));
}

function takeTokenFromLink() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return;
  navigate("#/", { replace: true });
  accessToken.set(token);
}

export async function loadSession() {
  let capabilities;
  try {
    capabilities = await api.get("/api/capabilities");
    if (capabilities.oidc && (await finishOidcSignIn(capabilities.oidc))) return;
    const paths = ["/api/me", "/api/site", "/api/collections"];
    const [me, site, { collections }] = await Promise.all(paths.map((path) => api.get(path)));
    collections.sort((one, other) => labelOf(one).localeCompare(labelOf(other)));
    tokenRefused.set(false);
    session.set({ capabilities, me, site, collections });
    contentChanged();
  } catch (error) {
    // Someone who is at work keeps their screen, and with it whatever they have not saved.
    if (!session.get().me) session.set({ capabilities, error });
  }
}

export const signOut = () => accessToken.set(null);
