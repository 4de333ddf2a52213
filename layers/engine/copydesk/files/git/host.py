"""Sends HTTP requests to the one host that a token is meant for, and says in plain words why one failed."""

import ipaddress
import re
import time
from base64 import b64encode
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from http.cookiejar import CookieJar, DefaultCookiePolicy

import httpx

from copydesk.files.git.errors import GitError

SILENT_SECONDS = 30.0
ANSWER_SECONDS = 120.0
_MOST_REDIRECTS = 3
_LONGEST_QUOTE = 400
_TOKEN = re.compile(r"[!-~]+")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


def repository_url(address: str) -> httpx.URL:
    """Checks a repository's address. No error repeats it, since it may hold a password."""
    url = _parsed(address.strip())
    if url is None or url.scheme not in ("http", "https") or not url.host:
        problem = "must start with https://, as in https://github.com/owner/site.git. SSH is not supported"
    elif url.userinfo:
        problem = "holds a name or a password. Take that out, and give the token separately"
    elif url.query or url.fragment:
        problem = "must end with the repository's name. Take out everything from the ? or # on"
    elif url.scheme == "http" and not _is_loopback(url.host):
        problem = "must start with https://, because plain HTTP would show the token to the network"
    else:
        return url.copy_with(raw_path=url.raw_path.rstrip(b"/?") or b"/", fragment=None)
    raise GitError(f"The repository's address {problem}.", code="git_address")


def _parsed(address: str) -> httpx.URL | None:
    try:
        return httpx.URL(address)
    except (httpx.InvalidURL, UnicodeError):
        return None


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@cache
def _client(scheme: str) -> httpx.Client:
    """Connections are shared, and so cookies are refused. Plain HTTP never goes through a proxy."""
    return httpx.Client(
        cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
        # Git compresses what it sends, and a second layer could expand past any limit.
        headers={"Accept-Encoding": "identity", "User-Agent": "git/copydesk"},
        trust_env=scheme == "https",
    )


class Host:
    """A server and the token for it. With a `username` the token is a password, and without one a bearer's.

    An httpx error holds its request, token included. So each error here is raised after the `except` block
    has ended, which leaves nothing chained to it.
    """

    def __init__(self, url: httpx.URL, token: str | None, username: str | None = None) -> None:
        self.name = url.netloc.decode()
        self._scheme = url.scheme
        self._secrets: list[str] = []
        self._headers: dict[str, str] = {}
        token = (token or "").strip()
        if not token:
            return
        if not _TOKEN.fullmatch(token):
            message = "The token holds a space or a character that no token has. Copy it again."
            raise GitError(message, code="git_token")
        self._secrets = [token]
        if username is None:
            self._headers["Authorization"] = f"Bearer {token}"
        else:
            encoded = b64encode(f"{username}:{token}".encode()).decode()
            self._secrets.insert(0, encoded)
            self._headers["Authorization"] = f"Basic {encoded}"

    @contextmanager
    def request(
        self, method: str, url: httpx.URL, headers: Mapping[str, str], body: bytes | None = None
    ) -> Iterator[httpx.Response]:
        """Gives the answer, whatever its status, with its body still to be read by `chunks`."""
        for _ in range(_MOST_REDIRECTS + 1):
            response = self._send(method, url, headers, body)
            try:
                if response.next_request is None:
                    yield response
                    return
            finally:
                response.close()
            url = self._on_this_host(response.next_request.url)
        raise GitError(
            f"{self.name} keeps redirecting. Check that the address is the one that you clone from.",
            code="git_address",
        )

    def chunks(self, response: httpx.Response) -> Iterator[bytes]:
        """The body as it arrives."""
        deadline = time.monotonic() + ANSWER_SECONDS
        failure = None
        try:
            for chunk in response.iter_raw():
                if time.monotonic() > deadline:
                    raise self._timeout()
                yield chunk
        except httpx.HTTPError as error:
            failure = self._unreachable(error)
        if failure:
            raise failure

    def start_of(self, response: httpx.Response, size: int) -> bytes:
        """The body, cut off at `size` bytes."""
        body = bytearray()
        for chunk in self.chunks(response):
            body += chunk
            if len(body) >= size:
                break
        return bytes(body[:size])

    def quote(self, words: str) -> str:
        """Makes the server's own words fit for a message: one short line, without the token."""
        words = _TERMINAL_COLOUR.sub("", words)
        words = "".join(letter for letter in words if letter.isprintable() or letter.isspace())
        for secret in self._secrets:
            words = words.replace(secret, "…")
        return " ".join(words.split())[:_LONGEST_QUOTE]

    def failure(self, response: httpx.Response, reason: str, *, needs: str) -> GitError:
        """The error for an unwelcome status. `needs` ends the phrase "a token that may"."""
        status = response.status_code
        answer = self.quote(f"{status} {reason}")
        is_throttled = "retry-after" in response.headers or "rate limit" in reason.lower()
        if status >= 500 or status in (408, 429) or is_throttled:
            return GitError(f"{self.name} is down or busy ({answer}). Try again later.")
        if status in (401, 403):
            cause = "refused the token" if self._secrets else "asks for a token"
            message = f"{self.name} {cause} ({answer}). Give one that has not expired and may {needs}."
            return GitError(message, code="git_token")
        if status == 404:
            return GitError(
                f"{self.name} has no such repository, or hides it from this token. Check the address, and "
                f"that the token may {needs}.",
                code="git_no_repository",
            )
        if status == 413:
            return GitError(
                f"{self.name} refused the request as too large. Raise its limit, or publish less at once.",
                code="git_too_large",
            )
        message = f"{self.name} refused the request ({answer}). Check the repository's address and settings."
        return GitError(message, code="git_refused")

    def _send(
        self, method: str, url: httpx.URL, headers: Mapping[str, str], body: bytes | None
    ) -> httpx.Response:
        client = _client(self._scheme)
        request = client.build_request(
            method, url, headers={**headers, **self._headers}, content=body, timeout=SILENT_SECONDS
        )
        try:
            return client.send(request, stream=True)
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            failure = self._unreachable(error)
        raise failure

    def _on_this_host(self, url: httpx.URL) -> httpx.URL:
        name = url.netloc.decode()
        if url.scheme == self._scheme and name == self.name and not url.userinfo:
            return url
        elsewhere = self.quote(f"{url.scheme}://{name}")
        raise GitError(
            f"{self.name} redirects to {elsewhere}, and the token is not sent to another host. If the "
            "repository has moved, give its new address.",
            code="git_address",
        )

    def _unreachable(self, error: Exception) -> GitError:
        if isinstance(error, httpx.TimeoutException):
            return self._timeout()
        reason = self.quote(str(error))
        return GitError(f"The connection to {self.name} failed ({reason}). Check the address, or try later.")

    def _timeout(self) -> GitError:
        return GitError(f"{self.name} took too long to answer. Try again later.", code="git_timeout")
