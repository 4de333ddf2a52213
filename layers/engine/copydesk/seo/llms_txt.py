"""llms.txt, in the one shape that every version of llmstxt.org and its reference parser accept."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from copydesk.content.document import HOME_SLUG, Document, Ref
from copydesk.content.fields import Collection
from copydesk.content.page import Page, absolute_url
from copydesk.settings import SiteSettings
from copydesk.wire import MAX_ANSWER_BYTES, JsonObject
from copydesk.wording import counted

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
    """Everything that the file is made of. `live` is every live document."""

    site: SiteSettings
    collections: Mapping[str, Collection]
    live: Sequence[Page]
    wording: Wording

    def pages(self) -> list[Page]:
        """The indexable pages: the default locale's first, and the home page before the others."""
        listed = [page for page in self.live if page.indexable and self._path(page)]
        return sorted(listed, key=self._place_in_list)

    def text(self) -> str:
        name = one_line(self.site.name) or "This site"
        summary = one_line(self.wording.summary or self.site.description) or f"The pages of {name}."
        # Without a line of prose after it, the reference parser misfiles the summary.
        parts = [f"# {_as_text(name)}", f"> {_as_text(summary)}", "These are the site's published pages."]
        pages = self.pages()
        items = self._items_that_fit(pages, MAX_ANSWER_BYTES - _sent_bytes("".join(parts)))
        left_out = len(pages) - sum(map(len, items.values()))
        if left_out:  # it stands up here, since the reference parser takes only links after a heading
            parts[-1] += f" The list is too long to send whole, and leaves out {counted(left_out, 'page')}."
        for collection, heading in self._headings(items).items():
            parts.append(f"## {heading}")
            parts.append("\n".join(items[collection]))
        return "\n\n".join(parts) + "\n"

    def _place_in_list(self, page: Page) -> tuple[bool, str, bool]:
        is_a_translation = page.ref.locale != self.site.default_locale
        return is_a_translation, page.ref.locale, page.ref.slug != HOME_SLUG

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
        labels = {name: _as_text(self.collections[name].label or "") or name for name in collections}
        uses = Counter(labels.values())
        return {name: label if uses[label] == 1 else f"{label} ({name})" for name, label in labels.items()}

    def _item(self, page: Page) -> str:
        title = one_line(page.title) or page.ref.slug
        address = absolute_url(self.site.base_url, self._path(page) or "")
        link = f"- [{_as_text(title.translate(_LINK_TEXT))}]({address})"
        description = _as_text(self.wording.descriptions.get(page.ref, page.description))
        return f"{link}: {description}" if description else link

    def _path(self, page: Page) -> str | None:
        collection = self.collections.get(page.ref.collection)
        return page.path(collection, self.site.default_locale) if collection else None


def one_line(text: str) -> str:
    return " ".join(_CONTROLS.sub("", text).split())


def _as_text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))


def _sent_bytes(line: str) -> int:
    """A line's size in Lambda's envelope, which escapes its quotation marks, backslashes and line ending."""
    return len(line.encode()) + line.count('"') + line.count("\\") + len(r"\n")
