import { ask, exchanges } from "../assistant/conversation.js";
import { api } from "../core/api.js";
import { useContent } from "../core/hooks.js";
import { html, useState } from "../core/preact.js";
import { setQuery } from "../core/router.js";
import { hasAssistant, may } from "../core/session.js";
import { useStore } from "../core/store.js";
import { count, inWords, number } from "../core/words.js";
import { Button } from "../parts/controls.js";
import { Icon, TONE_ICONS } from "../parts/icon.js";
import { DocumentLink, refName } from "../parts/labels.js";
import { CollectionPicker, LocalePicker } from "../parts/pickers.js";
import { Screen } from "../parts/screen.js";
import { Empty, Loaded, Notice } from "../parts/states.js";

const SEVERITIES = { error: "Errors", warning: "Warnings", info: "Notes" };
const CHECK_NAMES = {
  missing_alt: "Image without alt text",
  orphan: "No link leads here",
  skipped_heading: "Skipped heading level",
  unchecked_link: "Link that cannot be checked",
};
const SHOWN_AT_FIRST = 5;
const SHOWN_AT_A_TIME = 50;

const checkName = (check) => CHECK_NAMES[check] ?? inWords(check);

export function AuditScreen({ query: { collection, locale } }) {
  const filters = html`
    <${CollectionPicker}
      any="All collections"
      value=${collection}
      onChange=${(chosen) => setQuery({ collection: chosen })}
    />
    <${LocalePicker} any="All languages" value=${locale} onChange=${(chosen) => setQuery({ locale: chosen })} />
  `;
  return html`
    <${Screen} title="Audit" actions=${filters}>
      <${Audit} key="${collection} ${locale}" scope=${{ collection, locale }} />
    <//>
  `;
}

function Audit({ scope }) {
  const audit = useContent(() => api.get("/api/audit", scope));
  return html`<${Loaded} from=${audit}>${(report) => html`<${Report} ...${report} />`}<//>`;
}

function Report({ checked, counts, findings, omitted }) {
  if (!findings.length) {
    return html`
      <${Empty} icon="circle-check" title="Nothing to fix">The audit checked ${count(checked, "page")}.<//>
    `;
  }
  const groups = Map.groupBy(findings, ({ severity, check }) => `${severity} ${check}`);
  const figure = (severity) => html`
    <div>
      <dt><${Icon} name=${TONE_ICONS[severity]} tone=${severity} />${SEVERITIES[severity]}</dt>
      <dd>${number(counts[severity])}</dd>
    </div>
  `;
  return html`
    <div class="stack loose">
      <dl class="figures">
        <div><dt>Pages checked</dt><dd>${number(checked)}</dd></div>
        ${Object.keys(SEVERITIES).map(figure)}
      </dl>
      ${omitted > 0 && html`
        <${Notice}>The last ${number(omitted)} are not listed. Choose a collection or a language to see them.<//>
      `}
      ${[...groups].map(([key, found]) => html`<${Check} key=${key} findings=${found} />`)}
    </div>
  `;
}

function Check({ findings }) {
  const [shown, setShown] = useState(SHOWN_AT_FIRST);
  const [{ severity, check }] = findings;
  const left = findings.length - shown;
  return html`
    <section class="card check">
      <div class="card-head">
        <h2>
          <${Icon} name=${TONE_ICONS[severity]} tone=${severity} />
          <span class="unseen">${severity}: </span>
          ${checkName(check)}
        </h2>
        <span class="muted">${number(findings.length)}</span>
      </div>
      <ul>${findings.slice(0, shown).map((finding) => html`<${Finding} finding=${finding} />`)}</ul>
      ${left > 0 && html`
        <div class="card-foot">
          <div>
            <${Button} kind="small" onClick=${() => setShown(shown + SHOWN_AT_A_TIME)}>
              Show more (${number(left)} left)
            <//>
          </div>
        </div>
      `}
    </section>
  `;
}

function Finding({ finding }) {
  return html`
    <li>
      <div><${DocumentLink} to=${finding} /><p>${finding.message}</p></div>
      ${hasAssistant() && may("editor") && html`<${Fix} finding=${finding} />`}
    </li>
  `;
}

/** A finding quotes its document, so it travels as context, which the server treats as untrusted. */
function Fix({ finding: { collection, slug, locale, check, message } }) {
  const latest = useStore(exchanges).at(-1);
  const context = { collection, slug, locale, finding: { check, message } };
  const question = `Fix this audit finding: ${checkName(check).toLowerCase()}.`;
  return html`
    <${Button}
      kind="small"
      icon="sparkles"
      title="Ask the assistant to fix this"
      disabled=${latest && !latest.done}
      onClick=${() => ask(question, context)}
    >
      Fix<span class="unseen"> ${refName(context)} with the assistant</span>
    <//>
  `;
}
