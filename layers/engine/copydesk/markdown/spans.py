"""The stretches of a text that are not plain prose, and its links."""

from typing import Literal, NamedTuple, TypeAlias

SpanKind: TypeAlias = Literal[
    "fenced_code",
    "indented_code",
    "inline_code",
    "html_code",  # <pre> and <code> elements, and backticks inside a block of HTML
    "script",  # <script> and <style> elements
    "comment",
    "tag",
    "template",
    "mdx",
    "math",  # $$…$$
    "marker",  # :::warning, [!warning], !!! note and a task's box, without the title that may follow
    "target",
    "label",  # what names a reference, a footnote or a heading's anchor
    "caption",  # text for readers inside a tag or a link's brackets: alt and title
]
CODE_KINDS = frozenset({"fenced_code", "indented_code", "inline_code", "html_code"})


class Span(NamedTuple):
    """A stretch of the source that is not plain prose."""

    kind: SpanKind
    start: int
    end: int


class Link(NamedTuple):
    """A link or an image. `text` is the link's source text or the alt text, and None where there is none."""

    target: str
    text: str | None
    start: int
    end: int
    image: bool = False
    # Where the text ends, in a reference link whose text is also its label: `[text]` or `[text][]`.
    label_end: int | None = None
