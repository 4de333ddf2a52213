"""Signs a message as Standard Webhooks has it, and posts it.

For a chat service the address is itself the credential, so no error here quotes it or the receiver's answer.
"""

import base64
import hmac
import re
import secrets
import ssl
import time
from dataclasses import dataclass, field

import anyio
import httpx

from copydesk.errors import CopydeskError, Invalid
from copydesk.webhook.messages import WebhookMessage
from copydesk.wire import dumps

TIMEOUT_SEC = 10

_SECRET_PREFIX = "whsec_"
_LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "::1")
_HOST = re.compile(
    rb"""
      ([\w-]{1,63}\.)* [\w-]{1,63} \.?  # a name, or an IPv4 address
    | [\da-f.]* : [\da-f:.]+            # an IPv6 address
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LAST_PORT = 65_535


class Undelivered(CopydeskError):
    """A message did not reach the receiver, or was not accepted."""

    code = "undelivered"


@dataclass(frozen=True)
class Receiver:
    """Where messages go, and the secret that signs them."""

    address: str = field(repr=False)
    secret: str = field(repr=False)

    def send(self, message_id: str, message: WebhookMessage) -> None:
        """Raises `Undelivered` unless the answer's status is 2xx."""
        status = _status_of(self._signed(message_id, message))
        if httpx.codes.is_redirect(status):
            raise Undelivered(f"The receiver answered {status}. Redirects are not followed.")
        if not httpx.codes.is_success(status):
            raise Undelivered(f"The receiver answered {status}.")

    def _signed(self, message_id: str, message: WebhookMessage) -> httpx.Request:
        body = dumps(message.to_json())
        sent_at = str(int(time.time()))
        key = base64.b64decode(self.secret.removeprefix(_SECRET_PREFIX))
        signature = hmac.digest(key, f"{message_id}.{sent_at}.{body}".encode(), "sha256")
        headers = {
            "content-type": "application/json",
            "user-agent": "Copydesk",
            "webhook-id": message_id,
            "webhook-timestamp": sent_at,
            "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
        }
        return httpx.Request("POST", self.address, headers=headers, content=body.encode())


def new_secret() -> str:
    return _SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def check_address(address: str, *, allow_loopback: bool) -> None:
    """With `allow_loopback`, an address on this machine need not be encrypted."""
    malformed = Invalid("That is not a web address. Copy the whole of it again, from https:// on.")
    try:
        url = httpx.URL(address)
        host = url.host
    except (httpx.InvalidURL, UnicodeError):
        raise malformed from None
    if re.search(r"\s", address) or not _HOST.fullmatch(url.raw_host):
        raise malformed
    if url.port is not None and not 0 < url.port <= _LAST_PORT:
        raise malformed
    if url.userinfo:
        raise Invalid(
            "A webhook's address cannot hold a user name or a password. Check its signature instead."
        )
    is_local = allow_loopback and url.scheme == "http" and host in _LOOPBACK_HOSTS
    if url.scheme != "https" and not is_local:
        raise Invalid("A webhook's address must start with https://.")


def _status_of(request: httpx.Request) -> int:
    try:
        return anyio.run(_post, request)
    except TimeoutError:
        raise Undelivered(f"The receiver did not answer within {TIMEOUT_SEC} seconds.") from None
    except httpx.ConnectError:
        raise Undelivered("The receiver cannot be reached, or its certificate is not trusted.") from None
    except (httpx.TransportError, ssl.SSLError):
        raise Undelivered("The connection broke before the receiver answered.") from None


async def _post(request: httpx.Request) -> int:
    """It is async so that one time limit covers the whole exchange, however slowly the answer trickles in."""
    with anyio.fail_after(TIMEOUT_SEC):
        # A bare transport, since httpx's client logs each address.
        async with httpx.AsyncHTTPTransport() as transport:
            response = await transport.handle_async_request(request)
            await response.aclose()
    return response.status_code
