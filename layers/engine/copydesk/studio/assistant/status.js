// Whether the assistant has a model, and which provider will answer.

import { api } from "../core/api.js";
import { createStore, rememberedStore } from "../core/store.js";

/** @import { AssistantStatus } from "../core/wire.js" */

export const assistantStatus = createStore(/** @type {{ data?: AssistantStatus, error?: Error }} */ ({}));
export const pickedProvider = rememberedStore("provider");

export async function loadAssistantStatus() {
  try {
    assistantStatus.set({ data: await api.get("/api/assistant") });
  } catch (error) {
    assistantStatus.set({ error: /** @type {Error} */ (error) });
  }
}

/**
 * Whether a model, or the tour, is there to answer.
 * @param {AssistantStatus} status
 */
export function canAnswer({ configured, scripted }) {
  return Boolean(configured || scripted);
}

/**
 * The user's pick while that provider is on, and otherwise the site's.
 * @param {AssistantStatus} status
 */
export function answeringProvider({ provider, providers = [] }) {
  const picked = providers.find((each) => each.provider === pickedProvider.get());
  return picked ? picked.provider : provider;
}
