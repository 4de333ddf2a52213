"""A model that follows a script, for testing your own tools and clients with the real loop."""

import json
import re
import secrets
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from typing import TypeAlias

from copydesk.access import Role
from copydesk.keyring import Keyring
from copydesk.providers.base import AssistantMessage, Call, ModelRequest, ProviderConfig, ProviderError, Reply
from copydesk.settings import Settings
from copydesk.web.auth.tokens import issue_token
from copydesk.wire import Json, JsonObject

__all__ = ["ScriptedProvider", "access_token", "call", "read_events"]

# Words; a call; several of those; a whole reply; or a failure.
ScriptedTurn: TypeAlias = str | Call | Sequence[str | Call] | Reply | ProviderError


class ScriptedProvider:
    """Plays one turn for each model call. A function in the script makes its turn from the request."""

    default_model = "script"

    def __init__(
        self, *turns: ScriptedTurn | Callable[[ModelRequest], ScriptedTurn], name: str = "scripted"
    ) -> None:
        self.name = name
        self.label = name.capitalize()
        self.turns = list(turns)
        self.requests: list[ModelRequest] = []

    def is_configured(self, config: ProviderConfig) -> bool:
        return True

    async def reply(self, request: ModelRequest, config: ProviderConfig) -> AsyncIterator[str | Reply]:
        self.requests.append(request)
        if not self.turns:
            raise ProviderError("The script has no turn left.")
        turn = self.turns.pop(0)
        if callable(turn):
            turn = turn(request)
        reply = _as_reply(turn)
        for word in re.findall(r"\S+\s*|\s+", reply.message.text):
            yield word
        yield reply


def call(tool: str, /, **arguments: Json) -> Call:
    """A call as a model writes it: `call("get_document", collection="pages", slug="about")`."""
    return Call(f"call_{secrets.token_hex(4)}", tool, arguments)


def read_events(stream: str) -> list[JsonObject]:
    """The events in the body of a chat's answer."""
    data_lines = [line for line in stream.split("\n") if line.startswith("data:")]
    return [json.loads(line.removeprefix("data:")) for line in data_lines]


def access_token(settings: Settings, role: Role = "editor", email: str | None = None) -> str:
    """A bearer token that an app with these settings accepts."""
    return issue_token(Keyring(settings.auth), email or f"{role}@example.com", role)


def _as_reply(turn: ScriptedTurn) -> Reply:
    if isinstance(turn, ProviderError):
        raise turn
    if isinstance(turn, Reply):
        return turn
    parts: Iterable[str | Call] = [turn] if isinstance(turn, str | Call) else turn
    text = "".join(part for part in parts if isinstance(part, str))
    calls = [part for part in parts if isinstance(part, Call)]
    return Reply(AssistantMessage(text, calls))
