// The dialogs that publish a review, now or at a set time.

import { api, serverNow } from "../core/api.js";
import { html, useEffect, useState } from "../core/preact.js";
import { useStore } from "../core/store.js";
import { Entry, Select } from "../parts/controls.js";
import { ActionDialog, closeDialog, Dialog, STAY_OPEN, showDialog } from "../parts/dialog.js";
import { toast } from "../parts/toast.js";
import { decisionOn, decisions } from "../review/decisions.js";
import { ProposalOrReason } from "../review/proposal.js";
import { isPending } from "../review/requests.js";
import { PullRequestWarning, SUBMITTED } from "../sync/notices.js";
import { usesPullRequests } from "../sync/status.js";
import { clockTimeAt, inOwnZone, instantsAt, nextMorning, zoneName } from "./times.js";

/** @import { Activity } from "../core/wire.js" */
/** @import { OpenReview } from "./open-review.js" */

const LATEST_TIME = "9999-12-30T00:00";

/**
 * Shows the card whose confirm publishes the review, or schedules it. Returns whether there is one.
 * @param {OpenReview} opened
 * @param {string} [at]
 */
export async function proposePublishing(opened, at) {
  /** @type {Activity | null} */
  const activity = await opened.attempt((revision) => api.post(`${opened.url}/publish`, { revision, at }));
  if (activity) showDialog(PublishDialog, { activity, at });
  return activity !== null;
}

/** @param {{ activity: Activity, at?: string }} props */
function PublishDialog({ activity, at }) {
  useStore(decisions);
  const decision = isPending(activity) ? decisionOn(activity) : undefined;
  const hasFailures = decision?.results?.some(({ status }) => status === "failed");
  const isSubmitted = decision?.state === "submitted";
  const succeeded = isSubmitted || (decision?.state === "confirmed" && !hasFailures);
  useEffect(() => {
    if (!succeeded) return;
    closeDialog();
    if (isSubmitted) toast(SUBMITTED);
    else toast(at ? "Scheduled" : "Published");
  }, [succeeded]);
  // The server's summary gives the time as it was sent, which is not how anyone reads one.
  const card = at ? { ...activity, summary: activity.summary.replace(at, inOwnZone(at)) } : activity;
  return html`
    <${Dialog} title=${at ? "Schedule this review" : "Publish this review"} kind="wide">
      <${PullRequestWarning} />
      <div tabindex="-1" autofocus>
        <${ProposalOrReason} activity=${card} ofReview onCancel=${closeDialog} />
      </div>
    <//>
  `;
}

/** @param {{ opened: OpenReview, current?: string }} props */
export function ScheduleDialog({ opened, current }) {
  const suggested = current ? Date.parse(current) : nextMorning(serverNow());
  const [clockTime, setClockTime] = useState(clockTimeAt(suggested));
  const [preferred, setPreferred] = useState("");
  const instants = instantsAt(clockTime);
  const at = instants.includes(preferred) ? preferred : instants.at(0);
  const fault = faultOf(clockTime, at);

  async function propose() {
    const isProposed = await proposePublishing(opened, at);
    return isProposed ? STAY_OPEN : undefined;
  }
  const whichOfTwo = html`
    <${Entry}
      as=${Select}
      label="Which one?"
      help="The clocks go back that night, so this time comes twice."
      options=${instants.map((instant) => [instant, inOwnZone(instant)])}
      value=${at}
      onChange=${setPreferred}
    />
  `;
  return html`
    <${ActionDialog} title="Choose a time" label="Continue" disabled=${!at || Boolean(fault)} action=${propose}>
      <${Entry}
        type="datetime-local"
        label=${usesPullRequests() ? "Open the pull request at" : "Go live at"}
        help="In your time zone, ${zoneName()}${at ? `: ${inOwnZone(at)}` : ""}."
        error=${fault}
        max=${LATEST_TIME}
        autofocus
        value=${clockTime}
        onChange=${setClockTime}
      />
      ${instants.length > 1 && whichOfTwo}
      <p class="muted">If a document conflicts by then, nothing goes live, and Studio tells you.</p>
    <//>
  `;
}

/**
 * @param {string} clockTime
 * @param {string | undefined} at
 */
function faultOf(clockTime, at) {
  if (!clockTime) return undefined;
  if (!at) return `The clocks go forward that night in ${zoneName()}, and skip this time. Choose another.`;
  const thisMinute = new Date(serverNow()).setUTCSeconds(0, 0);
  return Date.parse(at) < thisMinute ? "That time has passed. Choose a later one." : undefined;
}
