// Forms and their controls. Each control's `onChange` is given the new value, and not an event.

import { html, useId, useLayoutEffect, useRef } from "../core/preact.js";
import { asInTextArea, directionOf, withEndingsOf } from "../core/text.js";
import { Icon } from "./icon.js";

/** @import { Attributes, Children, ElementRef } from "../core/preact.js" */
/** @typedef {{ value?: string | null, onChange: (text: string) => void } & Attributes} TextProps */
/** @typedef {(props: never) => Children} Component One that takes any props. */

/** @param {{ onSubmit: () => void } & Attributes} props */
export function Form({ onSubmit, ...rest }) {
  /** @param {SubmitEvent} event */
  function submit(event) {
    event.preventDefault();
    event.stopPropagation();
    onSubmit();
  }
  return html`<form class="stack" onSubmit=${submit} ...${rest} />`;
}

/**
 * A label, a control and what is said about it.
 * @param {object} props
 * @param {string} props.label
 * @param {string} [props.help]
 * @param {string} [props.error] Takes the place of the help.
 * @param {Children} [props.aside]
 * @param {boolean} [props.required]
 * @param {(attributes: Attributes) => Children} props.children Draws the control, tied to its label and note.
 */
export function Labelled({ label, help, error, aside, required, children }) {
  const id = useId();
  const note = error || help;
  const attributes = {
    id,
    "aria-describedby": note ? `${id}-note` : undefined,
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
      ${children(attributes)}
      ${note && html`<p id="${id}-note" class=${error ? "field-error" : "field-help"}>${note}</p>`}
    </div>
  `;
}

/**
 * A labelled `Input`, or the control that `as` names.
 * @param {{ as?: Component, label: string, help?: string, error?: string } & Attributes} props
 */
export function Entry({ as: Control = Input, label, help, error, ...rest }) {
  return html`
    <${Labelled} label=${label} help=${help} error=${error}>
      ${(attributes) => html`<${Control} ...${attributes} ...${rest} />`}
    <//>
  `;
}

/** @param {TextProps} props */
export function Input({ value, onChange, ...rest }) {
  const text = String(value ?? "");
  return html`
    <input
      dir=${directionOf(text)}
      value=${text}
      onInput=${({ target }) => onChange(target.value)}
      ...${rest}
    />
  `;
}

/** @param {TextProps} props */
export function TextArea({ value, onChange, ...rest }) {
  const text = value ?? "";
  const area = useAutoHeight(text);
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

/**
 * Returns a ref that keeps a textarea as tall as its text, whenever the text or its own width changes.
 * @param {string} text
 */
function useAutoHeight(text) {
  /** @type {ElementRef<HTMLTextAreaElement>} */
  const ref = useRef(null);
  function fit() {
    const area = ref.current;
    const parent = area?.parentElement;
    if (!area || !parent) return;
    // Holding the parent's height keeps the page from jumping while the area is measured.
    parent.style.minHeight = `${parent.offsetHeight}px`;
    area.style.height = "0";
    const borders = area.offsetHeight - area.clientHeight;
    area.style.height = `${area.scrollHeight + borders}px`;
    parent.style.minHeight = "";
  }
  useLayoutEffect(fit, [text]);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => requestAnimationFrame(fit));
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  return ref;
}

/**
 * Each option is a value and its label.
 * @param {TextProps & { options: [string, string][] }} props
 */
export function Select({ value, options, onChange, ...rest }) {
  return html`
    <span class="select">
      <select value=${value ?? ""} onChange=${({ target }) => onChange(target.value)} ...${rest}>
        ${options.map(([option, label]) => html`<option key=${option} value=${option}>${label}</option>`)}
      </select>
      <${Icon} name="chevron-down" />
    </span>
  `;
}

/** @param {{ value?: boolean, onChange: (checked: boolean) => void } & Attributes} props */
export function Checkbox({ value, onChange, children, ...rest }) {
  return html`
    <label class="checkbox">
      <input
        type="checkbox"
        checked=${Boolean(value)}
        onChange=${({ target }) => onChange(target.checked)}
        ...${rest}
      />
      ${children}
    </label>
  `;
}
