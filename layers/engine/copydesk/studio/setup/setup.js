import { html } from "../core/preact.js";
import { hasAssistant } from "../core/session.js";
import { Missing, Screen, Tabs } from "../parts/screen.js";
import { Providers } from "./providers.js";
import { Schema } from "./schema.js";
import { StyleGuide } from "./style.js";
import { Usage } from "./usage.js";

const VIEWS = [
  { name: "provider", label: "AI provider", View: Providers, forAssistant: true },
  { name: "style", label: "Style guide", View: StyleGuide },
  { name: "usage", label: "Usage", View: Usage, forAssistant: true },
  { name: "schema", label: "Schema", View: Schema },
];

const linkTo = ({ name }) => `#/setup/${name}`;

export function SetupScreen({ parts: [name], query }) {
  const views = VIEWS.filter(({ forAssistant }) => !forAssistant || hasAssistant());
  const current = name ? views.find((view) => view.name === name) : views[0];
  if (!current) return html`<${Missing} />`;
  const tabs = html`
    <${Tabs} label="Setup" tabs=${views.map((view) => [linkTo(view), view.label])} current=${linkTo(current)} />
  `;
  return html`<${Screen} title="Setup" toolbar=${tabs}><${current.View} query=${query} /><//>`;
}
