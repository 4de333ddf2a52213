"""How much of a title or a description a search result shows."""

from typing import NamedTuple
from unicodedata import east_asian_width, normalize

from copydesk.content.measure import visible_length

_SAMPLED_CHARACTERS = 2_000


class Room(NamedTuple):
    """How many characters a search result shows.

    Results are cut by width, so fewer of the wide characters of Chinese, Japanese and Korean fit.
    """

    narrow: int
    wide: int

    def for_text(self, text: str) -> int:
        """How many characters fit, given this text's mix of the two."""
        if text.isascii():
            return self.narrow
        sample = normalize("NFC", text[:_SAMPLED_CHARACTERS])
        wide = [character for character in sample if east_asian_width(character) in ("W", "F")]
        wide_share = len(wide) / len(sample)
        average_width = wide_share / self.wide + (1 - wide_share) / self.narrow
        return round(1 / average_width)

    def excess(self, text: str) -> str | None:
        """The end of a sentence that says how the text is too long, if it is."""
        line = " ".join(text.split())
        room = self.for_text(text)
        if len(line) <= room:  # a reader never sees more characters than there are code points
            return None
        length = visible_length(line, "text")
        if length <= room:
            return None
        return f"has {length:,} characters, and a search result shows about {room}"


TITLE = Room(narrow=60, wide=32)
DESCRIPTION = Room(narrow=160, wide=120)
