"""Refuses the shapes of Markdown that cost the parser far more than their length. No real page has them."""

import re

from copydesk.errors import Invalid

# The parser looks through every open quotation and list at each line.
_MAX_DEPTH_TIMES_LINES = 100_000_000
# The parser fills each short row of a table with empty cells.
_MAX_FILLED_CELLS = 200_000

_DEEP_NESTING = re.compile(
    r"""
    ^(?: [ \t>]
       | (?: [-+*] | \d{1,9}[.)] ) (?=[ \t])  # a list's mark
       | \[\^ [^\]\n]{1,100}+ \]:             # a footnote's
     ){50,}+
    """,
    re.VERBOSE | re.MULTILINE,
)
_TABLE_RULE = re.compile(r"[ \t>|:]*+-[ \t|:-]*+\r?")


class TooIntricate(Invalid):
    """A text that would take too long, or too much memory, to read as Markdown."""


def refuse_if_too_costly(text: str) -> None:
    lines = text.count("\n")
    # Each first test is a quick upper bound, which nearly every page is under.
    if len(text) * lines > _MAX_DEPTH_TIMES_LINES and _deepest(text) * lines > _MAX_DEPTH_TIMES_LINES:
        raise TooIntricate(
            "The Markdown nests quotations or lists too deeply for its length. Use fewer levels."
        )
    if text.count("|") * lines > _MAX_FILLED_CELLS and _filled_cells(text) > _MAX_FILLED_CELLS:
        raise TooIntricate(
            f"The Markdown has tables whose rows lack more than {_MAX_FILLED_CELLS:,} cells. "
            "Put a blank line after each table, or write its rows in full."
        )


def _deepest(text: str) -> int:
    """The length of the longest run of marks that opens a line, which the depth cannot exceed."""
    return max(map(len, _DEEP_NESTING.findall(text)), default=0)


def _filled_cells(text: str) -> int:
    filled = 0
    bars_in_rule = 0
    for line in text.split("\n"):
        if not line.strip(" \t\r"):
            bars_in_rule = 0
            continue
        bars = line.count("|") - line.count("\\|")
        if bars > bars_in_rule and _TABLE_RULE.fullmatch(line):
            bars_in_rule = bars
        filled += max(0, bars_in_rule - bars - 2)  # a row may leave out the bar at each end
    return filled
