"""The units that belong to a number, so that "3 hours" is not taken for "3 days".

Each unit has one meaning and many spellings: "3 hours" may become "3 hrs" or "a 3-hour" unremarked.
"""

import re
from typing import NamedTuple

_TIME = {
    "millisecond": "ms msec millisecond milliseconds",
    "second": "s sec secs second seconds sekunde sekunden seconde secondes segundo segundos secondi 秒 초",
    "minute": "min mins minute minutes minuten minuto minutos minuti minuut minuter minut 分 分钟 분",
    "hour": "h hr hrs hour hours std stunde stunden heure heures hora horas ora ore uur timme timmar "
    "godzin godziny час часа часов 時間 小时 小時 시간",
    "day": "d day days tag tage tagen jour jours día días dia dias giorno giorni dag dagen dagar dage "
    "dzień dni день дня дней 日 日間 天 일",
    "night": "night nights nacht nächte nuit nuits noche noches notte notti",
    "week": "wk wks week weeks woche wochen semaine semaines semana semanas settimana settimane weken "
    "vecka veckor uge uger tydzień tygodnie tygodni неделю недели недель 週 週間 周 주",
    "fortnight": "fortnight fortnights",
    "month": "mo month months monat monate monaten mois mes meses mês mese mesi maand maanden månad "
    "månader miesiąc miesiące miesięcy месяц месяца месяцев か月 ヶ月 カ月 个月 個月 개월",
    "quarter": "quarter quarters quartal quartale trimestre trimestres",
    "year": "yr yrs year years annum jahr jahre jahren an ans année années año años ano anos anno anni "
    "jaar år rok lata lat год года лет 年 年間 년",
    "decade": "decade decades",
    "century": "century centuries",
}
_MEASURES = {
    "percent": "% ％ percent pct prozent procent pourcent",
    "per mille": "‰",
    "degree": "° degree degrees grad degrés grados gradi",
    "celsius": "°C ℃ celsius",
    "fahrenheit": "°F ℉ fahrenheit",
    "millimetre": "mm millimetre millimetres millimeter millimeters",
    "centimetre": "cm centimetre centimetres centimeter centimeters zentimeter",
    "metre": "m metre metres meter meters metern mètre mètres metro metros metri",
    "kilometre": "km kilometre kilometres kilometer kilometers kilomètres kilómetros chilometri",
    "inch": "inch inches zoll",
    "foot": "ft foot feet",
    "yard": "yd yard yards",
    "mile": "mi mile miles meilen",
    "acre": "acre acres",
    "hectare": "ha hectare hectares hektar",
    "milligram": "mg milligram milligrams",
    "microgram": "µg μg mcg microgram micrograms",
    "gram": "g gram grams gramm gramme grammes gramos grammi",
    "kilogram": "kg kilo kilos kilogram kilograms kilogramm",
    "tonne": "t ton tons tonne tonnes tonnen",
    "ounce": "oz ounce ounces",
    "pound": "lb lbs pound pounds pfund",
    "millilitre": "ml millilitre millilitres milliliter milliliters",
    "litre": "l litre litres liter liters litro litros litri",
    "pint": "pint pints",
    "gallon": "gal gallon gallons",
    "cup": "cup cups",
    "teaspoon": "tsp teaspoon teaspoons",
    "tablespoon": "tbsp tablespoon tablespoons",
    "bit": "bit bits",
    "byte": "B byte bytes octets",
    "kilobyte": "KB kB Ko kilobyte kilobytes",
    "megabyte": "MB Mo megabyte megabytes",
    "gigabyte": "GB Go gigabyte gigabytes",
    "terabyte": "TB terabyte terabytes",
    "pixel": "px pixel pixels",
    "watt": "W watt watts",
    "volt": "V volt volts",
    "dollar": "dollar dollars dólares dollari",
    "euro": "euro euros",
    "cent": "cent cents centimes",
    "penny": "p penny pence",
    "franc": "franc francs franken",
    "krone": "krone kroner krona kronor kronen",
    "peso": "peso pesos",
    "rupee": "rupee rupees",
    "million": "millionen millions millones milioni mio",
    "billion": "milliarde milliarden milliard milliards miliardi mrd",
}
_ONE_SPELLING = (
    "ns µs nm m² m³ km² cl dl Kb Mb Gb KiB MiB GiB TiB PB kbit mbit gbit bps kbps mbps gbps "
    "hz khz mhz ghz kw MW GW wh kwh mwh mah mph kph rpm kcal dpi fps pt em rem yen yuan"
)
_FREQUENCIES = {
    "hour": "hourly stündlich",
    "day": "daily täglich quotidien quotidiennement diariamente dagelijks",
    "night": "nightly",
    "week": "weekly wöchentlich hebdomadaire semanal semanalmente settimanale wekelijks",
    "fortnight": "fortnightly biweekly",
    "month": "monthly monatlich mensuel mensuellement mensual mensualmente mensile maandelijks",
    "quarter": "quarterly vierteljährlich trimestriel trimestral",
    "year": "yearly annual annually jährlich annuel annuellement anual anualmente annuale jaarlijks",
}


