"""Documents: listing, searching, reading, saving, deleting, and their history."""

from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field, model_validator

from copydesk.access import Actor, User
from copydesk.content.document import Document, Ref, Status
from copydesk.errors import NotFound
from copydesk.operations.site_view import SiteView
from copydesk.search.ranking import search
from copydesk.store.documents import Listed
from copydesk.store.schemas import collection_named
from copydesk.store.site import Site
from copydesk.web.dependencies import MAX_VERSION, Admin, BasedOn, Editor, TheRef, TheSite, TheWindow, Viewer
from copydesk.wire import Json, JsonObject, Shape
from copydesk.writes.edit import Delete, Edit, Replace, Step
from copydesk.writes.plan import Planner
from copydesk.writes.review import Reviewer
from copydesk.writes.writer import Writer

router = APIRouter(prefix="/api", tags=["content"])

Version = Annotated[int, Field(ge=0, le=MAX_VERSION, strict=True)]
_READ_ONLY = {"collection", "slug", "locale", "version", "liveVersion", "status"}


class Save(Shape):
    fields: JsonObject | None = None
    body: str | None = None
    seo: JsonObject | None = None
    based_on_version: Version

    @model_validator(mode="before")
    @classmethod
    def _takes_back_what_was_read(cls, data: Json) -> Json:
        return {key: data[key] for key in data if key not in _READ_ONLY} if isinstance(data, dict) else data


@router.get("/content/{collection}")
def list_documents(
    _: Viewer,
    site: TheSite,
    window: TheWindow,
    collection: str,
    status: Status | None = None,
    locale: str | None = None,
) -> JsonObject:
    """By locale, then slug. Without `locale`, every locale is listed."""
    name, end = collection_named(site.store.schemas.all(), collection).name, window.offset + window.limit + 1
    rows = site.store.documents.listing(name, status=status, locale=site.locale(locale), page=end)
    return window.page([row.to_json() for row in islice(rows, window.offset, end)])


@router.get("/search")
def search_documents(
    _: Viewer,
    site: TheSite,
    window: TheWindow,
    q: str,
    locale: str | None = None,
    collection: str | None = None,
) -> JsonObject:
    """Documents that hold every word of `q`. Titles rank first."""
    entries = SiteView(site, site.store.schemas.all() if collection else {}).searchable(collection, locale)
    hits = search(entries, q, offset=window.offset, limit=window.limit + 1)
    return window.page([Listed.of(document).to_json() | {"snippet": snippet} for document, snippet in hits])


@router.get("/content/{collection}/{slug:path}")
def read_document(
    _: Viewer, site: TheSite, ref: TheRef, version: Annotated[int | None, Query(ge=0, le=MAX_VERSION)] = None
) -> JsonObject:
    """The latest version, or the one named."""
    document = site.store.documents.current(ref) if version is None else _version(site, ref, version)
    if document is None:
        raise NotFound(f"{ref} does not exist.")
    if document.deleted:
        raise NotFound(f"Version {version} is the deletion of {ref}. The one before it has the content.")
    return document.to_json()


@router.put("/content/{collection}/{slug:path}")
def save_document(user: Editor, site: TheSite, ref: TheRef, save: Save) -> JsonObject:
    """Save a draft. `basedOnVersion` 0 creates it; an omitted part is kept."""
    step = Replace(fields=save.fields, body=save.body, seo=save.seo)
    return commit(site, user, ref, save.based_on_version, step).to_json()


@router.delete("/content/{collection}/{slug:path}")
def delete_document(user: Admin, site: TheSite, ref: TheRef, based_on: BasedOn = None) -> JsonObject:
    """Delete the draft and the live version. The history stays."""
    return ref.to_json() | {"version": commit(site, user, ref, based_on, Delete()).version, "deleted": True}


@router.get("/versions/{collection}/{slug:path}")
def list_versions(_: Viewer, site: TheSite, ref: TheRef, window: TheWindow) -> JsonObject:
    """Newest first. `changed` names the fields that each version changed."""
    history = site.store.documents.history(ref, offset=window.offset, limit=window.limit + 1)
    if not history and not window.offset:
        raise NotFound(f"{ref} has never existed.")
    return window.page([{"version": number} | revision.to_json() for number, revision in history])


@router.get("/diff/{collection}/{slug:path}")
def compare_versions(
    _: Viewer,
    site: TheSite,
    ref: TheRef,
    older: Annotated[int, Query(alias="from", ge=0, le=MAX_VERSION)],
    newer: Annotated[int, Query(alias="to", ge=1, le=MAX_VERSION)],
) -> JsonObject:
    """The difference between two versions. Version 0 is the empty document."""
    before, after = _version(site, ref, older) if older else None, _version(site, ref, newer)
    return Reviewer(site).between(collection_named(site.store.schemas.all(), ref.collection), before, after)


def commit(site: Site, user: User, ref: Ref, based_on: int | None, step: Step) -> Document:
    plan = Planner(site, Actor(user)).plan(Edit(ref=ref, based_on=based_on, steps=(step,)))
    return Writer(site.store).save(plan)


def _version(site: Site, ref: Ref, number: int) -> Document:
    if document := site.store.documents.version(ref, number):
        return document
    raise NotFound(f"{ref} has no version {number}.")
