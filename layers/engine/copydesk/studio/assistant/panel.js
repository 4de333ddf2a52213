import { html, useLayoutEffect, useRef } from "../core/preact.js";
import { route } from "../core/router.js";
import { collectionNamed, may } from "../core/session.js";
import { createStore, useStore } from "../core/store.js";
import { labelOf, number } from "../core/words.js";
import { Button, Form, IconButton, Select, TextArea } from "../parts/controls.js";
import { Icon } from "../parts/icon.js";
import { refName, Tag } from "../parts/labels.js";
import { Empty, Loaded } from "../parts/states.js";
import * as conversation from "./conversation.js";
import { Exchange, SetupLink } from "./reply.js";

const { ask, assistantStatus, exchanges, panelOpen, pickedProvider, screenContext } = conversation;

const FOR_A_DOCUMENT = [
  "Check the SEO of this page",
  "Summarise this page",
  "Suggest three better titles for this page",
];
const FOR_THE_SITE = [
  "What should I fix first on this site?",
  "Which pages have no description?",
  "Which drafts are waiting?",
];

const WELCOME = {
  title: "What shall we work on?",
  text: "Ask for a draft, a rewrite or an SEO check. Nothing is replaced or published until you confirm it.",
};
const TOUR_WELCOME = {
  title: "Take the tour",
  text: "No model is set up, so these requests have scripted replies. The tools, diffs and saves are real.",
};

// Kept outside the panel, so that closing it does not lose half a question.
const unsent = createStore("");

/** Set when the user opens the panel. The message box takes the focus as soon as it is there. */
export const focusWanted = createStore(false);

