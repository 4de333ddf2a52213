import { html } from "../core/preact.js";
import { may } from "../core/session.js";
import { directionOf } from "../core/text.js";
import { number } from "../core/words.js";
import { Button, CopyButton } from "../parts/controls.js";
import { Icon, Spinner, TONE_ICONS } from "../parts/icon.js";
import { DocumentLink, Linked, namesItsDocument, plainly } from "../parts/labels.js";
import { Markdown } from "../parts/markdown.js";
import { Notice } from "../parts/states.js";
import { Change, Flags } from "../review/diff.js";
import { ConfirmAll, Proposal, Rejected } from "../review/proposal.js";
import { ask } from "./conversation.js";
import { activitiesOf } from "./history.js";

const LINKS_SHOWN = 5;
const STEP_ICONS = { done: "check", failed: TONE_ICONS.error, proposed: TONE_ICONS.info };
const SETUP_FAULTS = ["llm_unconfigured", "llm_credential_missing", "auth", "tools_unsupported"];
const ENDINGS = {
  aborted: "Stopped.",
  max_tokens: "The answer reached its length limit. Ask the assistant to continue.",
  refusal: "The model declined to answer.",
};

export function Exchange({ exchange, last }) {
  const { question, parts, done, error, usage, scripted } = exchange;
  const thinking = !done && !parts.at(-1)?.label;
  return html`
    <article class="exchange" aria-busy=${!done}>
      <p class="question" dir=${directionOf(question)}><span class="unseen">You: </span>${question}</p>
      ${parts.map((part, index) => html`<${Part} key=${part.activity ?? index} done=${done} ...${part} />`)}
      ${thinking && html`<p class="thinking" role="status" aria-label="Working"><i /><i /><i /></p>`}
      ${error && done !== "aborted" && html`<${Fault} exchange=${exchange} last=${last} />`}
      ${done && html`<${ConfirmAll} activities=${activitiesOf(exchange)} />`}
      <p class="reply-foot">
        <span>${ENDINGS[done]}</span>
        <span>
          ${scripted
            ? parts.length > 0 && "Scripted reply"
            : usage && `${number(usage.inputTokens)} tokens in, ${number(usage.outputTokens)} out`}
        </span>
      </p>
    </article>
  `;
}

function Part({ text, label, activity, done }) {
  if (text) return html`<${Markdown} text=${text} />`;
  if (activity?.pending) return html`<${Proposal} activity=${activity} ready=${Boolean(done)} />`;
  if (activity) return html`<${Step} activity=${activity} />`;
  return html`<p class="step">${done ? html`<${Icon} name="x" />` : html`<${Spinner} />`}${label}</p>`;
}

function Step({
  activity: { status, summary, documents = [], changes, findings, proposal, flags, rejected },
}) {
  const links = namesItsDocument(summary, documents) ? [] : documents;
  const hidden = links.length - LINKS_SHOWN;
  return html`
    <div class="step">
      <${Icon} name=${STEP_ICONS[status]} tone=${status === "failed" ? "error" : ""} />
      <div>
        <${Linked} text=${summary} refs=${documents} />
        <span class="step-links">
          ${links.slice(0, LINKS_SHOWN).map((ref) => html`<${DocumentLink} to=${ref} />`)}
          ${hidden > 0 && `and ${number(hidden)} more`}
        </span>
      </div>
    </div>
    ${changes?.length > 0 && html`<${Saved} changes=${changes} flags=${flags} />`}
    ${findings?.length > 0 && html`<${Findings} findings=${findings} />`}
    ${proposal && html`<${Copyable} documents=${documents} ...${proposal} />`}
    <${Rejected} rejected=${rejected} />
  `;
}

function Saved({ changes, flags }) {
  return html`
    <details class="card saved" open>
      <summary>Saved as a draft</summary>
      <${Flags} flags=${flags} />
      ${changes.map((change) => html`<${Change} change=${change} />`)}
    </details>
  `;
}

function Findings({ findings }) {
  const finding = ({ severity, message, ...ref }) => html`
    <li>
      <${Icon} name=${TONE_ICONS[severity]} tone=${severity} />
      <span>
        <span class="unseen">${severity}: </span>${message} ${ref.slug && html`<${DocumentLink} to=${ref} />`}
      </span>
    </li>
  `;
  return html`<ul class="card findings" aria-label="Findings" tabindex="0">${findings.map(finding)}</ul>`;
}

function Copyable({ title, items, documents }) {
  const item = ({ label, text }) => html`
    <li>
      <div class="diff-label">${plainly(label, documents)}<${CopyButton} text=${text} label=${label} /></div>
      <p dir=${directionOf(text)}>${text}</p>
    </li>
  `;
  return html`
    <div class="card copyable">
      <div class="card-head"><h3>${title}</h3></div>
      <ul>${items.map(item)}</ul>
    </div>
  `;
}

function Fault({ exchange: { error, question, context }, last }) {
  const retry = last && html`<${Button} kind="small" onClick=${() => ask(question, context)}>Try again<//>`;
  const setup = SETUP_FAULTS.includes(error.code) && may("admin") && html`<${SetupLink} />`;
  const actions = (setup || retry) && [setup, retry];
  return html`<${Notice} tone="error" actions=${actions}>${error.message}<//>`;
}

export const SetupLink = () =>
  html`<a class="button small" href="#/setup/provider">Open Setup › AI provider</a>`;
