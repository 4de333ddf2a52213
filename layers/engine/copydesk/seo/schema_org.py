"""The Schema.org types that we know, as data.

`required` is what Google asks for a rich result, as of December 2026. It comes from notes on
developers.google.com/search/docs/appearance/structured-data, and it changes: check it there.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

ValueKind: TypeAlias = Literal["text", "texts", "number", "currency", "date", "duration"]


@dataclass(frozen=True)
class Archetype:
    """What one Schema.org type asks of a page.

    Properties are dotted paths. In a rule, `|` separates alternatives and `+` joins what one needs.
    `stated` is what a page's own words can supply.
    """

    required: tuple[str, ...] = ()
    recommended: tuple[str, ...] = ()
    stated: Mapping[str, ValueKind] = field(default_factory=dict)
    title: str = "name"
    is_creative_work: bool = False
    has_rich_result: bool = True


def _address(path: str) -> dict[str, ValueKind]:
    parts = ("streetAddress", "addressLocality", "addressRegion", "postalCode", "addressCountry")
    return {f"{path}.{part}": "text" for part in parts}


_OFFER: dict[str, ValueKind] = {"offers.price": "number", "offers.priceCurrency": "currency"}
_CONTACT: dict[str, ValueKind] = {"telephone": "text", "email": "text", **_address("address")}
_EVENT: dict[str, ValueKind] = {"startDate": "date", "endDate": "date", "organizer.name": "text"}
_TIMES: dict[str, ValueKind] = {"prepTime": "duration", "cookTime": "duration", "totalTime": "duration"}
_POSTING: dict[str, ValueKind] = {
    "datePosted": "date",
    "validThrough": "date",
    "hiringOrganization.name": "text",
}
_WRITTEN: dict[str, ValueKind] = {"author.name": "text", "datePublished": "date", "dateModified": "date"}

# The usual type of a nested object, by its property.
PARTS = {
    "address": "PostalAddress",
    "aggregateRating": "AggregateRating",
    "author": "Person",
    "brand": "Brand",
    "hiringOrganization": "Organization",
    "itemListElement": "ListItem",
    "jobLocation": "Place",
    "location": "Place",
    "offers": "Offer",
    "organizer": "Organization",
    "provider": "Organization",
    "review": "Review",
}

_ARCHETYPES = {
    "Article": Archetype(
        recommended=("headline", "image", "author", "datePublished", "dateModified"),
        stated=_WRITTEN,
        title="headline",
        is_creative_work=True,
    ),
    "Organization": Archetype(stated={"legalName": "text", "foundingDate": "date", **_CONTACT}),
    "Product": Archetype(
        required=("name", "offers|review|aggregateRating"),
        stated={"brand.name": "text", "sku": "text", **_OFFER},
    ),
    "Event": Archetype(
        required=("name", "startDate", "location.address"),
        stated={**_EVENT, "location.name": "text", **_address("location.address"), **_OFFER},
    ),
    "LocalBusiness": Archetype(required=("name", "address"), stated={"priceRange": "text", **_CONTACT}),
    "Recipe": Archetype(
        required=("name", "image"),
        stated={"recipeIngredient": "texts", "recipeYield": "text", **_TIMES, **_WRITTEN},
        is_creative_work=True,
    ),
    "JobPosting": Archetype(
        required=(
            "title",
            "description",
            "datePosted",
            "hiringOrganization",
            "jobLocation|jobLocationType+applicantLocationRequirements",
        ),
        stated=_POSTING | _address("jobLocation.address"),
        title="title",
    ),
    "BreadcrumbList": Archetype(required=("itemListElement",)),
    "FAQPage": Archetype(stated=_WRITTEN, is_creative_work=True, has_rich_result=False),
    "HowTo": Archetype(
        stated={"totalTime": "duration", "tool": "texts", "supply": "texts"},
        is_creative_work=True,
        has_rich_result=False,
    ),
    "WebPage": Archetype(stated=_WRITTEN, is_creative_work=True, has_rich_result=False),
    "Person": Archetype(stated={"jobTitle": "text", **_CONTACT}, has_rich_result=False),
    "Service": Archetype(
        stated={"serviceType": "text", "areaServed": "text", "provider.name": "text", **_OFFER},
        has_rich_result=False,
    ),
}
# A narrower type is known by its name, or by how its name ends: NewsArticle, MusicEvent, BikeStore.
_ENDINGS = {
    "Article": ("Article", "BlogPosting"),
    "Event": ("Event", "Festival", "Hackathon"),
    "LocalBusiness": ("Business", "Store", "Shop", "Restaurant", "Bakery", "Hotel", "Salon", "Dentist"),
    "Organization": ("Organization", "Corporation", "NGO"),
    "WebPage": ("AboutPage", "ContactPage", "CollectionPage"),
}


def archetype_of(schema_type: str) -> Archetype | None:
    if schema_type in _ARCHETYPES:
        return _ARCHETYPES[schema_type]
    for wider, endings in _ENDINGS.items():
        if schema_type.endswith(endings):
            return _ARCHETYPES[wider]
    return None
