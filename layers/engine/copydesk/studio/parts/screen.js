import { html, useEffect } from "../core/preact.js";
import { session } from "../core/session.js";
import { Icon } from "./icon.js";
import { Empty } from "./states.js";

/** A bar with the title and actions, an optional `toolbar` below it, and a body that scrolls. */
export function Screen({ title, parent, status, actions, toolbar, width = "", children }) {
  useEffect(() => {
    document.title = `${title} · ${session.get().site.name}`;
  }, [title]);
  return html`
    <header class="screen-bar">
      ${parent && html`
        <a class="screen-parent" href=${parent.href} aria-label=${parent.label}>
          <${Icon} name="arrow-left" /><span>${parent.label}</span>
        </a>
      `}
      <div class="screen-title">
        <h1 dir="auto">${title}</h1>
        ${status}
      </div>
      <div class="row">${actions}</div>
    </header>
    ${toolbar && html`<div class="toolbar">${toolbar}</div>`}
    <div class="screen-body" tabindex="0"><div class="page ${width}">${children}</div></div>
  `;
}

/** Links between a screen's views. `tabs` is a list of `[href, label]`. */
export function Tabs({ label, tabs, current }) {
  const tab = ([href, text]) => html`<a href=${href} aria-current=${href === current && "page"}>${text}</a>`;
  return html`<nav class="tabs" aria-label=${label}>${tabs.map(tab)}</nav>`;
}

export function Missing({
  title = "Nothing here",
  children = "This address is wrong, or is for another role.",
}) {
  const back = html`<a class="button" href="#/">Back to the content</a>`;
  return html`
    <${Screen} title="Not found"><${Empty} icon="search" title=${title} action=${back}>${children}<//><//>
  `;
}
