"""The list of changes, and the proposals that need no model."""

from collections.abc import Sequence

from fastapi import APIRouter

from copydesk import telemetry
from copydesk.access import Source
from copydesk.content.document import LLMS_TXT, RevisionAction
from copydesk.operations import undo
from copydesk.operations.publish_change import propose_publishing
from copydesk.operations.replace import Replacement, propose_replacement
from copydesk.store.changes import ChangeRecord, Result
from copydesk.web.dependencies import Editor, TheSite
from copydesk.web.paging import Paged, TheWindow
from copydesk.wire import Payload, as_many_as_fit
from copydesk.writes.activity import Activity
from copydesk.writes.differences import ShownRef

router = APIRouter(prefix="/api", tags=["changes"])


class ChangedDocument(ShownRef):
    version: int | None
    actions: tuple[RevisionAction, ...]


class ShownChange(Payload):
    """What was changed, and by whom. `subjects` names what is no document: a schema, the style guide."""

    id: str
    title: str
    changed_by: str
    source: Source
    created_at: str
    count: int
    actions: tuple[RevisionAction, ...]
    complete: bool
    documents: list[ChangedDocument]
    subjects: list[str]


@router.get("/changes")
def list_changes(_: Editor, site: TheSite, window: TheWindow) -> Paged[ShownChange]:
    """Newest first, each with its first few documents."""
    records = site.store.changes.newest(offset=window.offset, limit=window.to_read)
    return window.page([_shown(record, record.first) for record in records])


@router.get("/changes/{change_id}")
def read_change(_: Editor, site: TheSite, change_id: str) -> ShownChange:
    """One change, with as many of its documents as one answer holds."""
    changes = site.store.changes
    return _shown(changes.require(change_id), changes.done(change_id))


@router.post("/changes/{change_id}/undo")
def propose_undo(user: Editor, site: TheSite, change_id: str) -> Activity:
    """Propose taking a change back. A document that was edited since is left alone and named."""
    return as_answer(undo.propose_undo(site, user, change_id), "undo")


@router.post("/changes/{change_id}/publish")
def propose_publish(user: Editor, site: TheSite, change_id: str) -> Activity:
    """Propose publishing every document of a change."""
    return as_answer(propose_publishing(site, user, change_id), "publish_documents")


@router.post("/proposals/replace")
def propose_replace(user: Editor, site: TheSite, replacement: Replacement) -> Activity:
    """Propose replacing literal text across the site."""
    return as_answer(propose_replacement(site, user, replacement), "find_and_replace")


def as_answer(activity: Activity, tool: str) -> Activity:
    """An activity that no model's call made goes by the request's id."""
    return activity.of_call(telemetry.request_id.get(), tool)


def _shown(record: ChangeRecord, results: Sequence[Result]) -> ShownChange:
    documents = [
        ChangedDocument(**each.ref.to_json(), version=each.version, actions=each.actions)
        for each in results
        if not each.ref.is_site_part or each.ref == LLMS_TXT  # clients know llms.txt by its ref too
    ]
    return ShownChange(
        id=record.id,
        title=record.title,
        changed_by=record.changed_by,
        source=record.source,
        created_at=record.created_at,
        count=record.count,
        actions=record.actions,
        complete=record.complete,
        documents=as_many_as_fit(documents),
        subjects=[str(each.ref) for each in results if each.ref.is_site_part],
    )
