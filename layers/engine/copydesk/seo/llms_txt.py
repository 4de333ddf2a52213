"""llms.txt, in the one shape that every version of llmstxt.org and its reference parser accept."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from copydesk.content.document import HOME_SLUG, Document, Ref
from copydesk.content.fields import Collection
from copydesk.content.page import Page, absolute_url
from copydesk.settings import SiteSettings
from copydesk.wire import JsonObject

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
        descriptions = {Ref(*name.split("#")): text for name, text in kept.get("descriptions", {}).items()}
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
        default = self.site.default_locale
        return sorted(
            (page for page in self.live if page.indexable and self._path(page)),
            key=lambda page: (page.ref.locale != default, page.ref.locale, page.ref.slug != HOME_SLUG),
        )

    def text(self) -> str:
        name = one_line(self.site.name) or "This site"
        summary = one_line(self.wording.summary or self.site.description) or f"The pages of {name}."
        # Without a line of prose after it, the reference parser misfiles the summary.
        parts = [f"# {_as_text(name)}", f"> {_as_text(summary)}", "These are the site's published pages."]
        return "\n\n".join([*parts, *self._sections()]) + "\n"

    def _sections(self) -> Iterator[str]:
        items: dict[str, list[str]] = {}
        for page in self.pages():
            items.setdefault(page.ref.collection, []).append(self._item(page))
        labels = {name: _as_text(self.collections[name].label or "") or name for name in items}
        uses = Counter(labels.values())
        for name, label in labels.items():
            yield f"## {label if uses[label] == 1 else f'{label} ({name})'}\n\n" + "\n".join(items[name])

    def _item(self, page: Page) -> str:
        title = _as_text((one_line(page.title) or page.ref.slug).translate(_LINK_TEXT))
        link = f"- [{title}]({absolute_url(self.site.base_url, self._path(page) or '')})"
        description = _as_text(self.wording.descriptions.get(page.ref, page.description))
        return f"{link}: {description}" if description else link

    def _path(self, page: Page) -> str | None:
        collection = self.collections.get(page.ref.collection)
        return page.path(collection, self.site.default_locale) if collection else None


def one_line(text: str) -> str:
    return " ".join(_CONTROLS.sub("", text).split())


def _as_text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))
