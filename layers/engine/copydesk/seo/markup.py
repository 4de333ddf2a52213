"""What the audit reads from one text's markup: its outline, its images and its links."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from operator import itemgetter

from copydesk.markdown.definitions import label_key
from copydesk.markdown.parsed import Parsed
from copydesk.markdown.spans import Link
from copydesk.seo.targets import arguments_of

_HTML_HEADING = re.compile(
    r"<h(?P<level>[1-6])\b[^<>]*+>(?P<inside>(?:(?!</h[1-6]).){0,200})", re.IGNORECASE | re.DOTALL
)
_TAG = re.compile("<[^<>]*+>")
_FIGURE = re.compile(r"\{\{[<%]\s*+figure\s")
_SHORTCODE_WITH_LINK = re.compile(r"\{\{[<%]\s*+\w[^{}]*\b(?:href|link)=")
_SAYS_ITS_ALT = re.compile(
    r"""
      \s alt \b
    | \{\.\.\.  # attributes that MDX spreads from an object
    | role=["']?(?:presentation|none)
    | aria-hidden
    """,
    re.IGNORECASE | re.VERBOSE,
)
_MAY_DEFINE_REFERENCES = re.compile(r"\{(?:%-?|\{%)\s*+(?:for\s|include)")
_FORMULA = re.compile(
    r"""
      \$\$ [^$`]{1,4000}+ \$\$
    | \$ (?=[^\s\d]) [^$`\n]{1,300}+ (?<=\S) \$ (?!\d)  # not two prices
    | \\\( [^`\n]{1,300}? \\\)
    | \\\[ [^`]{1,1000}? \\\]
    | \\begin\{ [^`]{1,1000}? \\end\{
    """,
    re.VERBOSE,
)
_REFERENCE = re.compile(
    r"""
    \[ (?<![\w\]\\]\[)                        # not an index, as in table[a][b]
    (?P<text> [^\[\]]{1,300}+ ) \]
    \[ (?![\d^])                              # not a citation or a footnote
    (?P<label> [^\[\]]{0,100}+ ) \] (?![(\[])
    """,
    re.VERBOSE,
)


def outline(text: Parsed) -> list[tuple[int, str]]:
    """The level and the words of each heading, in Markdown or in HTML."""
    found = [(heading.start, heading.level, heading.text) for heading in text.headings]
    for span in text.spans:
        if span.kind != "tag":
            continue
        if tag := _HTML_HEADING.match(text.source, span.start):
            found.append((span.start, int(tag["level"]), _TAG.sub("", tag["inside"])))
    return [(level, words) for _, level, words in sorted(found)]


def link_targets(text: Parsed) -> Iterator[str]:
    """Those of links and images, and the paths that shortcodes are given."""
    # What follows `T[f]` in a formula has no slash, and nearly every link has, which spares the search.
    formulas = _formulas(text) if any("/" not in link.target for link in text.links) else []
    for link in text.links:
        if "/" in link.target or not _is_within(formulas, link):
            yield link.target
    for given in _shortcode_arguments(text, _SHORTCODE_WITH_LINK):
        for name in ("href", "link"):
            if given.get(name, "").startswith("/"):
                yield given[name]


def images_without_alt(text: Parsed) -> Iterator[str]:
    for link in text.links:
        if link.image and _lacks_alt(link, text.source):
            yield link.target
    for given in _shortcode_arguments(text, _FIGURE):
        if "alt" not in given and not given.get("caption"):  # Hugo falls back on the caption
            yield given.get("src", "")


def undefined_references(text: Parsed) -> Iterator[str]:
    """Each `[text][label]` that shows as it is written."""
    if text.syntax != "markdown" or "][" not in text.source or _may_define_references(text):
        return
    defined = {definition.key for definition in text.definitions}
    taken = bytearray(len(text.source))
    ranges = [(link.start, link.end) for link in text.links]
    ranges += [(span.start, span.end) for span in text.spans]
    ranges += _formulas(text)
    for start, end in ranges:
        taken[start:end] = b"\1" * (end - start)
    for found in _REFERENCE.finditer(text.source):
        is_prose = not taken[found.start()] and not taken[found.end() - 1]
        if is_prose and label_key(found["label"] or found["text"]) not in defined:
            yield found[0]


def _formulas(text: Parsed) -> list[tuple[int, int]]:
    """Where maths may stand, in order. In there `T[f](x)` is no link, if the site shows maths."""
    has_signs = "$" in text.source or "\\" in text.source
    if text.syntax != "markdown" or not has_signs:
        return []
    return [found.span() for found in _FORMULA.finditer(text.source)]


def _is_within(ranges: list[tuple[int, int]], link: Link) -> bool:
    following = bisect_right(ranges, link.start, key=itemgetter(0))
    return following > 0 and link.end <= ranges[following - 1][1]


def _may_define_references(text: Parsed) -> bool:
    tags = (span for span in text.spans if span.kind == "template")
    return any(_MAY_DEFINE_REFERENCES.match(text.source, tag.start, tag.end) for tag in tags)


def _shortcode_arguments(text: Parsed, opening: re.Pattern[str]) -> Iterator[dict[str, str]]:
    for kind, start, end in text.spans:
        if kind == "template" and opening.match(text.source, start, end):
            yield arguments_of(text.source[start : end - len(">}}")])


def _lacks_alt(image: Link, source: str) -> bool:
    """In HTML an empty alt says that the image is decoration. In Markdown it is an omission."""
    if source[image.start] == "<":
        return not _SAYS_ITS_ALT.search(source, image.start, image.end)
    return not (image.text or "").strip()
