"""Schema.org properties. The enrichment model quotes the page for each, and code checks the quotation."""

import json
from collections.abc import Iterator, Mapping
from itertools import islice

import anyio

from copydesk.content.document import Document
from copydesk.content.values import copied
from copydesk.errors import Fault, Invalid
from copydesk.operations.site_view import DocumentRef, SiteView
from copydesk.seo.evidence import MAX_QUOTE, page_text, supported
from copydesk.seo.findings import quoted
from copydesk.seo.schema_org import ValueKind
from copydesk.seo.structured import Structured
from copydesk.tools.tool import Answer, ToolContext, tool
from copydesk.wire import Json, JsonObject, unfit
from copydesk.writes.edit import Edit, SetSeoProperties
from copydesk.writes.request import Write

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


@tool("Filling Schema.org properties", role="admin")
async def seo_fill_archetype_properties(context: ToolContext, arguments: DocumentRef) -> Write | Answer:
    """Propose a document's unset Schema.org properties, from its text. Only when the user asks."""
    document, data, page = await anyio.to_thread.run_sync(_read, context.site, arguments)
    stated = data.archetype.stated if data.archetype else {}
    wanted = {path: kind for path, kind in stated.items() if data.is_open(path)}
    if not wanted:
        return _nothing(document, f"{data.type} has no unset property that a page's text can supply.")
    found, refused = _checked(await _ask(context, data.type, wanted, page), wanted, page)
    if not found:
        reasons = "".join(f" Left out {fault}." for fault in refused)
        return _nothing(document, f"The page states none of the unset properties of {data.type}.{reasons}")
    step = SetSeoProperties(properties=_nested({path: found[path][0] for path in found}, data.properties))
    passages = ", ".join(dict.fromkeys(quoted(quote) for _, quote in found.values()))
    change = Edit(ref=document.ref, based_on=document.version, steps=(step,))
    return Write([change], note=f"The page says: {passages}.", left_out=refused)


def _read(site: SiteView, address: DocumentRef) -> tuple[Document, Structured, str]:
    document, collection = site.document(address), site.collection(address.collection)
    if data := Structured.of(document, collection, site.settings):
        return document, data, page_text(document.content, collection)
    raise Invalid(
        f"{document.ref} names no Schema.org type. A person can set one: `schemaType` on the collection, "
        "or `seo.type` on the document."
    )


def _nothing(document: Document, reason: str) -> Answer:
    return Answer(f"Nothing to propose for {document.ref}. {reason}", {"result": reason}, [document])


async def _ask(
    context: ToolContext, schema_type: str, wanted: Mapping[str, ValueKind], page: str
) -> JsonObject:
    properties = "\n".join(f"- {path}: {_FORMS[kind]}" for path, kind in wanted.items())
    instructions = _INSTRUCTIONS.format(type=schema_type, properties=properties, longest=MAX_QUOTE)
    for again in ("", " Your last answer was not one JSON object."):
        if (claims := _object_in(await context.enrich(instructions + again, {"page": page}))) is not None:
            return claims
    raise Invalid("The enrichment model did not answer in JSON, twice. Nothing was proposed.")


def _object_in(answer: str) -> JsonObject | None:
    """Models put a code fence or a sentence around it."""
    try:
        claims: JsonObject = json.JSONDecoder().raw_decode(answer, answer.index("{"))[0]
    except (ValueError, RecursionError):
        return None
    return None if unfit(claims) else claims


def _checked(
    claims: JsonObject, wanted: Mapping[str, ValueKind], page: str
) -> tuple[dict[str, tuple[Json, str]], list[Fault]]:
    """Each value that holds, with its quotation, and why each other one does not."""
    found, refused = {}, []
    for path, claim in islice(_by_path(claims), 100):
        value, quote = (claim.get("value"), claim.get("quote")) if isinstance(claim, dict) else (claim, None)
        if value is None:
            continue
        try:
            if path not in wanted:
                raise Invalid("it is set already, or was not asked for")
            found[path] = supported(value, wanted[path], str(quote or ""), page), str(quote)
        except Invalid as error:
            refused.append(Fault(f"seo.{path[:100]}", error.message))
    return found, refused


def _by_path(claims: JsonObject, prefix: str = "") -> Iterator[tuple[str, Json]]:
    """Models also answer with nested objects in place of dotted names, and wrap the whole in one."""
    for name, claim in claims.items():
        if isinstance(claim, dict) and "value" not in claim:
            yield from _by_path(claim, "" if name == "properties" else f"{prefix}{name}.")
        else:
            yield prefix + name, claim


def _nested(values: JsonObject, existing: JsonObject) -> JsonObject:
    """A property is stored whole, so a new part of one goes in with the parts that it has."""
    tops = (path.partition(".")[0] for path in values)
    properties = {top: copied(existing[top]) for top in tops if top in existing}
    for path, value in values.items():
        *parents, name = path.split(".")
        place = properties
        for parent in parents:
            if not isinstance(place.get(parent), dict):
                place[parent] = {}
            place = place[parent]
        place[name] = value
    return properties
