"""What a change adds that reaches beyond the page's own words: outside destinations, and code.

Any finding stops an automatic save, so doubt counts as a finding.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from copydesk.changes.flags import MAX_FLAGS, Flag, bounded, shortened
from copydesk.changes.guard.destinations import destination, mentioned, outside, targeted
from copydesk.changes.guard.live_code import live_code, without_inert_code
from copydesk.content.document import Content
from copydesk.content.fields import Field
from copydesk.content.measure import UNSPACED
from copydesk.content.passages import Passage, passages
from copydesk.markdown.inline import CODE_KINDS
from copydesk.markdown.splices import Splice, spliced

_TARGET_PREFIXES = {"url": "", "image": "", "avatar": "", "email": "mailto:", "tel": "tel:"}
_QUOTING = CODE_KINDS | {"comment"}
_VOCABULARY = re.compile(r"//schema\.org(?:/[A-Za-z]*)?")


class _Reading(NamedTuple):
    """One way to read one paragraph. What both versions have in common need not be read at all."""

    read: Callable[[str], dict[str, str]]
    text: str


_Readings: TypeAlias = Callable[[Passage], Iterable[_Reading]]


def reasons_to_confirm(
    before: Content, after: Content, fields: Sequence[Field], *, typed: str = "", site_url: str | None = None
) -> list[Flag]:
    """`typed` is what the user typed. It excuses a destination, but never code."""
    old, new = ([one for one in passages(side, fields) if one.type != "number"] for side in (before, after))
    unchanged = set(old) & set(new)
    changed = [passage for passage in new if passage not in unchanged]
    replaced = [passage for passage in old if passage not in unchanged]
    # One that the document only quoted, in code or in a comment, is new once it may be live.
    found: dict[str, tuple[str, Passage]] = {}
    for readings in (_anywhere, _possibly_live, _surely_live):
        found |= _new_destinations(old, changed, readings)
    allowed, site = _typed(typed) if found else set(), destination(site_url or "")
    flags = [
        Flag("new_destination", f"{shortened(written)} is a new outside destination, in {passage.path}.")
        for key, (written, passage) in found.items()
        if not (key in allowed or _is_on(site, key) or (passage.part == "seo" and _VOCABULARY.fullmatch(key)))
    ]
    return bounded(flags) + bounded(list(_new_code(replaced, changed)))


def _new_destinations(
    old: Sequence[Passage], changed: Sequence[Passage], readings: _Readings
) -> dict[str, tuple[str, Passage]]:
    new = {reading: passage for passage in changed for reading in readings(passage)}
    had = {reading for passage in old for reading in readings(passage)} if new else set()
    found = {
        key: (written, passage)
        for reading, passage in new.items()
        if reading not in had
        for key, written in reading.read(reading.text).items()
    }
    for reading in sorted(had, key=new.__contains__):  # the paragraphs that were rewritten first
        for key in reading.read(reading.text) if found else ():
            found.pop(key, None)
    return found


def _paragraphs(text: str) -> Iterator[_Reading]:
    return (_Reading(read, part) for part in re.split(r"\n\r?\n", text) for read in (targeted, mentioned))


def _anywhere(passage: Passage) -> Iterator[_Reading]:
    return _paragraphs(passage.text)


def _possibly_live(passage: Passage) -> Iterator[_Reading]:
    return _paragraphs(without_inert_code(passage.parsed))


def _surely_live(passage: Passage) -> Iterator[_Reading]:
    if passage.type in _TARGET_PREFIXES and passage.text.strip():
        yield _Reading(_whole, _TARGET_PREFIXES[passage.type] + passage.text)
    page = passage.parsed
    yield from (_Reading(_whole, link.target) for link in page.links)
    quoted = (Splice(start, end, "`\n") for kind, start, end in page.spans if kind in _QUOTING)
    yield from _paragraphs(spliced(passage.text, quoted))


def _whole(target: str) -> dict[str, str]:
    return outside([target])


def _typed(text: str) -> set[str]:
    """Someone who writes Japanese puts no space after an address."""
    return {*targeted(text), *mentioned(text), *mentioned(re.sub(f"[{UNSPACED}]+", " ", text))}


def _is_on(site: str | None, key: str) -> bool:
    if not site or re.search(r"/(?:\.|%2e){2}", key, re.IGNORECASE):
        return False
    return re.match(rf"{re.escape(site.rstrip('/'))}(?:[/?#]|$)", key) is not None


def _new_code(replaced: Sequence[Passage], changed: Sequence[Passage]) -> Iterator[Flag]:
    """Counted, because a second copy of a script is new too."""
    had = Counter(piece for passage in replaced for piece in live_code(passage.parsed))
    for passage in changed:
        has = Counter(live_code(passage.parsed))
        added = [text for (reading, text), count in has.items() if count > had[reading, text]]
        had.subtract({piece: min(count, had[piece]) for piece, count in has.items()})
        for text in _distinct(added):
            yield Flag("new_code", f"{shortened(text)} is new code, in {passage.path}.")


def _distinct(pieces: Sequence[str]) -> Iterator[str]:
    """Several readings each find a part of the same thing, and a closing tag says nothing new."""
    shown: list[str] = []
    for piece in dict.fromkeys(pieces):
        if not (shown and piece.startswith("</")) and not any(piece in one for one in shown[:MAX_FLAGS]):
            shown.append(piece[:2_000])
            yield piece
