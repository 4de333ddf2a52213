"""Exact edits, so that a long page can be changed without the model retyping it."""

import re
from collections.abc import Sequence

from copydesk.errors import Invalid
from copydesk.markdown.splices import line_ending, with_line_ending

_COUNTED = 100
_LONGEST_QUOTED = 500
_AS_RETYPED = str.maketrans("‘’“”\n\u00a0", "''\"\"  ")


def apply_edits(body: str, edits: Sequence[tuple[str, str]]) -> str:
    """Each edit sees the body as the ones before it left it."""
    for number, (find, replace) in enumerate(edits, 1):
        name = f"Edit {number}" if len(edits) > 1 else "The edit"
        body = _edited(body, find, replace, name)
    return body


def _edited(body: str, find: str, replace: str, name: str) -> str:
    if not find:
        raise Invalid(f"{name} has an empty `find`. Give text that occurs once in the body.")
    plain = with_line_ending(body, "\n")
    wanted = with_line_ending(find, "\n")
    places = _places(plain, wanted)
    if not places:
        raise Invalid(f"{name} has 0 matches for its `find`. {_remedy(plain, wanted)}")
    if len(places) > 1:
        count = f"{_COUNTED} or more" if len(places) == _COUNTED else len(places)
        raise Invalid(
            f"{name} has {count} matches for its `find`, and needs exactly one. "
            "Add some of the text around the place you mean."
        )
    if with_line_ending(replace, "\n") == wanted:
        return body
    start = _offset_in(body, places[0])
    end = _offset_in(body, places[0] + len(wanted))
    return body[:start] + with_line_ending(replace, line_ending(body, start)) + body[end:]


def _places(text: str, find: str) -> list[int]:
    """Where each match starts. Overlapping ones count too: `aa` is twice in `aaa`."""
    places: list[int] = []
    place = text.find(find)
    while place >= 0 and len(places) < _COUNTED:
        places.append(place)
        place = text.find(find, place + 1)
    return places


def _offset_in(body: str, offset: int) -> int:
    """Where an offset that counts each CRLF as one character lies in the body."""
    for pair in re.finditer("\r\n", body):
        if pair.start() >= offset:
            break
        offset += 1
    return offset


def _remedy(text: str, find: str) -> str:
    """A model tends to retype quotes and line breaks its own way; showing it the real ones saves a turn."""
    start = text.translate(_AS_RETYPED).find(find.translate(_AS_RETYPED))
    if start >= 0 and len(find) <= _LONGEST_QUOTED:
        actual = text[start : start + len(find)]
        return f"The body has other quotes or line breaks there. Copy this exactly: {actual}"
    return "Copy the text exactly as the body has it, with its Markdown, quotes and line breaks."
