"""Telling whether a merge has broken the tags of rich text, or the marks of Markdown."""

import re
from collections import Counter

_TAG = re.compile(r"""<(/?)([a-z][a-z0-9]*+)(?:"[^"<]*+"|[^<>])*+>""", re.IGNORECASE)
_MARK = re.compile(r"!?\[|\]|\*++|`++|~~")
_VOID = frozenset({"area", "br", "col", "hr", "img", "wbr"})
_HEADINGS = frozenset(f"h{level}" for level in range(1, 7))
_BLOCKS = _HEADINGS | {"p", "div", "ul", "ol", "dl", "table", "blockquote", "pre", "figure"}
_HOLDS_ONLY_TEXT = _HEADINGS | {"p", "b", "i", "em", "strong", "span", "code"}
_PARENTS = {
    "li": {"ul", "ol"},
    "dt": {"dl"},
    "dd": {"dl"},
    "td": {"tr"},
    "th": {"tr"},
    "tr": {"table", "thead", "tbody", "tfoot"},
}
_HOLDS_ONLY_ITS_PARTS = frozenset({"ul", "ol", "tr", "thead", "tbody"})


def breaks_tags(merged: str, ours: str, theirs: str) -> bool:
    """Whether the merged text has a fault in its tags that it did not get from a side."""
    faults = _faults(merged)
    return bool(faults and faults - (_faults(ours) | _faults(theirs)))


def crosses_marks(merged: str, ours: str, theirs: str) -> bool:
    """Whether one side's link or emphasis has come to overlap the other's."""
    return _crossings(merged) > max(_crossings(ours), _crossings(theirs))


def _crossings(markdown: str) -> int:
    crossings = 0
    open_marks: dict[str, None] = {}
    for mark in _MARK.findall(markdown):
        opener = mark
        if mark == "]":
            opener = "![" if "![" in open_marks else "["
        if opener not in open_marks:
            open_marks[mark] = None
            continue
        is_link_in_link = mark == "["
        if is_link_in_link or opener != next(reversed(open_marks)):
            crossings += 1
        del open_marks[opener]
    return crossings


def _faults(html: str) -> Counter[str]:
    faults = Counter[str]()
    open_tags = [""]
    open_links = 0
    for closes, spelling in _TAG.findall(html):
        name = spelling.lower()
        if name in _VOID:
            continue
        if name == "a":
            open_links += -1 if closes else 1
        if not closes:
            if _is_misplaced(name, open_tags[-1]) or (name == "a" and open_links > 1):
                faults[f"misplaced {name}"] += 1
            open_tags.append(name)
        elif open_tags[-1] == name:
            open_tags.pop()
        else:
            faults[f"stray {name}"] += 1
    faults.update(f"unclosed {name}" for name in open_tags[1:])
    faults["cut tag"] = _TAG.sub("", html).count("<")
    return +faults


def _is_misplaced(name: str, parent: str) -> bool:
    if name in _PARENTS:
        return parent not in _PARENTS[name]
    return parent in _HOLDS_ONLY_ITS_PARTS or (name in _BLOCKS and parent in _HOLDS_ONLY_TEXT)
