// What to say when git stands between a publish and the site: a pull request, or a conflict.

import { ApiError } from "../core/api.js";
import { html } from "../core/preact.js";
import { Button } from "../parts/buttons.js";
import { closeDialog, Dialog, STAY_OPEN, showDialog } from "../parts/dialog.js";
import { reviewLink } from "../reviews/links.js";
import { usesPullRequests } from "./status.js";

export const SUBMITTED = "Submitted as a pull request. The site changes when that is merged.";

/** For a dialog whose action changes what is live. */
export function PullRequestWarning() {
  return (
    usesPullRequests() && html`<p>This opens a pull request, and nothing changes until that is merged.</p>`
  );
}

/**
 * For an `ActionDialog`'s action to return. It puts another dialog in that one's place.
 * @param {string} reviewId
 */
export function saySubmitted(reviewId) {
  showDialog(ReviewPointer, { title: "Waiting for a merge", message: SUBMITTED, reviewId });
  return STAY_OPEN;
}

/**
 * As `saySubmitted`, for a publish that a conflict with the repository refused. Other errors are thrown on.
 * @param {unknown} error
 */
export function sayGitConflict(error) {
  if (!(error instanceof ApiError) || error.code !== "git_conflict") throw error;
  const { reviewId } = /** @type {{ reviewId: string }} */ (error.details);
  showDialog(ReviewPointer, { title: "A conflict comes first", message: error.message, reviewId });
  return STAY_OPEN;
}

/** @param {{ title: string, message: string, reviewId: string }} props */
function ReviewPointer({ title, message, reviewId }) {
  return html`
    <${Dialog} title=${title}>
      <p>${message}</p>
      <div class="dialog-actions">
        <${Button} onClick=${closeDialog}>Stay here<//>
        <a class="button primary" href=${reviewLink(reviewId)}>Open the review</a>
      </div>
    <//>
  `;
}
