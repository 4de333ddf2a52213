"""What visitors see, and publishing."""

from fastapi import APIRouter

from copydesk.access import Actor
from copydesk.errors import Invalid, NotFound
from copydesk.operations import publish as publishing
from copydesk.operations import read_live as reading
from copydesk.seo.structured import Structured
from copydesk.web.dependencies import BasedOn, Editor, TheRef, TheSite, Version
from copydesk.web.documents import WholeDocument
from copydesk.wire import Shape, absent
from copydesk.writes.activity import shown_faults

router = APIRouter(prefix="/api/live", tags=["live"])


class Publication(Shape):
    based_on_version: Version
    refuse_loss: bool = False


class LiveDocument(WholeDocument):
    """With a Schema.org type, `jsonLd` is the text of a script for the page's head."""

    json_ld: str | None = absent()


@router.get("/{collection}/{slug:path}")
def read_live(site: TheSite, collection: str, slug: str, locale: str | None = None) -> LiveDocument:
    """The live version. Anyone may read it."""
    try:
        ref = site.ref(collection, slug, locale)
    except Invalid as error:  # a visitor can type any address
        raise NotFound(f"Nothing is live there. {error.message}") from None
    document = reading.read_live(site, ref)
    schema = site.store.schemas.get(ref.collection)
    shown = LiveDocument.of_document(site, document)
    data = Structured.of(document, schema, site.settings.site, shown.url) if schema else None
    return shown.model_copy(update={"json_ld": data.json_ld() if data else None})


@router.put("/{collection}/{slug:path}")
def publish(user: Editor, site: TheSite, ref: TheRef, asked: Publication) -> WholeDocument:
    """Make the latest version live."""
    written = publishing.publish(
        site, Actor(user), ref, asked.based_on_version, refuse_loss=asked.refuse_loss
    )
    remarks = {"removed": shown_faults(written.plan.removed) or None, "review_id": written.review_id}
    return WholeDocument.of_written(site, written.document).model_copy(update=remarks)


@router.delete("/{collection}/{slug:path}")
def unpublish(user: Editor, site: TheSite, ref: TheRef, based_on: BasedOn = None) -> WholeDocument:
    """Take the live version down, and keep the draft."""
    written = publishing.unpublish(site, Actor(user), ref, based_on)
    return WholeDocument.of_written(site, written.document).model_copy(
        update={"review_id": written.review_id}
    )
