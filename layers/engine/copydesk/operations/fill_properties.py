"""Fills in a document's Schema.org properties. A model quotes the page for each, and code checks it."""

import json
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

import anyio

from copydesk.content.document import Document
from copydesk.content.values import copied
from copydesk.errors import Fault, Invalid
from copydesk.operations.site_view import DocumentRef, SiteView
from copydesk.operations.suggestions import AskModel, NothingToPropose
from copydesk.seo.evidence import MAX_QUOTE, page_text, supported
from copydesk.seo.findings import quoted
from copydesk.seo.schema_org import ValueKind
from copydesk.seo.structured import Structured
from copydesk.wire import Json, JsonObject, unfit
from copydesk.writes.edit import Edit, SetSeoProperties
from copydesk.writes.request import Write

_MAX_CLAIMS = 100
_FORMS: dict[ValueKind, str] = {
    "text": "words copied from the quote",
    "texts": "a list of phrases copied from the quote",
    "number": "a number",
    "currency": "an ISO 4217 code",
    "date": "YYYY-MM-DD or YYYY-MM-DDTHH:MM; quote the year too",
    "duration": "ISO 8601, as PT1H30M",
}
_INSTRUCTIONS = (
    "This web page is about a Schema.org {type}. Find which of these properties it states:\n{properties}\n"
    "Leave out any that the page does not state; never guess. Answer with one JSON object and nothing else: "
    '{{"<property>": {{"value": …, "quote": "…"}}}}. The quote is the passage that states the value, '
    "copied exactly, of at most {longest} characters. Answer {{}} if there is none."
)


class _Quoted(NamedTuple):
    """A property's value, and the passage of the page that states it."""

    value: Json
    quote: str


async def fill_properties(site: SiteView, address: DocumentRef, ask: AskModel) -> Write | NothingToPropose:
    """The unset properties that the document's text states. One that is set is never replaced."""
    document, data, page = await anyio.to_thread.run_sync(_read, site, address)
    stated = data.archetype.stated if data.archetype else {}
    wanted = {path: kind for path, kind in stated.items() if data.is_open(path)}
    if not wanted:
        return NothingToPropose(document, f"{data.type} has no unset property that a page's text can supply.")

    claims = await _claims_from(ask, data.type, wanted, page)
    found, refused = _checked(claims, wanted, page)
    if not found:
        reason = f"The page states none of the unset properties of {data.type}."
        for fault in refused:
            reason += f" Left out {fault}."
        return NothingToPropose(document, reason)

    values = {path: each.value for path, each in found.items()}
    step = SetSeoProperties(properties=_nested(values, data.properties))
    edit = Edit(ref=document.ref, based_on=document.version, steps=(step,))
    passages = dict.fromkeys(quoted(each.quote) for each in found.values())
    return Write([edit], note=f"The page says: {', '.join(passages)}.", left_out=refused)


def _read(site: SiteView, address: DocumentRef) -> tuple[Document, Structured, str]:
    document = site.document(address)
    collection = site.collection(address.collection)
    data = Structured.of(document, collection, site.settings)
    if data is None:
        raise Invalid(
            f"{document.ref} names no Schema.org type. A person can set one: `schemaType` on the collection, "
            "or `seo.type` on the document."
        )
    return document, data, page_text(document.content, collection)


async def _claims_from(
    ask: AskModel, schema_type: str, wanted: Mapping[str, ValueKind], page: str
) -> JsonObject:
    properties = "\n".join(f"- {path}: {_FORMS[kind]}" for path, kind in wanted.items())
    instructions = _INSTRUCTIONS.format(type=schema_type, properties=properties, longest=MAX_QUOTE)
    for correction in ("", " Your last answer was not one JSON object."):
        answer = await ask(instructions + correction, {"page": page})
        claims = _object_in(answer)
        if claims is not None:
            return claims
    raise Invalid("The enrichment model did not answer in JSON, twice. Nothing was proposed.")


def _object_in(answer: str) -> JsonObject | None:
    """The first JSON object in an answer, since models put a code fence or a sentence around it."""
    try:
        claims: JsonObject = json.JSONDecoder().raw_decode(answer, answer.index("{"))[0]
    except (ValueError, RecursionError):
        return None
    return None if unfit(claims) else claims


def _checked(
    claims: JsonObject, wanted: Mapping[str, ValueKind], page: str
) -> tuple[dict[str, _Quoted], list[Fault]]:
    """Each value that holds, with its quotation, and why each other one does not."""
    found = {}
    refused = []
    for path, claim in islice(_by_path(claims), _MAX_CLAIMS):
        if claim["value"] is None:
            continue
        quote = str(claim.get("quote") or "")
        try:
            if path not in wanted:
                raise Invalid("it is set already, or was not asked for")
            found[path] = _Quoted(supported(claim["value"], wanted[path], quote, page), quote)
        except Invalid as error:
            refused.append(Fault(f"seo.{path[:100]}", error.message))
    return found, refused


def _by_path(claims: JsonObject, prefix: str = "") -> Iterator[tuple[str, JsonObject]]:
    """Each claim, as an object with a `value`.

    Models also give bare values, nest objects in place of dotted names, and wrap the whole in `properties`.
    """
    for name, claim in claims.items():
        if not isinstance(claim, dict):
            yield prefix + name, {"value": claim}
        elif "value" in claim:
            yield prefix + name, claim
        elif name == "properties":
            yield from _by_path(claim)
        else:
            yield from _by_path(claim, f"{prefix}{name}.")


def _nested(values: JsonObject, existing: JsonObject) -> JsonObject:
    """A property is stored whole, so a new part of one goes in with the parts that it has."""
    names = [path.partition(".")[0] for path in values]
    properties = {name: copied(existing[name]) for name in names if name in existing}
    for path, value in values.items():
        *parents, name = path.split(".")
        place = properties
        for parent in parents:
            if not isinstance(place.get(parent), dict):
                place[parent] = {}
            place = place[parent]
        place[name] = value
    return properties
