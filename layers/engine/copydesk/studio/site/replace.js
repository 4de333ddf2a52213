// The screen that replaces a text across the site, after one review.

import { api } from "../core/api.js";
import { useAction } from "../core/hooks.js";
import { html, useState } from "../core/preact.js";
import { Button } from "../parts/buttons.js";
import { Checkbox, Entry, Form } from "../parts/controls.js";
import { CollectionPicker, LocalePicker } from "../parts/pickers.js";
import { Screen } from "../parts/screen.js";
import { Empty, Failure, Loading } from "../parts/states.js";
import { ProposalOrReason } from "../review/proposal.js";

/** @import { Activity } from "../core/wire.js" */
/** @typedef {typeof EMPTY_RECIPE} Recipe */

const EMPTY_RECIPE = {
  find: "",
  replace: "",
  matchCase: true,
  wholeWord: false,
  includeLinks: false,
  collection: "",
  locale: "",
};

export function ReplaceScreen() {
  const [recipe, setRecipe] = useState(EMPTY_RECIPE);
  const [answer, setAnswer] = useState(/** @type {{ recipe: Recipe, activity: Activity } | null} */ (null));
  const preview = useAction(async () => {
    const scope = { collection: recipe.collection || undefined, locale: recipe.locale || undefined };
    setAnswer({ recipe, activity: await api.post("/api/proposals/replace", { ...recipe, ...scope }) });
  });

  /**
   * The props that tie a control to one part of the recipe.
   * @param {keyof Recipe} name
   */
  function bind(name) {
    /** @param {string | boolean} value */
    const onChange = (value) => setRecipe({ ...recipe, [name]: value });
    return { value: recipe[name], onChange };
  }
  // A proposal for other words than the form now shows would invite the wrong confirm.
  const activity = answer?.recipe === recipe ? answer.activity : null;
  const proposal =
    activity &&
    html`
    <${ProposalOrReason} activity=${activity} onCancel=${() => setAnswer(null)} />
  `;
  const waiting = preview.busy ? html`<${Loading} />` : html`<${Introduction} />`;
  return html`
    <${Screen} title="Find and replace">
      <div class="stack loose">
        <${Form} onSubmit=${preview.run}>
          <div class="pair">
            <${Entry} label="Find" required ...${bind("find")} />
            <${Entry} label="Replace with" ...${bind("replace")} />
          </div>
          <div class="row wide">
            <${Checkbox} ...${bind("matchCase")}>Match case<//>
            <${Checkbox} ...${bind("wholeWord")}>Whole words<//>
            <${Checkbox} ...${bind("includeLinks")}>Link addresses too<//>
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
        ${proposal ?? waiting}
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
