"""Lists that are read a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Generic, TypeAlias

from fastapi import Depends, Query

from copydesk.wire import AnyPayload, Payload, as_many_as_fit


class Paged(Payload, Generic[AnyPayload]):
    """One page of a list. It has fewer items than were asked for if no more fit in one answer."""

    items: list[AnyPayload]
    has_more: bool


@dataclass
class Window:
    """The part of a list that a request asks for."""

    limit: Annotated[int, Query(ge=1, le=1000)] = 50
    offset: Annotated[int, Query(ge=0, le=1_000_000)] = 0

    @property
    def to_read(self) -> int:
        """One item past the limit tells whether there are more."""
        return self.limit + 1

    def page(self, items: Sequence[AnyPayload]) -> Paged[AnyPayload]:
        """`items` start at the offset."""
        shown = as_many_as_fit(items[: self.limit])
        return Paged(items=shown, has_more=len(items) > len(shown))


TheWindow: TypeAlias = Annotated[Window, Depends()]
