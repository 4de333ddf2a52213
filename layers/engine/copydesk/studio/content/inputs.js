// The control for each type of single value. Each takes `field`, `value` and `onChange`.

import { api } from "../core/api.js";
import { useLoad } from "../core/hooks.js";
import { html, useLayoutEffect, useRef, useState } from "../core/preact.js";
import { useUnsavedWarning } from "../core/router.js";
import { parseJson } from "../core/text.js";
import { inWords } from "../core/words.js";
import { Input, Select, TextArea } from "../parts/controls.js";
import { same } from "./merge.js";
import { HtmlSource, MarkdownSource } from "./source.js";

const isText = (value) => typeof value === "string";
const isLine = (value) => isText(value) && !/[\r\n]/.test(value);
const isDay = (text) => /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text);

/**
 * A stored value that its type's control would hide or change gets a plainer control. That one then stays, as
 * a swap in the middle of typing would take the focus away.
 */
export function useInputFor(field, value) {
  const [Control, fits = isText] = INPUTS[field.type] ?? [JsonInput, () => true];
  const plainer = useRef(null);
  if (value != null && !fits(value)) plainer.current = JsonInput;
  else if (value && [Line, Day].includes(Control) && !isLine(value)) plainer.current = Lines;
  else if (value && Control === Day && !isDay(value)) plainer.current ??= Line;
  return plainer.current ?? Control;
}

const Line = ({ field, ...rest }) =>
  html`<${Input} inputmode=${{ url: "url", email: "email", tel: "tel" }[field.type]} ...${rest} />`;
const Lines = ({ field, ...rest }) => html`<${TextArea} ...${rest} />`;

function Switch({ field, value, onChange, ...rest }) {
  return html`
    <input
      type="checkbox"
      role="switch"
      checked=${Boolean(value)}
      onChange=${({ target }) => onChange(target.checked)}
      ...${rest}
    />
  `;
}

function Choice({ field, value, ...rest }) {
  const options = [...new Set([...field.options, value].filter(Boolean))].map((option) => [
    option,
    inWords(option),
  ]);
  return html`<${Select} value=${value} options=${[["", "Not set"], ...options]} ...${rest} />`;
}

const Day = ({ field, ...rest }) => html`<${Input} class="short" type="date" max="9999-12-31" ...${rest} />`;

function Reference({ field, ...rest }) {
  const { data } = useLoad(() =>
    api.get(`/api/content/${encodeURIComponent(field.collection)}`, { limit: 50 }),
  );
  return html`
    <${Input} list="${rest.id}-slugs" placeholder="The slug of a document in ${field.collection}" ...${rest} />
    <datalist id="${rest.id}-slugs">
      ${data?.items.map(({ slug, title }) => html`<option value=${slug}>${title}</option>`)}
    </datalist>
  `;
}

/** Text that stands for a value. What was typed stays as typed for as long as it means that value. */
function useSpelling(value, onChange, { spell, read }) {
  const [typed, setTyped] = useState(null);
  function type(text) {
    setTyped(text);
    onChange(read(text));
  }
  return { value: typed !== null && same(read(typed), value) ? typed : spell(value), onChange: type };
}

function Amount({ field, value, onChange, ...rest }) {
  const read = (text) => (text === "" ? undefined : Number(text));
  const spelling = useSpelling(value, onChange, { spell: (amount) => String(amount ?? ""), read });
  return html`<${Input} class="short" type="number" step="any" ...${spelling} ...${rest} />`;
}

export function StringList({ field, value, onChange, ...rest }) {
  const read = (text) => text.split("\n").filter((line) => line.trim());
  const spelling = useSpelling(value, onChange, { spell: (lines) => lines?.join("\n"), read });
  return html`<${TextArea} placeholder="One on each line" ...${spelling} ...${rest} />`;
}

/** Text that does not parse marks the control invalid, which stops its form from saving. */
export function JsonInput({ field, value, onChange, ...rest }) {
  const [typed, setTyped] = useState(null);
  const shown = typed && (typed.fault || same(typed.value, value)) ? typed : null;
  useLayoutEffect(() => {
    document.getElementById(rest.id)?.setCustomValidity(shown?.fault ?? "");
  }, [shown]);
  useUnsavedWarning(Boolean(shown?.fault));
  function type(text) {
    try {
      const parsed = text.trim() ? parseJson(text) : undefined;
      setTyped({ text, value: parsed });
      onChange(parsed);
    } catch (error) {
      setTyped({ text, fault: `This is not valid JSON: ${error.message}` });
    }
  }
  const text = shown?.text ?? JSON.stringify(value, null, 2);
  return html`
    <${TextArea}
      class="code"
      dir="ltr"
      spellcheck=${false}
      placeholder="JSON"
      value=${text}
      onChange=${type}
      ...${rest}
    />
    ${shown?.fault && html`<p class="field-error">${shown.fault}</p>`}
  `;
}

const INPUTS = {
  text: [Line],
  url: [Line],
  email: [Line],
  tel: [Line],
  image: [Line],
  avatar: [Line],
  textarea: [Lines],
  richtext: [HtmlSource],
  markdown: [MarkdownSource],
  select: [Choice],
  date: [Day],
  reference: [Reference],
  toggle: [Switch, (value) => typeof value === "boolean"],
  number: [Amount, (value) => typeof value === "number"],
  stringlist: [StringList, (value) => Array.isArray(value) && value.every(isLine)],
};
