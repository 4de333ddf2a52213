"""Astro, Docusaurus and Eleventy. Their configuration is a program: it is searched, and never run."""

import json
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

import regex

from copydesk.errors import CopydeskError
from copydesk.files.folder import read_text
from copydesk.files.generators.base import NO_PAGE, Generator, Source, hyphenated, table, unaccented
from copydesk.files.path_parts import Place
from copydesk.wire import Json

_NUMBER_PREFIX = re.compile(r"^(?!\d+[-_.]\d)\d+\s*[-_.]+\s*(?=[^-_.\s])")
_BLOG_DATE = re.compile(r"(.*)(\d{4})[-/](\d\d?)[-/](\d\d?)[-/]?(.*)")
_BLOG_PATH = r"\2/\3/\4/\1\5"
_DATE_PREFIX = re.compile(r"^\d{4}-\d\d-\d\d-(?=.)")
_VARIABLE = re.compile(r"\{\{\s*([\w.]+)\s*(\|\s*slug(?:ify)?\s*)?\}\}")


class Astro(Generator):
    """A collection's route is code. Most bear the collection's name, and Starlight's is the root."""

    content_folder = "src"

    def path(self, source: Source) -> str:
        if source.path[-1].startswith("_"):
            return NO_PAGE
        section, names = _section(source.path), source.names[len(source.path) > 1 :]
        if section == "pages":
            return "/".join(names) + "/"
        slug = regex.sub(r"[^\w/-]", "", "/".join(names).lower().replace(" ", "-"))
        is_root = section == "docs" and "starlight" in self.script
        return f"{'' if is_root else section}/{source.text('slug') or slug}/"


class Docusaurus(Generator):
    content_folder = "docs"
    slug_keys = ("slug", "id")

    def path(self, source: Source) -> str:
        if any(name.startswith("_") for name in source.path):
            return NO_PAGE
        section, slug = _section(source.path), source.text("slug")
        if section == "pages":
            return "/" + (slug or "/".join(source.names[1:]))
        if section == "blog":
            name = "/".join(source.names[1:])
            dated = _BLOG_DATE.fullmatch(name)
            return f"{self._route('blog')}/{slug or (dated.expand(_BLOG_PATH) if dated else name)}"
        base, names = self._version_and_names(source.path)
        return f"{base}/{self._doc(names, slug, source.text('id'))}"

    def slug_names(self, place: Place) -> list[str]:
        names = super().slug_names(place)
        is_readme = place.names[-1].lower() == "readme"
        return [_NUMBER_PREFIX.sub("", name) for name in (names[:-1] if is_readme else names)]

    def language(self) -> str | None:
        return _option(self.script, "defaultLocale")

    def _doc(self, names: tuple[str, ...], slug: str, doc_id: str) -> str:
        *folders, name = (_NUMBER_PREFIX.sub("", name) for name in names)
        if not slug and names[-1].lower() in ("index", "readme", *map(str.lower, names[-2:-1])):
            return "/".join([*folders, ""])
        return posixpath.normpath(posixpath.join("/", *folders, slug or doc_id or name))

    def _version_and_names(self, path: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
        """The newest version has the plain address, and the unreleased one is `next`."""
        section = _section(path)
        if section == "versioned_docs" and len(path) > 2:
            version = path[1].removeprefix("version-")
            return f"{self._route('docs')}/{'' if version in self._versions[:1] else version}", path[2:]
        is_next = section == "docs" and self._versions and _option(self.script, "lastVersion") != "current"
        return self._route(section) + ("/next" if is_next else ""), path[bool(section) :]

    def _route(self, plugin: str) -> str:
        options = re.search(rf"\b{re.escape(plugin)}:\s*\{{((?:[^{{}}]|\{{[^{{}}]*\}})*)", self.script)
        stated = _option(options[1], "routeBasePath") if options and plugin else None
        return plugin if stated is None else stated

    @cached_property
    def _versions(self) -> list[Json]:
        versions = _data(self, "versions.json")
        return versions if isinstance(versions, list) else []


class Eleventy(Generator):
    def path(self, source: Source) -> str:
        *folders, name = source.path
        names = folders if name in ("index", *folders[-1:]) else source.path
        rule = next((each for each in self._permalinks(source) if each is not None), None)
        if rule is False:
            return NO_PAGE
        known = {key: source.text(key) for key in source.fields} | {
            "page.fileSlug": _DATE_PREFIX.sub("", "".join(source.names[-1:])),
            "page.filePathStem": "/".join([*folders, _DATE_PREFIX.sub("", name)]),
        }
        path = _VARIABLE.sub(lambda found: _rendered(found, known), rule) if isinstance(rule, str) else "{"
        return "/".join(names) + "/" if set(path) & set("{:") else "/" + path.removesuffix("index.html")

    def _permalinks(self, source: Source) -> Iterator[Json]:
        """The file's own, then those in the data files of its folders."""
        yield source.fields.get("permalink")
        start = _option(self.script, "input") or "."
        for depth in range(len(source.path) - 1, 0, -1):
            stem = posixpath.join(start, *source.path[:depth], source.path[depth - 1])
            for ending in (".11tydata.json", ".json"):
                yield table(_data(self, stem + ending)).get("permalink")


def _section(path: tuple[str, ...]) -> str:
    return path[0] if len(path) > 1 else ""


def _option(script: str, name: str) -> str | None:
    found = re.search(rf"""(?m)^[^/\n]*\b{name}['"]?\s*:\s*['"]([^'"\n]*)['"]""", script)
    return found[1] if found else None


def _data(generator: Generator, file: str) -> Json:
    with suppress(CopydeskError, ValueError, RecursionError):
        return generator.project and json.loads(read_text(generator.project, file).encode())
    return None


def _rendered(variable: re.Match[str], known: dict[str, str]) -> str:
    """One that only Eleventy can work out stays as it is."""
    value = known.get(variable[1])
    if value and variable[2]:
        return hyphenated(unaccented(re.sub("['’]", "", value))).lower()
    return value or variable[0]
