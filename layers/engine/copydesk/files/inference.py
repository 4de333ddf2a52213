"""Infers a collection's fields from the front matter of its files."""

import re
from collections.abc import Iterable, Iterator, Sequence

from pydantic.alias_generators import to_snake

from copydesk.content.dates import iso_date
from copydesk.content.fields import CLOSED_TYPES, Descriptor, Field, FieldType, field_named
from copydesk.content.page import DESCRIPTION_NAMES, TITLE_NAMES, plain_name
from copydesk.files.keys import STRING_TYPES, field_names, fit
from copydesk.markdown.addresses import EMAIL
from copydesk.wire import Json, JsonObject

_MAX_GROUP_KEYS = 50
_MAX_LINE_CHARS = 200

_PROSE_PURPOSES = {
    **dict.fromkeys(TITLE_NAMES, "The page's title."),
    **dict.fromkeys(DESCRIPTION_NAMES, "One or two sentences on the page, for search results and lists."),
    **dict.fromkeys(("linktitle", "menutitle", "sidebarlabel"), "A short title for menus and links."),
    "subtitle": "A line under the title.",
}
_PURPOSES = {
    **_PROSE_PURPOSES,
    **dict.fromkeys(("date", "pubdate", "publishdate"), "When the page was first published."),
    **dict.fromkeys(("lastmod", "updated", "updateddate"), "When the page last changed in substance."),
    **dict.fromkeys(("tags", "categories", "keywords"), "Short topics. Prefer those that the site has."),
    **dict.fromkeys(("weight", "order", "position", "sidebarposition"), "Place in lists: lowest first."),
}
_TYPE_OF_NAME: dict[str, FieldType] = {
    **dict.fromkeys(("draft", "isdraft", "published", "noindex"), "toggle"),
    **dict.fromkeys(("weight", "order", "position", "sidebarposition", "price"), "number"),
    **dict.fromkeys(("tags", "categories", "keywords", "aliases", "redirectfrom"), "stringlist"),
    **dict.fromkeys(("seo", "meta", "taxonomies"), "group"),
    **dict.fromkeys(DESCRIPTION_NAMES, "textarea"),
}
# The last word of a key that is closed to the assistant.
_CLOSED_WORDS = re.compile(
    r"""
    (?:^|_)
    (?:
        # It points somewhere,
        slug | permalink | ur[li] | href | link | path | alias(?:es)? | redirect(?:_from|_to)? | canonical
        | id | file | src | website
        # or at someone,
        | e?_?mail | tel | (?:tele)?phone | mobile | fax | whatsapp | avatar
        | twitter | github | mastodon | linkedin
        # or tells the generator how to build the page,
        | layout | template(?:_engine_override)? | type | markup | output | script | css | js | head | html
        | setup | password
        # or whether to.
        | draft | headless | render(?:_with_liquid)? | translation_key
    )
    s?$
    | ^published$
    """,
    re.VERBOSE,
)
_DATE_WORDS = re.compile(r"(^|_)(date|lastmod|updated|modified|created|published|expires)(_at|_on)?$")
_DATE_NAMES = ("pubdate", "publishdate", "expirydate", "unpublishdate")
_DATE_START = re.compile(r"\d{4}-\d\d-\d\d")
_LOCAL_IMAGE = re.compile(r"(?!\w+:|//)\S.*\.(?:avif|gif|jpe?g|png|svg|webp)", re.IGNORECASE)
_URL = re.compile(r"(?:https?://|/)[^\s\\]*")
_DESTINATION = re.compile(
    r"""
    (?:[a-z][\w+.-]*+: | \.{0,2}/ | \# | www\.) \S*+  # a link
    | \S[^\s@]*+ @ \S+ \.\w++                         # wider than EMAIL: any script, or a list of addresses
    | \+\d[\d ().-]{6,}+                              # a phone number
    """,
    re.VERBOSE,
)
_TAG_OR_TEMPLATE = re.compile(r"</?[a-zA-Z][^<>]*+>|\{[{%]")


def widened(
    fields: Sequence[Field], samples: Iterable[JsonObject], *, nested: bool = False
) -> tuple[Field, ...]:
    """`fields`, and one more for each new key. No field that an admin has touched is changed."""
    columns = _values_by_name(samples)
    kept = [_widened_field(field, columns.get(field.name, [])) for field in fields]
    new = []
    for name, values in columns.items():
        if not field_named(fields, name):
            new.append(_inferred_field(name, values, nested))
    return (*kept, *sorted(new, key=_importance))


def with_page_basics(fields: tuple[Field, ...]) -> tuple[Field, ...]:
    """Adds a title and a description, so that there is a place to write those that are missing."""
    names = {plain_name(field.name) for field in fields}
    missing = {usual[0]: None for usual in (TITLE_NAMES, DESCRIPTION_NAMES) if names.isdisjoint(usual)}
    return tuple(sorted(widened(fields, [missing]), key=_importance))


