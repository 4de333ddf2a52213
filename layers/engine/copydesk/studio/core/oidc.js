// Signs in by OpenID Connect's code flow with PKCE. The ID token becomes Studio's bearer token.

import { accessToken } from "./api.js";
import { navigate } from "./router.js";

/** @import { Oidc } from "./wire.js" */
/** @typedef {{ state: string, verifier: string, screen: string }} Attempt */

const ATTEMPT_KEY = "copydesk.signIn";
const REDIRECT_URI = `${location.origin}/studio/`;

/**
 * Sends the browser to the identity provider.
 * @param {Oidc} oidc
 */
export async function startOidcSignIn({ authorizationEndpoint, clientId, scopes }) {
  /** @type {Attempt} */
  const attempt = { state: randomText(), verifier: randomText(), screen: location.hash };
  sessionStorage.setItem(ATTEMPT_KEY, JSON.stringify(attempt));
  const challenge = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(attempt.verifier));
  const query = {
    response_type: "code",
    client_id: clientId,
    redirect_uri: REDIRECT_URI,
    scope: scopes,
    state: attempt.state,
    code_challenge: base64url(new Uint8Array(challenge)),
    code_challenge_method: "S256",
  };
  const address = new URL(authorizationEndpoint);
  for (const [name, value] of Object.entries(query)) address.searchParams.set(name, value);
  location.assign(address);
}

/**
 * Signs the user in if this page load is the provider's answer. Returns whether it was.
 * @param {Oidc} oidc
 */
export async function finishOidcSignIn(oidc) {
  const answer = Object.fromEntries(new URLSearchParams(location.search));
  if (!("code" in answer || "error" in answer)) return false;

  /** @type {Attempt | null} */
  const attempt = JSON.parse(sessionStorage.getItem(ATTEMPT_KEY) ?? "null");
  sessionStorage.removeItem(ATTEMPT_KEY);
  navigate(location.pathname + (attempt?.screen ?? ""), { replace: true });
  if (attempt && "error" in answer) throw refusal(answer);
  if (!attempt || attempt.state !== answer.state) {
    throw new Error("That sign-in was not started in this tab. Sign in again.");
  }
  accessToken.set(await redeem(oidc, answer.code, attempt.verifier));
  return true;
}

/**
 * Exchanges the provider's code for an ID token.
 * @param {Oidc} oidc
 * @param {string} code
 * @param {string} verifier
 * @returns {Promise<string>}
 */
async function redeem({ tokenEndpoint, clientId }, code, verifier) {
  const body = new URLSearchParams({
    grant_type: "authorization_code",
    client_id: clientId,
    redirect_uri: REDIRECT_URI,
    code,
    code_verifier: verifier,
  });
  let tokens;
  try {
    const response = await fetch(tokenEndpoint, { method: "POST", body });
    tokens = await response.json();
  } catch {
    throw refusal({ error: "it could not be reached, or does not allow this site's address" });
  }
  if (!tokens.id_token) throw refusal(tokens);
  return tokens.id_token;
}

/** @param {{ error?: string, error_description?: string }} answer */
function refusal(answer) {
  const reason = answer.error_description ?? answer.error ?? "it gave no ID token";
  return new Error(`The identity provider did not sign you in: ${reason}`);
}

function randomText() {
  return base64url(crypto.getRandomValues(new Uint8Array(32)));
}

/** @param {Uint8Array} bytes */
function base64url(bytes) {
  const base64 = btoa(String.fromCharCode(...bytes));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}
