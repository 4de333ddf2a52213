"""Calls a forge's JSON API, and checks the shape of what it answers."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import TypeVar

import httpx
from pydantic import TypeAdapter, ValidationError

from copydesk.files.git.errors import GitError, bad_answer
from copydesk.files.git.host import Host

_LONGEST_ANSWER = 16_000_000

_Answer = TypeVar("_Answer")


class ForgeApi:
    """The API under one address. `needs` says what the token must be allowed, for an error's remedy."""

    def __init__(
        self,
        base: str,
        token: str | None,
        *,
        headers: Mapping[str, str] | None = None,
        needs: str = "read and write pull requests",
    ) -> None:
        self._base = base
        self._host = Host(httpx.URL(base), token)
        self._headers = {"Accept": "application/json", **(headers or {})}
        self._needs = needs

    def call(
        self,
        method: str,
        path: str,
        shape: type[_Answer],
        *,
        query: Mapping[str, str | int] | None = None,
        body: Mapping[str, object] | None = None,
    ) -> _Answer:
        url = httpx.URL(self._base + path, params=query)
        headers = dict(self._headers)
        content = None
        if body is not None:
            headers["Content-Type"] = "application/json"
            content = json.dumps(body).encode()
        with self._host.request(method, url, headers, content) as response:
            answer = self._host.start_of(response, _LONGEST_ANSWER)
        if not response.is_success:
            raise self._host.failure(response, _reason_in(answer), needs=self._needs)
        # The validation error quotes the answer, which may hold a token, so it is not chained.
        with suppress(ValidationError):
            return TypeAdapter(shape).validate_json(answer)
        raise bad_answer("it is not what this kind of forge sends")


def repository_path(url: httpx.URL) -> list[str]:
    """The parts of an address's path, still percent-encoded, ending with the owner and the repository."""
    parts = url.raw_path.decode().strip("/").removesuffix(".git").split("/")
    if len(parts) < 2 or not all(parts):
        message = "The repository's address must end with its owner and its name, as in /owner/site.git."
        raise GitError(message, code="git_address")
    return parts


def origin_of(url: httpx.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}"


def _reason_in(answer: bytes) -> str:
    """What an error says. A proxy's error page says nothing of use."""
    try:
        error = TypeAdapter(dict[str, object]).validate_json(answer)
    except ValidationError:
        return ""
    return _in_words([error.get(key) for key in ("message", "errors", "error", "error_description")])


def _in_words(value: object) -> str:
    """GitHub details an error in a list of objects, and GitLab in lists by field."""
    if isinstance(value, dict):
        return _in_words(value.get("message") or [list(pair) for pair in value.items()])
    if isinstance(value, list):
        return " ".join(map(_in_words, value))
    return value if isinstance(value, str) else ""
