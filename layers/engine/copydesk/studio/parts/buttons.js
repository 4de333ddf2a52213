// Buttons, and the controls that are made of them.

import { html, useState } from "../core/preact.js";
import { Icon, Spinner } from "./icon.js";

/** @import { Attributes, Children } from "../core/preact.js" */

const COPIED_MS = 1500;

/**
 * A busy button stays enabled, so that the keyboard does not lose its place.
 * @param {{ kind?: string, icon?: string, busy?: boolean, children?: Children } & Attributes} props
 */
export function Button({ kind = "", icon, busy, children, ...rest }) {
  const picture = icon && html`<${Icon} name=${icon} />`;
  return html`
    <button type="button" class="button ${kind}" aria-busy=${busy} ...${rest}>
      ${busy ? html`<${Spinner} />` : picture}${children}
    </button>
  `;
}

/** @param {{ label: string, kind?: string } & Attributes} props */
export function IconButton({ label, kind = "quiet", ...rest }) {
  return html`<${Button} kind="${kind} square" aria-label=${label} title=${label} ...${rest} />`;
}

/**
 * A button that looks like a link.
 * @param {Attributes} props
 */
export function LinkButton(props) {
  return html`<button type="button" class="link" ...${props} />`;
}

/** @param {{ text: string, label: string }} props */
export function CopyButton({ text, label }) {
  const [copied, setCopied] = useState(false);
  async function copy() {
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), COPIED_MS);
  }
  const look = copied ? { icon: "check", label: "Copied" } : { icon: "copy", label: `Copy ${label}` };
  return html`<${IconButton} ...${look} onClick=${copy} />`;
}

/**
 * A row of buttons of which one is pressed. Each option is a value and its label.
 * @param {object} props
 * @param {string} props.label
 * @param {string} [props.value]
 * @param {[string, string][]} props.options
 * @param {(value: string) => void} props.onChange
 */
export function Segments({ label, value = "", options, onChange }) {
  const segments = options.map(
    ([option, text]) => html`
      <button type="button" key=${option} aria-pressed=${option === value} onClick=${() => onChange(option)}>
        ${text}
      </button>
    `,
  );
  return html`<div class="segments" role="group" aria-label=${label}>${segments}</div>`;
}

/**
 * @param {object} props
 * @param {number} props.offset
 * @param {number} props.size
 * @param {number} props.shown
 * @param {boolean} props.hasMore
 * @param {(offset: number) => void} props.onChange
 */
export function Pager({ offset, size, shown, hasMore, onChange }) {
  if (!offset && !hasMore) return null;

  /** @param {number} next */
  function turnTo(next) {
    document.querySelector(".screen-body")?.scrollTo(0, 0);
    onChange(Math.max(0, next));
  }
  return html`
    <nav class="pager" aria-label="Paging">
      <span class="muted">${shown > 0 && `${offset + 1}–${offset + shown}`}</span>
      <${Button} icon="chevron-left" disabled=${!offset} onClick=${() => turnTo(offset - size)}>Previous<//>
      <${Button} disabled=${!hasMore} onClick=${() => turnTo(offset + size)}>
        Next<${Icon} name="chevron-right" />
      <//>
    </nav>
  `;
}

/** @typedef {{ open: boolean, onChange: (open: boolean) => void, children: Children }} DisclosureProps */

/**
 * The head of an entry in a list, which opens and closes the entry.
 * @param {DisclosureProps & { kind?: string }} props
 */
export function EntryHead({ open, onChange, kind = "entry-head", children }) {
  return html`
    <button type="button" class=${kind} aria-expanded=${open} onClick=${() => onChange(!open)}>
      <${Chevron} open=${open} />${children}
    </button>
  `;
}

/**
 * A small button that opens what is below it. `name` says what that is to someone who cannot see it.
 * @param {DisclosureProps & { name: string }} props
 */
export function Opener({ open, onChange, name, children }) {
  return html`
    <button type="button" class="opener" aria-expanded=${open} onClick=${() => onChange(!open)}>
      ${children}<span class="unseen"> of ${name}</span>
      <${Chevron} open=${open} />
    </button>
  `;
}

/** @param {{ open: boolean }} props */
function Chevron({ open }) {
  return html`<${Icon} name=${open ? "chevron-down" : "chevron-right"} />`;
}
