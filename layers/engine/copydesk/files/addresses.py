"""Works out where each file of a folder is on its site."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from copydesk.files.generators.base import NO_PAGE, Generator, PageInput
from copydesk.files.generators.docusaurus import Docusaurus
from copydesk.files.path_parts import PathParts, without_wrapper
from copydesk.files.tree import FileTree
from copydesk.wire import JsonObject

_FRAGMENT_FOLDERS = frozenset({"_includes", "_layouts", "_partials", "_snippets"})
_STAND_IN = "anyslug"


@dataclass(frozen=True)
class FolderAddresses:
    """A generator's rules, applied to the files of one folder."""

    generator: Generator
    # The folders that lead from the project to this one.
    way_in: Sequence[str]
    # The locale whose addresses have no prefix.
    main_locale: str

    def page(self, parts: PathParts, fields: JsonObject, locale: str) -> PageInput:
        above = "".join(f"{name}/" for name in self.way_in) + parts.wrapper
        names = [*without_wrapper(above).split("/"), parts.folder, *parts.names]
        return PageInput(tuple(name for name in names if name), fields, locale, parts.collection)

    def url(self, parts: PathParts, page: PageInput) -> str:
        """NO_PAGE for a file that the generator builds no page from."""
        if self.generator.is_outside_content(parts.file) or _FRAGMENT_FOLDERS.intersection(page.path):
            return NO_PAGE
        prefix = "" if page.locale == self.main_locale else f"/{page.locale}"
        return self.generator.url(page, prefix)

    def pattern(self, parts: PathParts) -> str | bool:
        """The `path` for a collection, from the address that a new file beside this one would have."""
        beside = replace(parts, file=f"{parts.folder}/{_STAND_IN}", names=(_STAND_IN,))
        url = self.url(beside, self.page(beside, {"title": _STAND_IN}, self.main_locale))
        if url == NO_PAGE:
            return False
        if _STAND_IN not in url:
            return f"/{parts.collection}/{{slug}}/"
        url = re.sub(f"^/{self.main_locale}/", "/{locale}/", url, flags=re.IGNORECASE)
        return url.replace(_STAND_IN, "{slug}", 1)


def way_in(tree: FileTree, generator: Generator) -> Sequence[str]:
    """With no project in sight, only a folder's own name can tell that it is part of the address."""
    if generator.project:
        return generator.project.way_in
    name = tree.root.name
    is_plugin = isinstance(generator, Docusaurus) and name in ("docs", "blog") and not tree.has_folder("docs")
    return [name] if name == "_posts" or is_plugin else []
