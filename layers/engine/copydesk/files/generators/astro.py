"""Astro, where a collection's route is code. Most bear the collection's name, and Starlight's is the root."""

from typing import Self

import regex

from copydesk.files.generators.base import NO_PAGE, Generator, PageInput
from copydesk.files.generators.project import Project


class Astro(Generator):
    name = "astro"
    content_folder = "src"

    @classmethod
    def configured_in(cls, project: Project) -> Self | None:
        script = project.script("astro.config")
        return None if script is None else cls(project, script=script)

    def path(self, page: PageInput) -> str:
        if page.path[-1].startswith("_"):
            return NO_PAGE
        name = "/".join(page.names[1:] if page.section else page.names)
        if page.section == "pages":
            return f"{name}/"
        slug = page.text("slug") or regex.sub(r"[^\w/-]", "", name.lower().replace(" ", "-"))
        if page.section == "docs" and "starlight" in self.script:
            return f"/{slug}/"
        return f"{page.section}/{slug}/"
