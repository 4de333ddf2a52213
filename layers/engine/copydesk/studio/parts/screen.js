// The frame that every screen is drawn in.

import { html, useEffect } from "../core/preact.js";
import { currentSession } from "../core/session.js";
import { Icon } from "./icon.js";
import { Empty } from "./states.js";

/** @import { Children } from "../core/preact.js" */
/** @typedef {{ href: string, label: string }} Link */

/**
 * A bar with the title and actions, above a body that scrolls.
 * @param {object} props
 * @param {string} props.title
 * @param {Link} [props.parent]
 * @param {Children} [props.status]
 * @param {Children} [props.actions]
 * @param {Children} [props.toolbar]
 * @param {Children} [props.notice] Stays in sight however far the body is scrolled.
 * @param {"" | "full"} [props.width]
 * @param {Children} props.children
 */
export function Screen({ title, parent, status, actions, toolbar, notice, width = "", children }) {
  useEffect(() => {
    document.title = `${title} · ${currentSession().site.name}`;
  }, [title]);
  return html`
    <header class="screen-bar">
      ${parent && html`<${ParentLink} ...${parent} />`}
      <div class="screen-title">
        <h1 dir="auto">${title}</h1>
        ${status}
      </div>
      <div class="row">${actions}</div>
    </header>
    ${toolbar && html`<div class="toolbar">${toolbar}</div>`}
    ${notice && html`<div class="screen-notice">${notice}</div>`}
    <div class="screen-body" tabindex="0"><div class="page ${width}">${children}</div></div>
  `;
}

/** @param {Link} props */
function ParentLink({ href, label }) {
  return html`
    <a class="screen-parent" href=${href} aria-label=${label}>
      <${Icon} name="arrow-left" /><span>${label}</span>
    </a>
  `;
}

/**
 * Links between a screen's views. `current` is the address of the one on show.
 * @param {{ label: string, tabs: Link[], current: string }} props
 */
export function Tabs({ label, tabs, current }) {
  const links = tabs.map(
    (tab) => html`<a href=${tab.href} aria-current=${tab.href === current && "page"}>${tab.label}</a>`,
  );
  return html`<nav class="tabs" aria-label=${label}>${links}</nav>`;
}

/** @param {{ children?: Children }} props */
export function Missing({ children = "This address is wrong, or is for another role." }) {
  const back = html`<a class="button" href="#/">Back to the content</a>`;
  return html`
    <${Screen} title="Not found">
      <${Empty} icon="search" title="Nothing here" action=${back}>${children}<//>
    <//>
  `;
}
