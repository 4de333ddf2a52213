"""The route with which `copydesk doctor` checks the chat function, without calling a model."""

import anyio
from fastapi import APIRouter, Request

from copydesk.assistant.events import Events
from copydesk.store.changes import new_change_id
from copydesk.web.dependencies import AssistantUser, TheSite
from copydesk.web.sse import ChatStream
from copydesk.writes.proposal import Proposal

router = APIRouter(include_in_schema=False)

TICKS = 3
TICK_SEC = 0.4


@router.post("/api/assistant/chat/probe", response_model=None)
def probe(user: AssistantUser, site: TheSite, request: Request) -> ChatStream:
    """Evenly spaced events, and a signed proposal that is empty and has expired, so it can write nothing."""
    proposal = Proposal(
        id=new_change_id(), user_id=user.id, source="ai", role="viewer", title="", expires=0, targets=()
    )
    headers = {
        "x-probe-proposal": proposal.signed(site.keyring.proposal_keys()[0]),
        "x-probe-mode": "buffered" if "aws.event" in request.scope else "streaming",
    }
    return ChatStream(_tick, site.settings.assistant.ping_sec, headers)


async def _tick(events: Events, stop: anyio.CancelScope) -> None:
    for _ in range(TICKS):
        events.text(".")
        await anyio.sleep(TICK_SEC)
    events.done("end_turn")
