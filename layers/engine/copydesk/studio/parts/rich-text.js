// Previews a rich text field. Trusted Types close the browser's HTML parser to this page, so tags become
// nodes from a list of allowed elements, and no attribute is ever copied.

import { h, html } from "../core/preact.js";
import { directionOf } from "../core/text.js";
import { decodeEntities, ImageStub } from "./markdown.js";

/** @import { Children } from "../core/preact.js" */

// The name must end at a space, a slash or the bracket, so that <hello@example.com> stays text.
const TAG = /(<\/?[a-z][a-z0-9-]*(?:[\s/][^<>]*)?>)/i;
const TAG_NAME = /[a-z][a-z0-9]*/i;
const HEADING = /^h[1-6]$/;
const EMPTY_ELEMENTS = ["br", "hr", "img"];
const ALLOWED_ELEMENTS = new Set(
  "p div br hr blockquote ul ol li table thead tbody tr th td strong b em i u s sub sup small code pre".split(
    " ",
  ),
);

/** @param {{ text: string }} props */
export function RichText({ text }) {
  return html`<div class="prose" dir=${directionOf(text)}>${toNodes(text)}</div>`;
}

/** @param {string} text */
export function hasMarkup(text) {
  return TAG.test(text) || decodeEntities(text) !== text;
}

/** @param {string} text */
export function plainText(text) {
  return decodeEntities(text.replace(new RegExp(TAG, "gi"), ""));
}

/** @param {string} tag */
export function tagName(tag) {
  return tag.match(TAG_NAME)?.[0].toLowerCase() ?? "";
}

/**
 * @param {string} tag
 * @param {string} name
 */
export function attribute(tag, name) {
  const match = tag.match(` ${name}="([^"]*)"`);
  return match ? decodeEntities(match[1]) : "";
}

/** @param {string} text */
function toNodes(text) {
  /** @type {{ tag: string, siblings: Children[] }[]} */
  const ancestors = [];
  /** @type {Children[]} */
  let nodes = [];

  /** @param {number} depth */
  function closeFrom(depth) {
    for (const { tag, siblings } of ancestors.splice(depth).reverse()) {
      siblings.push(element(tag, nodes));
      nodes = siblings;
    }
  }

  // Splitting at a captured pattern gives text and tags in turn.
  for (const [index, part] of text.split(TAG).entries()) {
    if (index % 2 === 0) {
      nodes.push(decodeEntities(part));
    } else if (part.startsWith("</")) {
      const depth = ancestors.findLastIndex(({ tag }) => tagName(tag) === tagName(part));
      if (depth >= 0) closeFrom(depth);
    } else if (EMPTY_ELEMENTS.includes(tagName(part))) {
      nodes.push(element(part, null));
    } else {
      ancestors.push({ tag: part, siblings: nodes });
      nodes = [];
    }
  }
  closeFrom(0);
  return nodes;
}

/**
 * @param {string} tag
 * @param {Children} children
 */
function element(tag, children) {
  const name = tagName(tag);
  if (ALLOWED_ELEMENTS.has(name)) return h(name, null, children);
  if (HEADING.test(name)) return h("h3", { class: name }, children);
  if (name === "img") return html`<${ImageStub} description=${attribute(tag, "alt")} />`;
  if (name === "a") return html`<span class="link" title=${attribute(tag, "href")}>${children}</span>`;
  // What a class looks like is up to the site, so this only shows how far it reaches.
  const siteClass = attribute(tag, "class");
  if (name === "span" && siteClass) return html`<mark title=${siteClass}>${children}</mark>`;
  return children;
}
