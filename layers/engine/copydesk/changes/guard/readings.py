"""One value of a document, as the most and the least trusting readers would take it."""

import re
from functools import cached_property

from copydesk.changes.guard.enclosures import Extent
from copydesk.changes.guard.inert_code import InertCode, blanked, inert_code
from copydesk.content.passages import Passage
from copydesk.markdown.spans import CODE_KINDS

_NO_MARKUP = re.compile(r"[^`~<{\[]*+")


class Readings:
    """Each reading has the offsets of the source, with what it passes over blanked out."""

    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self.page = passage.parsed
        self.is_markdown = self.page.syntax == "markdown"
        self.text = passage.text.replace("\r\n", " \n").replace("\r", "\n")

    @cached_property
    def has_markup(self) -> bool:
        """Most values have none, and need not be parsed."""
        return self.is_markdown or not _NO_MARKUP.fullmatch(self.text)

    @cached_property
    def inert(self) -> InertCode:
        """Only Markdown has any: a layout prints a title as it is, backticks and all."""
        if self.is_markdown:
            return inert_code(self.text, self.page.spans)
        return InertCode([], [])

    @cached_property
    def possibly_live(self) -> str:
        """All that any reader may act on."""
        return blanked(self.text, self.inert.extents)

    @cached_property
    def outside_code(self) -> str:
        """Without all that our own parser takes for code."""
        return blanked(self.text, self.extents_of(*CODE_KINDS))

    @cached_property
    def surely_live(self) -> str:
        """What reaches the page under our own parser: no code, comments or link definitions."""
        without_comments = blanked(self.outside_code, self.extents_of("comment"))
        definitions = [(definition.start, definition.end) for definition in self.page.definitions]
        return blanked(without_comments, definitions)

    def extents_of(self, *kinds: str) -> list[Extent]:
        """Where our parser's spans of these kinds lie, without the line ending of a block."""
        if not self.has_markup:
            return []
        found = (span for span in self.page.spans if span.kind in kinds)
        return [(start, start + len(self.text[start:end].rstrip())) for _, start, end in found]
