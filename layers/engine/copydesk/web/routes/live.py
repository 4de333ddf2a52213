"""What visitors see, and publishing."""

from fastapi import APIRouter

from copydesk.errors import Invalid, NotFound
from copydesk.seo.structured import Structured
from copydesk.web.dependencies import BasedOn, Editor, TheRef, TheSite
from copydesk.web.routes.content import Version, commit
from copydesk.wire import JsonObject, Shape
from copydesk.writes.edit import Publish, Unpublish

router = APIRouter(prefix="/api/live", tags=["live"])


class Publication(Shape):
    based_on_version: Version


@router.get("/{collection}/{slug:path}")
def read_live(site: TheSite, collection: str, slug: str, locale: str | None = None) -> JsonObject:
    """The live version. Anyone may read it. With a Schema.org type it has `jsonLd`, a script's text."""
    try:
        ref = site.ref(collection, slug, locale)
    except Invalid as error:  # a visitor can type any address
        raise NotFound(f"Nothing is live there. {error.message}") from None
    if (document := site.store.live.get(ref)) is None:
        raise NotFound(f"{ref} is not live.")
    schema = site.store.schemas.get(ref.collection)
    data = schema and Structured.of(document, schema, site.settings.site)
    return document.to_json() | ({"jsonLd": data.json_ld()} if data else {})


@router.put("/{collection}/{slug:path}")
def publish(user: Editor, site: TheSite, ref: TheRef, publication: Publication) -> JsonObject:
    """Make the latest version live."""
    return commit(site, user, ref, publication.based_on_version, Publish()).to_json()


@router.delete("/{collection}/{slug:path}")
def unpublish(user: Editor, site: TheSite, ref: TheRef, based_on: BasedOn = None) -> JsonObject:
    """Take the live version down, and keep the draft."""
    if site.store.live.get(ref) is None:
        raise NotFound(f"{ref} is not live.")
    return commit(site, user, ref, based_on, Unpublish()).to_json()
