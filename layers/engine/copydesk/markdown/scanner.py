"""Finds a page's spans, links and anchors, by going through the events of each block in order.

The parser knows code and links. What lies between those is handed to `Extensions`, which knows the rest.
"""

import re
from collections.abc import Sequence

from copydesk.markdown.blocks import Block
from copydesk.markdown.definitions import DESTINATION, LinkDefinition, destination_spans, label_key
from copydesk.markdown.escapes import unescaped
from copydesk.markdown.events import Event, read_inline_events, walk
from copydesk.markdown.extensions import Extensions
from copydesk.markdown.mdx import MODULE_LINE
from copydesk.markdown.spans import Link, Span
from copydesk.markdown.templates import MASK

_LONGEST_LINK_TEXT = 2_000
_LONGEST_COPIED_TARGET = 2_000
_NOT_PROSE = frozenset({"code", "inline_html", "link", "image", "task_box"})
_INDENTS_ITS_PROSE = re.compile(r"(?:!!!|\?\?\?\+?) ")


class Scanner:
    """Collects what one page holds. `text` is `source`, offset for offset, with its template tags masked."""

    def __init__(self, source: str, text: str, definitions: Sequence[LinkDefinition]) -> None:
        self._source = source
        self._text = text
        # The first definition of a label wins.
        self._targets = {definition.key: definition.target for definition in reversed(definitions)}
        self._definitions = {definition.start: definition for definition in definitions}
        self.found = Extensions(source, text)

    def scan_html(self) -> None:
        self.found.enter(0, len(self._text), "html")
        self.found.read_to(len(self._text))

    def scan_plain_text(self, block: Block) -> None:
        self.found.enter(block.start, block.end, "markdown")
        self._read_events(block, block.events)

    def scan_markdown(self, blocks: Sequence[Block]) -> None:
        previous = None
        for block in blocks:
            if block.end > self.found.position:  # or else a script or a comment has taken it in
                self._read_block(block, previous)
            previous = block

    def events_as_prose(self, block: Block) -> Sequence[Event]:
        """For a block in which the parser saw no Markdown, though some generators do."""
        return read_inline_events(self._text, block.start, block.end, self._target_for_parser)

    def _target_for_parser(self, label: str) -> str | None:
        """The parser copies a target for each use, so a very long one is masked and looked up afterwards."""
        target = self._target_of(label)
        if target and len(target) > _LONGEST_COPIED_TARGET:
            return MASK
        return target

    def _target_of(self, label: str) -> str | None:
        return self._targets.get(label_key(label))

    def _read_block(self, block: Block, previous: Block | None) -> None:
        found = self.found
        found.enter(block.start, block.end, "html_block" if block.kind == "html_block" else "markdown")
        if block.kind == "fence":
            found.take("html_code" if found.open.containers else "fenced_code", block.start, block.end)
        elif block.kind == "definition":
            found.spans.extend(self._definitions[block.start].spans)
        elif block.kind == "code_block" and not self._is_indented_prose(block, previous):
            found.take("indented_code", block.start, block.end)
        elif block.kind in ("code_block", "html_block"):
            written = self._text[block.start : block.end]
            may_hold_markdown = "[" in written or "`" in written
            self._read_events(block, self.events_as_prose(block) if may_hold_markdown else ())
        elif block.kind == "paragraph" and MODULE_LINE.match(self._text, block.start):
            found.take("mdx", block.start, block.end)
        else:
            self._read_events(block, block.events)

    def _is_indented_prose(self, block: Block, previous: Block | None) -> bool:
        """Inside an MDX component or an admonition, or HTML that goes on after a blank line."""
        if self.found.open.components:
            return True
        if self.found.open.containers and "</" in self._text[block.start : block.end]:
            return True
        return previous is not None and _INDENTS_ITS_PROSE.match(self._text, previous.start) is not None

    def _read_events(self, block: Block, events: Sequence[Event]) -> None:
        open_links: list[Event] = []
        for event in walk(events):
            if event.kind not in _NOT_PROSE:
                continue
            while open_links and open_links[-1].end <= event.start:
                self._close_link(open_links.pop())
            self.found.read_to(event.start)
            if event.start < self.found.hidden_until:
                continue
            if event.kind in ("link", "image"):
                if event.link_form in ("autolink", "email"):
                    self._read_autolink(event)
                else:
                    open_links.append(event)
            elif event.kind == "task_box":
                self.found.take("marker", event.start, event.end)
            elif event.start >= self.found.position:
                self._read_code_or_html(event, block)
        while open_links:
            self._close_link(open_links.pop())
        self.found.read_to(block.end)

    def _read_code_or_html(self, event: Event, block: Block) -> None:
        found = self.found
        if event.kind == "code":
            is_in_html = block.kind == "html_block" or found.open.containers > 0
            found.take("html_code" if is_in_html else "inline_code", event.start, event.end)
            return
        found.read_to(event.start + 1)
        if (
            found.position <= event.start + 1
        ):  # such as <?php ?> and <!DOCTYPE html>, which have no attributes
            found.take("tag", event.start, event.end)

    def _read_autolink(self, link: Event) -> None:
        start = link.start + len("<")
        end = link.end - len(">")
        scheme = "mailto:" if link.link_form == "email" else ""
        self.found.take_address(scheme + self._source[start:end], start, end)

    def _close_link(self, link: Event) -> None:
        is_image = link.kind == "image"
        text_start = link.start + len("![" if is_image else "[")
        text_end = self._text.index("]", link.children[-1].end if link.children else text_start)
        self.found.read_to(text_end)
        label_end = None
        if link.link_form == "inline":
            target = self._read_destination(link, text_end + len("]("))
        elif link.link_form == "reference":
            target = self._referenced(link, text_end + len("]["), link.end - len("]"))
        else:
            target = self._referenced(link, text_start, text_end)
            label_end = text_end
        if link.link_form in ("reference", "collapsed"):
            self.found.spans.append(Span("label", text_end + len("]"), link.end))
        text = self._source[text_start : min(text_end, text_start + _LONGEST_LINK_TEXT)]
        self.found.links.append(Link(target, text, link.start, link.end, is_image, label_end))
        self.found.position = max(self.found.position, link.end)

    def _read_destination(self, link: Event, start: int) -> str:
        destination = DESTINATION.match(self._text, start, link.end - len(")"))
        assert destination, "the pattern matches an empty text too"
        spans = destination_spans(destination)
        self.found.spans.extend(spans)
        if MASK in link.value:
            return unescaped(self._source[spans[0].start : spans[0].end])
        return link.value

    def _referenced(self, link: Event, label_start: int, label_end: int) -> str:
        if MASK in link.value:
            return self._target_of(self._source[label_start:label_end]) or link.value
        return link.value
