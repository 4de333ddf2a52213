"""The two kinds of front matter value whose spelling matters: dates and numbers."""

import re

from copydesk.content.dates import ISO_DATE, iso_date

_SHORT_NUMBER = re.compile(r"-?[0-9]{1,15}(\.[0-9]{1,15})?")


class Moment(str):
    """An ISO date or time that is to be written as one, not as text."""


def as_moment(text: str) -> str:
    """The text, marked as a moment if it is one."""
    if ISO_DATE.fullmatch(text) and iso_date(text):
        return Moment(text)
    return text


def number_or_text(spelling: str) -> int | float | str:
    """A number only where nothing is lost by it: `3.10`, `007` and a 20-digit id stay text."""
    if not _SHORT_NUMBER.fullmatch(spelling):
        return spelling
    number = float(spelling) if "." in spelling else int(spelling)
    return number if str(number) == spelling else spelling
