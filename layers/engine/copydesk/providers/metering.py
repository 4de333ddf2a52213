"""Works out what one try at a model call cost, however it ended."""

import math
from typing import Protocol

from copydesk.providers.base import (
    AssistantMessage,
    Message,
    ModelRequest,
    OutcomesMessage,
    ProviderError,
    Reply,
    Usage,
    UserMessage,
)

_CHARS_PER_TOKEN = 4


class Unreached(ProviderError):
    """No connection was made, so the vendor has read nothing."""


class Meter(Protocol):
    """Whoever pays for model calls. It is asked before each try, and told its cost afterwards."""

    def check(self) -> None:
        """Raise if no further call may be made."""

    async def count(self, usage: Usage) -> None:
        """Note what one try cost."""


class Bill:
    """The cost of one try, from the pieces of its answer that have arrived."""

    def __init__(self, request: ModelRequest) -> None:
        self._request = request
        self._so_far: Usage | None = None
        self._reply: Reply | None = None
        self._text_chars = 0
        self.waived = False

    def note(self, piece: str | Usage | Reply) -> None:
        if isinstance(piece, str):
            self._text_chars += len(piece)
        elif isinstance(piece, Usage):
            self._so_far = piece
        else:
            self._reply = piece

    def note_failure(self, error: ProviderError) -> None:
        """A vendor does not bill what it turned down. What broke off may have been read and billed."""
        broke_off = error.code == "network" and not isinstance(error, Unreached)
        began_to_answer = self._so_far is not None or self._text_chars > 0
        self.waived = not broke_off and not began_to_answer

    @property
    def usage(self) -> Usage:
        """The vendor's figure, or an estimate if it gave none. Some servers send zeros in its place."""
        reported = self._reply.usage if self._reply else None
        if reported and reported.total:
            return reported
        so_far = self._so_far or Usage()
        written_chars = _length(self._reply.message) if self._reply else self._text_chars
        input_tokens = so_far.input_tokens or tokens_in(_request_length(self._request))
        output_tokens = max(so_far.output_tokens, tokens_in(written_chars))
        return Usage(input_tokens, output_tokens)


def tokens_in(characters: int) -> int:
    """An estimate, for text that no vendor has counted."""
    return math.ceil(characters / _CHARS_PER_TOKEN)


def _request_length(request: ModelRequest) -> int:
    prompt = len(request.system) + len(request.context)
    tools = sum(len(tool.name + tool.description + str(tool.parameters)) for tool in request.tools)
    messages = sum(map(_length, request.messages))
    return prompt + tools + messages


def _length(message: Message) -> int:
    match message:
        case UserMessage(text):
            return len(text)
        case AssistantMessage(text, calls):
            return len(text) + sum(len(call.name + str(call.arguments)) for call in calls)
        case OutcomesMessage(outcomes):
            return sum(len(outcome.text) for outcome in outcomes)
