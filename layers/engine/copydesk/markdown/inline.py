"""Where code, tags and links lie inside a block of text.

markdown-it's inline tokens carry no positions, and a replacement has to leave every other byte alone.
Each pattern here is bounded or possessive, so that repetitive text takes linear time.
"""

import html
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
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
    "target",
    "label",  # what names a reference, a footnote or a heading's anchor
    "caption",  # text for readers inside a tag or a link's brackets: alt and title
]
CODE_KINDS = frozenset({"fenced_code", "indented_code", "inline_code", "html_code"})
_MAX_LABEL = 999
_MAX_LINK_TEXT = 2_000
_MAX_OPEN_BRACKETS = 16


class Span(NamedTuple):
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


def _nested(opener: str, plain: str, closer: str, depth: int) -> str:
    inner = f"|{_nested(opener, plain, closer, depth - 1)}" if depth else ""
    return f"{opener}(?:{plain}{inner})*+{closer}"


_BRACES = _nested(r"\{", r"[^{}]++", r"\}", 5)
_TARGET_TEXT = r"[^ \t\n()\\]++|\\[^ \t\n]?"
_PARENTHESES = _nested(r"\(", _TARGET_TEXT, r"\)", 4)
_TITLE = r"""(?P<title>"(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'|\((?:[^()\\]++|\\.)*+\))"""
_TARGET = rf"(?:<(?P<angled>(?:[^<>\n\\]++|\\.)*+)>|(?P<plain>(?!<)(?:{_TARGET_TEXT}|{_PARENTHESES})*+))"
_LABEL = rf"\[(?P<label>(?:[^\[\]\\]|\\.){{0,{_MAX_LABEL}}}+)\]"
_VALUE = rf""""[^"]*+"|'[^']*+'|{_BRACES}|[^\s"'<>`]++"""
_ATTRIBUTE_NAME = r"[\w:@#.\ufffc-]++"

_INLINE_TARGET = re.compile(rf"\([ \t\n]*+{_TARGET}(?:[ \t\n]++{_TITLE})?[ \t\n]*+\)", re.DOTALL)
_REFERENCE = re.compile(_LABEL, re.DOTALL)
DEFINITION = re.compile(rf"{_LABEL}:[ \t\n]*+{_TARGET}(?:[ \t\n]++{_TITLE})?", re.DOTALL)
_ATTRIBUTE = re.compile(rf"({_ATTRIBUTE_NAME})(?:\s*+=\s*+({_VALUE}))?")
_TAG = re.compile(
    rf"</?(?P<name>[A-Za-z][\w.:-]*+)"
    rf"(?:\s*+(?:{_ATTRIBUTE_NAME}(?:\s*+=\s*+(?:{_VALUE}))?|{_BRACES})){{0,64}}+\s*+/?>"
)
_EXPRESSION = re.compile(_BRACES)
_ANCHOR = re.compile(r"\{:?\s*+#([\w:.-]++)[^{}]*+\}")
_EMAIL = r"(?a:(?<![\w.+%-])[\w.+%-]{1,64}+@[\w-]++(?:\.[\w-]++)++)"
_AUTOLINK = re.compile(rf"<([A-Za-z][A-Za-z0-9+.-]{{1,31}}:[^\x00-\x20<>]*+|{_EMAIL})>")
# An address ends at the punctuation of Chinese and Japanese, which put no space after it.
_URL_TEXT = r"""[^\s<>"`()\[\]\u2018-\u201f\u3000-\u303f\uff01-\uff0f\uff1a-\uff20]"""
_URL = rf"(?<![A-Za-z0-9])(?i:https?://|ftp://|www\.)(?:{_URL_TEXT}++|\({_URL_TEXT}*+\))++"
_MARK = re.compile(
    rf"(?P<escape>\\[!-/:-@\[-`{{-~])|(?P<backticks>`++)|(?P<angle><)|(?P<opener>!?\[)|(?P<closer>\])"
    rf"|(?P<brace>\{{)|(?P<url>{_URL})|(?P<email>{_EMAIL})"
)
_HTML_MARK = re.compile(rf"(?P<angle><)|(?P<url>{_URL})|(?P<email>{_EMAIL})")
ENTITY = re.compile(r"&#?\w{1,32};")
_ESCAPE = re.compile(rf"\\([!-/:-@\[-`{{-~])|{ENTITY.pattern}")

