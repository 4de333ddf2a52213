"""How the site stands with its repository, and two ways to ask for a sync. The publisher does the work."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request

from copydesk.errors import Unauthenticated
from copydesk.files.git.hooks import is_signed
from copydesk.operations.git_settings import webhook_secret
from copydesk.operations.sync_status import SyncStatus, ask_for_sync, sync_status
from copydesk.web.dependencies import Editor, TheSite, Viewer
from copydesk.wire import Payload

router = APIRouter(prefix="/api/sync", tags=["git"])


class SyncAsked(Payload):
    ok: bool = True


async def _body(request: Request) -> bytes:
    return await request.body()


@router.get("")
def read_sync(_: Viewer, site: TheSite) -> SyncStatus:
    """The last commit, what waits to be pushed and why, and the conflicts."""
    return sync_status(site)


@router.post("")
def request_sync(_: Editor, site: TheSite) -> SyncStatus:
    """Ask for a sync now. It runs apart from this request: `syncedAt` moves on once it is done."""
    ask_for_sync(site)
    return sync_status(site)


@router.post("/webhook")
def receive_webhook(request: Request, site: TheSite, body: Annotated[bytes, Depends(_body)]) -> SyncAsked:
    """For the forge to call, signed with `git.webhookSecret`. Nothing in its body is trusted or read."""
    secret = webhook_secret(site)
    if secret is None or not is_signed(request.headers, body, secret):
        raise Unauthenticated("This is not signed with the site's git.webhookSecret.")
    ask_for_sync(site)
    return SyncAsked()
