"""Astro, where a collection's route is code. Most bear the collection's name, and Starlight's is the root."""

from collections.abc import Sequence
from typing import Self

import regex

from copydesk.files.generators.base import NO_PAGE, Generator, PageInput
from copydesk.files.generators.project import Project
from copydesk.files.locales import LocaleMark
from copydesk.files.path_parts import without_wrapper


class Astro(Generator):
    name = "astro"
    content_folder = "src"
    recorded_keys = ("starlight",)

    @classmethod
    def configured_in(cls, project: Project) -> Self | None:
        if project.script("astro.config") is None:
            return None
        return cls.of_project(project, {"starlight": project.mentions("astro.config", "starlight")})

    def is_outside_content(self, page: PageInput) -> bool:
        """A collection's loader may read any folder, so only the files at the top are surely no pages."""
        return super().is_outside_content(page) and "/" not in page.file

    def locale_mark(self, locale: str, way_in: Sequence[str]) -> LocaleMark:
        """Inside the collection's folder, as in Starlight."""
        collection = without_wrapper("/".join([*way_in, ""]))
        return LocaleMark("outer" if collection else "inner", locale)

    def path(self, page: PageInput) -> str:
        if page.path[-1].startswith("_"):
            return NO_PAGE
        name = "/".join(page.names[1:] if page.section else page.names)
        if page.section == "pages":
            return f"{name}/"
        slug = page.text("slug") or regex.sub(r"[^\w/-]", "", name.lower().replace(" ", "-"))
        if page.section == "docs" and self.settings.get("starlight"):
            return f"/{slug}/"
        return f"{page.section}/{slug}/"
