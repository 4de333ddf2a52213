"""Reads the Markdown files of a folder, each with the locale and the address that its generator gives it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from copydesk.content.document import Ref
from copydesk.errors import Invalid, TooLarge
from copydesk.files.addresses import FolderAddresses, way_in
from copydesk.files.generators.base import Generator, PageInput
from copydesk.files.generators.detection import detect
from copydesk.files.keys import draft_switches, named
from copydesk.files.ledger import FileLedger
from copydesk.files.locales import is_language_tag, is_unmistakable, site_spelling
from copydesk.files.markdown_file import MarkdownFile
from copydesk.files.path_parts import PathParts, parts_of
from copydesk.files.tree import FileRemark, FileTree


@dataclass(frozen=True)
class PageFile:
    """A file that could be read. The fields of its `page` have their names, and not yet their types."""

    parts: PathParts
    markdown: MarkdownFile
    page: PageInput

    @property
    def file(self) -> str:
        return self.parts.file


@dataclass(frozen=True)
class FolderContents:
    """The files of a folder, with the rules of the generator that builds them."""

    addresses: FolderAddresses
    # A sentence on how the generator was found.
    explanation: str
    pages: list[PageFile]
    failed: list[FileRemark]
    # Every file of the folder, whether it was read or not, with its locale.
    listed: list[tuple[PathParts, str]]

    @property
    def generator(self) -> Generator:
        return self.addresses.generator

    def wishes(self, file: PageFile) -> Iterator[Ref]:
        """The refs that a file may have, best first and without end."""
        for slug in self.generator.slugs(file.parts, file.page):
            yield Ref(file.parts.collection, slug, file.page.locale)

    def first_wish(self, file: PageFile) -> Ref:
        return next(self.wishes(file))

    def is_draft(self, file: PageFile) -> bool:
        if file.parts.is_in_drafts or draft_switches(file.markdown.values):
            return True
        return self.generator.is_in_draft_section(file.page)


def read_folder(
    tree: FileTree, files: Sequence[str], ledger: FileLedger, *, only: Collection[str] | None = None
) -> FolderContents:
    """With `only`, just those files are read. The names of the others still help to tell locales."""
    parsed = {}
    failed = []
    for file in files if only is None else sorted(only):
        try:
            parsed[file] = MarkdownFile.parse(tree.text(file))
        except (Invalid, TooLarge) as error:
            failed.append(FileRemark(file, error.message))

    locales = ledger.site.locales()
    every_file = parts_of(files, locales)
    all_parts = [parts for parts in every_file if parts.file in parsed]
    generator, explanation = detect(tree, parsed)
    folder_locale = _locale_of_folder(tree, locales)
    named_locales = {folder_locale, *(parts.locale for parts in every_file)}
    main_locale = _main_locale(generator, locales, named_locales)
    addresses = FolderAddresses(generator, way_in(tree, generator), main_locale)

    pages = []
    for parts in all_parts:
        markdown = parsed[parts.file]
        collection = ledger.collections.get(parts.collection)
        known_names = {field.name for field in collection.fields} if collection else set()
        locale = parts.locale or folder_locale or main_locale
        page = addresses.page(parts, named(markdown.values, known_names), locale)
        pages.append(PageFile(parts, markdown, page))
    generator.pages = [file.page for file in pages]
    listed = [(parts, parts.locale or folder_locale or main_locale) for parts in every_file]
    return FolderContents(addresses, explanation, pages, failed, listed)


def _main_locale(generator: Generator, known: Sequence[str], named_locales: set[str | None]) -> str:
    """The site's default, unless files name that one as a translation: `a.md` beside `a.en.md`."""
    default = known[0]
    stated = str(generator.language())
    if default not in named_locales or not is_language_tag(stated):
        return default
    if site_spelling(stated.partition("-")[0], [default]):
        return default
    return site_spelling(stated, known) or stated


def _locale_of_folder(tree: FileTree, known: Sequence[str]) -> str | None:
    """Importing content/fr after content/en must not replace the English pages."""
    name = tree.root.name
    spelling = site_spelling(name, known)
    if spelling or not is_language_tag(name):
        return spelling
    is_beside_another = any(map(tree.above(1).has_folder, known))
    return name if is_unmistakable(name) or is_beside_another else None
