"""Telling whether a value is a date that a generator can read."""

import re
from datetime import datetime

ISO_DAY = re.compile(r"(?<![\w/.-])\d{4}-\d\d-\d\d(?![\d/-])")
# Jekyll and Hugo also read "2026-03-16 09:00:00 +0100" and "2026-03-16 09:00 UTC".
_SPACED_ZONE = re.compile(r" (?:[+-]\d\d:?\d\d|[A-Z]{3,4})\Z")


def is_date(text: str) -> bool:
    if not ISO_DAY.match(text):
        return False
    try:
        datetime.fromisoformat(_SPACED_ZONE.sub("", text))
    except ValueError:
        return False
    return True
