"""The parts of a text that a site might run: raw HTML, template tags and MDX.

The site's renderer is unknown, so only what every renderer shows as plain text counts as harmless.
"""

import re
from collections.abc import Iterable, Iterator

from copydesk.content.sanitise import is_allowed_tag
from copydesk.markdown.inline import Span
from copydesk.markdown.parsed import Parsed
from copydesk.markdown.splices import Splice, spliced

_AUTOLINK = r"[A-Za-z][A-Za-z0-9+.-]{1,31}:[^\s<>]*+>|[A-Za-z0-9_.+-]++@[A-Za-z0-9.-]++>"
_SAME_PARAGRAPH = r"\n(?!\r?\n)"
_TAG = re.compile(rf"<(?!{_AUTOLINK})[A-Za-z/!?](?:[^<>\n]++|{_SAME_PARAGRAPH})*+>?")
_ATTRIBUTE = re.compile(r'(\s++([\w-]++))(?:="[^"<>{}]*+")?')
_PLAIN_TAG = re.compile(rf"<[a-z][a-z0-9]*+(?:{_ATTRIBUTE.pattern})*\s*+/?>")
_SCRIPT = re.compile(r"<(script|style)\b.*?(?:</\1\s*+>|\Z)", re.IGNORECASE | re.DOTALL)
_BRACE = re.compile(rf"\{{(?!#[\w-]++\}})(?:[^{{}}\n]++|{_SAME_PARAGRAPH})*+\}}?")
_TEMPLATE_OPENER = re.compile(r"\{[{%][^{}\n]*+|<%[^<>]*+")
_MODULE_LINE = re.compile(
    r"""^(?:import\b\s*+(?:["'{*(]|[\w$]++\s*+(?:,\s*+[{*]|from\s*+["']))"""
    r"|export\s++(?:[{*]|(?:const|let|var|function|default|class|async)\b)).*",
    re.MULTILINE,
)
# Fences whose content some generators run or pass through.
_LIVE_FENCE = re.compile(r"[^\r\n]*?(?:mdx-code-block|\{=|\{raw\}|\bon\w++=|[<>])")


def live_code(page: Parsed) -> Iterator[tuple[str, str]]:
    """Each piece, with the name of the reading that found it. The readings overlap on purpose."""
    source = page.source
    live = without_inert_code(page)

    def spans(*kinds: str) -> list[str]:
        return [source[start:end].strip() for kind, start, end in page.spans if kind in kinds]

    def tags(found: list[str]) -> list[str]:
        return [without_wording(tag) for tag in found if page.syntax != "html" or not is_allowed_tag(tag)]

    readings: dict[str, Iterable[str]] = {
        # A generator expands template tags before it reads the Markdown, so no code fence stops them.
        "parsed template": spans("template"),
        "parsed": [*spans("script", "mdx"), *tags(spans("tag"))],
        "script": (script[0] for script in _SCRIPT.finditer(live)),
        "tag": tags(_TAG.findall(live)),
        "fence": filter(_LIVE_FENCE.match, spans("fenced_code")),
        "module": _MODULE_LINE.findall(live) if page.syntax == "markdown" else (),
        "template": _TEMPLATE_OPENER.findall(source),
        "brace": _BRACE.findall(live),
    }
    return ((name, piece) for name, pieces in readings.items() for piece in pieces)


def without_wording(tag: str) -> str:
    """A tag's alt and title are prose: rewording them changes no code. Only a plain tag is trusted so far."""
    if not _PLAIN_TAG.fullmatch(tag):
        return tag
    return _ATTRIBUTE.sub(lambda found: f'{found[1]}="…"' if found[2] in ("alt", "title") else found[0], tag)


def without_inert_code(page: Parsed) -> str:
    inert = (span for span in page.spans if page.syntax == "markdown" and _is_inert(page.source, span))
    return spliced(page.source, (Splice(start, end, "`\n") for _, start, end in inert))


def _is_inert(source: str, span: Span) -> bool:
    """Indented code never is, because MDX has none."""
    text = source[span.start : span.end]
    if span.kind == "fenced_code":
        return _is_closed(text.strip()) and not _LIVE_FENCE.match(text)
    # A table's bar cuts a code span in two, kramdown ignores a spaced backtick, and a bare URL absorbs one.
    if span.kind != "inline_code" or re.search(r"[|\r\n]|\A`\s", text):
        return False
    word = f"-{source[max(0, span.start - 200) : span.start]}-".rsplit(maxsplit=1)[-1]
    return len(word) < 200 and "//" not in word and "www." not in word


def _is_closed(fence: str) -> bool:
    """kramdown takes an unclosed fence for a paragraph."""
    first, *rest = fence.splitlines()
    marks = first[: len(first) - len(first.lstrip(first[0]))]
    return bool(rest) and re.fullmatch(rf"[ \t>]*+{marks}++", rest[-1]) is not None
