"""Eleventy, whose permalinks are templates that a folder's data file may give to all of its pages."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Self

from copydesk.files.generators.base import NO_PAGE, Generator, PageInput
from copydesk.files.generators.project import Project, table
from copydesk.files.generators.spelling import hyphenated, unaccented
from copydesk.files.locales import LocaleMark
from copydesk.wire import Json, JsonObject

_DATE_PREFIX = re.compile(r"^\d{4}-\d\d-\d\d-(?=.)")
_VARIABLE = re.compile(
    r"""
    \{\{\s*
    (?P<name>[\w.]+)\s*
    (?P<slugify>\|\s*slug(?:ify)?\s*)?
    \}\}
    """,
    re.VERBOSE,
)


class Eleventy(Generator):
    name = "eleventy"
    url_keys = ("permalink",)

    @classmethod
    def configured_in(cls, project: Project) -> Self | None:
        script = project.script("eleventy.config", ".eleventy")
        return cls.of_project(project, {"input": script.text_option("input")}) if script else None

    def address_settings(self) -> JsonObject:
        """The permalink that each folder's data file gives its pages."""
        permalinks = {}
        for folder in sorted({folder for page in self.pages for folder in _folders_of(page)}):
            rule = self._permalink_in(folder)
            if isinstance(rule, str | bool):
                permalinks[folder] = rule
        return {"permalinks": permalinks}

    def locale_mark(self, locale: str, way_in: Sequence[str]) -> LocaleMark:
        return LocaleMark("outer", locale)

    def path(self, page: PageInput) -> str:
        rule = next((rule for rule in self._permalinks(page) if rule is not None), None)
        if rule is False:
            return NO_PAGE
        if isinstance(rule, str):
            variables = _variables(page)
            path = _VARIABLE.sub(lambda variable: _rendered(variable, variables), rule)
            if "{" not in path and ":" not in path:
                return "/" + path.removesuffix("index.html")
        *folders, name = page.path
        stands_for_its_folder = name in ("index", *folders[-1:])
        return "/".join(folders if stands_for_its_folder else page.path) + "/"

    def _permalinks(self, page: PageInput) -> Iterator[Json]:
        """The file's own, and then those in the data files of its folders, nearest first."""
        yield page.fields.get("permalink")
        yield from map(table(self.settings, "permalinks").get, _folders_of(page))

    def _permalink_in(self, folder: str) -> Json:
        stem = posixpath.join(self.settings.get("input") or ".", folder, posixpath.basename(folder))
        for ending in (".11tydata.json", ".json"):
            data = table(self.project.data(stem + ending)) if self.project else {}
            if data.get("permalink") is not None:
                return data["permalink"]
        return None


def _folders_of(page: PageInput) -> list[str]:
    """Nearest first."""
    return ["/".join(page.path[:depth]) for depth in range(len(page.path) - 1, 0, -1)]


def _variables(page: PageInput) -> dict[str, str]:
    *folders, name = page.path
    variables = {key: page.text(key) for key in page.fields}
    variables["page.fileSlug"] = _DATE_PREFIX.sub("", page.names[-1]) if page.names else ""
    variables["page.filePathStem"] = "/".join([*folders, _DATE_PREFIX.sub("", name)])
    return variables


def _rendered(variable: re.Match[str], known: Mapping[str, str]) -> str:
    """A variable that only Eleventy can work out stays as it is."""
    value = known.get(variable["name"])
    if not value:
        return variable[0]
    if variable["slugify"]:
        without_apostrophes = re.sub("['’]", "", value)
        return hyphenated(unaccented(without_apostrophes)).lower()
    return value
