"""Zola, which lays a site out as Hugo does, and makes a slug of each page's own name."""

import re
from typing import Self

from copydesk.files.generators.base import Generator, PageInput
from copydesk.files.generators.project import Project, table
from copydesk.files.generators.spelling import hyphenated, unaccented
from copydesk.files.keys import draft_switches

_DATE_PREFIX = re.compile(
    r"""
    ^\d{4}-\d\d-\d\d
    (T[\d:.]+(Z|[+-]\d\d:\d\d))?  # a time
    \s?[-_]\s?
    (?=.)                         # a name that is only a date keeps it
    """,
    re.VERBOSE,
)


class Zola(Generator):
    name = "zola"
    content_folder = "content"
    recorded_keys = ("slugify",)

    @classmethod
    def configured_in(cls, project: Project) -> Self | None:
        """Hugo's file may be named config.toml too, but spells the address `baseURL`."""
        if not (project.leads_into("content") and project.has_folder("content")):
            return None
        for file in project.existing(["zola.toml", "config.toml"]):
            settings = project.settings(file)
            if "base_url" in settings:
                return cls.of_project(project, settings)
        return None

    def stated_url(self, page: PageInput) -> str | None:
        path = page.text("path").strip("/")
        return f"/{path}/" if path else super().stated_url(page)

    def path(self, page: PageInput) -> str:
        if page.path[-1] == "_index" or not page.names:
            return "/".join(page.names) + "/"
        slugify = table(self.settings, "slugify")
        *folders, name = page.names
        if not slugify.get("paths_keep_dates"):
            name = _DATE_PREFIX.sub("", name)
        name = page.text("slug") or name
        if slugify.get("paths", "on") == "on":
            name = hyphenated(unaccented(name)).lower()
        return "/".join([*folders, name]) + "/"

    def language(self) -> str | None:
        return self.settings.get("default_language")

    def is_in_draft_section(self, page: PageInput) -> bool:
        return any(draft_switches(section.fields) for section in self.indexes_above(page, "_index"))
