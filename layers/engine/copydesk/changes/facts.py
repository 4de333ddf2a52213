"""The details of a text that a rewrite must not change unnoticed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from copydesk.changes.guard.live_code import without_wording
from copydesk.changes.phones import phone_numbers
from copydesk.content.passages import Passage
from copydesk.markdown.inline import ENTITY, unescaped
from copydesk.markdown.parsed import Parsed
from copydesk.markdown.splices import blank, spliced, with_line_ending

_AMOUNT = (
    r"\d++(?:[.,'’]\d++|[ \u00a0\u202f]\d{3}(?!\d))*+(?::\d\d)*+"
    r"(?:\s?(?:thousand|million|billion|trillion|bn|[kKM])\b|[万億亿])?"
)
_CURRENCY = r"(?:[$€£¥₹₩₽₺₪฿]|\b(?:USD|EUR|GBP|JPY|CHF|CAD|AUD|INR|CNY|SEK|NOK|DKK|PLN|BRL|(?:US|[ACR])\$))"
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?"
    r"|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?\b"
_NUMBER_WORDS = (
    "two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|fourteen|fifteen|twenty|thirty|forty|fifty"
    "|sixty|seventy|eighty|ninety|hundred|thousand|million|billion"
)
_FIGURE = re.compile(
    rf"""
    (?!\s)(?!(?<=[A-Za-z])[A-Za-z])  # a quick way past most characters
    (?: (?P<date>
          \d{{4}}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:]*+(?:Z|[+-]\d\d:?\d\d)?)?
        | \d\d?/\d\d?/\d{{2,4}}\b | \d\d?\.\d\d?\.\d{{4}}\b | \d{{4}}/\d\d?/\d\d?\b
        | (?:\d{{4}}年)?\d\d?月(?:\d\d?日)?
        | {_DAY}\s(?:of\s)?{_MONTH}(?:,?\s\d{{4}}\b)?
        | {_MONTH}\.?\s(?:\d{{4}}\b|{_DAY}(?:,?\s\d{{4}}\b)?)
        | (?:January|February|March|April|June|July|August|September|October|November|December)\b
        | (?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day )
      | (?P<price>
          {_CURRENCY}\s?{_AMOUNT}
        | {_AMOUNT}\s?(?:{_CURRENCY}(?!\d)|[円元]|(?:dollars?|euros?|pounds?|cents?|kr|zł)\b) )
      | (?P<number>
          (?:(?<![^\s(])[-−+])?{_AMOUNT}(?:\s?(?:%|[ap]m\b|[KMGT]i?B\b))? | [¼-¾]
        | \b(?i:{_NUMBER_WORDS})\b ) )
    """,
    re.VERBOSE,
)
_TYPE_KINDS = {
    "url": "link",
    "image": "link",
    "avatar": "link",
    "email": "email",
    "tel": "phone",
    "date": "date",
    "number": "number",
}
_SCHEME_KINDS = {"mailto": "email", "tel": "phone"}


class Fact(NamedTuple):
    """Found at `start` in the passage."""

    start: int
    kind: str
    text: str
    passage: Passage

    @property
    def key(self) -> tuple[str, str]:
        return self.kind, self.text


def facts(passage: Passage, margins: tuple[int, int] = (0, 0)) -> list[Fact]:
    """In the order in which they stand. Figures are slow to find, and are not looked for in the margins."""
    if kind := _TYPE_KINDS.get(passage.type or ""):
        return [Fact(0, kind, passage.text, passage)] if passage.text.strip() else []
    page, (head, tail) = passage.parsed, margins
    prose = _prose(page)[head : len(passage.text) - tail]
    figures = ((head + start, kind, text) for start, kind, text in _figures(prose))
    return [Fact(*found, passage) for found in sorted([*_links(page), *_code(page), *figures])]


def _links(page: Parsed) -> Iterator[tuple[int, str, str]]:
    for link in page.links:
        scheme, _, address = link.target.partition(":")
        kind = _SCHEME_KINDS.get(scheme.lower())
        yield link.start, kind or "link", address if kind else link.target


def _code(page: Parsed) -> Iterator[tuple[int, str, str]]:
    """Rich text's tags are its formatting. In Markdown a tag is code."""
    reached = 0
    for kind, start, end in page.spans:
        if start < reached or kind in ("target", "label", "caption"):
            continue
        if kind != "tag" or not (page.syntax == "html" or page.source.startswith("</", start)):
            reached, text = end, with_line_ending(page.source[start:end], "\n").rstrip()
            yield start, "shortcode" if kind == "template" else "code", without_wording(text)


def _prose(page: Parsed) -> str:
    """The source at the same offsets, with all else blanked."""
    text = ["\0"] * len(page.source)
    for block in page.blocks:
        text[block.start : block.end] = page.source[block.start : block.end]
    for kind, start, end in page.spans:
        text[start:end] = page.source[start:end] if kind == "caption" else "\0" * (end - start)
    return ENTITY.sub(lambda entity: unescaped(entity[0]).rjust(len(entity[0])), "".join(text))


def _figures(prose: str) -> Iterator[tuple[int, str, str]]:
    phones = list(phone_numbers(prose))
    yield from ((phone.start(), "phone", phone[0]) for phone in phones)
    for figure in _FIGURE.finditer(spliced(prose, (blank(*phone.span()) for phone in phones))):
        text = " ".join(figure[0].split())
        is_a_word = figure.lastgroup == "number" and text.isalpha()
        yield figure.start(), figure.lastgroup or "", text.lower() if is_a_word else text
