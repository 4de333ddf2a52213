"""A page's structured data: what it amounts to, what it lacks, and its JSON-LD."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from copydesk.content.document import Document
from copydesk.content.fields import Collection
from copydesk.content.page import absolute_url, description_of, text_named, title_of
from copydesk.content.values import is_empty
from copydesk.seo.schema_org import PARTS, Archetype, archetype_of
from copydesk.settings import SiteSettings
from copydesk.wire import Json, JsonObject, dumps

# Inside a script element, `</script` and `<!--` end or derail it whatever string they stand in.
_SCRIPT_SAFE = {ord(character): f"\\u{ord(character):04x}" for character in "<>&\u2028\u2029"}
_PRICES = "offers.price|offers.lowPrice|offers.priceSpecification.price"


@dataclass(frozen=True)
class Structured:
    """A page's Schema.org type and properties. Stored properties override those that its fields imply."""

    type: str
    archetype: Archetype | None
    properties: JsonObject

    @classmethod
    def of(
        cls, document: Document, collection: Collection, site: SiteSettings, path: str | None = None
    ) -> Self | None:
        """`path` is the page's address, which its JSON-LD states and no rich result requires."""
        seo = document.content.seo
        name = seo.get("type") or collection.schema_type
        if not name:
            return None
        archetype = archetype_of(name)
        implied = _implied(document, collection, site, archetype or Archetype(), path)
        stored = seo.get("properties") or {}
        return cls(name, archetype, _filled(implied) | _filled(stored))

    def json_ld(self) -> str:
        identity = {"@context": "https://schema.org", "@type": self.type}
        # The identity comes first, and no stored property may override it.
        data = identity | _typed(self.properties) | identity
        return dumps(data).translate(_SCRIPT_SAFE)

    def lacks(self) -> list[str]:
        """What stands between the page and a rich result."""
        rules = self.archetype.required if self.archetype else ()
        unmet = [rule.replace("|", " or ").replace("+", " with ") for rule in rules if not self._meets(rule)]
        if self.type == "Product" and self._meets("offers") and not self._meets(_PRICES):
            unmet.append("offers.price")
        if self.type == "BreadcrumbList" and not unmet:
            unmet += _breadcrumb_gaps(self.properties["itemListElement"])
        return unmet

    def standing(self) -> str | None:
        """Its prospects of a rich result, unless it lacks something."""
        if self.archetype is None:
            return f"There are no rules here for the type {self.type}, so its properties were not checked."
        if not self.archetype.has_rich_result:
            return f"{self.type} is valid Schema.org, but Google shows no rich result for it."
        if self.lacks():
            return None
        standing = f"It has what a rich result for {self.type} requires."
        advised = [path for path in self.archetype.recommended if not self._meets(path)]
        if advised:
            standing += f" It should also have {', '.join(advised)}."
        return standing

    def is_open(self, path: str) -> bool:
        """Unset, and not inside a value that someone wrote in another shape, such as an address as text."""
        value: Json = self.properties
        for name in path.split("."):
            if not isinstance(value, dict):
                return False
            value = value.get(name)
            if is_empty(value):
                return True
        return False

    def _meets(self, rule: str) -> bool:
        for alternative in rule.split("|"):
            if all(_has(self.properties, path.split(".")) for path in alternative.split("+")):
                return True
        return False


def _filled(properties: JsonObject) -> JsonObject:
    return {name: value for name, value in properties.items() if not is_empty(value)}


def _implied(
    document: Document, collection: Collection, site: SiteSettings, kind: Archetype, path: str | None
) -> JsonObject:
    """The properties that follow from the page's fields. Some may be empty."""
    fields = document.content.fields
    implied: JsonObject = {
        kind.title: title_of(document.content),
        "description": description_of(document.content),
    }
    if path and site.base_url:
        implied["url"] = absolute_url(site.base_url, path)
    image = text_named(fields, "image", "cover", "heroimage", "featuredimage")
    is_a_path = image.startswith("/") and not image.startswith("//")
    implied["image"] = absolute_url(site.base_url, image) if is_a_path else image
    published = text_named(fields, "date", "pubdate", "publishdate", "datepublished")
    if "datePosted" in kind.stated:
        implied["datePosted"] = published
    if kind.is_creative_work:
        implied["inLanguage"] = document.ref.locale.replace("_", "-")
        implied["datePublished"] = published
        implied["dateModified"] = text_named(fields, "lastmod", "updated", "updateddate", "lastmodifiedat")
        author = collection.field("author")
        if author is None or author.type != "reference":  # a reference holds a slug, which is no name
            implied["author"] = {"name": text_named(fields, "author")}
    return implied


def _has(value: Json, names: list[str]) -> bool:
    """Whether something is set at that path. One item of a list is enough."""
    if isinstance(value, list):
        return any(_has(item, names) for item in value)
    if names:
        return isinstance(value, dict) and _has(value.get(names[0]), names[1:])
    if isinstance(value, dict):
        return any(not is_empty(child) for key, child in value.items() if key != "@type")
    return not is_empty(value)


def _breadcrumb_gaps(items: Json) -> Iterator[str]:
    if not isinstance(items, list) or len(items) < 2:
        yield "two or more items in itemListElement"
        return
    for index, item in enumerate(items):
        needed = ("position", "name") if index == len(items) - 1 else ("position", "name", "item")
        for name in needed:
            if not _has(item, [name]) and not _has(item, ["item", name]):
                yield f"itemListElement.{index}.{name}"


def _typed(value: Json, name: str = "") -> Json:
    """Gives each nested object the usual type for its property, unless it states one."""
    if isinstance(value, list):
        return [_typed(item, name) for item in value]
    if not isinstance(value, dict):
        return value
    usual = {"@type": PARTS[name]} if name in PARTS else {}
    return usual | {key: _typed(child, key) for key, child in value.items()}
