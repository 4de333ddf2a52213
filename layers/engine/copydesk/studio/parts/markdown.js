// Markdown becomes DOM nodes from the list below, never an HTML string. Raw HTML stays text, and an image
// stays its description: loading one would send whatever its address holds to whoever wrote it.

import { h, html, useMemo } from "../core/preact.js";
import { session } from "../core/session.js";
import { directionOf } from "../core/text.js";
import markdownIt from "../vendor/markdown-it.js";
import { Icon } from "./icon.js";

const parser = markdownIt({ html: false });
const CONTAINERS = new Set("p blockquote ul ol li table thead tbody tr th td strong em s".split(" "));

const LEAVES = {
  inline: (token) => nodes(token.children),
  code_inline: (token) => html`<code>${token.content}</code>`,
  code_block: (token) => html`<pre dir="ltr"><code>${token.content}</code></pre>`,
  fence: (token) => LEAVES.code_block(token),
  softbreak: () => "\n",
  hardbreak: () => html`<br />`,
  hr: () => html`<hr />`,
  image: (token) => html`<${ImageStub} description=${token.content} />`,
};

export const ImageStub = ({ description }) =>
  html`<span class="image-stub"><${Icon} name="image" />${description || "Image"}</span>`;

export const decodeEntities = (text) => text.replace(/&#?\w+;/g, parser.utils.unescapeAll);

export function Markdown({ text }) {
  const content = useMemo(() => nodes(parser.parse(text, {})), [text]);
  return html`<div class="prose" dir=${directionOf(text)}>${content}</div>`;
}

function nodes(tokens) {
  const open = [{ children: [] }];
  for (const token of tokens) {
    if (token.nesting > 0) {
      open.push({ token, children: [] });
    } else {
      const node = token.nesting < 0 ? container(open.pop()) : (LEAVES[token.type]?.(token) ?? token.content);
      open.at(-1).children.push(node);
    }
  }
  return open[0].children;
}

function container({ token, children }) {
  if (token.tag === "a") return link(token.attrGet("href"), children);
  // A text's headings sit below the screen's own, whichever level it starts from.
  if (token.type === "heading_open") return h("h3", { class: token.tag }, children);
  if (token.hidden || !CONTAINERS.has(token.tag)) return children;
  return h(token.tag, { start: token.attrGet("start") }, children);
}

function link(href, children) {
  const base = (!href.startsWith("#") && session.get().site.baseUrl) || location;
  const url = URL.canParse(href, base) && new URL(href, base);
  if (!["http:", "https:"].includes(url.protocol)) return children;
  return html`<a href=${url.href} title=${href} target="_blank" rel="noopener noreferrer">${children}</a>`;
}
