"""Whether each internal link leads anywhere. What we cannot see is said to be unchecked, never broken."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from rapidfuzz import fuzz, process

from copydesk.seo.findings import Finding, quoted
from copydesk.seo.page_facts import PageFacts
from copydesk.seo.page_index import PageIndex
from copydesk.seo.targets import MARKDOWN_FILE, Target
from copydesk.wording import counted

Doubt: TypeAlias = Literal["file", "template", "other_page", "fallback", "hook", "anchor"]

_DOUBTS: dict[Doubt, str] = {
    "file": "to a file that is not a page",
    "template": "made by a template, or relative to a page that we cannot tell",
    "other_page": "to where the site may have a page that is not Markdown",
    "fallback": "to a page that exists only in another locale",
    "hook": "to a page by its file and not its address, which needs a link render hook",
    "anchor": "to an anchor that a template or the generator may make",
}
_STATIC_FILE = re.compile(r"\.(?!html?$)(?=\d*[a-z])[a-z\d]{1,11}$", re.IGNORECASE)
_GENERATED = re.compile(
    r"/(?:tags?|categor(?:y|ies)|series|authors?|archives?|page/\d+)(?:/|$)|/(?:search|feed|rss|\d{4}(?:/\d\d)*)$"
)
_BARE_HOST = re.compile(
    r"www\.|[\w.-]+\.(?:com|org|net)(?:/|$)|[^/@]+@[^/@]+\.[a-z]{2,3}(?<!png|jpg|svg|gif)$"
)
_LISTED = 12
_SEVERAL = 3
# In fewer files than this, the lack of a home page says nothing about the site.
_A_WHOLE_SITE = 20
_AS_ALIKE_AS_A_TYPO = 90


class Missing(NamedTuple):
    """No page is there. `address` is None for a link that names a file."""

    address: str | None


Outcome: TypeAlias = PageFacts | Missing | Doubt


class Links:
    """`allowed` are patterns of the paths that the site serves by other means."""

    def __init__(self, atlas: PageIndex, allowed: Sequence[str] = ()) -> None:
        self._atlas = atlas
        self._allowed = [pattern.lower().rstrip("/") or "/" for pattern in allowed]
        self._outcomes = {
            page.ref: [(target, self._follow(target, page)) for target in page.targets]
            for page in atlas.pages
        }

    @cached_property
    def linked(self) -> set[tuple[str, str]]:
        """What another live page leads to. A link to one translation serves them all."""
        linked = set()
        for page in (page for page in self._atlas.pages if page.is_live):
            ends = (end.work for _, end in self._outcomes[page.ref] if isinstance(end, PageFacts))
            linked |= {*ends, *page.references} - {page.work}
        return linked

    def findings(self, page: PageFacts) -> Iterator[Finding]:
        doubts: defaultdict[Doubt, list[str]] = defaultdict(list)
        for target, outcome in self._outcomes[page.ref]:
            if isinstance(outcome, PageFacts):
                verdict = self._arrival(page, target, outcome)
            else:
                verdict = self._absence(page, target, outcome) if isinstance(outcome, Missing) else outcome
            if isinstance(verdict, Finding):
                yield verdict
            elif verdict:
                doubts[verdict].append(target.written)
        for doubt, written in doubts.items():
            listed = ", ".join(map(quoted, written[:_LISTED])) + (" and more" if written[_LISTED:] else "")
            message = f"Not checked: {counted(len(written), 'link')} {_DOUBTS[doubt]}: {listed}."
            yield Finding(page.ref, "info", "unchecked_link", message)

    def _follow(self, target: Target, source: PageFacts) -> Outcome:
        is_relative = target.form in ("url", "file") and not target.path.startswith("/")
        if target.form == "template" or (is_relative and source.path is None):
            return "template"
        if not target.path:
            return source
        return self._to_address(target, source) if target.form == "url" else self._to_file(target, source)

    def _to_file(self, target: Target, source: PageFacts) -> Outcome:
        atlas = self._atlas
        if page := atlas.in_file(target, source):
            return page if page.path else "file"
        if atlas.leaves_the_folder(target, source):
            return "file"
        if target.form == "ref" and not MARKDOWN_FILE.search(target.path):
            is_section = not atlas.file_folders.isdisjoint(atlas.file_keys(target, source))
            if is_section or "." in posixpath.basename(target.path) or _GENERATED.search(f"/{target.path}"):
                return "other_page"
            return atlas.at(atlas.address(f"/{target.path}", source), source) or Missing(None)
        return Missing(None)

    def _to_address(self, target: Target, source: PageFacts) -> Outcome:
        atlas = self._atlas
        address = atlas.address(target.path, source)
        if page := atlas.at(address, source) or atlas.post_at(address):
            return page
        if _BARE_HOST.match(target.path):
            return Missing(None)
        if _STATIC_FILE.search(target.path):
            return "file"
        neutral = atlas.without_locale(address)
        if neutral != address and atlas.at(neutral, source):
            return "fallback"
        if atlas.has_sections and (page := atlas.in_file(target, source)):
            # Hugo's link hook finds a page by its file. It is on by default only with several languages.
            return page if atlas.is_multilingual else "hook"
        if neutral == "/" or neutral in atlas.folders or _GENERATED.search(neutral):
            return "other_page"
        return self._under_another_root(neutral, source) or Missing(neutral)

    def _under_another_root(self, address: str, source: PageFacts) -> PageFacts | None:
        """The imported folder may be served under a name of its own, as Docusaurus does with /docs."""
        first, _, rest = address[1:].partition("/")
        is_possible = self._atlas.is_imported and rest and f"/{first}" not in self._atlas.folders
        return self._atlas.at(f"/{rest}", source) if is_possible else None

    def _arrival(self, source: PageFacts, target: Target, page: PageFacts) -> Finding | Doubt | None:
        if source.is_live and not page.is_live:
            message = f"{quoted(target.written)} leads to {page.ref}, which is not published."
            return Finding(source.ref, "error", "broken_link", message)
        return self._anchor(source, target, page) if target.fragment else None

    def _anchor(self, source: PageFacts, target: Target, page: PageFacts) -> Finding | Doubt | None:
        atlas, fragment = self._atlas, target.fragment
        # The reader may be sent to their own translation, and a stub shows the default locale's text.
        others = [source.ref.locale, *([atlas.default_locale] if page.is_stub else [])]
        shown = [each.anchors for each in (page, *(atlas.translation(page, one) for one in others)) if each]
        if any(anchors.has(fragment) for anchors in shown):
            return None
        near = next(filter(None, (anchors.nearly(fragment) for anchors in shown)), None)
        transliterates = atlas.is_zola and fragment.isascii()
        if transliterates and (near or page.anchors.has_foreign_headings):
            return None if near else "anchor"
        where = "this page" if page is source else str(page.ref)
        message = f"{quoted(target.written)} names an anchor that {where} does not have."
        if near:
            return Finding(source.ref, "warning", "broken_anchor", f"{message} It has {quoted(near)}.")
        if page.is_stub or any(anchors.may_have(fragment) for anchors in shown):
            return "anchor"
        if (original := atlas.translation(page, atlas.default_locale)) and original.anchors.has(fragment):
            message += f" The {original.ref.locale} page has it, but a translated heading gets another id."
        return Finding(source.ref, "error", "broken_anchor", message)

    def _absence(self, source: PageFacts, target: Target, missing: Missing) -> Finding | Doubt | None:
        names = (missing.address or target.path.lower(), target.path.lower().rstrip("/"))
        if any(fnmatchcase(name, pattern) for name in names for pattern in self._allowed):
            return None
        message = f"{quoted(target.written)} leads to no page."
        match self._explanation(missing.address) if missing.address else None:
            case "likely":
                return "other_page"
            case "possible":
                message = f"{quoted(target.written)} is broken, unless a page that is not Markdown is there."
                return Finding(source.ref, "warning", "unchecked_link", message)
        return Finding(source.ref, "error", "broken_link", message)

    def _explanation(self, address: str) -> Literal["likely", "possible"] | None:
        """The odds that a page of HTML or of code is there, which an import does not see."""
        atlas, wanted_by = self._atlas, len(self._wanted[address])
        if not atlas.is_imported or atlas.exists_in_some_locale(address):
            return None
        first, _, rest = address[1:].partition("/")
        if rest and f"/{first}" not in atlas.folders:
            return "likely"
        if rest:
            return "possible" if self._has_other_pages and wanted_by >= _SEVERAL else None
        if process.extractOne(address, atlas.top_level, scorer=fuzz.ratio, score_cutoff=_AS_ALIKE_AS_A_TYPO):
            return None
        if not atlas.top_level or (self._has_other_pages and wanted_by > 1):
            return "likely"
        home_is_not_ours = "/" not in atlas.top_level and len(atlas.pages) >= _A_WHOLE_SITE
        return "possible" if self._has_other_pages or home_is_not_ours else None

    @cached_property
    def _wanted(self) -> dict[str, set[tuple[str, str]]]:
        """The pages that link to each missing address. Translations repeat a mistake, so they count once."""
        wanted = defaultdict(set)
        for page in self._atlas.pages:
            for _, outcome in self._outcomes[page.ref]:
                if isinstance(outcome, Missing) and outcome.address:
                    wanted[outcome.address].add(page.work)
        return wanted

    @cached_property
    def _has_other_pages(self) -> bool:
        """Shown by several missing addresses that more than one page agrees on."""
        return sum(len(works) > 1 for works in self._wanted.values()) >= _SEVERAL
