"""Tags of HTML and of MDX, and the attributes inside them, which the parser passes over unread."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from copydesk.markdown.mdx import EXPRESSION
from copydesk.markdown.templates import MASK

_NAME = rf"[\w:@\#.{MASK}-]++"
_VALUE = rf""""[^"]*+"|'[^']*+'|{EXPRESSION.pattern}|[^\s"'<>`]++"""
_ATTRIBUTE = re.compile(rf"(?P<name>{_NAME})(?:\s*+=\s*+(?P<value>{_VALUE}))?")
TAG = re.compile(
    rf"""
    < (?P<closes>/)? (?P<name>[A-Za-z][\w.:-]*+)
    (?: \s*+
        (?: {_NAME} (?: \s*+ = \s*+ (?:{_VALUE}) )?
          | {EXPRESSION.pattern}  # MDX spreads attributes from an object
        )
    ){{0,64}}+
    \s*+ (?P<is_empty>/)? >
    """,
    re.VERBOSE,
)

# kramdown reads all that these hold as HTML, blank lines or not.
_CONTAINERS = frozenset({"div", "table", "ul", "ol", "dl", "section", "figure", "details", "blockquote"})


class Attribute(NamedTuple):
    """An attribute's name in lower case, and the range of its value without the quotes."""

    name: str
    start: int
    end: int
    is_quoted: bool


def attributes(tag: re.Match[str]) -> Iterator[Attribute]:
    """Those that have a written value. One that MDX computes is left out."""
    for found in _ATTRIBUTE.finditer(tag.string, tag.end("name"), tag.end()):
        value = found["value"]
        if value is None or value.startswith("{"):
            continue
        name = found["name"].lower()
        start, end = found.span("value")
        if value[0] in "\"'":
            yield Attribute(name, start + 1, end - 1, is_quoted=True)
        else:
            yield Attribute(name, start, end, is_quoted=False)


class OpenElements:
    """Counts the open elements that change how the Markdown inside them is read."""

    def __init__(self) -> None:
        self.components = 0
        self.containers = 0

    def count(self, tag: re.Match[str]) -> None:
        if tag["is_empty"]:
            return
        name = tag["name"]
        step = -1 if tag["closes"] else 1
        if name[0].isupper() and not name.isupper():
            self.components = max(0, self.components + step)
        elif name.lower() in _CONTAINERS:
            self.containers = max(0, self.containers + step)
