"""How much two texts have in common, as evidence that one is an edit of the other."""

import re
import sys
from typing import NamedTuple
from zlib import crc32

from copydesk.content.measure import UNSPACED

_WORD_OR_TAG = re.compile(rf"</?[a-z][a-z0-9]*+>|([{UNSPACED}]|(?:[^\W{UNSPACED}]|(?<=\w)['’](?=\w))++)")
# Comparing costs the product of the lengths, so a long text is judged by its two ends.
_WORDS_AT_EACH_END = 300
# A name or a label, which can be renamed without keeping a word.
_SHORT = 3


class Likeness(NamedTuple):
    """The words that two texts share, in order, and how many words each has."""

    shared: int
    shorter: int
    longer: int

    @property
    def is_close(self) -> bool:
        """Most of the shorter text is in the longer one."""
        return self.shared * 2 > self.shorter or 0 < self.longer <= self.shared * 2

    @property
    def could_be_an_edit(self) -> bool:
        """For a text that stands exactly where the other stood."""
        return self.is_close or (self.shorter <= _SHORT and self.longer <= 2 * _SHORT)

    @property
    def score(self) -> int:
        """Shared words count most, then how little else there is. Zero for texts that are not close."""
        if not self.is_close:
            return 0
        return 1000 * self.shared + 1000 * self.shared // self.longer


def sketch(text: str) -> str:
    """One character for each word, which is the form that the library compares fastest."""
    words = [word for word in _WORD_OR_TAG.findall(text.lower()) if word] or text.split()
    if len(words) > 2 * _WORDS_AT_EACH_END:
        words = words[:_WORDS_AT_EACH_END] + words[-_WORDS_AT_EACH_END:]
    return "".join([chr(crc32(word.encode(errors="replace")) % sys.maxunicode) for word in words])


def likeness(one: str, other: str) -> Likeness:
    """Of two sketches."""
    from rapidfuzz.distance import LCSseq

    return Likeness(LCSseq.similarity(one, other), *sorted((len(one), len(other))))


def text_likeness(one: str, other: str) -> Likeness:
    return likeness(sketch(one), sketch(other))
