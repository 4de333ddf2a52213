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
_GROUPED = re.compile(
    r"""
    (?P<whole> [1-9]\d{0,2} (?: [,.'\ ] \d{2,3} )*?  # India groups by twos
               (?P<separator>[,.'\ ]) \d{3} )
    (?: (?!(?P=separator)) [.,] (?P<fraction>\d+) )?
    """,
    re.VERBOSE,
)
_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:T\d\d:\d\d(?::00)?)?")
_DURATION = re.compile(r"P(?=.)(?:(?P<days>\d+)D)?(?:T(?=.)(?:(?P<hours>\d+)H)?(?:(?P<minutes>\d+)M)?)?")
_LONGEST_DURATION = 40
_SHOWN_TYPES = (*PROSE_TYPES, "number", "date", "select", "email", "tel")
# How each month's name starts, in English, French, German, Spanish, Italian, Portuguese and Dutch.
_MONTHS = (
    "jan|ene|genn",
    "f[eé][bv]",
    "m[aä]r|maart",
    "a[pbv]r",
    "ma[iy]|magg|mei",
    "ju[i]?n|giu",
    "jul|juil|lug",
    "aug|ago|aoû",
    "sep|set",
    "o[ck]t|ott|out",
    "nov",
    "d[eéi][cz]",
)
# Likewise for the units of a duration, with Chinese and Japanese too.
_DAYS = "d|jour|tag|giorn|日|天"
_HOURS = "h|st[ud]|or[ae]|uur|時間|小时"
_MINUTES = "m|分"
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
    lines = []
    for passage in passages(content, collection.fields):
        if passage.type is None or passage.type not in _SHOWN_TYPES:
            continue
        text = visible_text(passage.text, passage.type)
        if text.strip():
            lines.append(text if passage.path == "body" else f"{passage.path}: {text}")
    return "\n".join(lines)


def supported(value: Json, kind: ValueKind, quote: str, page: str) -> Json:
    """The value as it is stored. Raises Invalid unless the page has the quote, and the quote the value."""
    quote = _plain(quote)
    if not 0 < len(quote) <= MAX_QUOTE or not _holds(_plain(page), quote):
        raise Invalid("its quotation is not in the page")
    checked = _READERS[kind](value, quote)
    if checked is None:
        raise Invalid("its quotation does not state that value")
    return checked


def new_numbers(text: str, page: str) -> list[str]:
    """The numbers in the text that the page does not have, in any spelling."""
    page = _plain(page)
    known = set(_amounts(page))
    known.update(map(Decimal, re.findall(r"\d+", page)))
    return [number for number in _NUMBER.findall(_plain(text)) if known.isdisjoint(_readings(number))]


def _plain(text: str) -> str:
    folded = unicodedata.normalize("NFKC", text).translate(_PLAIN_MARKS).casefold()
    return " ".join(folded.split())


def _holds(text: str, part: str) -> bool:
    """Never as a piece of a longer word or number: £3 is not in £30, nor in £3.50."""
    pattern = re.escape(part)
    if part[0].isdigit():
        pattern = r"(?<!\d)(?<!\d[.,'])" + pattern
    elif part[0].isascii():
        pattern = "(?<![a-z])" + pattern
    if part[-1].isdigit():
        pattern += r"(?![.,']?\d)"
    elif part[-1].isascii() and part[-1].isalpha():
        pattern += "(?![a-z])"
    return re.search(pattern, text) is not None


def _amounts(text: str) -> Iterator[Decimal]:
    for number in _NUMBER.findall(text):
        yield from _readings(number)


def _readings(number: str) -> list[Decimal]:
    """1,200.50 and 1.200,50 are one amount. What is no amount, such as 16.03.2026, is its parts."""
    if grouped := _GROUPED.fullmatch(number):
        whole = re.sub(r"\D", "", grouped["whole"])
        fraction = grouped["fraction"] or "0"
        return [Decimal(f"{whole}.{fraction}")]
    if re.fullmatch(r"\d+[.,]\d+", number):
        return [Decimal(number.replace(",", "."))]
    return list(map(Decimal, re.findall(r"\d+", number)))


def _text(value: Json, quote: str) -> str | None:
    if type(value) not in (str, int):
        return None
    text = " ".join(str(value).split())
    if text and _holds(quote, _plain(text)):
        return text
    return None


def _texts(value: Json, quote: str) -> list[str | None] | None:
    values = value if isinstance(value, list) else [value]
    items = [_text(item, quote) for item in values]
    return items if items and all(items) else None


def _number(value: Json, quote: str) -> int | float | None:
    if not re.fullmatch(r"[0-9]{1,15}(\.[0-9]{1,6})?", str(value)):
        return None
    amount = Decimal(str(value))
    if amount not in _amounts(quote):
        return None
    return float(amount) if amount % 1 else int(amount)


def _currency(value: Json, quote: str) -> str | None:
    if not isinstance(value, str) or not re.fullmatch("[A-Z]{3}", value):
        return None
    words = {word.upper() for word in re.findall(r"(?<![a-z])[a-z]{3}(?![a-z])", quote)}
    named = words & _CURRENCY_SIGNS.keys()
    if value in named or re.search(rf"\b{value.lower()} ?\d", quote):
        return value
    # A sign such as $ stands for several currencies, so a code in the quotation overrules it.
    if not named and value in _CURRENCY_SIGNS and re.search(_CURRENCY_SIGNS[value], quote):
        return value
    return None


def _date(value: Json, quote: str) -> str | None:
    if not isinstance(value, str) or not _DATE.fullmatch(value):
        return None
    try:
        moment = datetime.fromisoformat(value)
    except ValueError:
        return None
    date = [moment.year, moment.day]
    if not re.search(rf"(?<![^\W\d])(?:{_MONTHS[moment.month - 1]})", quote):
        date.append(moment.month)
    times = _ways_to_write_the_time(moment, quote) if "T" in value else [[]]
    stated = Counter(map(int, re.findall(r"\d+", quote)))
    if any(Counter(date + time) <= stated for time in times):
        return value
    return None


def _ways_to_write_the_time(moment: datetime, quote: str) -> list[list[int]]:
    """The numbers that each way needs. A full hour needs no minutes."""
    hours = [moment.hour]
    if moment.hour > 12 and re.search(r"p\.?m\b", quote):
        hours.append(moment.hour - 12)
    minutes = [moment.minute] if moment.minute else []
    return [[hour, *minutes] for hour in hours]


def _duration(value: Json, quote: str) -> str | None:
    if not isinstance(value, str) or len(value) > _LONGEST_DURATION:
        return None
    parts = _DURATION.fullmatch(value)
    if not parts:
        return None
    days = int(parts["days"] or 0)
    hours = int(parts["hours"] or 0)
    minutes = int(parts["minutes"] or 0)
    if not (days or hours or minutes) or not _states(quote, days, _DAYS):
        return None
    in_parts = _states(quote, hours, _HOURS) and _states(quote, minutes, _MINUTES)
    if in_parts or _states(quote, hours * 60 + minutes, _MINUTES):
        return value
    return None


def _states(quote: str, amount: int, unit: str) -> bool:
    """None of a unit goes without saying."""
    stated = re.findall(rf"(?<![\d.,])(\d+)[ -]?(?:{unit})", quote)
    return amount == 0 or amount in map(int, stated)


_READERS: dict[ValueKind, Callable[[Json, str], Json]] = {
    "text": _text,
    "texts": _texts,
    "number": _number,
    "currency": _currency,
    "date": _date,
    "duration": _duration,
}
