"""What the merge could not decide, and how a person's choices find their way back to it."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, Literal, NamedTuple, TypeAlias, TypeVar

from copydesk.wire import JsonObject

T = TypeVar("T")
U = TypeVar("U")

Editor: TypeAlias = Literal["ours", "theirs"]
# "ours", "theirs", or any other text to stand in that place. For a value that is not text, it is JSON.
Choice: TypeAlias = str


class Sides(NamedTuple, Generic[T]):
    """One thing as each of the three versions has it."""

    base: T
    ours: T
    theirs: T

    def each(self, convert: Callable[[T], U]) -> "Sides[U]":
        return Sides(convert(self.base), convert(self.ours), convert(self.theirs))

    def of(self, editor: Editor) -> T:
        return self.ours if editor == "ours" else self.theirs


@dataclass(frozen=True)
class Clash:
    """A place that both sides changed, in ways that cannot both hold.

    `place` is the key for a choice. It outlasts edits elsewhere, but not a change to one of the three sides.
    `gone` says that theirs has nothing where ours made its edit.
    """

    place: str
    path: str
    base: str
    ours: str
    theirs: str
    gone: bool

    def to_json(self) -> JsonObject:
        sides = {"base": self.base, "ours": self.ours, "theirs": self.theirs}
        return {"place": self.place, "path": self.path, **sides, "gone": self.gone}


class Whereabouts(NamedTuple):
    """`path` is where a value is in the result. `identity` names it in a way that outlasts edits."""

    path: str
    identity: str

    def inside(self, name: str, identity: str | None = None) -> "Whereabouts":
        path = f"{self.path}.{name}" if self.path else name
        return Whereabouts(path, _digest(self.identity, identity or name))

    def near(self, landmark: str) -> "Whereabouts":
        return Whereabouts(self.path, _digest(self.identity, landmark))


class Referee:
    """Answers each clash of one merge from the choices, and keeps those that have none."""

    def __init__(self, choices: Mapping[str, Choice]) -> None:
        self.undecided: list[Clash] = []
        self._choices = choices
        self._seen = Counter[str]()

    def decide(self, where: Whereabouts, sides: Sides[str], *, gone: bool) -> Choice:
        # A change of line endings alone is no reason to ask again.
        alike = _digest(where.identity, *(side.replace("\r\n", "\n") for side in sides))
        self._seen[alike] += 1
        place = _digest(alike, str(self._seen[alike]))
        if place in self._choices:
            return self._choices[place]
        self.undecided.append(Clash(place, where.path, *sides, gone))
        return "theirs"


def landmarks(texts: Iterable[str]) -> list[str]:
    """A name for each text that does not depend on its position, except among its exact copies."""
    seen = Counter[Hashable]()
    names = []
    for text in texts:
        seen[text] += 1
        names.append(f"{seen[text]} {text}")
    return names


def changed_one(base: T, other: T, preferred: T) -> T:
    """Whichever of the two differs from the base, and `preferred` if both do."""
    return other if preferred == base else preferred


def _digest(*parts: str) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:20]
