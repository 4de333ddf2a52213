"""What the user is told about one action. The server words it, never the model."""

from collections.abc import Iterable, Sequence
from typing import Literal

from copydesk.content.document import LLMS_TXT, Document
from copydesk.errors import Fault
from copydesk.wire import JsonObject, Shape
from copydesk.writes.proposal import ProposalKind


class Pending(Shape):
    token: str
    kind: ProposalKind
    title: str
    confirm_label: str
    destructive: bool
    expires_at: str


class Activity(Shape):
    id: str = ""
    tool: str = ""
    summary: str
    status: Literal["done", "failed", "pending", "proposed"] = "done"
    documents: Sequence[JsonObject] = ()
    changes: list[JsonObject] | None = None
    omitted: int | None = None
    pending: Pending | None = None
    proposal: JsonObject | None = None
    findings: list[JsonObject] | None = None
    rejected: list[JsonObject] | None = None
    flags: list[JsonObject] | None = None
    replaces: list[str] | None = None

    def of_call(self, call_id: str, tool: str) -> "Activity":
        return self.model_copy(update={"id": call_id, "tool": tool})


def linked(documents: Iterable[Document]) -> list[JsonObject]:
    return [each.ref.to_json() | {"version": each.version} for each in documents if each.ref != LLMS_TXT]


def listed(faults: Iterable[Fault]) -> list[JsonObject] | None:
    return [fault._asdict() for fault in faults] or None
