"""The events that a chat sends to its client, as things happen."""

from collections.abc import Callable
from typing import Literal, TypeAlias

from copydesk.providers.base import Call, Usage
from copydesk.tools.tool import OfferingActivity
from copydesk.wire import Payload
from copydesk.writes.activity import Activity

DoneReason: TypeAlias = Literal["end_turn", "max_tokens", "refusal", "limit", "aborted", "error"]


class TextEvent(Payload):
    """The next piece of the model's answer."""

    type: Literal["text"]
    text: str


class ToolEvent(Payload):
    """A call has begun. An `activity` with the same id follows."""

    type: Literal["tool"]
    id: str
    tool: str
    label: str


class ActivityEvent(Payload):
    """What came of a call."""

    type: Literal["activity"]
    activity: Activity | OfferingActivity


class UsageEvent(Payload):
    """The tokens that the request has used so far."""

    type: Literal["usage"]
    input_tokens: int
    output_tokens: int


class ErrorEvent(Payload):
    """Why the answer ends early. A chat has at most one."""

    type: Literal["error"]
    message: str
    code: str


class DoneEvent(Payload):
    """The last event of every chat."""

    type: Literal["done"]
    reason: DoneReason


ChatEvent: TypeAlias = TextEvent | ToolEvent | ActivityEvent | UsageEvent | ErrorEvent | DoneEvent


class Events:
    """Sends a chat's events. `send` must not block, so that no event is lost to a cancellation."""

    def __init__(self, send: Callable[[ChatEvent], None]) -> None:
        self._send = send

    def text(self, text: str) -> None:
        self._send(TextEvent(type="text", text=text))

    def tool(self, call: Call, label: str) -> None:
        self._send(ToolEvent(type="tool", id=call.id, tool=call.name, label=label))

    def activity(self, call: Call, activity: Activity) -> None:
        self._send(ActivityEvent(type="activity", activity=activity.of_call(call.id, call.name)))

    def usage(self, total: Usage) -> None:
        self._send(
            UsageEvent(type="usage", input_tokens=total.input_tokens, output_tokens=total.output_tokens)
        )

    def error(self, code: str, message: str) -> None:
        self._send(ErrorEvent(type="error", message=message, code=code))

    def done(self, reason: DoneReason) -> None:
        self._send(DoneEvent(type="done", reason=reason))
