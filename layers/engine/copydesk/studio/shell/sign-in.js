// The sign-in screen, and the notice that a sign-in has expired.

import { ApiError, accessToken, hasStatus } from "../core/api.js";
import { useAction } from "../core/hooks.js";
import { startOidcSignIn } from "../core/oidc.js";
import { html, useState } from "../core/preact.js";
import { Button } from "../parts/buttons.js";
import { Entry, Form } from "../parts/controls.js";
import { LOGO } from "../parts/icon.js";
import { Failure, Notice } from "../parts/states.js";

/** @import { SignInFailure } from "../core/session.js" */
/** @import { Oidc } from "../core/wire.js" */

const THREE_PART_TOKEN = /^[\w-]+\.[\w-]+\.[\w-]+$/;

/** @param {SignInFailure} props */
export function SignIn({ capabilities, error }) {
  const retry = () => location.reload();
  const serverFailed = error instanceof ApiError && (error.status === 0 || error.status >= 500);
  const isDown = !capabilities || serverFailed;
  const isFirstVisit = hasStatus(error, 401) && !accessToken.get();
  const way = capabilities?.oidc
    ? html`<${WithProvider} oidc=${capabilities.oidc} />`
    : html`<${WithLink} />`;
  return html`
    <main class="sign-in">
      <div class="stack">
        <img src=${LOGO} alt="" />
        <h1>${isDown ? "Studio did not start" : "Sign in to Copydesk"}</h1>
        ${!isFirstVisit && html`<${Failure} error=${error} />`}
        ${isDown ? html`<${Button} onClick=${retry}>Try again<//>` : way}
      </div>
    </main>
  `;
}

/** @param {{ oidc: Oidc }} props */
function WithProvider({ oidc }) {
  const { run, busy, error } = useAction(() => startOidcSignIn(oidc));
  return html`
    <p class="muted">You sign in with your organisation's account, and come back here.</p>
    <${Failure} error=${error} />
    <${Button} kind="primary" busy=${busy} onClick=${run}>Sign in<//>
  `;
}

function WithLink() {
  const [text, setText] = useState("");
  const { run, error } = useAction(() => {
    const link = text.replace(/\s/g, "");
    const token = link.split("#token=").at(-1) ?? "";
    if (!THREE_PART_TOKEN.test(token)) throw new Error("That is not a whole sign-in link. Copy it again.");
    accessToken.set(token);
  });
  return html`
    <p class="muted">Open the sign-in link that you were sent, or paste it here.</p>
    <${Form} onSubmit=${run}>
      <${Entry}
        label="Sign-in link"
        type="password"
        autocomplete="off"
        required
        error=${error?.message}
        value=${text}
        onChange=${setText}
      />
      <${Button} type="submit" kind="primary">Sign in<//>
    <//>
    <p class="muted">An admin makes one with <code>copydesk token --link</code>.</p>
  `;
}

/** Signing in happens in another tab, which hands this one its token, so that nothing typed here is lost. */
export function SessionEnded() {
  const again = html`<a class="button small" href=${location.pathname} target="_blank">Sign in</a>`;
  return html`
    <${Notice} tone="warning" actions=${again}>
      Your sign-in has expired. Sign in again in a new tab; what you have typed stays here.
    <//>
  `;
}
