"""Reference links, whose meaning lies in a definition somewhere else in the text.

Readers differ on what counts as a definition and on which of two wins, so every likeness of one counts.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from copydesk.changes.guard.concern import Concern
from copydesk.changes.guard.readings import Readings
from copydesk.markdown.definitions import label_key

_BRACKETED = re.compile(
    r"""
      \\.                                                       # an escaped bracket is none
    | (?P<line_start> ^ (?:[ \t>]|[-+*:]|\d{1,9}[.)])*+ )?      # the marks of lists and quotations
      \[ (?P<label> (?:[^\[\]\\]++|\\.)++ ) \]
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
# A definition's target and the rest of its line, up to where another definition could start.
_MEANING = re.compile(r":[ \t\n>]*+(?P<meaning>(?:[^\n\]]++|\](?!:))*+)")
_INLINE_TARGET = re.compile(r"\([\w/#.:?=&%~-]*+\)")
# The parser copies at least this much, or else as much as the text is long.
_LEAST_COPIED_BYTES = 100_000


class References(NamedTuple):
    """For each label, what each of its definitions says, and how often it is used."""

    meanings: dict[str, list[str]]
    uses: Counter[str]


def references_in(text: str) -> References:
    meanings = defaultdict[str, list[str]](list)
    uses = Counter[str]()
    for found in _BRACKETED.finditer(text):
        if found["label"] is None:
            continue
        label = _key(found["label"])
        defined = _MEANING.match(text, found.end())
        if defined and (found["line_start"] is not None or text.endswith(": ", 0, found.start())):
            meanings[label].append(defined["meaning"].strip())
        elif not _INLINE_TARGET.match(text, found.end()):
            uses[label] += 1
    return References(dict(meanings), uses)


def _key(label: str) -> str:
    # JavaScript matches labels in upper case, where a dotless i is an i.
    # A label that spans the lines of a quotation has its marks in it.
    return label_key(label.replace(">", " ").upper())


def unread_references(value: Readings) -> Iterator[Concern]:
    """Our parser stops reading reference links once they have copied too much, and other readers go on."""
    if not value.is_markdown or "]:" not in value.text:
        return
    uses = references_in(value.text).uses
    copied = 0
    for definition in value.page.definitions:
        written = value.text[definition.start : definition.end]
        copied += len(written.encode(errors="replace")) * uses[_key(definition.key)]
    if copied >= max(_LEAST_COPIED_BYTES, len(value.text)):
        links = f"Reference links that repeat {copied:,} bytes of addresses"
        yield Concern("doubtful_markup", links, "are more than can be checked")


def retargeted_links(before: Readings, after: Readings) -> Iterator[Concern]:
    """Text that was there, and that the change makes lead somewhere else."""
    if "]:" in after.text:
        yield from _redefined_labels(before, after)
    if "{" in after.text:
        taken = {link.target.partition("#")[2] for link in before.page.links} | set(before.page.anchors)
        for anchor in Counter(after.page.anchors) - Counter(before.page.anchors):
            if anchor in taken:
                yield Concern("retargeted_link", f"#{anchor}", "would lead to another part of the page")


def _redefined_labels(before: Readings, after: Readings) -> Iterator[Concern]:
    old = references_in(before.possibly_live)
    new = references_in(after.possibly_live)
    for label, meanings in new.meanings.items():
        if not (old.uses[label] and new.uses[label]):
            continue
        if label not in old.meanings:
            yield Concern("retargeted_link", f"[{label}]", "was plain text, and would become a link")
        elif _targets(label, meanings) != _targets(label, old.meanings[label]):
            yield Concern("retargeted_link", f"[{label}]", "is a link that could lead somewhere else")


def _targets(label: str, meanings: list[str]) -> list[str]:
    """A footnote's words and a link's title may change. How many footnotes share a label may not."""
    if label.startswith("^"):
        return [label for _ in meanings]
    return [meaning.partition(" ")[0] for meaning in meanings]
