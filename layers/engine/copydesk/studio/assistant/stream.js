// Reads the server-sent events of a chat response.

/** @import { ChatEvent } from "../core/wire.js" */

const DATA = "data:";

/**
 * Each `data:` line holds one whole event, so the other lines say only that the connection lives.
 * @param {Response} response
 * @param {number} patienceMs How long the stream may be silent before it is taken for dead.
 * @returns {AsyncGenerator<ChatEvent>}
 */
export async function* chatEvents(response, patienceMs) {
  if (!response.body) return;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  while (true) {
    const watchdog = setTimeout(() => reader.cancel(), patienceMs);
    const chunk = await reader.read().finally(() => clearTimeout(watchdog));
    if (chunk.done) return;
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      if (line.startsWith(DATA)) yield JSON.parse(line.slice(DATA.length));
    }
  }
}
