"""VitePress, which serves each file under its own path, unless `rewrites` gives it another."""

import posixpath
import re
from collections.abc import Sequence
from typing import Self

import regex

from copydesk.files.generators.base import NO_PAGE, Generator, PageInput, locale_folder_in
from copydesk.files.generators.project import Project, table, texts_in
from copydesk.files.generators.spelling import matches_any, plain_folder
from copydesk.files.locales import LocaleMark

# A site in several languages often keeps what they share in a file of its own.
_CONFIGURATIONS = ("config", "config/index", "config/shared")
_PARAMETER = re.compile(r":(?P<name>\w+)(?P<spans_folders>[*+]|\(\.[*+]\))?")
_MAX_PARAMETERS = 4


class VitePress(Generator):
    name = "vitepress"
    slug_keys = ()
    recorded_keys = ("folder", "cleanUrls", "srcExclude", "rewrites")

    @classmethod
    def configured_in(cls, project: Project) -> Self | None:
        for root in ("", "docs/"):
            script = project.script(*(f"{root}.vitepress/{name}" for name in _CONFIGURATIONS))
            if script is None:
                continue
            folder = plain_folder(root + (script.text_option("srcDir") or ""))
            rewrites = table(script.option("rewrites"))
            settings = {
                "folder": folder,
                "cleanUrls": bool(script.option("cleanUrls")),
                "srcExclude": texts_in(script.option("srcExclude")),
                "rewrites": [[old, new] for old, new in rewrites.items() if isinstance(new, str)],
                "lang": table(script.option("locales"), "root").get("lang"),
            }
            if project.leads_into(folder):
                return cls.of_project(project, settings)
        return None

    def url(self, page: PageInput, prefix: str) -> str:
        """A locale is a folder like any other, so the file's path has the prefix."""
        return super().url(page, "")

    def path(self, page: PageInput) -> str:
        inside = page.below(self._folder)
        if inside is None or not inside.file.endswith(".md") or _is_dynamic(inside.file):
            return NO_PAGE
        if matches_any(inside.file, self.settings.get("srcExclude", ())):
            return NO_PAGE
        path = "/" + self._rewritten(inside.file).removesuffix(".md")
        if path.endswith("/index"):
            return path.removesuffix("index")
        return path if self.settings.get("cleanUrls") else f"{path}.html"

    def unseen_folders(self) -> list[str]:
        """A file such as `[name].md` stands for pages that a script lists."""
        folders = set()
        for page in self.pages:
            inside = page.below(self._folder)
            if inside and _is_dynamic(inside.file):
                folders.add("/" + posixpath.dirname(inside.file.partition("[")[0]))
        return sorted(folders)

    def language(self) -> str | None:
        return self.settings.get("lang")

    def locale_mark(self, locale: str, way_in: Sequence[str]) -> LocaleMark:
        return locale_folder_in(self._folder, locale, way_in)

    @property
    def _folder(self) -> str:
        return str(self.settings.get("folder", ""))

    def _rewritten(self, file: str) -> str:
        for old, new in self.settings.get("rewrites", ()):
            values = _parameters(old, file)
            if values is not None:
                return _with_parameters(new, values)
        return file


def _is_dynamic(file: str) -> bool:
    return "]" in file.partition("[")[2]


def _parameters(rule: str, file: str) -> dict[str, str] | None:
    """What the parameters of a rule such as `packages/:name/:rest*` stand for, if it fits the file."""
    parameters = list(_PARAMETER.finditer(rule))
    if len(parameters) > _MAX_PARAMETERS:
        return None
    pattern = ""
    position = 0
    for parameter in parameters:
        pattern += regex.escape(rule[position : parameter.start()])
        pattern += "(.*)" if parameter["spans_folders"] else "([^/]+)"
        position = parameter.end()
    found = regex.fullmatch(pattern + regex.escape(rule[position:]), file)
    if found is None:
        return None
    return {parameter["name"]: value for parameter, value in zip(parameters, found.groups(), strict=True)}


def _with_parameters(rule: str, values: dict[str, str]) -> str:
    return _PARAMETER.sub(lambda parameter: values.get(parameter["name"], ""), rule)
