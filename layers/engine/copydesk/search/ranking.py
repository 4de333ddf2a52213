"""Search by substring, which needs no word breaks and so works in every script."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from copydesk.content.document import Document
from copydesk.content.page import title_of
from copydesk.content.values import BLOCK_KEY, leaves
from copydesk.errors import BadRequest

MAX_QUERY_CHARS = 500
_BLOCK = 500
_ACCENTS = re.compile("[\u0300-\u036f]")
_QUOTES = {"’": "'", "‘": "'", "“": '"', "”": '"'}


class Searchable:
    """Folded text is kept as UTF-8: one curly quote would double the size of a Python string."""

    def __init__(self, document: Document) -> None:
        self.document = document

    @cached_property
    def title(self) -> str:
        return _folded(title_of(self.document.content))

    @cached_property
    def text(self) -> bytes:
        return _folded(f"{_text_of(self.document)}\n{self.document.ref.slug}").encode()


class Hit(NamedTuple):
    document: Document
    snippet: str


def search(entries: Iterable[Searchable], query: str, *, offset: int, limit: int) -> list[Hit]:
    """Documents that hold every word. Titles rank first, then the phrase: among all, if it is in quotes."""
    if len(query) > MAX_QUERY_CHARS:
        raise BadRequest(f"A search is at most {MAX_QUERY_CHARS} characters long.")
    asked = _folded(query).encode()
    words = asked.replace(b'"', b" ").split()
    if not words:
        raise BadRequest("Say what to search for.")
    phrase = b" ".join(words)
    ranked = _ranked(entries, words, phrase, None if b'"' in asked else _BLOCK)
    best = islice(ranked, offset, offset + limit)
    return [Hit(each.document, _snippet(each, phrase if phrase in each.text else words[0])) for each in best]


def _ranked(
    entries: Iterable[Searchable], words: list[bytes], phrase: bytes, at_a_time: int | None
) -> Iterator[Searchable]:
    """Lazily, a block at a time: to look for the phrase in every match could mean reading the whole site."""
    longest, *others = sorted(set(words), key=lambda word: (-len(word), word))
    in_titles, as_title = [word.decode() for word in words], phrase.decode()
    by_title: defaultdict[int, list[Searchable]] = defaultdict(list)
    for entry in entries:
        if longest in entry.text:
            title = entry.title
            by_title[len([word for word in in_titles if word in title]) + (title == as_title)].append(entry)
    for score in sorted(by_title, reverse=True):
        candidates = sorted(by_title[score], key=attrgetter("document.ref"))
        matches = (entry for entry in candidates if all(word in entry.text for word in others))
        while block := list(islice(matches, at_a_time)):
            yield from sorted(block, key=lambda entry: phrase not in entry.text)


def _snippet(entry: Searchable, match: bytes) -> str:
    text, position = _text_of(entry.document), entry.text.find(match)
    if not text.isascii():
        position = _unfolded(text, position)
    start, end = max(0, position - 70), position + len(match.decode()) + 110
    words = text[start:end].split()
    if start and " " in text[start : start + 20].strip():
        del words[0]  # it may have been cut in two
    return "…" * (start > 0) + " ".join(words) + "…" * (end < len(text))


def _unfolded(text: str, position: int) -> int:
    """Folding changes lengths. Each halving folds only the half that it decides on."""
    start, end = 0, len(text)
    while end - start > 1:
        middle = (start + end) // 2
        if (length := len(_folded(text[start:middle]).encode())) <= position:
            start, position = middle, position - length
        else:
            end = middle
    return start


def _text_of(document: Document) -> str:
    values = (value for path, value in leaves(document.content.fields) if not BLOCK_KEY.search(path))
    return "\n".join((document.content.body, *(value for value in values if isinstance(value, str))))


def _folded(text: str) -> str:
    for curly, straight in _QUOTES.items():
        text = text.replace(curly, straight)
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return text.casefold().replace("\n", " ")
