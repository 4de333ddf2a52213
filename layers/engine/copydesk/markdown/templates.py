"""Template tags: Hugo's shortcodes, and Liquid, Nunjucks and Tera.

A site's generator reads these before it reads the Markdown, so they are found without regard to it.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

# A tag never runs past the next opener, which keeps the search linear and a stray `{{` harmless.
_TAG = re.compile(
    r"""
      \{\{[<%] (?: (?!\{\{[<%]) . )*? [>%]\}\}
    | \{%      (?: (?!\{%|\n\s*\n) [^`] )*? %\}
    | \{\{     (?: (?!\{\{|\n\s*\n) [^`] )*? \}\}
    | \{\#\s   (?: (?!\{\#) . )*? \#\}
    """,
    re.VERBOSE | re.DOTALL,
)
_NAME = re.compile(r"(?:\{\{[<%]|\{%-?)\s*+(/\s*+|end)?([\w-]+)")
_CLOSER = re.compile(r"\{\{[<%]\s*+/(?!\*)|\{%-?\s*+end")

# What these enclose is not prose. What any other pair encloses, such as a notice or a tab, is.
_VERBATIM = frozenset({"highlight", "code", "codeblock", "mermaid", "katex", "math", "comment", "raw"})


class Template(NamedTuple):
    """One tag, or a pair with the verbatim text between them."""

    start: int
    end: int
    pair: str | None = None
    closes: bool = False


def templates(text: str) -> Iterator[Template]:
    tags = list(_TAG.finditer(text)) if "{" in text else []
    pairs = _pairs(tags)
    reached = 0
    for tag in tags:
        if tag.start() >= reached:
            template = pairs.get(tag.start()) or Template(*tag.span(), closes=bool(_CLOSER.match(tag[0])))
            reached = template.end
            yield template


def _pairs(tags: list[re.Match[str]]) -> dict[int, Template]:
    opened: dict[str, int] = {}
    pairs = {}
    for tag in tags:
        named = _NAME.match(tag[0])
        if not named or (name := named[2]) not in _VERBATIM or ("raw" in opened and name != "raw"):
            continue
        if not named[1]:
            opened[name] = tag.start()
        elif name in opened:
            start = opened.pop(name)
            pairs[start] = Template(start, tag.end(), name, closes=True)
    return pairs
