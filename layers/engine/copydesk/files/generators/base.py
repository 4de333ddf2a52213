"""What the generators share, and the rules for a site whose generator is unknown."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import ClassVar

import regex

from copydesk.content.document import HOME_SLUG, MAX_SLUG_BYTES, clean_slug
from copydesk.errors import Invalid
from copydesk.files.dates import iso_date
from copydesk.files.path_parts import DATED_NAME, INDEX_NAMES, ROOT_COLLECTION, Place
from copydesk.wire import Json, JsonObject

NO_PAGE = ""
_MAX_URL_CHARS = 2000


@dataclass(frozen=True)
class Source:
    """A file as its generator sees it. `path` starts at the content folder, with no locale or extension."""

    path: tuple[str, ...]
    fields: JsonObject
    locale: str

    @property
    def names(self) -> tuple[str, ...]:
        """An index file stands for its folder."""
        return self.path[:-1] if self.path[-1].lower() in INDEX_NAMES else self.path

    def text(self, key: str) -> str:
        value = self.fields.get(key)
        return str(value).strip() if type(value) in (str, int, float) else ""

    def day(self) -> date | None:
        dated = DATED_NAME.fullmatch(self.path[-1])
        stated = iso_date(self.text("date")) or (dated and iso_date("-".join(dated.groups()[:3])))
        return date.fromisoformat(stated[:10]) if stated else None


@dataclass
class Generator:
    """`project` is the folder of its configuration. `script` is the text of one that is a program."""

    project: Path | None = None
    settings: JsonObject = field(default_factory=dict)
    script: str = ""
    sources: Sequence[Source] = ()

    # A project's files outside this folder, such as its README, are not pages.
    content_folder: ClassVar[str] = ""
    slug_keys: ClassVar[tuple[str, ...]] = ("slug",)

    def url(self, source: Source, prefix: str) -> str:
        """The page's address, or NO_PAGE. `prefix` is the usual part of it for its locale."""
        if stated := self.stated_url(source):
            return stated
        path = unicodedata.normalize("NFC", self.path(source)[:_MAX_URL_CHARS])
        return path and re.sub("/+", "/", f"{prefix}/{path}").replace("?", "%3F").replace("#", "%23")

    def stated_url(self, source: Source) -> str | None:
        stated = filter(re.compile(r"(?!//|www\.)[^:{]+").fullmatch, map(source.text, ("permalink", "url")))
        return next(("/" + each.removeprefix("/").removesuffix("index.html") for each in stated), None)

    def path(self, source: Source) -> str:
        """The address within its locale. Doubled slashes do no harm."""
        names = source.names[source.path[:-1][:1] == (ROOT_COLLECTION,) :]
        slug = source.text("slug")
        kept = names[:1] if "/" in slug else names[:-1]
        return "/".join([*kept, slug] if slug.strip(".") and ".." not in slug else names) + "/"

    def language(self) -> str | None:
        """That of the files whose paths name none, if the configuration says."""
        return None

    def is_in_draft_section(self, source: Source) -> bool:
        return False

    def is_outside_content(self, path: Sequence[str]) -> bool:
        """`path` starts at the project."""
        has_content = self.project and self.content_folder and (self.project / self.content_folder).is_dir()
        return bool(has_content) and len(path) == 1

    def slugs(self, place: Place, fields: JsonObject) -> Iterator[str]:
        """The slug that a file wants, and then without end those that it can have instead."""
        wanted = self._stated_slug(place, fields) or _as_slug(self.slug_names(place))
        yield wanted
        yield _as_slug(place.names[:-1] if place.is_index else place.names)
        yield from (f"{wanted}-{number}" for number in count(2))

    def slug_names(self, place: Place) -> list[str]:
        names = list(place.names[:-1] if place.is_index else place.names)
        if names and (dated := DATED_NAME.fullmatch(names[-1])):
            names[-1] = dated[4]
        return names

    def indexes_above(self, source: Source, name: str) -> list[Source]:
        """The files of that name in its own folder and those above, outermost first."""
        paths = ((*source.path[:depth], name) for depth in range(len(source.path)))
        return [
            self._by_path[path, source.locale] for path in paths if (path, source.locale) in self._by_path
        ]

    @cached_property
    def _by_path(self) -> dict[tuple[tuple[str, ...], str], Source]:
        return {(source.path, source.locale): source for source in self.sources}

    def _stated_slug(self, place: Place, fields: JsonObject) -> str | None:
        """A slug with a slash stands for the whole path in its collection, any other for the last name."""
        text = next(filter(None, map(Source(place.names, fields, "").text, self.slug_keys)), "")
        names = self.slug_names(place)
        if "/" in text:
            with suppress(Invalid):
                return clean_slug(text.strip("/") or HOME_SLUG)
        elif names and text.strip("."):
            return _as_slug([*names[:-1], text])
        return None


def table(settings: Json, *keys: str) -> JsonObject:
    """The table under these keys, or an empty one."""
    for key in keys:
        settings = settings.get(key) if isinstance(settings, dict) else None
    return settings if isinstance(settings, dict) else {}


def filled(rule: Json, tokens: Mapping[str, str]) -> str | None:
    """A rule such as `/:year/:slug/`, or None if one of its tokens has no value."""
    if not isinstance(rule, str):
        return None
    names = "|".join(map(re.escape, sorted(tokens, key=len, reverse=True)))
    known = re.compile(f":({names})(?![a-z\\[])")
    return None if ":" in known.sub("", rule) else known.sub(lambda name: tokens[name[1]], rule)


def date_tokens(day: date | None, **formats: str) -> dict[str, str]:
    formats = {"year": "%Y", "month": "%m", "day": "%d", **formats}
    return {name: day.strftime(spelling) for name, spelling in formats.items()} if day else {}


def hyphenated(text: str, keep: str = "") -> str:
    """Its words, with one hyphen between them."""
    return "-".join(regex.findall(rf"[\p{{L}}\p{{M}}\p{{N}}{keep}]+", text))


def unaccented(text: str) -> str:
    return regex.sub(r"(?<=\p{Latin})\p{M}+", "", unicodedata.normalize("NFD", text))


def _as_slug(names: Iterable[str]) -> str:
    """Any path as a valid slug, with room left for a number."""
    path = unicodedata.normalize("NFC", "/".join(names))
    path = re.sub(r"[\x00-\x1f\x7f-\x9f\\?#\u2028\u2029]", "-", path)
    path = path.encode()[: MAX_SLUG_BYTES - 12].decode(errors="ignore")
    return "/".join(name.strip() for name in path.split("/") if name.strip().strip(".")) or HOME_SLUG
