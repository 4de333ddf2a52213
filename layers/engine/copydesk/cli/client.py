"""A client of the HTTP API, for the commands that talk to a server."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

import httpx

from copydesk.errors import CopydeskError, Unavailable
from copydesk.wire import JsonObject


class Client:
    """Calls one Copydesk server. A refusal, or a server out of reach, raises a `CopydeskError`."""

    def __init__(self, url: str, token: str | None) -> None:
        headers = {"authorization": f"Bearer {token.strip()}"} if token else {}
        self._http = httpx.Client(base_url=url, headers=headers, timeout=httpx.Timeout(90, connect=10))

    @cached_property
    def capabilities(self) -> JsonObject:
        return self.send("GET", "/api/capabilities")

    def send(self, method: str, url: str, body: JsonObject | None = None) -> JsonObject:
        with self._answer(method, url, body) as answer:
            data: JsonObject = json.loads(answer.read())
            return data

    def chat(self, body: JsonObject) -> Iterator[JsonObject]:
        """Events as they arrive. Ctrl-C also tells the server to stop."""
        if "chat" not in self.capabilities["urls"]:
            raise Unavailable("The assistant is off on this site. Set COPYDESK_ASSISTANT_ENABLED=true there.")
        with self._answer("POST", self.capabilities["urls"]["chat"], body) as answer:
            try:
                yield from _events(answer)
            except KeyboardInterrupt:
                self.send("POST", "/api/assistant/stop", {"requestId": answer.headers["x-request-id"]})
                raise

    def confirm(self, token: str) -> JsonObject:
        """A large proposal is applied in steps, so its token is sent until nothing remains."""
        while True:
            answer = self.send("POST", self.capabilities["urls"]["confirm"], {"token": token})
            if not answer.get("remaining"):
                return answer

    def preview(self, token: str, offset: int) -> Iterator[JsonObject]:
        """A proposal's changes, from `offset` to the end."""
        while True:
            page = self.send("POST", "/api/proposals/preview", {"token": token, "offset": offset})
            yield from page["changes"]
            if not page["hasMore"]:
                return
            offset += len(page["changes"])

    @contextmanager
    def _answer(self, method: str, url: str, body: JsonObject | None) -> Iterator[httpx.Response]:
        try:
            with self._http.stream(method, url, json=body) as answer:
                if not answer.is_success:
                    refusal = json.loads(answer.read())
                    raise CopydeskError(refusal["error"], code=refusal["code"])
                yield answer
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = str(error) or type(error).__name__
            raise Unavailable(f"{self._http.base_url} cannot be reached: {cause}.") from None
        except (json.JSONDecodeError, KeyError):
            advice = "See its log." if answer.is_server_error else "Check the address."
            raise Unavailable(
                f"{answer.url} did not answer as Copydesk does (status {answer.status_code}). {advice}"
            ) from None


def _events(answer: httpx.Response) -> Iterator[JsonObject]:
    # The server escapes every character that httpx would take for a line end.
    for line in answer.iter_lines():
        if line.startswith("data:"):
            yield json.loads(line.removeprefix("data:"))
