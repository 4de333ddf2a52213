"""One broken thing in a text, and the view of a text in which such things are looked for."""

from collections.abc import Collection
from typing import NamedTuple

from copydesk.changes.flags import shortened
from copydesk.markdown.parsed import Parsed
from copydesk.markdown.spans import CODE_KINDS
from copydesk.markdown.splices import blank, spliced

BLANK = "\0"
LITERAL_KINDS = CODE_KINDS | {"script", "comment", "math"}


class Defect(NamedTuple):
    """`kind` stays the same when the words around a defect change, so that an old one is not taken for new.

    `message` is a sentence for an editor, without its full stop.
    """

    kind: str
    message: str


def without(page: Parsed, kinds: Collection[str]) -> str:
    """The source at the same offsets, with the spans of these kinds blanked."""
    return spliced(
        page.source, (blank(span.start, span.end, BLANK) for span in page.spans if span.kind in kinds)
    )


def quoted_line(source: str, start: int) -> str:
    """The rest of a line in quotation marks, so that an editor can find the place."""
    line = source[start : start + 200].partition("\n")[0]
    return f"“{shortened(line)}”"
