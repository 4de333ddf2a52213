"""Previewing and confirming a proposal. No model is called here."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from copydesk import telemetry
from copydesk.access import User
from copydesk.store.site import Site
from copydesk.web.dependencies import AssistantUser, Editor, TheSite
from copydesk.wire import JsonObject, Shape
from copydesk.writes.confirm import Confirmation
from copydesk.writes.proposal import MAX_DOCUMENTS

router = APIRouter(prefix="/api", tags=["proposals"])
preview_router = APIRouter(prefix="/api", tags=["proposals"])
assistant_router = APIRouter(prefix="/api", tags=["assistant"])


class Skipped(Shape):
    collection: str
    slug: str
    locale: str | None = None
    # Taken and ignored, so that an entry of an activity's `documents` can be sent as it is.
    version: int | None = None


class Confirm(Shape):
    token: str
    skip: Annotated[list[Skipped], Field(max_length=MAX_DOCUMENTS)] | None = None


class Preview(Shape):
    token: str
    offset: Annotated[int, Field(ge=0, le=1_000_000)] = 0


@preview_router.post("/proposals/preview")
def preview(user: Editor, site: TheSite, asked: Preview) -> JsonObject:
    """A page of a proposal's changes, with nothing omitted."""
    return Confirmation(site, user, asked.token).preview(asked.offset)


@router.post("/proposals/confirm")
def confirm(user: Editor, site: TheSite, asked: Confirm) -> JsonObject:
    """Apply a proposal. While the answer has `remaining`, send the same token again."""
    return _confirmed(site, user, asked)


@assistant_router.post("/assistant/confirm")
def confirm_for_assistant(user: AssistantUser, site: TheSite, asked: Confirm) -> JsonObject:
    """The same as /api/proposals/confirm."""
    return _confirmed(site, user, asked)


def _confirmed(site: Site, user: User, asked: Confirm) -> JsonObject:
    confirmation = Confirmation(site, user, asked.token)
    answer = confirmation.confirm(
        {site.ref(each.collection, each.slug, each.locale) for each in asked.skip or ()}
    )
    telemetry.count("Confirms")
    return answer
