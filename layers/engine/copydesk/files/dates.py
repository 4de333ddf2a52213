"""Marks dates, so that they are written to a file as dates."""

from copydesk.content.dates import DATED_NAME, ISO_DATE, iso_date

__all__ = ["DATED_NAME", "Moment", "as_moment", "iso_date"]


class Moment(str):
    """An ISO date or time that is to be written as one, not as text."""


def as_moment(text: str) -> str:
    return Moment(text) if ISO_DATE.fullmatch(text) and iso_date(text) else text
