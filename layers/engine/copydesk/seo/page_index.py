"""Where each page is: by its address, by its aliases and by its source file."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import unquote

from copydesk.content.document import Document, Ref
from copydesk.seo.page_facts import PageFacts
from copydesk.seo.targets import MARKDOWN_FILE, Target, base_path
from copydesk.settings import SiteSettings

_PAGE_ENDING = re.compile(r"(?:/index)?(?:\.html?)?$")
_TRANSLATED_FOLDER = re.compile(r"^i18n/[^/]+/docusaurus-plugin-content-(\w+)(?:/current)?/")
_YEAR_AND_MONTH = re.compile(r"/((?:19|20)\d\d)[/-](?:(0[1-9]|1[0-2])[/-])?")
_DATE_PREFIX = re.compile(r"^\d{4}-\d\d?-\d\d?-")
_ZOLA_KEYS = frozenset({"extra", "taxonomies", "sort_by", "paginate_by", "page_template"})


def address_key(path: str) -> str:
    """Servers differ on case, a final slash and `.html`, so none of them tells two addresses apart."""
    path = posixpath.normpath("/" + unicodedata.normalize("NFC", path).lower().lstrip("/"))
    return _PAGE_ENDING.sub("", path, count=1) or "/"


def has_sections(documents: Iterable[Document]) -> bool:
    """Hugo and Zola are known by their _index files."""
    return any(each.origin and "/_index." in f"/{each.origin.file}" for each in documents)


class PageIndex:
    def __init__(self, pages: Sequence[PageFacts], site: SiteSettings) -> None:
        self.pages = pages
        self.default_locale = site.default_locale
        self.is_imported = any(page.document.origin for page in pages)
        self.is_zola = any(_looks_like_zola(page) for page in pages)
        self.has_sections = has_sections(page.document for page in pages)
        self.is_multilingual = len({page.ref.locale for page in pages}) > 1
        self._base = base_path(site.base_url).lower()
        self._locales = {page.ref.locale.lower() for page in pages} | {site.default_locale.lower()}
        self._by_ref = {page.ref: page for page in pages}
        self._by_address: dict[str, PageFacts] = {}
        self._by_name: defaultdict[str, list[PageFacts]] = defaultdict(list)
        self._by_file: defaultdict[str, list[PageFacts]] = defaultdict(list)
        self._by_file_name: defaultdict[str, list[PageFacts]] = defaultdict(list)
        self._neutral: set[str] = set()
        self._index(
            sorted(pages, key=lambda page: (not page.is_live, page.ref.locale != self.default_locale))
        )
        self.folders = {folder for path in self._neutral for folder in _folders(path)}
        self.top_level = {path for path in self._neutral if path.count("/") == 1}
        self.file_folders = {folder for file in self._by_file for folder in _folders(file)} | {"/"}

    def translation(self, page: PageFacts, locale: str) -> PageFacts | None:
        return self._by_ref.get(Ref(*page.work, locale))

    def address(self, path: str, source: PageFacts) -> str:
        """A link's path as a key, with the base URL's own path taken off."""
        if not path.startswith("/"):
            return address_key(posixpath.join(posixpath.dirname(unquote(source.path or "/")), path))
        key = address_key(path)
        is_under_base = self._base and f"{key}/".startswith(f"{self._base}/")
        inside = key.removeprefix(self._base) or "/"
        return (
            inside if is_under_base and (inside in self._by_address or key not in self._by_address) else key
        )

    def without_locale(self, address: str) -> str:
        first, _, rest = address[1:].partition("/")
        return f"/{rest}" if first in self._locales else address

    def at(self, address: str, source: PageFacts) -> PageFacts | None:
        """The default locale may have a prefix too, and many sites add the reader's locale to a link."""
        unprefixed = re.sub(f"^/{re.escape(self.default_locale.lower())}(?:/|$)", "/", address)
        localised = f"/{source.ref.locale.lower()}{address}".rstrip("/")
        return next(filter(None, map(self._by_address.get, (address, unprefixed, localised))), None)

    def post_at(self, address: str) -> PageFacts | None:
        """The pattern of a dated address is in the generator's settings, which an import may not see."""
        if not (dated := _YEAR_AND_MONTH.search(address)):
            return None
        date, name = "-".join(filter(None, dated.groups())), _DATE_PREFIX.sub("", posixpath.basename(address))
        return next((page for page in self._by_name.get(name, ()) if date in page.date + _file(page)), None)

    def exists_in_some_locale(self, address: str) -> bool:
        return self.without_locale(address) in self._neutral

    def in_file(self, target: Target, source: PageFacts) -> PageFacts | None:
        """In the locale that the link names, or else in the linking page's or the default one."""
        suffix = posixpath.splitext(MARKDOWN_FILE.sub("", target.path))[1][1:].lower()
        named = target.locale or (suffix if suffix in self._locales else None)
        found = [page for key in self.file_keys(target, source) for page in self._by_file.get(key, ())]
        if target.form == "ref" and not target.path.startswith((".", "/")):
            found += self._files_ending_in(self._file_key(target.path))
        locales = map(str.lower, filter(None, (named, source.ref.locale, self.default_locale)))
        return next((page for locale in locales for page in found if page.ref.locale.lower() == locale), None)

    def file_keys(self, target: Target, source: PageFacts) -> list[str]:
        """Generators differ on the root that a file's path starts from, so each folder above is tried."""
        path, folder = target.path, posixpath.dirname(_file(source))
        if target.form == "url" or path.startswith("."):
            return [self._file_key(posixpath.join(folder, path))]
        keys = [self._file_key(f"{start}/{path}") for start in (folder, *_folders(f"/{folder}"), "")]
        first, _, rest = path.lstrip("/").partition("/")
        may_name_our_root = target.form == "ref" and rest and f"/{first.lower()}" not in self.file_folders
        return [*keys, self._file_key(rest)] if may_name_our_root else keys

    def leaves_the_folder(self, target: Target, source: PageFacts) -> bool:
        return posixpath.normpath(posixpath.join(posixpath.dirname(_file(source)), target.path)).startswith(
            ".."
        )

    def _files_ending_in(self, ending: str) -> list[PageFacts]:
        named = self._by_file_name.get(posixpath.basename(ending), ())
        return [page for page in named if self._file_key(_file(page)).endswith(ending)]

    def _index(self, pages: Sequence[PageFacts]) -> None:
        for page in pages:
            file = self._file_key(_file(page))
            self._by_file[file].append(page)
            self._by_file_name[posixpath.basename(file)].append(page)
            if page.path:
                address = address_key(unquote(page.path))
                self._by_address.setdefault(address, page)
                self._neutral.add(self.without_locale(address))
                for name in _names(address, file, str(page.document.content.fields.get("slug", ""))):
                    self._by_name[name].append(page)
        for page in (page for page in pages if page.path):
            for address in self._alias_addresses(page):
                self._by_address.setdefault(address, page)

    def _alias_addresses(self, page: PageFacts) -> Iterator[str]:
        """Hugo reads an alias without a leading slash as beside the page, and Jekyll as from the root."""
        folder = posixpath.dirname((page.path or "").rstrip("/"))
        for alias in map(unquote, page.aliases):
            yield from map(address_key, (alias, posixpath.join(folder, alias), f"{page.ref.locale}/{alias}"))

    def _file_key(self, file: str) -> str:
        """Without its extension and locale. An index file is its folder."""
        path = posixpath.normpath("/" + unicodedata.normalize("NFC", file).lower().lstrip("/"))
        stem, suffix = posixpath.splitext(whole := MARKDOWN_FILE.sub("", path))
        *folders, name = (stem if suffix[1:] in self._locales else whole)[1:].split("/")
        names = [folder for folder in folders if folder not in self._locales]
        return "/" + "/".join(names if name in ("index", "_index") else [*names, name])


def _file(page: PageFacts) -> str:
    """A document that was never a file counts as the one that an export would write."""
    if origin := page.document.origin:
        return _TRANSLATED_FOLDER.sub(r"\1/", origin.file)
    folder = "" if page.ref.collection == "pages" else f"{page.ref.collection}/"
    return f"{folder}{page.ref.slug}.md"


def _folders(path: str) -> Iterator[str]:
    """Those above a path, nearest first and without the root."""
    while (path := posixpath.dirname(path)) != "/":
        yield path


def _names(*paths: str) -> Iterable[str]:
    return {_DATE_PREFIX.sub("", posixpath.basename(path)).lower() for path in paths}


def _looks_like_zola(page: PageFacts) -> bool:
    has_keys = "_index." in _file(page) and not _ZOLA_KEYS.isdisjoint(page.document.content.fields)
    return has_keys or any("@/" in target.written for target in page.targets if target.form == "ref")
