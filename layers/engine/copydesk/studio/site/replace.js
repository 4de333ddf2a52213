import { api } from "../core/api.js";
import { useAction } from "../core/hooks.js";
import { html, useState } from "../core/preact.js";
import { Button, Checkbox, Entry, Form } from "../parts/controls.js";
import { CollectionPicker, LocalePicker } from "../parts/pickers.js";
import { Screen } from "../parts/screen.js";
import { Empty, Failure, Loading } from "../parts/states.js";
import { Review } from "../review/proposal.js";

const OPTIONS = { matchCase: "Match case", wholeWord: "Whole words", includeLinks: "Link addresses too" };

export function ReplaceScreen() {
  const [recipe, setRecipe] = useState({
    find: "",
    replace: "",
    matchCase: true,
    wholeWord: false,
    includeLinks: false,
  });
  const [answer, setAnswer] = useState(null);
  const preview = useAction(async () => {
    const scope = { collection: recipe.collection || undefined, locale: recipe.locale || undefined };
    setAnswer({ recipe, activity: await api.post("/api/proposals/replace", { ...recipe, ...scope }) });
  });
  const bind = (name) => ({
    value: recipe[name],
    onChange: (value) => setRecipe({ ...recipe, [name]: value }),
  });
  // A proposal for other words than the form now shows would invite the wrong confirm.
  const activity = answer?.recipe === recipe && answer.activity;
  const waiting = html`<${preview.busy ? Loading : Introduction} />`;
  return html`
    <${Screen} title="Find and replace">
      <div class="stack loose">
        <${Form} onSubmit=${preview.run}>
          <div class="pair">
            <${Entry} label="Find" required ...${bind("find")} />
            <${Entry} label="Replace with" ...${bind("replace")} />
          </div>
          <div class="row wide">
            ${Object.entries(OPTIONS).map(([name, label]) => html`<${Checkbox} ...${bind(name)}>${label}<//>`)}
          </div>
          <div class="row">
            <${CollectionPicker} any="All collections" ...${bind("collection")} />
            <${LocalePicker} any="All languages" ...${bind("locale")} />
            <${Button} type="submit" kind="${activity ? "" : "primary"} end" busy=${preview.busy}>
              Preview changes
            <//>
          </div>
        <//>
        <${Failure} error=${preview.error} />
        ${activity ? html`<${Review} activity=${activity} onCancel=${() => setAnswer(null)} />` : waiting}
      </div>
    <//>
  `;
}

function Introduction() {
  return html`
    <${Empty} icon="replace" title="Change a name everywhere at once">
      You see every change first, and can leave documents out. Nothing goes live yet.
    <//>
  `;
}
