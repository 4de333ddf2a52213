"""Eleventy, whose permalinks are templates that a folder's data file may give to all of its pages."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Self

from copydesk.files.generators.base import NO_PAGE, Generator, PageInput
from copydesk.files.generators.project import Project, script_option, table
from copydesk.files.generators.spelling import hyphenated, unaccented
from copydesk.wire import Json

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

    @classmethod
    def configured_in(cls, project: Project) -> Self | None:
        for stem in ("eleventy.config", ".eleventy"):
            script = project.script(stem)
            if script is not None:
                return cls(project, script=script)
        return None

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
        if self.project is None:
            return
        start = script_option(self.script, "input") or "."
        for depth in range(len(page.path) - 1, 0, -1):
            stem = posixpath.join(start, *page.path[:depth], page.path[depth - 1])
            for ending in (".11tydata.json", ".json"):
                yield table(self.project.data(stem + ending)).get("permalink")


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
