// The screen that replaces a text across the site, after one review.

import { api } from "../core/api.js";
import { useAction } from "../core/hooks.js";
import { html, useEffect } from "../core/preact.js";
import { useStore } from "../core/store.js";
import { Button } from "../parts/buttons.js";
import { Checkbox, Entry, Form } from "../parts/controls.js";
import { CollectionPicker, LocalePicker } from "../parts/pickers.js";
import { Screen } from "../parts/screen.js";
import { Empty, Failure, Loading } from "../parts/states.js";
import { decisionOn, forget, isOpen, record } from "../review/decisions.js";
import { ProposalOrReason } from "../review/proposal.js";
import { isPending } from "../review/requests.js";
import { tabStore } from "../review/tab-store.js";

/** @import { Activity } from "../core/wire.js" */
/** @typedef {typeof EMPTY_RECIPE} Recipe */
/** @typedef {{ recipe: Recipe, activity: Activity }} Answer */

const EMPTY_RECIPE = {
  find: "",
  replace: "",
  matchCase: true,
  wholeWord: false,
  includeLinks: false,
  collection: "",
  locale: "",
};

const typedRecipe = tabStore("recipe", EMPTY_RECIPE);
const latestAnswer = tabStore("replacement", /** @type {Answer | null} */ (null));

/**
 * Takes a new answer in place of the last. What was unticked for the same words stays so.
 * @param {Answer | null} answer
 */
function setAnswer(answer) {
  const earlier = latestAnswer.get();
  latestAnswer.set(answer);
  if (!earlier || !isPending(earlier.activity)) return;
  const decision = decisionOn(earlier.activity);
  const isAskedAgain = isOpen(decision) && answer?.recipe.find === earlier.recipe.find;
  if (isAskedAgain && isPending(answer.activity)) record(answer.activity, { skipped: decision.skipped });
  forget(earlier.activity);
}

/** Only a card that still waits is there when the user comes back. */
function clearIfSettled() {
  const activity = latestAnswer.get()?.activity;
  if (!activity || (isPending(activity) && isOpen(decisionOn(activity)))) return;
  setAnswer(null);
  typedRecipe.set(EMPTY_RECIPE);
}

export function ReplaceScreen() {
  const recipe = useStore(typedRecipe);
  const answer = useStore(latestAnswer);
  useEffect(() => clearIfSettled, []);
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
    const onChange = (value) => typedRecipe.set({ ...recipe, [name]: value });
    return { value: recipe[name], onChange };
  }
  // A proposal for other words than the form now shows would invite the wrong confirm.
  const isForThisForm = JSON.stringify(answer?.recipe) === JSON.stringify(recipe);
  const activity = isForThisForm ? answer?.activity : undefined;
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
