"""The assistant's status, and Stop."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from copydesk.assistant.scripted import NO_MODEL, Scripted
from copydesk.assistant.stop import ask_to_stop
from copydesk.errors import Unavailable
from copydesk.tools.registry import with_built_in
from copydesk.web.dependencies import AssistantUser, TheServices, TheSite
from copydesk.wire import JsonObject, Shape

router = APIRouter(prefix="/api/assistant", tags=["assistant"])


class Stop(Shape):
    request_id: Annotated[str, Field(min_length=1, max_length=100)]


@router.get("")
def status(user: AssistantUser, services: TheServices) -> JsonObject:
    """Which model answers, with what kind of credential, and the tools that this user's role allows."""
    settings, saved = services.site.settings.assistant, services.site.store.preferences.get("llm")
    providers = [{"provider": each.name, "label": each.label} for each in services.catalogue.available(saved)]
    try:
        model = services.catalogue.for_assistant(saved)
    except Unavailable as error:
        return {"configured": False, "error": error.message, "code": error.code, "providers": providers}
    limits = settings.limits.to_json()
    if isinstance(model.provider, Scripted):
        tour = {"scripted": {"examples": list(model.provider.examples)}, "limits": limits}
        return {"configured": False, "error": NO_MODEL, "code": "llm_unconfigured", "providers": []} | tour
    tools = [tool for tool in with_built_in(services.tools) if user.holds(tool.role)]
    return {
        "configured": True,
        "provider": model.provider.name,
        "model": model.config.model,
        "credential": model.credential,
        "providers": providers,
        "tools": [{"name": tool.name, "label": tool.label} for tool in tools],
        "limits": limits,
        "confirmTtlSec": settings.confirm_ttl_sec,
    }


@router.post("/stop")
def stop(user: AssistantUser, site: TheSite, asked: Stop) -> JsonObject:
    """End an answer that is streaming, on whichever instance it runs."""
    ask_to_stop(site, user, asked.request_id)
    return {"ok": True}
