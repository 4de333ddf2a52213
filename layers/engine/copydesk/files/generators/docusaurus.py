"""Docusaurus, with its plugins for docs, a blog and plain pages."""

import posixpath
import re
from typing import Self

from copydesk.files.generators.base import NO_PAGE, Generator, PageInput
from copydesk.files.generators.project import Project, script_option
from copydesk.files.path_parts import PathParts
from copydesk.wire import Json

_NUMBER_PREFIX = re.compile(
    r"""
    ^(?!\d+[-_.]\d)     # not a version or a date
    \d+\s*[-_.]+\s*
    (?=[^-_.\s])        # a name follows
    """,
    re.VERBOSE,
)
_BLOG_DATE = re.compile(
    r"""
    (?P<before>.*)
    (?P<year>\d{4}) [-/] (?P<month>\d\d?) [-/] (?P<day>\d\d?) [-/]?
    (?P<after>.*)
    """,
    re.VERBOSE,
)
_BLOG_PATH = r"\g<year>/\g<month>/\g<day>/\g<before>\g<after>"
# What follows a plugin's name in the script: its options, which may hold one more level of braces.
_OPTIONS = r":\s*\{(?P<options>(?:[^{}]|\{[^{}]*\})*)"


class Docusaurus(Generator):
    name = "docusaurus"
    content_folder = "docs"
    slug_keys = ("slug", "id")

    @classmethod
    def configured_in(cls, project: Project) -> Self | None:
        script = project.script("docusaurus.config")
        return None if script is None else cls(project, script=script)

    def path(self, page: PageInput) -> str:
        if any(name.startswith("_") for name in page.path):
            return NO_PAGE
        slug = page.text("slug")
        name = "/".join(page.names[1:])
        if page.section == "pages":
            return "/" + (slug or name)
        if page.section == "blog":
            dated = _BLOG_DATE.fullmatch(name)
            if dated:
                name = dated.expand(_BLOG_PATH)
            return f"{self._route('blog')}/{slug or name}"
        base, names = self._base_and_names(page)
        return f"{base}/{_doc_path(names, slug, page.text('id'))}"

    def slug_names(self, parts: PathParts) -> list[str]:
        names = super().slug_names(parts)
        if parts.names[-1].lower() == "readme":
            names = names[:-1]
        return [_NUMBER_PREFIX.sub("", name) for name in names]

    def language(self) -> str | None:
        return script_option(self.script, "defaultLocale")

    def _base_and_names(self, page: PageInput) -> tuple[str, tuple[str, ...]]:
        """The newest version has the plain address, and the unreleased one is `next`."""
        if page.section == "versioned_docs" and len(page.path) > 2:
            version = page.path[1].removeprefix("version-")
            if version in self._versions()[:1]:
                version = ""
            return f"{self._route('docs')}/{version}", page.path[2:]
        if not page.section:
            return "", page.path
        base = self._route(page.section)
        has_releases = page.section == "docs" and bool(self._versions())
        if has_releases and script_option(self.script, "lastVersion") != "current":
            base += "/next"
        return base, page.path[1:]

    def _route(self, plugin: str) -> str:
        found = re.search(rf"\b{re.escape(plugin)}{_OPTIONS}", self.script)
        stated = script_option(found["options"], "routeBasePath") if found else None
        return plugin if stated is None else stated

    def _versions(self) -> list[Json]:
        """The released versions, newest first."""
        versions = self.project.data("versions.json") if self.project else None
        return versions if isinstance(versions, list) else []


def _doc_path(names: tuple[str, ...], slug: str, doc_id: str) -> str:
    """A file named index, README or like its folder is that folder's page."""
    *folders, name = [_NUMBER_PREFIX.sub("", name) for name in names]
    folder_name = names[-2].lower() if len(names) > 1 else None
    if not slug and names[-1].lower() in ("index", "readme", folder_name):
        return "/".join([*folders, ""])
    return posixpath.normpath(posixpath.join("/", *folders, slug or doc_id or name))
