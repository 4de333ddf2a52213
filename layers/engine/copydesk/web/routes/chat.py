"""The route that streams the assistant's answer."""

from functools import partial

from fastapi import APIRouter, Request
from pydantic import ConfigDict, RootModel

from copydesk import telemetry
from copydesk.assistant.chat import Assistant, Chat
from copydesk.assistant.events import ChatEvent
from copydesk.assistant.request import ChatRequest
from copydesk.assistant.stop import chat_id
from copydesk.tools.registry import with_built_in
from copydesk.web.deadline import seconds_left
from copydesk.web.dependencies import AssistantUser, TheServices
from copydesk.web.sse import ChatStream

router = APIRouter(prefix="/api/assistant", tags=["assistant"])

# What is kept back from Lambda's deadline, to count the tokens and send the last events.
_MARGIN_SEC = 5


class AnyChatEvent(RootModel):  # type: ignore[type-arg]
    """One event of a chat."""

    # Only the API description needs this model. `RootModel[ChatEvent]` would build it at each cold start.
    model_config = ConfigDict(defer_build=True)

    root: ChatEvent


_EVENTS = {
    "description": "Server-sent events. The schema is that of each event's `data`.",
    "model": AnyChatEvent,
    "content": {ChatStream.media_type: {"schema": {"type": "object"}}},
}


@router.post("/chat", status_code=200, response_class=ChatStream, responses={200: _EVENTS})
def chat(user: AssistantUser, services: TheServices, asked: ChatRequest, request: Request) -> ChatStream:
    """Answer the last message, as events: text, tool, activity, usage, at most one error, then one done."""
    identity = chat_id(telemetry.request_id.get(), user)
    assistant = Assistant(services.site, services.catalogue, with_built_in(services.tools))
    conversation = Chat(assistant, user, asked, identity)
    work = partial(conversation.run, seconds=_seconds_to_answer(request))
    return ChatStream(work, services.site.settings.assistant.ping_sec, {"x-request-id": identity})


def _seconds_to_answer(request: Request) -> float | None:
    left = seconds_left(request)
    if left is None:
        return None
    return left - min(_MARGIN_SEC, left / 3)
