import { useAutoHeight } from "../core/hooks.js";
import { html, useId, useRef, useState } from "../core/preact.js";
import { asInTextArea, directionOf, withEndingsOf } from "../core/text.js";
import { Icon, Spinner } from "./icon.js";

/** A busy button stays enabled, so that the keyboard does not lose its place. */
export function Button({ kind = "", icon, busy, children, ...rest }) {
  return html`
    <button type="button" class="button ${kind}" aria-busy=${busy} ...${rest}>
      ${busy ? html`<${Spinner} />` : icon && html`<${Icon} name=${icon} />`}${children}
    </button>
  `;
}

export function IconButton({ label, kind = "quiet", ...rest }) {
  return html`<${Button} kind="${kind} square" aria-label=${label} title=${label} ...${rest} />`;
}

export function CopyButton({ text, label }) {
  const [copied, setCopied] = useState(false);
  async function copy() {
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  }
  const icon = copied ? "check" : "copy";
  return html`<${IconButton} icon=${icon} label=${copied ? "Copied" : `Copy ${label}`} onClick=${copy} />`;
}

export function Form({ onSubmit, ...rest }) {
  function submit(event) {
    event.preventDefault();
    event.stopPropagation();
    onSubmit();
  }
  return html`<form class="stack" onSubmit=${submit} ...${rest} />`;
}

/** A label, a control and what is said about it. `children` is given the attributes that tie them together. */
export function Labelled({ label, help, error, aside, required, children }) {
  const id = useId();
  const control = {
    id,
    "aria-describedby": error || help ? `${id}-note` : undefined,
    "aria-invalid": error ? true : undefined,
    "aria-required": required || undefined,
  };
  return html`
    <div class="field">
      <div class="field-head">
        <label for=${id}>${label}</label>
        ${required && html`<span class="muted" aria-hidden="true">Required</span>`}
        <span class="field-aside">${aside}</span>
      </div>
      ${children(control)}
      ${(error || help) && html`
        <p id="${id}-note" class=${error ? "field-error" : "field-help"}>${error || help}</p>
      `}
    </div>
  `;
}

export function Input({ value, onChange, ...rest }) {
  const text = String(value ?? "");
  return html`
    <input dir=${directionOf(text)} value=${text} onInput=${({ target }) => onChange(target.value)} ...${rest} />
  `;
}

export function TextArea({ value, onChange, ...rest }) {
  const area = useRef(null);
  const text = value ?? "";
  useAutoHeight(area, text);
  return html`
    <textarea
      ref=${area}
      dir=${directionOf(text)}
      value=${asInTextArea(text)}
      onInput=${({ target }) => onChange(withEndingsOf(text, target.value))}
      ...${rest}
    />
  `;
}

/** `options` is a list of `[value, label]`. */
export function Select({ value, options, onChange, ...rest }) {
  return html`
    <span class="select">
      <select value=${value ?? ""} onChange=${(event) => onChange(event.target.value)} ...${rest}>
        ${options.map(([each, label]) => html`<option key=${each} value=${each}>${label}</option>`)}
      </select>
      <${Icon} name="chevron-down" />
    </span>
  `;
}

/** A labelled `Input`, or the control that `as` names. */
export function Entry({ as: Control = Input, label, help, error, ...rest }) {
  return html`
    <${Labelled} label=${label} help=${help} error=${error}>
      ${(control) => html`<${Control} ...${control} ...${rest} />`}
    <//>
  `;
}

export function Checkbox({ value, onChange, children, ...rest }) {
  return html`
    <label class="checkbox">
      <input
        type="checkbox"
        checked=${Boolean(value)}
        onChange=${(event) => onChange(event.target.checked)}
        ...${rest}
      />
      ${children}
    </label>
  `;
}

export function Segments({ label, value = "", options, onChange }) {
  const segment = ([each, text]) => html`
    <button type="button" key=${each} aria-pressed=${each === value} onClick=${() => onChange(each)}>
      ${text}
    </button>
  `;
  return html`<div class="segments" role="group" aria-label=${label}>${options.map(segment)}</div>`;
}

export function Pager({ offset, size, shown, hasMore, onChange }) {
  if (!offset && !hasMore) return null;
  const turnTo = (next) => (event) => {
    event.target.closest(".screen-body").scrollTo(0, 0);
    onChange(next);
  };
  return html`
    <nav class="pager" aria-label="Paging">
      <span class="muted">${shown > 0 && `${offset + 1}–${offset + shown}`}</span>
      <${Button} icon="chevron-left" disabled=${!offset} onClick=${turnTo(Math.max(0, offset - size))}>
        Previous
      <//>
      <${Button} disabled=${!hasMore} onClick=${turnTo(offset + size)}>
        Next<${Icon} name="chevron-right" />
      <//>
    </nav>
  `;
}

/** Opens what is below it. `name` completes the visible text for someone who cannot see what it is beside. */
export function Opener({ open, onChange, name, children }) {
  return html`
    <button type="button" class="opener" aria-expanded=${open} onClick=${() => onChange(!open)}>
      ${children}<span class="unseen"> of ${name}</span>
      <${Icon} name=${open ? "chevron-down" : "chevron-right"} />
    </button>
  `;
}
