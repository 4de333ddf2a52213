import { loadAssistantStatus } from "../assistant/conversation.js";
import { api, withQuery } from "../core/api.js";
import { useAction, useLoad } from "../core/hooks.js";
import { html, useState } from "../core/preact.js";
import { faultSentence } from "../core/words.js";
import { Button, Checkbox, Entry, Form } from "../parts/controls.js";
import { Icon } from "../parts/icon.js";
import { Tag } from "../parts/labels.js";
import { Failure, Loaded, Notice } from "../parts/states.js";

const ROUTE = "/api/settings/llm";
const TOUR = "tour";
const LABELS = {
  apiKey: "API key",
  model: "Model",
  baseUrl: "Base URL",
  region: "AWS region",
  contextSize: "Context size, in tokens",
};

export function Providers() {
  const setup = useLoad(() => api.get(ROUTE));
  function changed() {
    setup.reload();
    loadAssistantStatus();
  }
  return html`<${Loaded} from=${setup}>${(data) => html`<${List} setup=${data} onChange=${changed} />`}<//>`;
}

function List({ setup: { provider: chosen, assistant, pinned, providers }, onChange }) {
  const real = providers.filter(({ provider }) => provider !== TOUR);
  const inUse = real.find(({ provider }) => provider === (pinned ? chosen : assistant.provider));
  const row = (each) => html`
    <${Provider} key=${each.provider} settings=${each} inUse=${each === inUse} onChange=${onChange} />
  `;
  return html`
    <div class="stack">
      <div class="intro">
        <h2>AI provider</h2>
        <p>The model behind the assistant. A key is stored encrypted, and is never shown again.</p>
      </div>
      ${pinned && html`
        <${Notice}>The deployment gives the assistant ${pinned}. Your choice here writes SEO metadata.<//>
      `}
      <ul class="entries">${real.map(row)}</ul>
    </div>
  `;
}

function Provider(props) {
  const { settings, inUse } = props;
  const [open, setOpen] = useState(inUse);
  const whyNot = settings.enabled ? "Not set up" : "Switched off";
  const state = settings.on ? (settings.model ?? settings.defaultModel) : whyNot;
  return html`
    <li class="entry">
      <button type="button" class="entry-head" aria-expanded=${open} onClick=${() => setOpen(!open)}>
        <${Icon} name=${open ? "chevron-down" : "chevron-right"} />
        <span class="entry-text"><strong>${settings.label}</strong></span>
        <span class="muted">${state}</span>
        ${inUse ? html`<${Tag} tone="green">In use<//>` : settings.on && html`<${Tag}>Ready<//>`}
      </button>
      ${open && html`<div class="entry-body"><${ProviderForm} ...${props} /></div>`}
    </li>
  `;
}

function ProviderForm({ settings, inUse, onChange }) {
  const { provider, editable, fixed } = settings;
  const [typed, setTyped] = useState({});
  const [verdict, setVerdict] = useState(null);
  const { run, busy, error } = useAction(async (request) => {
    setVerdict(null);
    await request();
    onChange();
  });

  async function saveAndTest() {
    const size = "contextSize" in typed ? { contextSize: Number(typed.contextSize) || null } : {};
    await api.put(ROUTE, {
      providers: { [provider]: { ...typed, ...size, apiKey: typed.apiKey?.trim() || undefined } },
    });
    setTyped({ ...typed, apiKey: undefined });
    onChange();
    setVerdict(await api.post(`${ROUTE}/test`, { provider }));
  }
  async function forget() {
    await api.delete(withQuery(ROUTE, { provider }));
    setTyped({});
  }
  const askToForget = () => confirm(`Forget what is saved for ${settings.label}?`) && run(forget);
  const choose = () => run(() => api.put(ROUTE, { provider }));

  const isBegun =
    Boolean(settings.key || settings.model || settings.baseUrl) || !settings.enabled || settings.on;
  const bind = (name) => ({
    value: typed[name] ?? settings[name],
    onChange: (value) => setTyped({ ...typed, [name]: value }),
  });
  const faultAt = (name) => error?.details?.find?.(({ path }) => path.endsWith(`.${name}`))?.reason;
  const names = Object.keys(LABELS).filter((name) => editable.includes(name) || fixed.includes(name));
  const entry = (name) => html`
    <${Entry}
      label=${LABELS[name]}
      autocomplete="off"
      error=${faultSentence(LABELS[name], faultAt(name))}
      ...${hints(name, settings)}
      ...${bind(name)}
    />
  `;
  return html`
    <${Form} onSubmit=${() => run(saveAndTest)}>
      ${isBegun && !verdict && settings.problem && html`<p class="muted">${settings.problem}</p>`}
      ${names.map(entry)}
      <${Checkbox} ...${bind("enabled")}>Switched on<//>
      ${!names.some(faultAt) && html`<${Failure} error=${error} />`}
      ${verdict && html`<${Notice} tone=${verdict.ok ? "success" : "error"}>${verdict.message}<//>`}
      <div class="row">
        <${Button} type="submit" kind="primary" busy=${busy}>Save and test<//>
        ${settings.on && !inUse && html`<${Button} onClick=${choose}>Use this provider<//>`}
        ${isBegun && html`<${Button} kind="quiet end" onClick=${askToForget}>Forget…<//>`}
      </div>
    <//>
  `;
}

function hints(name, { fixed, key, needsKey, defaultModel, defaultBaseUrl }) {
  const usual = {
    apiKey: {
      type: "password",
      autocomplete: "new-password",
      placeholder: key ? "••••••••••••" : needsKey ? "" : "Optional",
      help: key && "A key is saved. Type to replace it.",
    },
    model: { placeholder: defaultModel },
    baseUrl: {
      placeholder: defaultBaseUrl,
      help: key === "saved" && "Changing this drops the saved key, unless you enter it again.",
    },
    contextSize: { type: "number", min: 1 },
  }[name];
  return fixed.includes(name) ? { ...usual, readOnly: true, help: "Set by the deployment." } : usual;
}
