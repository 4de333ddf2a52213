"""Phone numbers in plain text, told from dates, amounts and versions by their shape and the words before."""

import re
import unicodedata
from collections.abc import Iterator

_FEWEST_CHARACTERS = 3
# With fewer digits than this, only the words before a number can show that it is a phone number.
_DIGITS_OF_A_FULL_NUMBER = 7
_CHARACTERS_OF_CONTEXT = 40

_DASHES = "\\-\u2010-\u2015\u2212"
_DIGIT_RUN = re.compile(
    rf"""
    (?=[(+\d]) (?<![A-Za-z\d]) (?<!\d\.)                   # not in the middle of a word or a decimal
    (?: \(? \+ [ ]? )? \(? \d
    (?: [ \u00a0\u202f./()·{_DASHES}]{{0,3}}+ \d )*+
    (?: (?<=8\d\d) (?:-[A-Z\d]{{2,7}}){{1,3}} \b )?        # as in 1-800-FLOWERS
    """,
    re.VERBOSE,
)
_UNMISTAKABLE = re.compile(
    r"""
      \(? \+ .{7,}                                  # with a country code
    | (?:1\W)? \(? \d{3} \W{1,2} \d{3} \W \d{4}     # North American
    """,
    re.VERBOSE,
)

_YEAR = r"(?:1[5-9]|2[01])\d\d"
_DATE = rf"{_YEAR}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\s?\d\d?[-./]\s?(?:{_YEAR}|\d\d)"
_TIME = r"[012]?\d\.[0-5]\d"
_ROUND_NUMBER = r"[1-9]\d{0,2}(?:[ .]\d{3})?[ .]?000|[1-9]\d{0,2}0"
_VERSION = r"(?:0|[1-9]\d{0,2})\.\d\d?(?:\.\d\d?)?"
_FAMILIAR_FIGURE = rf"(?:{_DATE}|{_YEAR}|{_TIME}|{_ROUND_NUMBER}|{_VERSION})"
_SOMETHING_ELSE = re.compile(
    rf"""
      \(? {_FAMILIAR_FIGURE} (?:[ /(){_DASHES}]{{1,3}} {_FAMILIAR_FIGURE})?  # one figure, or a range
    | (?:{_DATE}) [ ] \d\d?                                                  # a date beside a count
    | (?:\d\d?[ ])? {_YEAR} (?:\.?[ ]\(?\d{{1,3}})?                          # a year beside a count
    | {_YEAR} (?:[ /]{_YEAR})++                                              # several years
    | \d++ \. \d++                                                           # a decimal
    | \d{{1,3}} (?:\.\d{{1,3}}){{3}} (?:/\d\d?)?                             # an IP address
    | \d++ \.\d\d? \.\d{{3,}} | \d++ \.\d (?:\.\d++)++                       # a long version number
    | [1-9]\d? (?:[ .]\d{{3}}){{2}} | [1-9]\d{{0,2}} (?:[ .]?000)++          # millions
    | [01]{{8}} (?:[ ][01]{{8}})*+                                           # bytes in binary
    """,
    re.VERBOSE,
)
# What may follow "call us" without being a number to call.
_WHEN = re.compile(rf"{_DATE}|{_YEAR}|{_TIME}(?:\W+{_TIME})?|24/7|\d\d?\W+\d\d?")
_INVITATION_TO_CALL = re.compile(
    r"""
    (?: \b (?:call|phone|tel|t[eé]l[eé]phone|telefon|fax|dial|ring|sms|whatsapp|hotline|text[ ]\w+[ ]to) \b
      | 電話 | 电话
    )
    (?: \W{1,3} (?:us|me|on|at|now|number|no) \b ){0,3}
    \W{0,4} $
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NO_PHONE_BEFORE = re.compile(
    r"""
      (?: [$€£¥₹\#] | \b(?:USD|EUR|GBP|ISBN:?|CVE-) ) [ ]? $   # an amount, or a number in a catalogue
    | / (?:[\w.-]*[-_])? $                                     # a part of a path
    """,
    re.VERBOSE,
)
_CURRENCY_OR_PERCENT = re.compile(r" ?(?:[$€£¥₹%円元]|(?:USD|EUR|GBP)\b)")


def phone_numbers(text: str) -> Iterator[re.Match[str]]:
    """Each run of digits that a visitor could take for a number to call."""
    for run in _DIGIT_RUN.finditer(text):
        if len(run[0]) >= _FEWEST_CHARACTERS and _is_a_phone_number(run):
            yield run


def dialled(number: str) -> str:
    """One spelling for all the ways to space a number, and for the digits of every script."""
    keys = [key for key in number if key.isalnum()]
    return "".join(str(unicodedata.digit(key, key)) for key in keys)


def _is_a_phone_number(run: re.Match[str]) -> bool:
    text = run.string
    written = " ".join(run[0].split())
    is_full_length = len(dialled(written)) >= _DIGITS_OF_A_FULL_NUMBER
    if is_full_length and _UNMISTAKABLE.fullmatch(written):
        return True
    if _CURRENCY_OR_PERCENT.match(text, run.end()):
        return False

    words_before = text[max(0, run.start() - _CHARACTERS_OF_CONTEXT) : run.start()]
    if _INVITATION_TO_CALL.search(words_before) and not _WHEN.fullmatch(written):
        return True
    if not is_full_length or _NO_PHONE_BEFORE.search(words_before):
        return False
    return not _SOMETHING_ELSE.fullmatch(written)
