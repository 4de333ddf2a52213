"""The dates, prices, numbers, rates and phone numbers in a piece of prose."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from copydesk.changes.phones import phone_numbers
from copydesk.changes.units import rates, unit_after
from copydesk.markdown.splices import blank, spliced

_AMOUNT = r"""
    \d++ (?: [.,'’]\d++ | [ \u00a0\u202f]\d{3}(?!\d) )*+          # with decimals and groups of thousands
    (?: :\d\d )*+                                                 # or a time of day
    (?: \s?(?:thousand|million|billion|trillion|bn|[kKM])\b | [万億亿] )?
"""
_CURRENCY = r"(?:[$€£¥₹₩₽₺₪฿]|\b(?:USD|EUR|GBP|JPY|CHF|CAD|AUD|INR|CNY|SEK|NOK|DKK|PLN|BRL|(?:US|[ACR])\$))"
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?"
    r"|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?\b"
_DATE = rf"""
      \d{{4}}-\d\d-\d\d (?: [T ]\d\d:\d\d[\d:]*+ (?:Z|[+-]\d\d:?\d\d)? )?       # 2026-03-16T09:00Z
    | \d\d?/\d\d?/\d{{2,4}}\b | \d\d?\.\d\d?\.\d{{4}}\b | \d{{4}}/\d\d?/\d\d?\b
    | (?:\d{{4}}年)? \d\d?月 (?:\d\d?日)?
    | {_DAY} \s (?:of\s)? {_MONTH} (?:,?\s\d{{4}}\b)?                           # 16th of March, 2026
    | {_MONTH} \.? \s (?: \d{{4}}\b | {_DAY} (?:,?\s\d{{4}}\b)? )               # March 16, 2026
    | (?:January|February|March|April|June|July|August|September|October|November|December)\b
    | (?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day
"""
_PRICE = rf"""
      {_CURRENCY} \s? {_AMOUNT}
    | {_AMOUNT} \s? (?: {_CURRENCY}(?!\d) | [円元] | (?:dollars?|euros?|pounds?|cents?|kr|zł)\b )
"""
_NUMBER_WORDS = (
    "two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|fourteen|fifteen|twenty|thirty|forty|fifty"
    "|sixty|seventy|eighty|ninety|hundred|thousand|million|billion|twice"
)
# These have other uses, so they count as numbers only before a unit.
_COUNTING_WORDS = (
    "one|half|thirteen|sixteen|seventeen|eighteen|nineteen|few|several"
    "|eine[mnr]?|zwei|drei|vier|fünf|sechs|sieben|acht|neun|zehn|zwölf"
    "|une?|deux|trois|quatre|cinq|sept|huit|neuf|dix|douze"
    "|una|dos|tres|cuatro|cinco|seis|siete|ocho|nueve|diez|due|tre|quattro|cinque|twee|drie"
)
_FIGURE = re.compile(
    rf"""
    (?= [\d$€£¥₹₩₽₺₪฿¼-¾−+-] | (?<![A-Za-z])[A-Za-z] )            # a quick way past most characters
    (?: (?P<date>{_DATE})
      | (?P<price>{_PRICE})
      | (?P<number>
          (?P<amount> (?:(?<![^\s(])[-−+])? {_AMOUNT} (?:\s?[ap]m\b)? | [¼-¾] | \b(?i:{_NUMBER_WORDS})\b )
          (?: \s? (?:%|[KMGT]i?B\b) )? )
      | (?P<counting_word> \b(?i:{_COUNTING_WORDS})\b ) )
    """,
    re.VERBOSE,
)
_EMPHASIS_MARKS = str.maketrans("", "", "*_")


class Figure(NamedTuple):
    """Two figures say the same if their kind, `value` and `unit` agree, whatever their `text`."""

    start: int
    kind: str
    text: str
    value: str
    unit: str = ""
    text_with_unit: str = ""


def figures(prose: str) -> Iterator[Figure]:
    phones = list(phone_numbers(prose))
    for phone in phones:
        yield Figure(phone.start(), "phone", phone[0], phone[0])
    prose = spliced(prose, (blank(*phone.span()) for phone in phones))

    starts_by_end: dict[int, int] = {}
    for found in _FIGURE.finditer(prose):
        if found.lastgroup in ("date", "price"):
            text = _on_one_line(found[0])
            yield Figure(found.start(), found.lastgroup, text, text)
            starts_by_end[found.end()] = found.start()
        elif number := _number(found):
            figure, end = number
            yield figure
            starts_by_end[end] = found.start()
    yield from _rates(prose, starts_by_end)


def _number(found: re.Match[str]) -> tuple[Figure, int] | None:
    """The number with its unit, and where the two end."""
    prose = found.string
    group = "counting_word" if found["counting_word"] else "amount"
    unit = unit_after(prose, found.end(group))
    if found["counting_word"] and not unit:
        return None
    text = _on_one_line(found[0])
    value = _on_one_line(found[group])
    if text.isalpha():
        text = text.lower()
        value = text
    if not unit:
        return Figure(found.start(), "number", text, text), found.end()
    with_unit = _on_one_line(prose[found.start() : unit.end])
    return Figure(found.start(), "number", text, value, unit.meaning, with_unit), unit.end


def _rates(prose: str, starts_by_end: dict[int, int]) -> Iterator[Figure]:
    """A rate is quoted with the figure that stands just before it."""
    for rate in rates(prose, set(starts_by_end)):
        start = starts_by_end.get(rate.start, starts_by_end.get(rate.start - 1, rate.start))
        yield Figure(rate.start, "rate", _on_one_line(prose[start : rate.end]), rate.meaning)


def _on_one_line(text: str) -> str:
    return " ".join(text.translate(_EMPHASIS_MARKS).split())
