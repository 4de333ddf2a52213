"""What a client needs to know before anything else."""

from fastapi import APIRouter, Request

from copydesk.web.dependencies import TheServices, TheSite, Viewer
from copydesk.wire import JsonObject

router = APIRouter(prefix="/api", tags=["site"])


@router.get("/capabilities")
def capabilities(services: TheServices, request: Request) -> JsonObject:
    """How to sign in, what is switched on, and the addresses to post chats and confirms to."""
    settings, here = services.site.settings, str(request.base_url).rstrip("/")
    features, urls = {}, {"confirm": settings.urls.confirm or f"{here}/api/proposals/confirm"}
    if settings.assistant.enabled:
        features["assistant"], urls["chat"] = "enabled", settings.urls.chat or f"{here}/api/assistant/chat"
    oidc = {"oidc": issuer.for_clients()} if (issuer := services.sign_in.issuer) else {}
    return {"authMode": settings.auth.mode, "features": features, "urls": urls} | oidc


@router.get("/me")
def me(user: Viewer, site: TheSite) -> JsonObject:
    """Who is signed in."""
    assistant = site.settings.assistant
    return {
        "email": user.email,
        "role": user.role,
        "assistant": assistant.enabled and user.holds(assistant.role),
    }


@router.get("/site")
def identity(_: Viewer, site: TheSite) -> JsonObject:
    """The site's name, address and locales."""
    return site.settings.site.to_json() | {"locales": site.locales()}
