"""How messages count and list things."""

from collections.abc import Sequence


def counted(number: int, noun: str) -> str:
    """As in "1 page" and "1,200 pages"."""
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {noun}s"


def first_few(things: Sequence[object], shown: int) -> str:
    """As in "a, b and 3 more"."""
    listed = ", ".join(map(str, things[:shown]))
    if len(things) > shown:
        return f"{listed} and {len(things) - shown:,} more"
    return listed
