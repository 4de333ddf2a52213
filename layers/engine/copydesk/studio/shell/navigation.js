import { panelOpen } from "../assistant/conversation.js";
import { html } from "../core/preact.js";
import { route } from "../core/router.js";
import { hasAssistant, session, signOut } from "../core/session.js";
import { rememberedStore, useStore } from "../core/store.js";
import { MODIFIER, sentence } from "../core/words.js";
import { IconButton } from "../parts/controls.js";
import { showDialog } from "../parts/dialog.js";
import { Icon, LOGO } from "../parts/icon.js";
import { places } from "./places.js";
import { Search } from "./search.js";

const THEMES = { system: ["monitor", "light"], light: ["sun", "dark"], dark: ["moon", "system"] };

const theme = rememberedStore("theme");
const applyTheme = () => (document.documentElement.dataset.theme = theme.get() ?? "system");
theme.subscribe(applyTheme);
applyTheme();

export function Brand() {
  return html`<a class="brand" href="#/"><img src=${LOGO} alt="" /><span>${session.get().site.name}</span></a>`;
}

export function Navigation({ onAssistant, onChoose }) {
  const path = useStore(route).hash.split("?")[0];
  const open = useStore(panelOpen);
  const link = ({ href, label, icon }) => html`
    <a class="place" href=${href} aria-current=${`${path}/`.startsWith(`${href}/`) && "page"}>
      <${Icon} name=${icon} /><span>${label}</span>
    </a>
  `;
  const group = ([heading, links]) =>
    links.length > 0 && html`<p class="places-heading">${heading}</p>${links.map(link)}`;
  return html`
    <nav class="navigation" aria-label="Main">
      <${Brand} />
      <div class="places" onClick=${onChoose}>
        <button type="button" class="place" onClick=${() => showDialog(Search)}>
          <${Icon} name="search" /><span>Search</span><kbd aria-hidden="true">${MODIFIER}K</kbd>
        </button>
        ${hasAssistant() && html`
          <button type="button" class="place" aria-expanded=${open} onClick=${onAssistant}>
            <${Icon} name="sparkles" /><span>Assistant</span><kbd aria-hidden="true">${MODIFIER}J</kbd>
          </button>
        `}
        ${Object.entries(places()).map(group)}
      </div>
      <${Account} />
    </nav>
  `;
}

function Account() {
  const { me, capabilities } = session.get();
  const chosen = useStore(theme) ?? "system";
  const [icon, next] = THEMES[chosen];
  return html`
    <div class="account">
      <div><span title=${me.email}>${me.email}</span><span class="muted">${sentence(me.role)}</span></div>
      <${IconButton} icon=${icon} label="Theme: ${chosen}" onClick=${() => theme.set(next)} />
      ${capabilities.authMode !== "none" && html`
        <${IconButton} icon="log-out" label="Sign out" onClick=${signOut} />
      `}
    </div>
  `;
}