export function Panel() {
  const status = useStore(assistantStatus);
  const all = useStore(exchanges);
  const busy = all.length > 0 && !all.at(-1).done;
  const { configured, scripted } = status.data ?? {};
  return html`
    <aside
      class="assistant"
      aria-label="Assistant"
      onKeyDown=${({ key, isComposing }) => key === "Escape" && !isComposing && panelOpen.set(false)}
    >
      <div class="screen-bar">
        <div class="screen-title">
          <h2>Assistant</h2>
          ${scripted && html`<${Tag} tone="amber">Scripted tour<//>`}
        </div>
        <div class="row">
          ${configured && html`<${ProviderPicker} ...${status.data} />`}
          ${all.length > 0 && html`
            <${IconButton}
              icon="square-pen"
              label="New conversation"
              disabled=${busy}
              onClick=${() => exchanges.set([])}
            />
          `}
          <${IconButton} icon="x" label="Close the assistant" onClick=${() => panelOpen.set(false)} />
        </div>
      </div>
      <${Loaded} from=${{ ...status, reload: conversation.loadAssistantStatus }}>
        ${(data) =>
          configured || scripted || all.length
            ? html`
              <${Log} all=${all} busy=${busy} scripted=${scripted} />
              <${Composer} busy=${busy} stopping=${all.at(-1)?.stopping} status=${data} />
            `
            : html`<${Unconfigured} error=${data.error} />`}
      <//>
    </aside>
  `;
}

function Unconfigured({ error }) {
  return html`
    <${Empty}
      icon="sparkles"
      title="The assistant needs a model"
      action=${may("admin") && html`<${SetupLink} />`}
    >
      ${error}
    <//>
  `;
}

function ProviderPicker({ provider, providers = [] }) {
  useStore(pickedProvider);
  if (providers.length < 2) return null;
  return html`
    <${Select}
      aria-label="AI provider"
      value=${conversation.answeringProvider()}
      options=${providers.map((each) => [each.provider, each.label])}
      onChange=${(name) => pickedProvider.set(name === provider ? null : name)}
    />
  `;
}

function Log({ all, busy, scripted }) {
  const log = useRef(null);
  const following = useRef(true);
  useLayoutEffect(() => {
    following.current = true;
  }, [all.length]);
  // Follow the answer down, but no further than its question, and not once the reader has scrolled.
  useLayoutEffect(() => {
    const latest = [...log.current.querySelectorAll(".exchange")].at(-1);
    if (following.current && latest) log.current.scrollTop = latest.offsetTop;
  }, [all]);
  const leave = () => (following.current = false);
  // A suggestion goes once it is chosen, and would take the focus with it.
  function choose(question) {
    log.current.focus();
    ask(question);
  }
  return html`
    <div
      class="log"
      role="log"
      aria-label="Conversation"
      tabindex="0"
      ref=${log}
      onWheel=${leave}
      onPointerDown=${leave}
      onKeyDown=${leave}
    >
      ${all.length === 0 && html`<${Welcome} scripted=${scripted} />`}
      ${all.map(
        (exchange, index) => html`
          <${Exchange} exchange=${exchange} last=${index === all.length - 1} />
        `,
      )}
      ${!busy && html`<${Suggestions} all=${all} scripted=${scripted} onChoose=${choose} />`}
    </div>
  `;
}

function Welcome({ scripted }) {
  const { title, text } = scripted ? TOUR_WELCOME : WELCOME;
  return html`
    <div class="welcome">
      <span class="empty-icon"><${Icon} name="sparkles" /></span>
      <h3>${title}</h3>
      <p>${text}</p>
      ${scripted && may("admin") && html`<a href="#/setup/provider">Connect a model in Setup</a>`}
    </div>
  `;
}

function Suggestions({ all, scripted, onChoose }) {
  const usual = screenContext(useStore(route))?.slug ? FOR_A_DOCUMENT : FOR_THE_SITE;
  const offered = scripted?.examples ?? (all.length ? [] : usual);
  const left = offered.filter((text) => !all.some(({ question }) => question === text));
  const suggestion = (text) => html`
    <button type="button" key=${text} onClick=${() => onChoose(text)}>
      ${text}<${Icon} name="arrow-right" />
    </button>
  `;
  return (
    left.length > 0 &&
    html`<div class="suggestions" role="group" aria-label="Suggestions">${left.map(suggestion)}</div>`
  );
}

function Composer({ busy, stopping, status: { limits } }) {
  const text = useStore(unsent);
  const context = screenContext(useStore(route));
  const excess = [...text].length - (limits?.maxInputChars ?? Infinity);
  const ready = text.trim() && excess <= 0 && conversation.canAsk();
  const wanted = useStore(focusWanted);
  useLayoutEffect(() => {
    if (wanted) document.getElementById("composer").focus();
    focusWanted.set(false);
  }, [wanted]);
  function submit() {
    if (!ready) return;
    unsent.set("");
    ask(text.trim());
  }
  function keyDown(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    submit();
  }
  return html`
    <${Form} class="composer" onSubmit=${submit}>
      <${TextArea}
        id="composer"
        aria-label="Message"
        placeholder="Ask the assistant…"
        rows="1"
        value=${text}
        onChange=${unsent.set}
        onKeyDown=${keyDown}
      />
      <div class="composer-foot">
        ${excess > 0
          ? html`<span class="field-error" role="alert">Too long by ${number(excess)} characters.</span>`
          : html`<${Context} context=${context} />`}
        ${busy
          ? html`<${Button} kind="small" icon="square" busy=${stopping} onClick=${conversation.stop}>Stop<//>`
          : html`
            <${IconButton}
              type="submit"
              kind="primary small"
              icon="arrow-up"
              label="Send"
              disabled=${!ready}
            />
          `}
      </div>
    <//>
  `;
}

function Context({ context }) {
  const collection = collectionNamed(context?.collection);
  const name = context?.slug ? refName(context) : collection ? labelOf(collection) : "Whole site";
  return html`
    <span class="context" title="The assistant is told what you are looking at">
      <${Icon} name=${context?.slug ? "file-text" : collection ? "files" : "globe"} /><span>${name}</span>
    </span>
  `;
}
