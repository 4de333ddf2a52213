"""Spells names and permalink rules as parts of an address, in the ways that generators share."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable, Mapping
from datetime import date
from functools import lru_cache

import regex

from copydesk.content.document import HOME_SLUG, MAX_SLUG_BYTES, clean_slug
from copydesk.errors import Invalid
from copydesk.wire import Json

_NOT_IN_A_SLUG = re.compile(r"[\x00-\x1f\x7f-\x9f\\?#\u2028\u2029]")
_BYTES_FOR_A_NUMBER = 12
_GLOB_PART = re.compile(r"\*\*/|\*\*|\{[^{}]*\}|.", re.DOTALL)
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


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


def plain_folder(stated: Json, default: str = "") -> str:
    """A folder that a configuration names, without `./` or outer slashes. The root is empty."""
    folder = posixpath.normpath((stated if isinstance(stated, str) else default).strip("/"))
    return "" if folder == "." else folder


def matches_any(file: str, globs: Iterable[str]) -> bool:
    return any(_glob_pattern(glob.removeprefix("./")).fullmatch(file) for glob in globs)


def is_ignored(file: str, lines: Iterable[str]) -> bool:
    """As by a .gitignore, in which the last line that fits decides."""
    ignored = False
    for line in lines:
        rule = line.strip()
        glob = rule.removeprefix("!").rstrip("/")
        if not glob or rule.startswith("#"):
            continue
        glob = glob.removeprefix("/") if "/" in glob else f"**/{glob}"
        if matches_any(file, (glob, f"{glob}/**")):
            ignored = not rule.startswith("!")
    return ignored


@lru_cache(maxsize=256)
def _glob_pattern(glob: str) -> regex.Pattern[str]:
    pattern = ""
    for part in _GLOB_PART.findall(glob):
        if part in _WILDCARDS:
            pattern += _WILDCARDS[part]
        elif len(part) > 1:
            pattern += "(?:" + "|".join(map(regex.escape, part[1:-1].split(","))) + ")"
        else:
            pattern += regex.escape(part)
    return regex.compile(pattern)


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
