import { api, contentChanged, documentUrl } from "../core/api.js";
import { useAction, useLoad } from "../core/hooks.js";
import { html, useState } from "../core/preact.js";
import { may } from "../core/session.js";
import { Button, Pager, Select } from "../parts/controls.js";
import { Icon } from "../parts/icon.js";
import { actionWords, Byline, SourceTag, Tag } from "../parts/labels.js";
import { Failure, Loaded } from "../parts/states.js";
import { toast } from "../parts/toast.js";
import { Change, pathLabel } from "../review/diff.js";

const PAGE = 25;
const PATHS_NAMED = 3;

export function History({ document, canRestore }) {
  const [offset, setOffset] = useState(0);
  const versions = useLoad(
    () => api.get(documentUrl("versions", document, { limit: PAGE, offset })),
    [document.version, offset],
  );
  const version = (item) =>
    html`<${Version} key=${item.version} item=${item} document=${document} canRestore=${canRestore} />`;
  return html`
    <${Loaded} from=${versions}>
      ${({ items, hasMore }) => html`
        <ol class="entries">${items.map(version)}</ol>
        <${Pager}
          offset=${offset}
          size=${PAGE}
          shown=${items.length}
          hasMore=${hasMore}
          onChange=${setOffset}
        />
      `}
    <//>
  `;
}

function describe({ actions, changed = [] }, document) {
  if (!changed.length || actions.includes("create")) return actionWords(actions);
  const more = changed.length > PATHS_NAMED ? ` and ${changed.length - PATHS_NAMED} more` : "";
  return `${actionWords(actions)}: ${changed
    .slice(0, PATHS_NAMED)
    .map((path) => pathLabel(document, path))
    .join(", ")}${more}`;
}

function Version({ item, document, canRestore }) {
  const [open, setOpen] = useState(item.version === document.version);
  return html`
    <li class="entry">
      <button type="button" class="entry-head" aria-expanded=${open} onClick=${() => setOpen(!open)}>
        <${Icon} name=${open ? "chevron-down" : "chevron-right"} />
        <span class="entry-text">
          <span><strong>Version ${item.version}</strong> · ${describe(item, document)}</span>
          <${Byline} of=${item} />
        </span>
        <${SourceTag} source=${item.source} />
        ${item.version === document.liveVersion && html`<${Tag} tone="green">Live<//>`}
      </button>
      ${open && html`<${Comparison} item=${item} document=${document} canRestore=${canRestore} />`}
    </li>
  `;
}

function Comparison({ item: { version, actions }, document, canRestore }) {
  const [other, setOther] = useState(version - 1);
  const [from, to] = [Math.min(other, version), Math.max(other, version)];
  const difference = useLoad(() => api.get(documentUrl("diff", document, { from, to })), [from, to]);
  const restoring = useAction(async () => {
    const { fields, body, seo } = await api.get(documentUrl("content", document, { version }));
    await api
      .put(documentUrl("content", document), { fields, body, seo, basedOnVersion: document.version })
      .finally(contentChanged);
    toast(`Version ${version} is now the latest draft`);
  });
  const others = Array.from({ length: document.version + 1 }, (_, index) => document.version - index).filter(
    (each) => each !== version,
  );
  const options = others.map((each) => [each, each ? `Compare with version ${each}` : "Show everything"]);
  const restorable = may("editor") && version !== document.version && !actions.includes("delete");
  return html`
    <div class="entry-body">
      <${Loaded} from=${difference}>${(change) => html`<${Change} change=${change} />`}<//>
      <${Failure} error=${restoring.error} />
      <div class="row">
        <${Select}
          aria-label="Compare version ${version} with"
          value=${other}
          options=${options}
          onChange=${(chosen) => setOther(Number(chosen))}
        />
        ${restorable && html`
          <${Button} icon="undo-2" busy=${restoring.busy} disabled=${!canRestore} onClick=${restoring.run}>
            Restore this version
          <//>
        `}
        ${restorable && !canRestore && html`<span class="muted">Not while the document is being edited.</span>`}
      </div>
    </div>
  `;
}
