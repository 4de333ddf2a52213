"""Whether a page really states what a model says that it does."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import datetime
from decimal import Decimal

from copydesk.content.document import Content
from copydesk.content.fields import PROSE_TYPES, Collection
from copydesk.content.measure import visible_text
from copydesk.content.passages import passages
from copydesk.errors import Invalid
from copydesk.seo.schema_org import ValueKind
from copydesk.wire import Json

MAX_QUOTE = 500
_PLAIN_MARKS = str.maketrans("‘’ʼ“”„–—−", "'''\"\"\"---")
_NUMBER = re.compile(r"\d++(?:[.,']\d++| \d{3}(?!\d))*+")
_GROUPED = re.compile(r"([1-9]\d{0,2}(?:([,.' ])\d{2,3})*?([,.' ])\d{3})(?:(?!\3)[.,](\d+))?")
_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:T\d\d:\d\d(?::00)?)?")
_DURATION = re.compile(r"P(?=.)(?:(\d+)D)?(?:T(?=.)(?:(\d+)H)?(?:(\d+)M)?)?")
# How each month's name starts, in English, French, German, Spanish, Italian, Portuguese and Dutch.
_MONTHS = (
    *("jan|ene|genn", "f[eé][bv]", "m[aä]r|maart", "a[pbv]r", "ma[iy]|magg|mei", "ju[i]?n|giu"),
    *("jul|juil|lug", "aug|ago|aoû", "sep|set", "o[ck]t|ott|out", "nov", "d[eéi][cz]"),
)
# Likewise for days, hours and minutes, with Chinese and Japanese too.
_UNITS = ("d|jour|tag|giorn|日|天", "h|st[ud]|or[ae]|uur|時間|小时", "m|分")
_CURRENCY_SIGNS = {
    **dict.fromkeys(("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN"), r"\$|dollar"),
    **dict.fromkeys(("SEK", "NOK", "DKK"), r"\bkr"),
    "EUR": "€|euro",
    "GBP": "£|pound",
    "JPY": "¥|円|yen",
    "CNY": "¥|元|yuan",
    "INR": "₹|rupee",
    "KRW": "₩|원",
    "THB": "฿|บาท|baht",
    "BRL": r"r\$",
    "PLN": "zł",
    "CHF": "franc|fr\\.",
}


def page_text(content: Content, collection: Collection) -> str:
    """What a reader sees: the fields by name, then the body."""
    shown = (
        (passage.path, visible_text(passage.text, passage.type))
        for passage in passages(content, collection.fields)
        if passage.type and passage.type in (*PROSE_TYPES, "number", "date", "select", "email", "tel")
    )
    return "\n".join(text if path == "body" else f"{path}: {text}" for path, text in shown if text.strip())


def supported(value: Json, kind: ValueKind, quote: str, page: str) -> Json:
    """The value as it is stored. Raises Invalid unless the page has the quote, and the quote the value."""
    quote = _plain(quote)
    if not 0 < len(quote) <= MAX_QUOTE or not _holds(_plain(page), quote):
        raise Invalid("its quotation is not in the page")
    if (checked := _READERS[kind](value, quote)) is None:
        raise Invalid("its quotation does not state that value")
    return checked


def new_numbers(text: str, page: str) -> list[str]:
    known = {*_amounts(page := _plain(page)), *map(Decimal, re.findall(r"\d+", page))}
    return [each for each in _NUMBER.findall(_plain(text)) if known.isdisjoint(_readings(each))]


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN_MARKS).casefold().split())


def _holds(text: str, part: str) -> bool:
    """Never as a piece of a longer word or number: £3 is not in £30, nor in £3.50."""
    before = r"(?<!\d)(?<!\d[.,'])" if part[0].isdigit() else "(?<![a-z])" * part[0].isascii()
    after = (
        r"(?![.,']?\d)" if part[-1].isdigit() else "(?![a-z])" * (part[-1].isascii() and part[-1].isalpha())
    )
    return re.search(before + re.escape(part) + after, text) is not None


def _amounts(text: str) -> Iterator[Decimal]:
    return (amount for number in _NUMBER.findall(text) for amount in _readings(number))


def _readings(number: str) -> list[Decimal]:
    """1,200.50 and 1.200,50 are one amount. What is no amount, such as 16.03.2026, is its parts."""
    if grouped := _GROUPED.fullmatch(number):
        return [Decimal(re.sub(r"\D", "", grouped[1]) + f".{grouped[4] or 0}")]
    if re.fullmatch(r"\d+[.,]\d+", number):
        return [Decimal(number.replace(",", "."))]
    return list(map(Decimal, re.findall(r"\d+", number)))


def _text(value: Json, quote: str) -> str | None:
    text = " ".join(str(value).split()) if type(value) in (str, int) else ""
    return text if text and _holds(quote, _plain(text)) else None


def _texts(value: Json, quote: str) -> list[str | None] | None:
    items = [_text(item, quote) for item in (value if isinstance(value, list) else [value])]
    return items if items and all(items) else None


def _number(value: Json, quote: str) -> int | float | None:
    if not re.fullmatch(r"[0-9]{1,15}(\.[0-9]{1,6})?", str(value)):
        return None
    amount = Decimal(str(value))
    return (float(amount) if amount % 1 else int(amount)) if amount in _amounts(quote) else None


def _currency(value: Json, quote: str) -> str | None:
    if not (isinstance(value, str) and re.fullmatch("[A-Z]{3}", value)):
        return None
    named = set(re.findall(r"(?<![a-z])[a-z]{3}(?![a-z])", quote)) & {
        code.lower() for code in _CURRENCY_SIGNS
    }
    by_sign = not named and value in _CURRENCY_SIGNS and re.search(_CURRENCY_SIGNS[value], quote)
    return value if by_sign or value.lower() in named or re.search(rf"\b{value.lower()} ?\d", quote) else None


def _date(value: Json, quote: str) -> str | None:
    try:
        moment = datetime.fromisoformat(value) if _DATE.fullmatch(str(value)) else None
    except ValueError:
        return None
    if moment is None:
        return None
    names_the_month = re.search(rf"(?<![^\W\d])(?:{_MONTHS[moment.month - 1]})", quote)
    date = [moment.year, moment.day, *([] if names_the_month else [moment.month])]
    hours = [moment.hour, *([moment.hour - 12] if moment.hour > 12 and re.search(r"p\.?m\b", quote) else [])]
    times = [[hour, moment.minute][: 2 if moment.minute else 1] for hour in hours] if "T" in value else [[]]
    stated = Counter(map(int, re.findall(r"\d+", quote)))
    return str(value) if any(Counter(date + time) <= stated for time in times) else None


def _duration(value: Json, quote: str) -> str | None:
    if not (parts := _DURATION.fullmatch(str(value)[:40])):
        return None
    days, hours, minutes = (int(part or 0) for part in parts.groups())
    stated = [set(map(int, re.findall(rf"(?<![\d.,])(\d+)[ -]?(?:{unit})", quote))) for unit in _UNITS]
    ways = ((days, hours, minutes), (days, 0, hours * 60 + minutes))
    is_stated = any(
        all(not part or part in each for part, each in zip(way, stated, strict=True)) for way in ways
    )
    return str(value) if is_stated and (days or hours or minutes) else None


_READERS: dict[ValueKind, Callable[[Json, str], Json]] = {
    "text": _text,
    "texts": _texts,
    "number": _number,
    "currency": _currency,
    "date": _date,
    "duration": _duration,
}
