"""Code fences and `:::` fences that are left open, and markers that changed."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from copydesk.changes.defects.defect import Defect, quoted_line
from copydesk.markdown.parsed import Parsed

_FENCE_LINE = re.compile(
    r"^(?P<lead>[ \t>]*+)(?P<fence>`{3,}+|~{3,}+)[ \t]*+(?P<info>[^`\r\n]*+)\r?$", re.MULTILINE
)
_WORD = re.compile(r"\w++")
_NEARBY_CHARS = 120
# Each is compared with each, and a page with more changed markers is flagged already.
_MOST_MARKERS = 100


class _Marker(NamedTuple):
    """A marker such as `:::warning`, with the words that follow it."""

    name: str
    written: str
    following_words: tuple[str, ...]


def open_code_fences(page: Parsed) -> Iterator[Defect]:
    """A fence that lost its end runs on to the end of the page, or takes in the start of the next one."""
    for block in page.blocks:
        if block.kind != "fence":
            continue
        lines = list(_FENCE_LINE.finditer(page.source[block.start : block.end]))
        if not lines:
            continue
        opener, *inner = lines
        of_its_sort = [line for line in inner if line["fence"].startswith(opener["fence"])]
        if not of_its_sort or _takes_in_another(of_its_sort):
            start = quoted_line(page.source, block.start)
            yield Defect("code fence", f"The code block that starts with {start} is left open")


def _takes_in_another(fence_lines: list[re.Match[str]]) -> bool:
    """An example of a fence is indented further than the last line, which closes the block."""
    indentation = len(fence_lines[-1]["lead"])
    return any(line["info"] and len(line["lead"]) <= indentation for line in fence_lines)


def open_colon_fences(page: Parsed) -> Iterator[Defect]:
    opened: list[str] = []
    for kind, start, end in page.spans:
        if kind != "marker" or not page.source.startswith(":::", start):
            continue
        if page.source.endswith("# ", 0, start):  # in a heading it is text
            continue
        marker = page.source[start:end]
        has_attributes = page.source[end : end + _NEARBY_CHARS].partition("\n")[0].strip()
        if marker.strip(":") or has_attributes:
            opened.append(marker)
        elif opened and len(marker) >= opened[-1].count(":"):
            opened.pop()
        else:
            yield Defect("colon fence end", f"A closing {marker} has nothing to close")
    for marker in opened:
        yield Defect("colon fence", f"The {marker} block is left open")


def changed_markers(before: Parsed, after: Parsed) -> Iterator[Defect]:
    """A marker that changed or went while its text stayed. It may come or go together with its text."""
    old = _markers(before)
    new = _markers(after)
    went = list(Counter(old) - Counter(new))[:_MOST_MARKERS]
    came = list(Counter(new) - Counter(old))[:_MOST_MARKERS]
    fewer = Counter(marker.name for marker in old) - Counter(marker.name for marker in new)
    for marker in went:
        if marker.name not in fewer:  # only its text changed
            continue
        alike = [other for other in came if _share_words(marker, other)]
        if any(other.name == marker.name for other in alike):
            continue
        if alike:
            yield Defect("marker", f"The marker {marker.written} became {alike[0].written}")
        elif _is_text_still_there(marker, before, after):
            yield Defect("marker", f"The marker {marker.written} is gone, but its text is still there")


def _markers(page: Parsed) -> list[_Marker]:
    markers = []
    for kind, start, end in page.spans:
        written = page.source[start:end] if kind == "marker" else ""
        if not _WORD.search(written) or written.lower() == "[x]":
            continue
        following = page.source[end : end + _NEARBY_CHARS].partition(":::")[0].strip()
        words = _WORD.findall(re.split(r"\n\s*\n", following)[0])[:8]
        name = re.sub(r"^:+\s*", ":", written).lower()
        markers.append(_Marker(name, written, tuple(words)))
    return markers


def _share_words(old: _Marker, new: _Marker) -> bool:
    shared = set(old.following_words) & set(new.following_words)
    return 3 * len(shared) >= len(set(old.following_words))


def _is_text_still_there(marker: _Marker, before: Parsed, after: Parsed) -> bool:
    if not marker.following_words:
        return False
    phrase = re.compile(r"\W++".join(marker.following_words))
    return len(phrase.findall(after.source)) >= len(phrase.findall(before.source))