def _values_by_name(samples: Iterable[JsonObject]) -> dict[str, list[Json]]:
    """An empty value gives its name, and says nothing of its type."""
    columns: dict[str, list[Json]] = {}
    for sample in samples:
        for name, value in sample.items():
            column = columns.setdefault(name, [])
            if value is not None and value != "":
                column.append(value)
    return columns


def _widened_field(field: Field, values: list[Json]) -> Field:
    if field.type == "group" and field.fields and all(map(_has_plain_keys, values)):
        return field.model_copy(update={"fields": widened(field.fields, values, nested=True)})
    if _holds(field, values) or not _is_as_inferred(field):
        return field
    longer = field.model_copy(update={"type": "textarea"})
    if field.type == "text" and _holds(longer, values):
        return longer
    return _new_field(field.name, "json", is_open=False)


def _is_as_inferred(field: Field) -> bool:
    as_open = _new_field(field.name, field.type, is_open=True, children=field.fields)
    as_closed = _new_field(field.name, field.type, is_open=False, children=field.fields)
    return field in (as_open, as_closed)


def _inferred_field(name: str, values: list[Json], nested: bool) -> Field:
    for kind in _likely_types(name, values):
        if kind != "group":
            field = _new_field(name, kind, is_open=_is_open(name, kind, values))
            if _holds(field, values):
                return field
        elif not nested and all(map(_has_plain_keys, values)) and any(values):
            return _new_field(name, kind, is_open=True, children=widened((), values, nested=True))
    return _new_field(name, "json", is_open=False)


def _likely_types(name: str, values: list[Json]) -> Iterator[FieldType]:
    """The likeliest first."""
    texts = [value for value in values if isinstance(value, str)]
    has_toggles = any(isinstance(value, bool) for value in values)
    is_prose = plain_name(name) in _PROSE_PURPOSES
    if plain_name(name) in _TYPE_OF_NAME:
        yield _TYPE_OF_NAME[plain_name(name)]
    if values and not is_prose:
        if has_toggles:
            yield "toggle"
        elif any(isinstance(value, list) for value in values):
            yield "stringlist"
        elif not texts:
            yield "number"
        else:
            yield from _types_of_text(name, texts)
    if is_prose or not has_toggles:
        is_long = any("\n" in text or len(text) > _MAX_LINE_CHARS for text in texts)
        yield "textarea" if is_long else "text"


def _types_of_text(name: str, texts: list[str]) -> Iterator[FieldType]:
    if _DATE_WORDS.search(_words(name)) or plain_name(name) in _DATE_NAMES:
        yield "date"
    if all(_DATE_START.match(text) and iso_date(text) for text in texts):
        yield "date"
    if all(map(_LOCAL_IMAGE.fullmatch, texts)):
        yield "image"
    if all(map(_URL.fullmatch, texts)):
        yield "url"
    if all(map(EMAIL.fullmatch, texts)):
        yield "email"


def _is_open(name: str, kind: FieldType, values: list[Json]) -> bool:
    """Whether the assistant may write the field: only if it holds words, and neither an address nor code."""
    if plain_name(name) in _PROSE_PURPOSES or kind == "date":
        return True
    if _CLOSED_WORDS.search(_words(name)):
        return False
    if kind == "image":
        return True
    return not any(_DESTINATION.fullmatch(text) or _TAG_OR_TEMPLATE.search(text) for text in _texts(values))


def _texts(values: list[Json]) -> Iterator[str]:
    for value in values:
        items = value if isinstance(value, list) else [value]
        yield from (item.strip() for item in items if isinstance(item, str))


def _new_field(
    name: str, kind: FieldType, *, is_open: bool, children: tuple[Field, ...] | None = None
) -> Field:
    if kind in CLOSED_TYPES or kind == "group":
        return Field.model_construct(name=name, type=kind, fields=children)
    if not is_open:
        return Field.model_construct(name=name, type=kind, ai=Descriptor(editable=False))
    purpose = _PURPOSES.get(plain_name(name), f"The page's `{name}` in front matter. Follow the other pages.")
    return Field.model_construct(name=name, type=kind, ai=Descriptor(purpose=purpose))


def _holds(field: Field, values: Iterable[Json]) -> bool:
    return all(_is_of_type(field.type, fit(field, value)) for value in values)


def _is_of_type(kind: FieldType, value: Json) -> bool:
    if kind in STRING_TYPES or kind == "date":
        return isinstance(value, str)
    if kind == "stringlist":
        return all(isinstance(item, str) for item in value)
    if kind == "number":
        return type(value) in (int, float)
    if kind == "toggle":
        return isinstance(value, bool)
    return kind != "group"


def _has_plain_keys(value: Json) -> bool:
    """Whether it is a small table whose keys can be field names as they are."""
    if not isinstance(value, dict) or len(value) > _MAX_GROUP_KEYS:
        return False
    return all(key == name for key, name in field_names(value, ()).items())


def _words(name: str) -> str:
    return re.sub(r"[\W_]+", "_", to_snake(name))


def _importance(field: Field) -> tuple[bool, bool, bool]:
    """Sorts the title first, then the description, then the other open fields."""
    name = plain_name(field.name)
    return name not in TITLE_NAMES, name not in DESCRIPTION_NAMES, not field.editable
