"""The list of changes, and the proposals that need no model."""

from fastapi import APIRouter

from copydesk import telemetry
from copydesk.access import highest
from copydesk.operations.site_view import SiteView
from copydesk.store.changes import ChangeRecord, Result
from copydesk.tools.site import Replacement
from copydesk.web.dependencies import Editor, TheSite, TheWindow
from copydesk.wire import JsonObject
from copydesk.writes.activity import Activity
from copydesk.writes.direct import propose_write
from copydesk.writes.request import publishing, recorded
from copydesk.writes.undo import undoing

router = APIRouter(prefix="/api", tags=["changes"])


@router.get("/changes")
def list_changes(_: Editor, site: TheSite, window: TheWindow) -> JsonObject:
    """Newest first, each with its first few documents."""
    records = site.store.changes.newest(offset=window.offset, limit=window.limit + 1)
    return window.page([_described(record, list(record.first)) for record in records])


@router.get("/changes/{change_id}")
def read_change(_: Editor, site: TheSite, change_id: str) -> JsonObject:
    """One change, with all of its documents."""
    return _described(*recorded(site.store.changes, change_id))


@router.post("/changes/{change_id}/undo")
def propose_undo(user: Editor, site: TheSite, change_id: str) -> JsonObject:
    """Propose taking a change back. A document that was edited since is left alone and named."""
    record, results = recorded(site.store.changes, change_id)
    write = undoing(site.store.documents, record, results)
    return _answer("undo", propose_write(site, user, write, role=highest("editor", record.role), undo=True))


@router.post("/changes/{change_id}/publish")
def propose_publish(user: Editor, site: TheSite, change_id: str) -> JsonObject:
    """Propose publishing every document of a change."""
    return _answer("publish_documents", propose_write(site, user, publishing(site.store.changes, change_id)))


@router.post("/proposals/replace")
def propose_replace(user: Editor, site: TheSite, replacement: Replacement) -> JsonObject:
    """Propose replacing literal text across the site."""
    write = replacement.write(SiteView(site, site.store.schemas.all()))
    return _answer("find_and_replace", propose_write(site, user, write, typed=replacement.replace))


def _answer(tool: str, activity: Activity) -> JsonObject:
    return activity.of_call(telemetry.request_id.get(), tool).to_json()


def _described(record: ChangeRecord, results: list[Result]) -> JsonObject:
    facts = {"id", "title", "changed_by", "source", "created_at", "count", "actions"}
    documents = [each.ref.to_json() | {"version": each.version, "actions": each.actions} for each in results]
    return record.model_dump(by_alias=True, include=facts) | {
        "complete": record.complete,
        "documents": documents,
    }
