"""Markdown's two ways to spell a character indirectly: a backslash and an entity."""

import html
import re

ENTITY = re.compile(r"&#?\w{1,32};")
_ESCAPE_OR_ENTITY = re.compile(rf"\\(?P<punctuation>[!-/:-@\[-`{{-~])|{ENTITY.pattern}")


def unescaped(text: str) -> str:
    """The text without its backslash escapes, and with its entities read."""
    return _ESCAPE_OR_ENTITY.sub(lambda found: found["punctuation"] or html.unescape(found[0]), text)


def is_escaped(text: str, position: int) -> bool:
    """Whether an odd number of backslashes stands before the position."""
    first = position
    while first > 0 and text[first - 1] == "\\":
        first -= 1
    return (position - first) % 2 == 1