_ELEMENTS: dict[str, SpanKind] = {
    "script": "script",
    "style": "script",
    "pre": "html_code",
    "code": "html_code",
}
# kramdown reads all that these hold as HTML, blank lines or not.
_CONTAINERS = frozenset({"div", "table", "ul", "ol", "dl", "section", "figure", "details", "blockquote"})
_TARGET_ATTRIBUTES = frozenset({"href", "src", "srcset", "poster", "action", "cite", "to"})
_CAPTION_ATTRIBUTES = frozenset({"alt", "title", "aria-label"})


def unescaped(text: str) -> str:
    """Without Markdown's backslash escapes and with its entities read."""
    return _ESCAPE.sub(lambda found: found[1] or html.unescape(found[0]), text)


def label_key(label: str) -> str:
    return " ".join(label.split()).casefold()


def target_span(found: re.Match[str]) -> tuple[int, int]:
    return found.span("plain" if found["angled"] is None else "angled")


def is_email(address: str) -> bool:
    """As jekyll@4.3 and logo@2x.png are not."""
    ending = address.rpartition(".")[2].lower()
    return ending[:1].isalpha() and ending not in ("png", "jpg", "jpeg", "gif", "svg", "webp", "avif")


class Scanner:
    """Reads blocks in order. `text` is `source`, offset for offset, with its template tags masked."""

    def __init__(self, source: str, text: str, references: Mapping[str, str]) -> None:
        self.source, self.text, self.references = source, text, references
        self.spans: list[Span] = []
        self.links: list[Link] = []
        self.anchors: list[str] = []
        self.position = 0
        self.open_components = self.open_containers = 0
        self._end = self._code_ends = 0
        self._in_html = False
        self._openers: list[re.Match[str]] = []
        self._closers: dict[str, re.Match[str] | None] = {}

    def scan(self, start: int, end: int, *, in_html: bool = False, markdown: bool = True) -> None:
        self.position, self._end, self._in_html, self._openers = max(self.position, start), end, in_html, []
        marks = _MARK if markdown else _HTML_MARK
        while self.position < end and (mark := marks.search(self.text, self.position, end)):
            self.position = mark.end()
            getattr(self, f"_read_{mark.lastgroup}")(mark)

    def take(self, kind: SpanKind, start: int, end: int) -> None:
        self.spans.append(Span(kind, start, end))
        self.position = max(self.position, end)

    def take_target(self, found: re.Match[str]) -> str:
        start, end = target_span(found)
        self.take("target", start, end)
        if found["title"]:
            self.take("caption", found.start("title") + 1, found.end("title") - 1)
        self.position = found.end()
        return unescaped(self.source[start:end])

    def _read_escape(self, mark: re.Match[str]) -> None:
        if self._in_html and mark[0] == "\\<":
            self.position -= 1

    def _read_backticks(self, mark: re.Match[str]) -> None:
        runs = self._backtick_runs.get(len(mark[0]), [])
        index = bisect_left(runs, mark.end())
        if index < len(runs) and runs[index] < self._end:
            kind: SpanKind = "html_code" if self._in_html or self.open_containers else "inline_code"
            self.take(kind, mark.start(), runs[index] + len(mark[0]))

    def _read_brace(self, mark: re.Match[str]) -> None:
        if anchor := _ANCHOR.match(self.text, mark.start(), self._end):
            self.anchors.append(anchor[1])
            self.take("label", *anchor.span())
        elif self.text.startswith("{/*", mark.start()) and (closer := self._next(r"\*/\s*+\}")):
            self.take("comment", mark.start(), closer.end())
        elif expression := _EXPRESSION.match(self.text, mark.start(), self._end):
            self.take("mdx", *expression.span())

    def _read_url(self, mark: re.Match[str]) -> None:
        address = mark[0].rstrip(".,:;!?*_~'|\\")
        end = self.position = mark.start() + len(address)
        scheme = "http://" if address.lower().startswith("www.") else ""
        self._take_address(scheme + unescaped(self.source[mark.start() : end]), mark.start(), end)

    def _read_email(self, mark: re.Match[str]) -> None:
        if is_email(mark[0]):
            self._take_address(f"mailto:{mark[0].strip('_')}", *mark.span())

    def _take_address(self, target: str, start: int, end: int) -> None:
        self.take("target", start, end)
        is_link_text = self.text.startswith(("](", "][", "</a>"), end)
        if start >= self._code_ends and not is_link_text:
            self.links.append(Link(target, self.source[start:end], start, end))

    def _read_opener(self, mark: re.Match[str]) -> None:
        self._openers = [*self._openers[-_MAX_OPEN_BRACKETS:], mark]

    def _read_closer(self, mark: re.Match[str]) -> None:
        if not self._openers:
            return
        opener = self._openers.pop()
        text = self.source[opener.end() : min(mark.start(), opener.end() + _MAX_LINK_TEXT)]
        target, label_end = self._target_after(opener, mark)
        if target is not None:
            image = opener[0] == "!["
            self.links.append(Link(target, text, opener.start(), self.position, image, label_end))
            if not image:  # a link cannot hold another
                self._openers = [outer for outer in self._openers if outer[0] == "!["]
        elif text.startswith("^") and len(text.split()) == 1:
            self.take("label", opener.end(), mark.start())

    def _target_after(self, opener: re.Match[str], closer: re.Match[str]) -> tuple[str | None, int | None]:
        if inline := _INLINE_TARGET.match(self.text, closer.end(), self._end):
            return self.take_target(inline), None
        if not self.references:
            return None, None
        second = _REFERENCE.match(self.text, closer.end(), self._end)
        named = second if second and second["label"] else None
        label = named or _REFERENCE.fullmatch(self.text, opener.end() - 1, closer.end())
        target = self.references.get(label_key(label["label"])) if label else None
        if target is not None and second:
            self.take("label", *second.span())
        return target, None if named else closer.start()

    def _read_angle(self, mark: re.Match[str]) -> None:
        start = mark.start()
        if self.text.startswith("<!--", start):
            if closer := self._closer("-->"):
                self.take("comment", start, closer.end())
        elif autolink := _AUTOLINK.match(self.text, start, self._end):
            address = self.source[slice(*autolink.span(1))]
            self._take_address(address if ":" in address else f"mailto:{address}", *autolink.span(1))
        elif tag := _TAG.match(self.text, start, len(self.text) if self._in_html else self._end):
            self._read_tag(tag)

    def _read_tag(self, tag: re.Match[str]) -> None:
        name = tag["name"].lower()
        opens = not tag[0].startswith("</") and not tag[0].endswith("/>")
        closer = self._closer(rf"(?i)</{name}\s*+>") if opens and name in _ELEMENTS else None
        if closer and _ELEMENTS[name] == "script":
            self.take("script", tag.start(), closer.end())
        else:
            self.take("tag", *tag.span())
            if closer and tag.start() >= self._code_ends:  # read on inside it: <pre> can hold links
                self._code_ends = closer.end()
                self.spans.append(Span("html_code", tag.start(), closer.end()))
        self._count(tag["name"], opens - tag[0].startswith("</"))
        values = self._read_attributes(tag)
        self.anchors += [values[key] for key in ("id", "name") if key in values]
        if (target := values.get("href", values.get("src"))) is not None:
            self.links.append(Link(target.strip(), values.get("alt"), *tag.span(), image=name == "img"))

    def _count(self, name: str, step: int) -> None:
        if name[0].isupper() and not name.isupper():
            self.open_components = max(0, self.open_components + step)
        elif name.lower() in _CONTAINERS:
            self.open_containers = max(0, self.open_containers + step)

    def _read_attributes(self, tag: re.Match[str]) -> dict[str, str]:
        values: dict[str, str] = {}
        for attribute in _ATTRIBUTE.finditer(self.text, tag.end("name"), tag.end()):
            name, value = attribute[1].lower(), attribute[2]
            if value is None or value.startswith("{"):
                continue
            quote = int(value[0] in "\"'")
            start, end = attribute.start(2) + quote, attribute.end(2) - quote
            values.setdefault(name, html.unescape(self.source[start:end]))
            if name in _TARGET_ATTRIBUTES:
                self.take("target", start, end)
            elif name in _CAPTION_ATTRIBUTES and quote:
                self.take("caption", start, end)
        return values

    def _closer(self, pattern: str) -> re.Match[str] | None:
        """A browser looks for it past the end of a block of HTML; a paragraph has to close what it opens."""
        closer = self._next(pattern)
        return closer if closer and (self._in_html or closer.end() <= self._end) else None

    def _next(self, pattern: str) -> re.Match[str] | None:
        """Remembered, so that many openers without a closer cost one search."""
        known = self._closers.get(pattern)
        if pattern not in self._closers or (known and known.start() < self.position):
            self._closers[pattern] = re.compile(pattern).search(self.text, self.position)
        return self._closers[pattern]

    @cached_property
    def _backtick_runs(self) -> dict[int, list[int]]:
        runs = defaultdict(list)
        for run in re.finditer("`+", self.text):
            runs[len(run[0])].append(run.start())
        return runs
