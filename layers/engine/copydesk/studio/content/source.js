// Markdown and rich text are edited as their source, so that nothing is rewritten by being opened.

import { html, useState } from "../core/preact.js";
import { inWords } from "../core/words.js";
import { Button, IconButton, Segments, TextArea } from "../parts/controls.js";
import { Markdown } from "../parts/markdown.js";
import { attribute, hasMarkup, nameOf, RichText } from "../parts/rich-text.js";

const MARKDOWN_TOOLS = [
  { label: "Heading", icon: "heading-2", before: "\n## ", after: "" },
  { label: "Bold", icon: "letter-b", before: "**", after: "**" },
  { label: "Italic", icon: "italic", before: "_", after: "_" },
  { label: "Link", icon: "link", before: "[", after: "](/)" },
  { label: "List", icon: "list", before: "\n- ", after: "" },
];
const HTML_TOOLS = [
  { label: "Bold", icon: "letter-b", before: "<strong>", after: "</strong>" },
  { label: "Italic", icon: "italic", before: "<em>", after: "</em>" },
  { label: "Link", icon: "link", before: '<a href="/">', after: "</a>" },
];
const VIEWS = [
  ["write", "Write"],
  ["preview", "Preview"],
];

export function MarkdownSource({ field, ...rest }) {
  const [view, setView] = useState(rest.readOnly && rest.value ? "preview" : "write");
  const previewing = view === "preview";
  return html`
    <div class="source">
      <div class="source-bar">
        <${Tools} tools=${MARKDOWN_TOOLS} area=${rest.id} disabled=${rest.readOnly || previewing} />
        <${Segments} label="View" value=${view} options=${VIEWS} onChange=${setView} />
      </div>
      <${TextArea} hidden=${previewing} ...${rest} />
      ${previewing && html`<${Markdown} text=${rest.value || "Nothing to preview yet."} />`}
    </div>
  `;
}

export function HtmlSource({ field, ...rest }) {
  return html`
    <div class="source">
      <div class="source-bar">
        <${Tools} tools=${[...HTML_TOOLS, ...siteStyles(field)]} area=${rest.id} disabled=${rest.readOnly} />
        <span class="muted">HTML</span>
      </div>
      <${TextArea} ...${rest} />
      ${hasMarkup(rest.value ?? "") && html`
        <div class="source-preview"><span class="muted">Preview</span><${RichText} text=${rest.value} /></div>
      `}
    </div>
  `;
}

/** The markup that a field tells the assistant to keep, such as `<span class="accent">`, gets a button. */
function siteStyles(field) {
  return (field.ai?.keep ?? [])
    .filter((tag) => attribute(tag, "class"))
    .map((tag) => ({ label: inWords(attribute(tag, "class")), before: tag, after: `</${nameOf(tag)}>` }));
}

function Tools({ tools, area, disabled }) {
  const tool = ({ label, icon, before, after }) => {
    const onClick = () => wrapSelection(document.getElementById(area), before, after);
    const shared = { kind: "quiet small", disabled, onClick };
    return icon
      ? html`<${IconButton} icon=${icon} label=${label} ...${shared} />`
      : html`<${Button} ...${shared}>${label}<//>`;
  };
  return html`<span>${tools.map(tool)}</span>`;
}

function wrapSelection(area, before, after) {
  const { selectionStart: start, selectionEnd: end, value } = area;
  const opening = start === 0 || value[start - 1] === "\n" ? before.trimStart() : before;
  area.focus();
  // Unlike setting the value, this keeps the browser's undo history.
  document.execCommand("insertText", false, opening + value.slice(start, end) + after);
  area.setSelectionRange(start + opening.length, end + opening.length);
}
