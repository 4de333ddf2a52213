"""Tells which names in a folder are locales, and which only look like one."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from locale import locale_alias
from typing import Literal, NamedTuple, TypeAlias

# fr/docs/a.md, docs/fr/a.md, docs/a.fr.md, and Docusaurus's i18n/fr/docusaurus-plugin-content-docs/….
LocalePosition: TypeAlias = Literal["outer", "inner", "suffix", "plugin"]

_LANGUAGES = frozenset(name.partition("_")[0] for name in locale_alias)
_LANGUAGE_NAMES = {"chinese": "zh"} | {
    name: tag.partition("_")[0]
    for name, tag in locale_alias.items()
    if re.fullmatch("[a-z]{4,}", name) and "_" in tag
}
_LANGUAGE_TAG = re.compile(
    r"""
    (?P<language>[a-z]{2,3})
    (?:[-_](?:hans|hant|latn|cyrl))?  # a script
    (?:[-_](?:[a-z]{2}|\d{3}))?       # a region
    """,
    re.VERBOSE,
)
# Codes that mean little else as a name. `it`, `hr`, `id`, `ml` and `ts` are not among them.
_UNMISTAKABLE = frozenset({"de", "en", "es", "fr", "ja", "ko", "nl", "pt", "ru", "sv", "zh"})
_INDEX_FILE = re.compile(r"(^|/)(_?index|readme)\.", re.IGNORECASE)


class LocaleMark(NamedTuple):
    """A name that may be a locale, and where in a path it stands."""

    position: LocalePosition
    name: str


def find_locales(
    marked: Iterable[tuple[LocaleMark, str]], files: Iterable[str], known: Sequence[str]
) -> dict[LocaleMark, str]:
    """The locale for each mark that is one. `marked` pairs each mark with its file's path without it.

    A doubtful name counts when it holds a translation, or when the whole site is split by language.
    """
    pages_of: defaultdict[LocaleMark, set[str]] = defaultdict(set)
    for mark, page in marked:
        if site_spelling(mark.name, known) or is_language_tag(mark.name):
            pages_of[mark].add(page)
    everything = set(files)
    certain = {mark for mark, pages in pages_of.items() if _is_certain(mark, pages, everything, known)}
    certain_pages: defaultdict[LocalePosition, set[str]] = defaultdict(set)
    for mark in certain:
        certain_pages[mark.position] |= pages_of[mark]
    # Any folder may have an index, so two of them are no sign of a translation.
    originals = {file for file in everything if not _INDEX_FILE.search(file)}

    locales = {}
    for mark, pages in pages_of.items():
        beside = certain_pages[mark.position]
        is_split = mark.position != "suffix" and bool(beside) and beside.isdisjoint(everything)
        holds_a_translation = bool(pages & originals or pages & beside)
        if mark in certain or is_split or holds_a_translation:
            locales[mark] = site_spelling(mark.name, known) or mark.name
    return locales


def folders_named_in_words(files: Collection[str], known: Sequence[str]) -> dict[LocaleMark, str]:
    """`english` and `french` are locales where the site has no other folder, and each has a home page.

    One of the site's own locales needs none, as its first translation may be of any page.
    """
    locales = {}
    homes = {file.removesuffix("/_index.md") for file in files}
    for name in {file.partition("/")[0] for file in files}:
        tag = _LANGUAGE_NAMES.get(name.lower())
        if tag is None or not (name in homes or site_spelling(tag, known)):
            return {}
        locales[LocaleMark("outer", name)] = site_spelling(tag, known) or tag
    return locales if any(mark.name in homes for mark in locales) else {}


def is_language_tag(name: str) -> bool:
    tag = _LANGUAGE_TAG.fullmatch(name.lower())
    return tag is not None and tag["language"] in _LANGUAGES and name[0].islower()


def is_unmistakable(name: str) -> bool:
    language = _plain(name).partition("-")[0]
    return is_language_tag(name) and language in _UNMISTAKABLE


def site_spelling(name: str, known: Sequence[str]) -> str | None:
    """The locale of the site that this name spells, if it has one."""
    for locale in known:
        if _plain(locale) == _plain(name):
            return locale
    return None


def names_locale(name: str, locale: str) -> bool:
    """Whether it is the locale's tag in any spelling, or its name in English."""
    return _plain(locale) in (_plain(name), _LANGUAGE_NAMES.get(name.lower()))


def _is_certain(mark: LocaleMark, pages: set[str], files: set[str], known: Sequence[str]) -> bool:
    if site_spelling(mark.name, known):
        return True
    if mark.position == "inner" and pages.isdisjoint(files):  # docs/es may be about Elasticsearch
        return False
    return is_unmistakable(mark.name)


def _plain(locale: str) -> str:
    return locale.lower().replace("_", "-")
