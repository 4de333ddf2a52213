// A preview of a rich text field. The browser's HTML parser is closed to this page, and is not missed: tags
// become nodes from a list, and no attribute is ever copied.

import { h, html } from "../core/preact.js";
import { directionOf } from "../core/text.js";
import { decodeEntities, ImageStub } from "./markdown.js";

const TAG = /(<\/?[a-z][^<>]*>)/i;
const KEPT = new Set(
  "p blockquote ul ol li table thead tbody tr th td strong b em i u s sub sup small code pre".split(" "),
);
const EMPTY = {
  br: () => html`<br />`,
  hr: () => html`<hr />`,
  img: (tag) => html`<${ImageStub} description=${attribute(tag, "alt")} />`,
};

export const hasMarkup = (text) => TAG.test(text) || decodeEntities(text) !== text;
export const plainText = (text) => decodeEntities(text.replace(new RegExp(TAG, "gi"), ""));
export const nameOf = (tag) => tag.match(/[a-z][a-z0-9]*/i)?.[0].toLowerCase();
export const attribute = (tag, name) => decodeEntities(tag.match(` ${name}="([^"]*)"`)?.[1] ?? "");

export function RichText({ text }) {
  return html`<div class="prose" dir=${directionOf(text)}>${nodes(text)}</div>`;
}

function nodes(text) {
  const open = [{ children: [] }];
  const add = (node) => open.at(-1).children.push(node);
  function closeFrom(depth) {
    while (depth > 0 && open.length > depth) add(element(open.pop()));
  }
  for (const [index, part] of text.split(TAG).entries()) {
    const name = nameOf(part);
    if (index % 2 === 0) add(decodeEntities(part));
    else if (part.startsWith("</")) closeFrom(open.findLastIndex((each) => each.name === name));
    else if (Object.hasOwn(EMPTY, name)) add(EMPTY[name](part));
    else open.push({ name, tag: part, children: [] });
  }
  closeFrom(1);
  return open[0].children;
}

function element({ name, tag, children }) {
  if (/^h[1-6]$/.test(name)) return h("h3", { class: name }, children);
  if (name === "a") return html`<span class="link" title=${attribute(tag, "href")}>${children}</span>`;
  if (KEPT.has(name)) return h(name, null, children);
  // What a class looks like is up to the site, so this only shows how far it reaches.
  const style = attribute(tag, "class");
  if (name === "span" && style) return html`<mark title=${style}>${children}</mark>`;
  return name === "div" ? h("div", null, children) : children;
}
