"""llms.txt, in the one shape that every version of llmstxt.org and its reference parser accept."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Self

from copydesk.content.document import HOME_SLUG, Document, Ref
from copydesk.content.page import Page, absolute_url
from copydesk.settings import SiteSettings
from copydesk.wire import MAX_ANSWER_BYTES, JsonObject
from copydesk.wording import counted

if TYPE_CHECKING:
    from copydesk.files.addresses import SiteAddresses

# The reference parser ends a link's text at any bracket, escaped or not.
_LINK_TEXT = str.maketrans({"[": "(", "]": ")"})
# What would start an escape, a tag or a link's address.
_MARKUP = re.compile(r"\\|<(?=[A-Za-z/!?])|(?<=\])\(")
_CONTROLS = re.compile(r"(?!\s)[\x00-\x1f\x7f-\x9f\ufeff]")


@dataclass(frozen=True)
class Wording:
    """What an admin confirmed. The list of pages is never kept, so that it follows publishing."""

    summary: str = ""
    descriptions: Mapping[Ref, str] = field(default_factory=dict)

    @classmethod
    def of(cls, saved: Document | None) -> Self:
        kept = saved.content.seo.get("properties", {}) if saved else {}
        descriptions = {}
        for name, text in kept.get("descriptions", {}).items():
            collection, slug, locale = name.split("#")
            descriptions[Ref(collection, slug, locale)] = text
        return cls(kept.get("summary", ""), descriptions)

    def as_seo(self) -> JsonObject:
        descriptions = {"#".join(ref): text for ref, text in sorted(self.descriptions.items())}
        return {"properties": {"summary": self.summary, "descriptions": descriptions}}


@dataclass(frozen=True)
class LlmsIndex:
    """Everything that the file is made of. `live` is every public document, in every locale."""

    site: SiteSettings
    addresses: "SiteAddresses"
    live: Sequence[Page]
    wording: Wording

    def pages(self) -> list[Page]:
        """Those that are worth listing, in every locale. A collection's own page comes before its others."""
        listed = [page for page in self.live if page.ref in self._paths]
        return sorted(listed, key=lambda page: (self._paths[page.ref] != "/", page.ref.slug != HOME_SLUG))

    def locales(self) -> list[str]:
        """Those that have pages to list. The first is the default one or, if that has none, the fullest."""
        counts = Counter(ref.locale for ref in self._paths)
        main = self.site.default_locale
        if counts and main not in counts:
            [(main, _)] = counts.most_common(1)
        return [main, *sorted(counts.keys() - {main})]

    def text(self, locale: str | None = None, *, is_served: bool = True) -> str:
        """The index of one locale. A file that is not served by Copydesk cannot be asked for another."""
        locale = locale or self.locales()[0]
        name = one_line(self.site.name) or "This site"
        summary = one_line(self.wording.summary or self.site.description) or f"The pages of {name}."
        # Without a line of prose after it, the reference parser misfiles the summary.
        prose = "These are the site's published pages." + self._other_languages(locale, is_served)
        parts = [f"# {_as_text(name)}", f"> {_as_text(summary)}", prose]
        pages = [page for page in self.pages() if page.ref.locale == locale]
        items = self._items_that_fit(pages, MAX_ANSWER_BYTES - _sent_bytes("".join(parts)))
        left_out = len(pages) - sum(map(len, items.values()))
        if left_out:  # it stands up here, since the reference parser takes only links after a heading
            parts[-1] += f" The list is too long to send whole, and leaves out {counted(left_out, 'page')}."
        for collection, heading in self._headings(items).items():
            parts.append(f"## {heading}")
            parts.append("\n".join(items[collection]))
        return "\n\n".join(parts) + "\n"

    def _other_languages(self, locale: str, is_served: bool) -> str:
        others = [other for other in self.locales() if other != locale]
        if not others:
            return ""
        sentence = f" This list is for the language {locale}. The site is also in {', '.join(others)}"
        if is_served:
            return (
                f"{sentence}: for one of those, add ?locale={others[0]} or the like to this file's address."
            )
        first = next(page for page in self.pages() if page.ref.locale == others[0])
        return (
            f"{sentence}, as at {absolute_url(self.site.base_url, self._paths[first.ref])} for {others[0]}."
        )

    @cached_property
    def _paths(self) -> dict[Ref, str]:
        """The address of each page that is worth listing."""
        addresses = self.addresses.among(self.live)
        written = {(page.ref.collection, page.ref.slug) for page in self.live if page.has_body}
        paths = {}
        for page in self.live:
            if page.indexable and not _is_stub(page, (page.ref.collection, page.ref.slug) in written):
                path = addresses.of_page(page)
                if path:
                    paths[page.ref] = path
        return paths

    def _items_that_fit(self, pages: Iterable[Page], room: int) -> dict[str, list[str]]:
        """The lines of the first pages that take no more than `room` bytes, by collection."""
        items: dict[str, list[str]] = {}
        for page in pages:
            item = self._item(page)
            room -= _sent_bytes(item)
            if room < 0:
                break
            items.setdefault(page.ref.collection, []).append(item)
        return items

    def _headings(self, collections: Iterable[str]) -> dict[str, str]:
        """Each collection's label, with its name too where two share a label."""
        labels = {
            name: _as_text(self.addresses.collections[name].label or "") or name for name in collections
        }
        uses = Counter(labels.values())
        return {name: label if uses[label] == 1 else f"{label} ({name})" for name, label in labels.items()}

    def _item(self, page: Page) -> str:
        title = one_line(page.title) or page.ref.slug
        address = absolute_url(self.site.base_url, self._paths[page.ref])
        link = f"- [{_as_text(title.translate(_LINK_TEXT))}]({address})"
        description = _as_text(self.wording.descriptions.get(page.ref, page.description))
        return f"{link}: {description}" if description else link


def _is_stub(page: Page, is_written_somewhere: bool) -> bool:
    """Whether it only holds a place, as a translation does until someone writes it."""
    if page.values.get("untranslated") in (True, "true"):
        return True
    if page.has_body:
        return False
    is_an_empty_file = page.file is not None and not (page.title or page.description)
    return is_an_empty_file or (is_written_somewhere and page.file is not None)


def one_line(text: str) -> str:
    return " ".join(_CONTROLS.sub("", text).split())


def _as_text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))


def _sent_bytes(line: str) -> int:
    """A line's size in Lambda's envelope, which escapes its quotation marks, backslashes and line ending."""
    return len(line.encode()) + line.count('"') + line.count("\\") + len(r"\n")