def _by_spelling(units: dict[str, str]) -> dict[str, str]:
    meanings = {}
    for meaning, spellings in units.items():
        meanings.update(dict.fromkeys(spellings.split(), meaning))
    return meanings


_MEANINGS = _by_spelling(_TIME | _MEASURES) | {unit: unit for unit in _ONE_SPELLING.split()}
_PERIODS = _by_spelling(_FREQUENCIES)
_UNSPACED_UNITS = sorted((unit for unit in _MEANINGS if unit >= "\u3040"), key=len, reverse=True)
_UNIT_WORD = rf"(?:{'|'.join(_UNSPACED_UNITS)}|°[CF]?|[%‰]|[^\W\d_]++)"

_UNIT_AFTER_A_NUMBER = re.compile(
    rf"""
    [*_+]{{0,3}} (?: - | [^\S\r\n]{{0,8}} (?:\r?\n[ \t>]*+)? ) [*_]{{0,3}}   # a gap, perhaps with emphasis
    (?: (?:more|full|whole|extra|further|additional|consecutive|or\ more) \s )?
    (?: (?P<sort>business|working|square|sq|cubic|nautical|fluid|fl) \s | (?:calendar|degrees(?=\s[CF])) \s )?
    (?P<unit> per\ cent\b | {_UNIT_WORD} )
    """,
    re.VERBOSE,
)
_RATE = re.compile(
    rf"""
    (?=[a-z /])                                                   # a quick way past other scripts
    (?: (?: \b (?P<per>per|pro|par|por) \s | (?<=[\w€£$%]) [ ]? (?P<slash>/) [ ]?
          | \b (?:every|each|an?|je|jede[nrs]?|chaque|cada|ogni|al|elke|elk) \s )
        (?P<other>other\s)? [*_]{{0,3}} (?=(?P<unit>{_UNIT_WORD}))
      | \b (?P<frequency>{"|".join(_PERIODS)}) (?:e[nmrs]?)? \b )
    """,
    re.VERBOSE | re.IGNORECASE,
)


class Unit(NamedTuple):
    """A unit or a rate: where it stands in the text, and what it means however it is spelled."""

    start: int
    end: int
    meaning: str


def unit_after(text: str, number_end: int) -> Unit | None:
    """The unit of the number that ends at this offset. Any other noun is not one."""
    found = _UNIT_AFTER_A_NUMBER.match(text, number_end)
    if not found:
        return None
    meaning = _meaning_of(found["unit"].replace(" ", ""))
    if not meaning:
        return None
    if found["sort"]:
        meaning = f"{found['sort']} {meaning}"
    return Unit(number_end, found.end(), meaning)


def rates(text: str, figure_ends: set[int]) -> list[Unit]:
    """Each "per week", "/month" or "daily". It may stand far from its number: "50 new sites per week".

    Straight after a figure, "per" makes a rate of any noun, as in "$5 per user".
    """
    found = []
    for rate in _RATE.finditer(text):
        if rate["frequency"]:
            period = _PERIODS.get(rate["frequency"].lower(), rate["frequency"])
            found.append(Unit(rate.start(), rate.end(), period))
            continue
        follows_a_figure = rate.start() in figure_ends or rate.start() - 1 in figure_ends
        if divisor := _divisor(rate, follows_a_figure):
            found.append(Unit(rate.start(), rate.end("unit"), divisor))
    return found


def _divisor(rate: re.Match[str], follows_a_figure: bool) -> str | None:
    word = rate["unit"]
    meaning = _meaning_of(word)
    if rate["per"] or rate["slash"]:
        if follows_a_figure and word.lower() != "cent":
            return meaning or word.lower()
        return meaning if meaning in _TIME else None
    # "A second look" and "each tag" are not rates.
    is_ambiguous = len(word) < 3 or word in ("second", "tag", "quarter")
    if meaning not in _TIME or (is_ambiguous and not follows_a_figure):
        return None
    return f"other {meaning}" if rate["other"] else meaning


def _meaning_of(spelling: str) -> str | None:
    """Case matters only where the table says so: an Mb is not an MB."""
    return _MEANINGS.get(spelling) or _MEANINGS.get(spelling.lower())
