"""Template tags: Hugo's shortcodes, and Liquid, Nunjucks and Tera.

A site's generator reads these before it reads the Markdown, so they are found without regard to it.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from copydesk.markdown.splices import blank, spliced

# What the parser sees in place of each character of a template tag.
MASK = "\ufffc"

# A tag never runs past the next opener, which keeps the search linear and a stray `{{` harmless.
_TAG = re.compile(
    r"""
      \{\{[<%] (?: (?!\{\{[<%]) . )*? [>%]\}\}         # a shortcode
    | \{%      (?: (?!\{%|\n\s*\n) [^`] )*? %\}        # a statement
    | \{\{     (?: (?!\{\{|\n\s*\n) [^`] )*? \}\}      # a value
    | \{\#\s   (?: (?!\{\#) . )*? \#\}                 # a comment
    """,
    re.VERBOSE | re.DOTALL,
)
_NAME = re.compile(r"(?:\{\{[<%]|\{%-?)\s*+(?P<closes>/\s*+|end)?(?P<name>[\w-]+)")
_CLOSER = re.compile(r"\{\{[<%]\s*+/(?!\*)|\{%-?\s*+end")
_LINE_END = re.compile(r"[ \t\r]*+$", re.MULTILINE)

# What these enclose is not prose. What any other pair encloses, such as a notice or a tab, is.
_VERBATIM = frozenset({"highlight", "code", "codeblock", "mermaid", "katex", "math", "comment", "raw"})


class Template(NamedTuple):
    """One tag, or a pair with the verbatim text between them."""

    start: int
    end: int
    pair: str | None = None
    closes: bool = False


def templates(text: str) -> Iterator[Template]:
    tags = list(_TAG.finditer(text))
    pairs = _verbatim_pairs(tags)
    reached = 0
    for tag in tags:
        if tag.start() < reached:
            continue
        template = pairs.get(tag.start())
        if template is None:
            template = Template(tag.start(), tag.end(), closes=bool(_CLOSER.match(tag[0])))
        reached = template.end
        yield template


def masked(text: str, found: Iterable[Template]) -> str:
    """The text at the same offsets, with nothing in its template tags that could be read as Markdown."""
    blanks = []
    for template in found:
        if template.pair == "raw":  # what it encloses is still read as Markdown
            continue
        # A closing tag on a line of its own ends the paragraph, so it is masked as a thematic break.
        ends_a_block = template.closes and _stands_alone(text, template)
        blanks.append(blank(template.start, template.end, "_" if ends_a_block else MASK))
    return spliced(text, blanks)


def _stands_alone(text: str, template: Template) -> bool:
    opens_a_line = template.start == 0 or text[template.start - 1] == "\n"
    return opens_a_line and _LINE_END.match(text, template.end) is not None


def _verbatim_pairs(tags: list[re.Match[str]]) -> dict[int, Template]:
    """By where each starts."""
    opened: dict[str, int] = {}
    pairs = {}
    for tag in tags:
        named = _NAME.match(tag[0])
        if not named or named["name"] not in _VERBATIM:
            continue
        name = named["name"]
        if "raw" in opened and name != "raw":
            continue
        if not named["closes"]:
            opened[name] = tag.start()
        elif name in opened:
            start = opened.pop(name)
            pairs[start] = Template(start, tag.end(), name, closes=True)
    return pairs
