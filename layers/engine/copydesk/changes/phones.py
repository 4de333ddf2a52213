"""Phone numbers in plain text, told from dates, amounts and versions by their shape and the words before."""

import re
import unicodedata
from collections.abc import Iterator

_DASHES = "\\-\u2010-\u2015\u2212"
_DIGIT_RUN = re.compile(
    rf"(?=[(+\d])(?<![A-Za-z\d])(?<!\d\.)(?:\(?\+ ?)?\(?\d(?:[ \u00a0\u202f./()·{_DASHES}]{{0,3}}+\d)*+"
    r"(?:(?<=8\d\d)(?:-[A-Z\d]{2,7}){1,3}\b)?"
)
_UNMISTAKABLE = re.compile(r"\(?\+.{7,}|(?:1\W)?\(?\d{3}\W{1,2}\d{3}\W\d{4}")
_YEAR = r"(?:1[5-9]|2[01])\d\d"
_DATE = rf"{_YEAR}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\s?\d\d?[-./]\s?(?:{_YEAR}|\d\d)"
_TIME = r"[012]?\d\.[0-5]\d"
_ROUND = r"[1-9]\d{0,2}(?:[ .]\d{3})?[ .]?000|[1-9]\d{0,2}0"
_VERSION = r"(?:0|[1-9]\d{0,2})\.\d\d?(?:\.\d\d?)?"
_ONE = rf"(?:{_DATE}|{_YEAR}|{_TIME}|{_ROUND}|{_VERSION})"
_SOMETHING_ELSE = re.compile(
    rf"""
      \(?{_ONE} (?:[ /(){_DASHES}]{{1,3}}{_ONE})?                 # one of those, or a range
    | (?:{_DATE})\ \d\d? | (?:\d\d?\ )?{_YEAR}(?:\.?\ \(?\d{{1,3}})?  # a date or a year beside a count
    | {_YEAR}(?:[ /]{_YEAR})++
    | \d++\.\d++ | \d{{1,3}}(?:\.\d{{1,3}}){{3}}(?:/\d\d?)?       # a decimal, an IP address
    | \d++\.\d\d?\.\d{{3,}} | \d++\.\d(?:\.\d++)++                # a long version number
    | [1-9]\d?(?:[ .]\d{{3}}){{2}} | [1-9]\d{{0,2}}(?:[ .]?000)++  # millions
    """,
    re.VERBOSE,
)
_WHEN = re.compile(rf"{_DATE}|{_YEAR}|{_TIME}(?:\W+{_TIME})?|24/7|\d\d?\W+\d\d?")
_CUE = re.compile(
    r"(?:\b(?:call|phone|tel|t[eé]l[eé]phone|telefon|fax|dial|ring|sms|whatsapp|hotline"
    r"|text \w+ to)\b|電話|电话)"
    r"(?:\W{1,3}(?:us|me|on|at|now|number|no)\b){0,3}\W{0,4}$",
    re.IGNORECASE,
)
# An amount, a catalogue number, or a part of a path.
_NO_PHONE_BEFORE = re.compile(r"(?:[$€£¥₹#]|\b(?:USD|EUR|GBP|ISBN:?|CVE-)) ?$|/(?:[\w.-]*[-_])?$")
_NO_PHONE_AFTER = re.compile(r" ?(?:[$€£¥₹%円元]|(?:USD|EUR|GBP)\b)")


def phone_numbers(text: str) -> Iterator[re.Match[str]]:
    return (run for run in _DIGIT_RUN.finditer(text) if len(run[0]) >= 3 and _is_a_phone_number(run))


def dialled(number: str) -> str:
    """One spelling for all the ways to space a number."""
    return "".join(str(unicodedata.digit(key, key)) for key in number if key.isalnum())


def _is_a_phone_number(run: re.Match[str]) -> bool:
    written, before = " ".join(run[0].split()), run.string[max(0, run.start() - 40) : run.start()]
    is_long = len(written) >= 7 and len(dialled(written)) >= 7
    if is_long and _UNMISTAKABLE.fullmatch(written):
        return True
    if _NO_PHONE_AFTER.match(run.string, run.end()):
        return False
    if _CUE.search(before) and not _WHEN.fullmatch(written):
        return True
    return is_long and not _NO_PHONE_BEFORE.search(before) and not _SOMETHING_ELSE.fullmatch(written)
