"""The outside destinations that a change brings into a document, or brings to life in it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

from copydesk.changes.guard.bare_addresses import Mention
from copydesk.changes.guard.destinations import destinations_in, outside
from copydesk.changes.guard.enclosures import BLANK_LINE
from copydesk.changes.guard.program_names import without_program_names
from copydesk.changes.guard.readings import Readings
from copydesk.changes.guard.references import references_in
from copydesk.content.measure import UNSPACED

_TARGET_PREFIXES = {"url": "", "image": "", "avatar": "", "email": "mailto:", "tel": "tel:"}
# Import cannot know that a layout puts a text field into a link, so a value that could be a target is one.
_LIKE_A_TARGET = re.compile(r"[^ ]++(?<!:)|javascript:.*[(=`].*", re.IGNORECASE | re.DOTALL)


class _Excerpt(NamedTuple):
    """A paragraph, or one target. What both versions have in common need not be searched at all."""

    text: str
    is_target: bool = False


class NewDestination(NamedTuple):
    """A destination, and the value that holds it."""

    mention: Mention
    value: Readings


_Excerpts: TypeAlias = Callable[[Readings], Iterable[_Excerpt]]
_Search: TypeAlias = Callable[[_Excerpt], list[Mention]]


def new_destinations(
    replaced: Sequence[Readings], changed: Sequence[Readings], unchanged: Sequence[Readings]
) -> list[NewDestination]:
    """A destination that the document only quoted, in code or a comment, is new once it may be live."""
    search = cache(_search)
    old = [*replaced, *unchanged]

    unheard_of = _gained(replaced, changed, _anywhere, search)
    _drop_known(unheard_of, old, _anywhere, search)

    brought_to_life = _gained(replaced, changed, _possibly_live, search)
    brought_to_life |= _gained(replaced, changed, _surely_live, search)
    _drop_known(brought_to_life, old, _surely_live, search)
    return list((unheard_of | brought_to_life).values())


def typed_destinations(typed: str) -> set[str]:
    """Those in a user's own words. Someone who writes Japanese puts no space after an address."""
    spaced = re.sub(f"[{UNSPACED}]+", " ", typed)
    return {mention.place for text in {typed, spaced} for mention in destinations_in(text)}


def _gained(
    replaced: Sequence[Readings], changed: Sequence[Readings], excerpts: _Excerpts, search: _Search
) -> dict[str, NewDestination]:
    """The destinations that these excerpts hold more often than they did."""
    balance = Counter[_Excerpt]()
    holders = {}
    for value in changed:
        for excerpt in excerpts(value):
            balance[excerpt] += 1
            holders[excerpt] = value
    for value in replaced:
        balance.subtract(excerpts(value))

    gain = Counter[str]()
    found: dict[str, NewDestination] = {}
    for excerpt, count in balance.items():
        if count == 0:
            continue
        for mention in search(excerpt):
            gain[mention.place] += count
            if count > 0:
                found.setdefault(mention.place, NewDestination(mention, holders[excerpt]))
    return {place: new for place, new in found.items() if gain[place] > 0}


def _drop_known(
    found: dict[str, NewDestination], old: Sequence[Readings], excerpts: _Excerpts, search: _Search
) -> None:
    for value in old:
        if not found:
            return
        for excerpt in excerpts(value):
            for mention in search(excerpt):
                found.pop(mention.place, None)


def _search(excerpt: _Excerpt) -> list[Mention]:
    if excerpt.is_target:
        return list(outside([excerpt.text]))
    return destinations_in(excerpt.text)


def _anywhere(value: Readings) -> Iterator[_Excerpt]:
    yield from _paragraphs(without_program_names(value))
    yield from _whole_value(value)


def _possibly_live(value: Readings) -> Iterator[_Excerpt]:
    yield from _paragraphs(value.possibly_live)
    if "]:" in value.text:
        meanings, uses = references_in(value.possibly_live)
        for label in meanings.keys() & uses.keys():
            # One more use of a definition that a reader may honour is one more link.
            all_meanings = _Excerpt("\n".join(f"[{label}]: {meaning}" for meaning in meanings[label]))
            yield from [all_meanings] * uses[label]


def _surely_live(value: Readings) -> Iterator[_Excerpt]:
    yield from _paragraphs(value.surely_live)
    yield from _whole_value(value)
    if value.has_markup:
        for link in value.page.links:
            is_bare = link.text == value.passage.text[link.start : link.end]
            if not is_bare:
                yield _Excerpt(link.target, is_target=True)


def _paragraphs(text: str) -> Iterator[_Excerpt]:
    return map(_Excerpt, BLANK_LINE.split(text))


def _whole_value(value: Readings) -> Iterator[_Excerpt]:
    field_type = value.passage.type
    if field_type in _TARGET_PREFIXES and value.text.strip():
        yield _Excerpt(_TARGET_PREFIXES[field_type] + value.text, is_target=True)
    elif value.page.syntax == "text" and _LIKE_A_TARGET.fullmatch(value.text.strip()):
        yield _Excerpt(value.text, is_target=True)
