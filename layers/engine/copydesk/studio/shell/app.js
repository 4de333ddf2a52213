import { loadAssistantStatus, panelOpen } from "../assistant/conversation.js";
import { focusWanted, Panel } from "../assistant/panel.js";
import { DocumentScreen } from "../content/document.js";
import { ListScreen, NoCollections } from "../content/list.js";
import { refKey, tokenRefused } from "../core/api.js";
import { useMedia, useShortcut } from "../core/hooks.js";
import { html, useEffect, useErrorBoundary, useLayoutEffect, useState } from "../core/preact.js";
import { collectionLink, navigate, route } from "../core/router.js";
import { collectionNamed, hasAssistant, may, session } from "../core/session.js";
import { rememberedStore, useStore } from "../core/store.js";
import { IconButton } from "../parts/controls.js";
import { Dialogs, Modal, showDialog } from "../parts/dialog.js";
import { Missing } from "../parts/screen.js";
import { Loaded } from "../parts/states.js";
import { Toast } from "../parts/toast.js";
import { SetupScreen } from "../setup/setup.js";
import { AuditScreen } from "../site/audit.js";
import { ChangesScreen } from "../site/changes.js";
import { ReplaceScreen } from "../site/replace.js";
import { Brand, Navigation } from "./navigation.js";
import { Search } from "./search.js";
import { SessionEnded, SignIn } from "./sign-in.js";

const SCREENS = new Map([
  ["content", ["viewer", ContentScreen]],
  ["audit", ["viewer", AuditScreen]],
  ["replace", ["editor", ReplaceScreen]],
  ["changes", ["editor", ChangesScreen]],
  ["setup", ["admin", SetupScreen]],
]);

// The same widths as in styles/shell.css.
const NAVIGATION_FITS = "(min-width: 820px)";
const PANEL_FITS = "(min-width: 1180px)";

const panelDismissed = rememberedStore("panelDismissed");

const focusScreen = () => document.querySelector("main").focus();

export function App() {
  const { me, error } = useStore(session);
  if (me) return html`<${Workspace} />`;
  return error && html`<${SignIn} />`;
}

function Workspace() {
  const current = useStore(route);
  const refused = useStore(tokenRefused);
  const roomy = useMedia(NAVIGATION_FITS);
  const { open, covers, toggle } = usePanel(current);
  // A link to the screen that is under the panel changes no route, but must still show that screen.
  const uncover = ({ target }) => covers && target.closest('a[href^="#/"]') && panelOpen.set(false);
  useShortcut("k", () => showDialog(Search));
  return html`
    <div class="workspace" onClick=${uncover}>
      <button type="button" class="button skip" onClick=${focusScreen}>
        Skip to the content
      </button>
      ${roomy ? html`<${Navigation} onAssistant=${toggle} />` : html`<${PhoneBar} onAssistant=${toggle} />`}
      <main tabindex="-1" hidden=${covers}>
        ${refused && html`<${SessionEnded} />`}
        <${CurrentScreen} key=${current.parts[0]} route=${current} />
      </main>
      ${open && html`<${Panel} />`}
    </div>
    <${Dialogs} />
    <${Toast} />
  `;
}

/** Beside the screen where there is room for both; otherwise in its place, until the user goes somewhere. */
function usePanel(current) {
  const fits = useMedia(PANEL_FITS);
  const open = useStore(panelOpen) && hasAssistant();
  useLayoutEffect(() => {
    if (!hasAssistant()) return;
    loadAssistantStatus();
    panelOpen.set(fits && !panelDismissed.get());
    return panelOpen.subscribe(
      () => matchMedia(PANEL_FITS).matches && panelDismissed.set(panelOpen.get() ? null : "yes"),
    );
  }, [hasAssistant()]);
  useLayoutEffect(() => {
    if (!fits) panelOpen.set(false);
  }, [current]);
  // Closing the panel takes away whatever had the focus in it.
  const wasInside = Boolean(document.activeElement?.closest(".assistant"));
  useLayoutEffect(() => {
    if (!open && wasInside) focusScreen();
  }, [open]);
  function toggle() {
    panelOpen.set(!open);
    focusWanted.set(!open);
  }
  useShortcut(hasAssistant() && "j", toggle);
  return { open, covers: open && !fits, toggle };
}

function PhoneBar({ onAssistant }) {
  const [open, setOpen] = useState(false);
  const close = () => setOpen(false);
  return html`
    <header class="phone-bar">
      <${IconButton} icon="menu" label="Menu" onClick=${() => setOpen(true)} />
      <${Brand} />
      <${IconButton} icon="search" label="Search" onClick=${() => showDialog(Search)} />
      ${hasAssistant() && html`<${IconButton} icon="sparkles" label="Assistant" onClick=${onAssistant} />`}
      ${open && html`
        <${Modal} label="Menu" kind="drawer" onClose=${close}>
          <${Navigation} onAssistant=${onAssistant} onChoose=${close} />
        <//>
      `}
    </header>
  `;
}

function CurrentScreen({ route: { parts, query } }) {
  const [error, retry] = useErrorBoundary(console.error);
  useEffect(() => error && retry(), [parts]);
  if (error) return html`<${Loaded} from=${{ error, reload: retry }} />`;
  const [role, Screen] = SCREENS.get(parts[0] ?? "content") ?? [];
  return Screen && may(role)
    ? html`<${Screen} parts=${parts.slice(1)} query=${query} />`
    : html`<${Missing} />`;
}

function ContentScreen({ parts: [name, ...slug], query }) {
  const { collections, site } = useStore(session);
  const first = collectionNamed("pages") ?? collections[0];
  useLayoutEffect(() => {
    if (!name && first) navigate(collectionLink(first.name), { replace: true });
  }, [name, first]);
  if (!name) return !first && html`<${NoCollections} />`;
  const collection = collectionNamed(name);
  if (!collection) return html`<${Missing}>This site has no collection named ${name}.<//>`;
  if (!slug.length) return html`<${ListScreen} key=${name} collection=${collection} query=${query} />`;
  const address = { collection: name, slug: slug.join("/"), locale: query.locale ?? site.defaultLocale };
  return html`
    <${DocumentScreen} key=${refKey(address)} collection=${collection} address=${address} query=${query} />
  `;
}
