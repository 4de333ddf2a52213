"""The part of an adapter that folds a stream's events into one reply."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import ClassVar

from copydesk.providers.base import AssistantMessage, Call, ModelRequest, ProviderError, Reply, Stop, Usage
from copydesk.providers.failures import failure, is_complaint
from copydesk.providers.metering import tokens_in
from copydesk.providers.streams import DONE
from copydesk.providers.vendor_json import VendorObject
from copydesk.wire import Json


class ReplyReader(ABC):
    """Holds one reply as far as it has arrived. Each wire format has a subclass."""

    # What each of the vendor's reasons for ending a turn means.
    stops: ClassVar[Mapping[str, Stop]]

    def __init__(self, request: ModelRequest) -> None:
        self.request = request
        self.reason = ""
        self.usage: Usage | None = None
        self.refused = False
        self.saw_done = False
        self._shown: list[str] = []
        self._characters_written = 0

    @abstractmethod
    def read(self, event: VendorObject) -> str:
        """Take in one event, and return any text that it has for the user."""

    @abstractmethod
    def calls(self) -> Sequence[Call]:
        """The calls of a turn that ended normally."""

    @abstractmethod
    def state(self) -> Json:
        """What the vendor wants back on the next round."""

    def take(self, events: Iterable[Json]) -> Iterator[str | Usage]:
        """Yield each event's text, and the usage so far."""
        for event in events:
            if event == DONE:
                self.saw_done = True
                continue
            if is_complaint(event):
                raise failure(event)
            if text := self.read(VendorObject(event)):
                self._shown.append(text)
                self.wrote(text)
                yield text
            yield self._usage_so_far()

    def wrote(self, text: str) -> None:
        """Note output that is paid for, such as thinking. Most vendors count it only at the end."""
        self._characters_written += len(text)

    def stop(self) -> Stop:
        if not self.reason:
            message = "The AI provider's answer ended before it was complete."
            raise ProviderError(message, code="network", retryable=True)
        if self.reason not in self.stops:
            raise ProviderError(f"The model stopped without finishing its turn ({self.reason}). Ask again.")
        return "refusal" if self.refused else self.stops[self.reason]

    def reply(self) -> Reply:
        """The whole turn. One that did not end normally has no calls."""
        text = "".join(self._shown)
        stop = self.stop()
        if stop != "end_turn":
            return Reply(AssistantMessage(text), stop, self.usage)
        return Reply(AssistantMessage(text, self.calls(), self.state()), stop, self.usage)

    def _usage_so_far(self) -> Usage:
        reported = self.usage or Usage()
        estimated_output = tokens_in(self._characters_written)
        return Usage(reported.input_tokens, max(reported.output_tokens, estimated_output))


def new_call_id() -> str:
    """An id for a call that came without one. An activity is known by it, so it differs between rounds."""
    return f"call_{secrets.token_hex(8)}"
