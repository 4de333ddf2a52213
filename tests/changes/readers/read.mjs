// Reads files as sites do, and says what is live in each. It compiles nothing and fetches nothing.
// Standard input is a JSON list of texts. Standard output has, for each, a list of "reader kind: detail".
import { json } from "node:stream/consumers";
import { createProcessor } from "@mdx-js/mdx";
import * as commonmark from "commonmark";
import matter from "gray-matter";
import { Marked } from "marked";
import remarkGfm from "remark-gfm";

const PAGE = "https://site.example/docs/page/";
const MDX_CODE = /^(mdxjsEsm|mdx(Flow|Text)Expression|mdxJsx(Flow|Text)Element)$/;
const ENTITY = /&(#\d+;?|#x[\da-f]+;?|\w+;)/gi;

const marked = new Marked({ gfm: true });
const mdx = createProcessor({ remarkPlugins: [remarkGfm] });

function* frontMatter(text) {
  // gray-matter would evaluate front matter that says it is JavaScript.
  const notRun = () => ({ "(JavaScript)": true });
  try {
    const file = matter(text, { engines: { js: notRun, javascript: notRun } });
    for (const key of Object.keys(file.data ?? {})) yield `gray-matter key: ${key}`;
    return file.content;
  } catch {
    yield "gray-matter key: (unreadable)";
    return "";
  }
}

function* destination(reader, target) {
  const url = URL.parse(target, PAGE);
  if (url === null) return; // A browser goes nowhere.
  if (url.protocol === "mailto:") {
    // jekyll@4.3 is linked, but no mail can reach it.
    if (/@[\w-].*\.[a-z][^.]*$/i.test(url.pathname)) yield `${reader} host: ${url.href}`;
  } else {
    yield `${reader} host: ${url.hostname.replace(/\.$/, "") || url.protocol}`;
  }
}

function decodeEntity(entity) {
  const closed = entity.endsWith(";") ? entity : `${entity};`;
  return new commonmark.Parser().parse(`x${closed}`).firstChild.lastChild.literal;
}

function* renderedTargets(reader, html) {
  for (const [, target] of html.matchAll(/<(?:a href|img src)="([^"]*)"/g)) {
    yield* destination(reader, target.replace(ENTITY, decodeEntity));
  }
}

function* readCommonMark(body) {
  const tree = new commonmark.Parser().parse(body);
  const walker = tree.walker();
  for (let step = walker.next(); step; step = walker.next()) {
    if (step.node.type.startsWith("html_")) yield `commonmark code: ${step.node.literal.trim()}`;
  }
  yield* renderedTargets("commonmark", new commonmark.HtmlRenderer().render(tree));
}

function* readMarked(body) {
  const tokens = marked.lexer(body);
  const html = [];
  marked.walkTokens(tokens, (token) => {
    if (token.type === "html") html.push(token.text.trim());
  });
  for (const text of html) yield `marked code: ${text}`;
  yield* renderedTargets("marked", marked.parser(tokens));
}

function* nodesOf(node) {
  yield node;
  for (const child of node.children ?? []) yield* nodesOf(child);
}

function* readMdx(body) {
  let nodes;
  try {
    nodes = [...nodesOf(mdx.parse(body))];
  } catch {
    yield "mdx refused: the build stops";
    return;
  }
  for (const node of nodes) {
    if (MDX_CODE.test(node.type)) yield `mdx code: ${node.value ?? `<${node.name}>`}`;
    let url = node.type === "definition" ? undefined : node.url;
    if (node.type.endsWith("Reference")) {
      url = nodes.find((other) => other.type === "definition" && other.identifier === node.identifier)?.url;
    }
    // As on its way to HTML, where a backslash becomes %5C.
    if (url) yield* destination("mdx", encodeURI(url.toWellFormed()).replaceAll("%25", "%"));
  }
}

function* read(text) {
  const body = yield* frontMatter(text);
  yield* readCommonMark(body);
  yield* readMarked(body);
  yield* readMdx(body);
}

const texts = await json(process.stdin);
process.stdout.write(JSON.stringify(texts.map((text) => [...read(text)])));
