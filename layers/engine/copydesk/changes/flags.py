"""What a reviewer should look at in a change: nobody should have to spot that 49 became 94."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple, TypeAlias

from copydesk.changes.diff import stretches
from copydesk.changes.facts import Fact, facts
from copydesk.content.document import Content
from copydesk.content.fields import Field
from copydesk.content.passages import Passage, passages

MAX_FLAGS = 20
_QUOTED_CHARS = 100
_SETTING_CHARS = 40
# The most telling first, for when there are too many to show.
_NAMES = {
    "price": "price",
    "link": "link",
    "email": "e-mail address",
    "phone": "phone number",
    "date": "date",
    "number": "number",
    "shortcode": "shortcode",
    "code": "code",
}


class Flag(NamedTuple):
    kind: str
    message: str


# A fact that went, came, or became another of its kind.
_Change: TypeAlias = tuple[Fact | None, Fact | None]


def review_flags(before: Content, after: Content, fields: Sequence[Field]) -> list[Flag]:
    old, new = _by_field(before, fields), _by_field(after, fields)
    flags = [flag for name in old | new for flag in _field_flags(old.get(name, []), new.get(name, []))]
    return bounded(sorted(flags, key=lambda flag: list(_NAMES).index(flag.kind)))


def bounded(flags: Sequence[Flag]) -> list[Flag]:
    """Repeats are counted, and past the limit each kind ends in a count of what is not shown."""
    counted = [
        Flag(kind, f"{message[:-1]} ({times} times)." if times > 1 else message)
        for (kind, message), times in Counter(flags).items()
    ]
    rest = Counter(flag.kind for flag in counted[MAX_FLAGS:])
    summaries = [Flag(kind, f"{_label(kind)}: {count} more to check.") for kind, count in rest.items()]
    return counted[:MAX_FLAGS] + summaries


def shortened(text: str, start: int = 0) -> str:
    """On one line, from `start`."""
    shown = " ".join(text[start : start + _QUOTED_CHARS].split())
    return "…" * (start > 0) + shown + "…" * (len(text) > start + _QUOTED_CHARS)


def _by_field(content: Content, fields: Sequence[Field]) -> dict[tuple[str, str], list[Passage]]:
    """A list is compared as a whole, so that an item which only moved has not changed."""
    grouped = defaultdict(list)
    for passage in passages(content, fields):
        grouped[passage.part, re.split(r"\.\d+(?:\.|$)", passage.path)[0]].append(passage)
    return grouped


def _field_flags(before: Sequence[Passage], after: Sequence[Passage]) -> Iterator[Flag]:
    if [passage.text for passage in before] == [passage.text for passage in after]:
        return
    margins = _margins(before[0].text, after[0].text) if len(before) == len(after) == 1 else (0, 0)
    old, new = ([fact for passage in side for fact in facts(passage, margins)] for side in (before, after))
    changes = list(_changes(old, new))
    went, came = [was for was, _ in changes if was], [now for _, now in changes if now]
    moved = Counter(fact.key for fact in went) & Counter(fact.key for fact in came)
    left, arrived = moved.copy(), moved.copy()
    for was, now in changes:
        yield from _described(_unless_moved(was, left), _unless_moved(now, arrived))
    yield from _swaps(went, [fact for fact in came if moved[fact.key]])


def _margins(before: str, after: str) -> tuple[int, int]:
    """How much of each end is the same in both. The line next to a change may hold half of a date."""
    head = _shared_length(before, after)
    tail = _shared_length(before[head:][::-1], after[head:][::-1])
    head_lines, tail_lines = before[:head].rsplit("\n", 2), before[len(before) - tail :].split("\n", 2)
    return len(head_lines[0]) if len(head_lines) > 2 else 0, len(tail_lines[2]) if len(tail_lines) > 2 else 0


def _shared_length(one: str, other: str) -> int:
    differing = (at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1])
    return next(differing, min(len(one), len(other)))


def _changes(old: Sequence[Fact], new: Sequence[Fact]) -> Iterator[_Change]:
    for stretch in stretches([fact.key for fact in old], [fact.key for fact in new]):
        went, came = old[stretch.before], new[stretch.after]
        for kind in () if stretch.same else _NAMES:
            yield from zip_longest(*([fact for fact in side if fact.kind == kind] for side in (went, came)))


def _unless_moved(fact: Fact | None, moved: Counter[tuple[str, str]]) -> Fact | None:
    if fact and moved[fact.key]:
        moved[fact.key] -= 1
        return None
    return fact


def _swaps(went: Sequence[Fact], moved: Sequence[Fact]) -> Iterator[Flag]:
    """Two prices that swap places are both still there, and both wrong. A sentence may move unremarked."""
    settings = {(fact.key, _setting(fact)) for fact in went} if moved else set()
    for fact in moved:
        setting = _setting(fact)
        if (fact.key, setting) not in settings or setting == fact.text:
            yield Flag(fact.kind, f"{_named(fact)} changed places in {fact.passage.path}.")


def _setting(fact: Fact) -> str:
    """The words around it, on its own line."""
    text, start = fact.passage.text, fact.start
    before, after = text[max(0, start - _SETTING_CHARS) : start], text[start : start + _SETTING_CHARS]
    return (before.rpartition("\n")[2] + after.partition("\n")[0]).strip()


def _described(old: Fact | None, new: Fact | None) -> Iterator[Flag]:
    if old and new:
        shared = _shared_length(old.text, new.text)
        start = shared - _QUOTED_CHARS // 3 if shared > _QUOTED_CHARS * 2 // 3 else 0
        yield Flag(
            new.kind, f"{_named(old, start)} became {shortened(new.text, start)} in {new.passage.path}."
        )
    elif new:
        yield Flag(new.kind, f"{_named(new)} was added to {new.passage.path}.")
    elif old:
        yield Flag(old.kind, f"{_named(old)} was removed from {old.passage.path}.")


def _named(fact: Fact, start: int = 0) -> str:
    return f"The {_NAMES[fact.kind]} {shortened(fact.text, start)}"


def _label(kind: str) -> str:
    return _NAMES.get(kind, kind.replace("_", " ")).capitalize()
