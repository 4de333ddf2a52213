"""What tools may know of reviews. It is an interface, because the code behind it can also publish them."""

from typing import Literal, NamedTuple, Protocol, TypeAlias

ListedStatus: TypeAlias = Literal["open", "approved", "scheduled", "published", "closed"]


class ReviewHeading(NamedTuple):
    """A review's title, and one line about where it stands."""

    title: str
    row: str


class ReviewSource(Protocol):
    """Reads reviews as text. Each list has at most `count` rows, from position `start` on."""

    def listed(self, status: ListedStatus | None, start: int, count: int) -> list[str]: ...

    def heading(self, review_id: str) -> ReviewHeading: ...

    def documents(self, review_id: str, start: int, count: int) -> list[str]: ...

    def comments(self, review_id: str, start: int, count: int) -> list[str]: ...
