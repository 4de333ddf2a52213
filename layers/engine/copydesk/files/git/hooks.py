"""Checks that a webhook comes from the forge. It loads neither dulwich nor httpx."""

import hmac
from base64 import b64decode, b64encode
from collections.abc import Mapping

_SIGNING_TOKEN_PREFIX = "whsec_"


def is_signed(headers: Mapping[str, str], body: bytes, secret: str) -> bool:
    """Whether GitHub, GitLab or Gitea sent this with the secret. An empty secret matches nothing.

    A delivery's age is not checked: it only prompts a sync, so a replay does no harm.
    """
    if not secret:
        return False
    sent = {name.lower(): value for name, value in headers.items()}
    digest = hmac.digest(_bytes(secret), body, "sha256").hex()
    proofs = [
        _same(sent.get("x-hub-signature-256", ""), f"sha256={digest}"),
        _same(sent.get("x-gitea-signature", ""), digest),
        _same(sent.get("x-gitlab-token", ""), secret),
        _has_standard_signature(sent, body, secret),
    ]
    return any(proofs)


def _has_standard_signature(sent: Mapping[str, str], body: bytes, secret: str) -> bool:
    """GitLab's signing token follows Standard Webhooks: the key is in base64, after a prefix."""
    try:
        key = b64decode(secret.removeprefix(_SIGNING_TOKEN_PREFIX), validate=True)
    except ValueError:
        return False
    if not key:
        return False
    signed = _bytes(f"{sent.get('webhook-id', '')}.{sent.get('webhook-timestamp', '')}.") + body
    expected = "v1," + b64encode(hmac.digest(key, signed, "sha256")).decode()
    return any(_same(signature, expected) for signature in sent.get("webhook-signature", "").split())


def _same(sent: str, expected: str) -> bool:
    return hmac.compare_digest(_bytes(sent), _bytes(expected))


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
