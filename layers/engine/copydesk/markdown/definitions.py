"""Link definitions, such as `[label]: /target "title"`, for which the parser gives no event."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from copydesk.markdown.escapes import unescaped
from copydesk.markdown.spans import Span

_TARGET = r"(?: < (?P<angled> (?:[^<>\n\\]++|\\.)*+ ) > | (?P<plain> [^ \t\r\n]*+ ) )"
_TITLE = r"""(?P<title> "(?:[^"\\]++|\\.)*+" | '(?:[^'\\]++|\\.)*+' | \((?:[^()\\]++|\\.)*+\) )"""
# Both patterns only take apart what the parser has accepted, so they need not judge it.
DESTINATION = re.compile(rf"[ \t\r\n]*+ {_TARGET} (?: [ \t\r\n]*+ {_TITLE} )?", re.VERBOSE | re.DOTALL)
_DEFINITION = re.compile(
    rf"\[ (?!\^) (?P<label> (?:[^\[\]\\]++|\\.)++ ) \]: {DESTINATION.pattern}", re.VERBOSE | re.DOTALL
)


class LinkDefinition(NamedTuple):
    """`key` is the label as links match it. `spans` are those of its label, target and title."""

    key: str
    target: str
    start: int
    end: int
    spans: tuple[Span, ...]


def label_key(label: str) -> str:
    """Labels match whatever their case and spacing."""
    return " ".join(label.split()).casefold()


def destination_spans(destination: re.Match[str]) -> list[Span]:
    """The target, and then the title if there is one."""
    group = "plain" if destination["angled"] is None else "angled"
    spans = [Span("target", *destination.span(group))]
    if destination["title"]:
        spans.append(Span("caption", destination.start("title") + 1, destination.end("title") - 1))
    return spans


def definitions_between(source: str, text: str, start: int, end: int) -> Iterator[LinkDefinition]:
    """Those in a gap between two blocks, which otherwise holds only the marks of lists and quotations."""
    for found in _DEFINITION.finditer(text, start, end):
        label = Span("label", *found.span("label"))
        spans = destination_spans(found)
        target = unescaped(source[spans[0].start : spans[0].end])
        key = label_key(source[label.start : label.end])
        yield LinkDefinition(key, target, found.start(), found.end(), (label, *spans))
