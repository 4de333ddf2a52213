import { api, contentChanged } from "../core/api.js";
import { useAction, useLoad } from "../core/hooks.js";
import { html, useState } from "../core/preact.js";
import { useUnsavedWarning } from "../core/router.js";
import { hasAssistant } from "../core/session.js";
import { Button, Entry, Form, IconButton, Input, TextArea } from "../parts/controls.js";
import { Failure, Loaded } from "../parts/states.js";
import { toast } from "../parts/toast.js";

const ROUTE = "/api/settings/style";

export function StyleGuide() {
  return html`
    <${Loaded} from=${useLoad(() => api.get(ROUTE))}>${(stored) => html`<${StyleForm} stored=${stored} />`}<//>
  `;
}

function StyleForm({ stored }) {
  const [saved, setSaved] = useState(stored);
  const [guide, setGuide] = useState(stored);
  const { text, bannedTerms = [] } = guide;
  useUnsavedWarning(guide !== saved);
  const saving = useAction(async () => {
    const terms = bannedTerms
      .filter(({ term }) => term.trim())
      .map(({ term, use }) => ({ term: term.trim(), use: use?.trim() || undefined }));
    await api.put(ROUTE, { text, bannedTerms: terms });
    setSaved(guide);
    contentChanged();
    toast("Style guide saved");
  });
  const setTerms = (terms) => setGuide({ text, bannedTerms: terms });
  const row = (entry, index) => {
    const bind = (name) => ({
      value: entry[name],
      onChange: (value) => setTerms(bannedTerms.with(index, { ...entry, [name]: value })),
    });
    return html`
      <div class="term">
        <${Input} aria-label="Term ${index + 1}" placeholder="Never write" ...${bind("term")} />
        <${Input}
          aria-label="Instead of term ${index + 1}"
          placeholder="Write instead (optional)"
          ...${bind("use")}
        />
        <${IconButton}
          icon="trash"
          label="Remove term ${index + 1}"
          onClick=${() => setTerms(bannedTerms.toSpliced(index, 1))}
        />
      </div>
    `;
  };
  return html`
    <${Form} class="stack loose" onSubmit=${saving.run}>
      <div class="intro">
        <h2>Style guide</h2>
        <p>How this site writes. ${hasAssistant() && "The assistant reads it before every request."}</p>
      </div>
      <${Entry}
        as=${TextArea}
        class="tall"
        label="Voice and rules"
        placeholder="British spelling. Short sentences. Say “we”, never “the company”."
        value=${text}
        onChange=${(typed) => setGuide({ bannedTerms, text: typed })}
      />
      <fieldset>
        <legend>Banned terms</legend>
        <p class="field-help">The audit reports these, and a proposal that adds one is flagged.</p>
        ${bannedTerms.map(row)}
        <div>
          <${Button} kind="small" icon="plus" onClick=${() => setTerms([...bannedTerms, { term: "" }])}>
            Add a term
          <//>
        </div>
      </fieldset>
      <${Failure} error=${saving.error} />
      <div>
        <${Button} type="submit" kind="primary" busy=${saving.busy} disabled=${guide === saved}>Save<//>
      </div>
    <//>
  `;
}
