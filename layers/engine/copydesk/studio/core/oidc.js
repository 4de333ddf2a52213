// OpenID Connect's code flow with PKCE. The ID token becomes Studio's bearer token.

import { accessToken } from "./api.js";
import { navigate } from "./router.js";

const ATTEMPT = "copydesk.signIn";
const redirectUri = () => `${location.origin}/studio/`;

function base64url(bytes) {
  const base64 = btoa(String.fromCharCode(...new Uint8Array(bytes)));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

const randomText = () => base64url(crypto.getRandomValues(new Uint8Array(32)));

export async function startOidcSignIn({ authorizationEndpoint, clientId, scopes }) {
  const attempt = { state: randomText(), verifier: randomText(), screen: location.hash };
  sessionStorage.setItem(ATTEMPT, JSON.stringify(attempt));
  const challenge = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(attempt.verifier));
  const address = new URL(authorizationEndpoint);
  const query = {
    response_type: "code",
    client_id: clientId,
    redirect_uri: redirectUri(),
    scope: scopes,
    state: attempt.state,
    code_challenge: base64url(challenge),
    code_challenge_method: "S256",
  };
  for (const [name, value] of Object.entries(query)) address.searchParams.set(name, value);
  location.assign(address);
}

/** Whether this page load was the provider's answer, and has now signed the user in. */
export async function finishOidcSignIn(oidc) {
  const answer = new URLSearchParams(location.search);
  if (!answer.has("code") && !answer.has("error")) return false;
  const attempt = JSON.parse(sessionStorage.getItem(ATTEMPT));
  sessionStorage.removeItem(ATTEMPT);
  navigate(location.pathname + (attempt?.screen ?? ""), { replace: true });
  if (attempt && answer.has("error")) throw refusal(Object.fromEntries(answer));
  if (!attempt || attempt.state !== answer.get("state")) {
    throw new Error("That sign-in was not started in this tab. Sign in again.");
  }
  accessToken.set(await redeem(oidc, answer.get("code"), attempt.verifier));
  return true;
}

async function redeem({ tokenEndpoint, clientId }, code, verifier) {
  const body = new URLSearchParams({
    grant_type: "authorization_code",
    client_id: clientId,
    redirect_uri: redirectUri(),
    code,
    code_verifier: verifier,
  });
  const tokens = await fetch(tokenEndpoint, { method: "POST", body })
    .then((response) => response.json())
    .catch(() => ({ error: "it could not be reached, or does not allow this site's address" }));
  if (!tokens.id_token) throw refusal(tokens);
  return tokens.id_token;
}

function refusal({ error = "it gave no ID token", error_description: description = error }) {
  return new Error(`The identity provider did not sign you in: ${description}`);
}
