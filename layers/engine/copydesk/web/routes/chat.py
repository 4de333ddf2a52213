"""The chat route."""

import json
import math
import time
from functools import partial

from fastapi import APIRouter, Request

from copydesk import telemetry
from copydesk.assistant.chat import Assistant, Chat
from copydesk.assistant.request import ChatRequest
from copydesk.assistant.stop import chat_id
from copydesk.tools.registry import with_built_in
from copydesk.web.auth.cross_site import on_lambda
from copydesk.web.dependencies import AssistantUser, TheServices
from copydesk.web.sse import EventStream

router = APIRouter(prefix="/api/assistant", tags=["assistant"])

_MARGIN_SEC = 5


@router.post("/chat", response_model=None, responses={200: {"content": {"text/event-stream": {}}}})
def chat(user: AssistantUser, services: TheServices, asked: ChatRequest, request: Request) -> EventStream:
    """Answer the last message, as events: text, tool, activity, usage, at most one error, then one done."""
    identity = chat_id(telemetry.request_id.get(), user)
    assistant = Assistant(services.site, services.catalogue, with_built_in(services.tools))
    conversation = Chat(assistant, user, asked, identity)
    left = _seconds_left(request)
    work = partial(conversation.run, seconds=left - min(_MARGIN_SEC, left / 3))
    return EventStream(work, services.site.settings.assistant.ping_sec, {"x-request-id": identity})


def _seconds_left(request: Request) -> float:
    """Until Lambda ends the function. Mangum passes the context itself, and the Web Adapter a header."""
    if remaining := getattr(request.scope.get("aws.context"), "get_remaining_time_in_millis", None):
        return float(remaining() / 1000)
    try:
        context = json.loads(request.headers["x-amzn-lambda-context"]) if on_lambda() else {}
        return float(context.get("deadline") or context["deadline_ms"]) / 1000 - time.time()
    except (KeyError, ValueError, TypeError, AttributeError):
        return math.inf
