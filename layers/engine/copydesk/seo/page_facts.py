"""What the audit keeps of a document once it has read it. That is plain JSON, with none of its text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from copydesk.content.document import Document, Origin, Ref
from copydesk.content.page import Page, by_plain_name, first_text, plain_name
from copydesk.content.values import texts
from copydesk.seo.anchors import NO_ANCHORS, Anchors
from copydesk.seo.findings import PageFinding
from copydesk.seo.targets import LinkTarget
from copydesk.wire import JsonObject

ALIAS_NAMES = ("aliases", "alias", "redirectfrom")


class Image(NamedTuple):
    """An image that a page shows."""

    address: str
    alt: str
    # In Markdown or rich text. What an image field's value is relative to, only a template knows.
    is_in_text: bool


class Standing(NamedTuple):
    """The facts that can change while a document's content stays the same."""

    version: int
    is_live: bool
    has_unpublished_changes: bool

    @classmethod
    def of(cls, document: Document) -> Self:
        return cls(document.version, document.live_version is not None, document.has_unpublished_changes)


_KEPT_BESIDE = frozenset({"ref", *Standing._fields})


@dataclass(slots=True, eq=False)
class PageFacts:
    """All that work across pages needs of one document. Requests share it, so it is never changed.

    Every default is an empty value, which the JSON leaves out.
    """

    ref: Ref
    version: int
    is_live: bool
    has_unpublished_changes: bool
    # None where no page is built.
    path: str | None = None
    origin: Origin | None = None
    # The template that it asks for by name, if any.
    layout: str = ""
    date: str = ""
    # The value of its `slug` key, and whether any spelling of that key holds a text.
    slug_value: str = ""
    states_its_slug: bool = False
    aliases: Sequence[str] = ()
    is_in_a_menu: bool = False

    # An `outline` has none of the rest.
    title: str = ""
    description: str = ""
    indexable: bool = False
    is_stub: bool = False
    targets: Sequence[LinkTarget] = ()
    # The collection and slug in each reference field.
    references: Sequence[tuple[str, str]] = ()
    anchors: Anchors = NO_ANCHORS
    images: Sequence[Image] = ()
    # Those that need no other page.
    findings: Sequence[PageFinding] = ()
    # Kept for a page that has no file yet, since its address then depends on other pages' files.
    unplaced: Page | None = None

    @classmethod
    def outline(cls, document: Document, path: str | None) -> Self:
        """All that finding a page needs. No text is parsed for it."""
        fields = document.content.fields
        values = by_plain_name(fields)
        aliases = [value for name, value in fields.items() if plain_name(name) in ALIAS_NAMES]
        return cls(
            document.ref,
            *Standing.of(document),
            path=path,
            origin=document.origin,
            layout=first_text(values, "layout", "template"),
            date=first_text(values, "date", "pubdate", "publishdate"),
            slug_value=str(fields.get("slug", "")),
            states_its_slug=bool(first_text(values, "slug")),
            aliases=tuple(texts(aliases)),
            is_in_a_menu=bool(fields.get("menu")),
        )

    @property
    def work(self) -> tuple[str, str]:
        """The collection and slug, which a page shares with its translations."""
        return self.ref[:2]

    @property
    def former_path(self) -> str | None:
        """The address that it was imported with, if it has another now."""
        origin = self.origin
        return origin.url if origin and origin.url and origin.url != self.path else None

    def to_json(self) -> JsonObject:
        """Without its ref and its standing, which are kept beside this."""
        data = {name: getattr(self, name) for name in self.__slots__ if name not in _KEPT_BESIDE}
        data["anchors"] = self.anchors.to_json()
        if self.unplaced:
            data["unplaced"] = {name: value for name, value in vars(self.unplaced).items() if name != "ref"}
        return {name: value for name, value in data.items() if value}

    @classmethod
    def from_json(
        cls, ref: Ref, standing: Standing, data: JsonObject, heading_id: Callable[[str], str] | None
    ) -> Self:
        """`heading_id` is the generator's own way to make one, if it has any."""
        page = cls(ref, *standing, **data)
        page.origin = Origin(*data["origin"]) if page.origin else None
        page.targets = tuple(map(LinkTarget._make, page.targets))
        page.references = tuple((collection, slug) for collection, slug in page.references)
        page.anchors = Anchors.from_json(data["anchors"], heading_id)
        page.images = tuple(map(Image._make, page.images))
        page.findings = tuple(map(PageFinding._make, page.findings))
        page.unplaced = Page(ref, **data["unplaced"]) if page.unplaced else None
        return page
