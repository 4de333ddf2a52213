"""Spells names and permalink rules as parts of an address, in the ways that generators share."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from datetime import date

import regex

from copydesk.content.document import HOME_SLUG, MAX_SLUG_BYTES, clean_slug
from copydesk.errors import Invalid
from copydesk.wire import Json

_NOT_IN_A_SLUG = re.compile(r"[\x00-\x1f\x7f-\x9f\\?#\u2028\u2029]")
_BYTES_FOR_A_NUMBER = 12


def filled(rule: Json, tokens: Mapping[str, str]) -> str | None:
    """A rule such as `/:year/:slug/` with its tokens filled in, or None if one of them has no value."""
    if not isinstance(rule, str):
        return None
    longest_first = sorted(tokens, key=len, reverse=True)
    names = "|".join(map(re.escape, longest_first))
    known = re.compile(rf":({names})(?![a-z\[])")
    if ":" in known.sub("", rule):
        return None
    return known.sub(lambda token: tokens[token[1]], rule)


def date_tokens(day: date | None, **more_formats: str) -> dict[str, str]:
    """The year, month and day, and a token for each further strftime format."""
    if day is None:
        return {}
    formats = {"year": "%Y", "month": "%m", "day": "%d", **more_formats}
    return {name: day.strftime(spelling) for name, spelling in formats.items()}


def hyphenated(text: str, keep: str = "") -> str:
    """Its words, with one hyphen between them. The characters in `keep` count as letters."""
    words = regex.findall(rf"[\p{{L}}\p{{M}}\p{{N}}{re.escape(keep)}]+", text)
    return "-".join(words)


def unaccented(text: str) -> str:
    return regex.sub(r"(?<=\p{Latin})\p{M}+", "", unicodedata.normalize("NFD", text))


def as_slug(names: Iterable[str]) -> str:
    """Any path as a valid slug, with room left for a number."""
    path = unicodedata.normalize("NFC", "/".join(names))
    path = _NOT_IN_A_SLUG.sub("-", path)
    path = path.encode()[: MAX_SLUG_BYTES - _BYTES_FOR_A_NUMBER].decode(errors="ignore")
    stripped = [name.strip() for name in path.split("/")]
    return "/".join(name for name in stripped if name.strip(".")) or HOME_SLUG


def path_slug(path: str) -> str | None:
    """A whole path as a slug, or None for one that cannot be, such as `../a`."""
    try:
        return clean_slug(path.strip("/") or HOME_SLUG)
    except Invalid:
        return None
