"""What a client needs to know before anything else."""

from typing import Literal

from fastapi import APIRouter, Request

from copydesk.access import Role
from copydesk.web.dependencies import TheServices, TheSite, Viewer
from copydesk.wire import Payload, absent

router = APIRouter(prefix="/api", tags=["site"])


class Features(Payload):
    assistant: Literal["enabled"] | None = absent()


class FunctionUrls(Payload):
    """Whole addresses to post to. On AWS they have origins of their own."""

    confirm: str
    chat: str | None = absent()


class OidcClient(Payload):
    """What a browser needs to run the code flow."""

    issuer: str
    client_id: str
    scopes: str
    authorization_endpoint: str
    token_endpoint: str


class Capabilities(Payload):
    auth_mode: Literal["token", "oidc", "none"]
    features: Features
    urls: FunctionUrls
    oidc: OidcClient | None = absent()


class SignedIn(Payload):
    """`assistant` says whether this user may use it."""

    email: str
    role: Role
    assistant: bool


class SiteIdentity(Payload):
    name: str
    description: str
    base_url: str | None = absent()
    default_locale: str
    locales: list[str]
    # How many other people must approve whatever changes what is live.
    approvals_needed: int


@router.get("/capabilities")
def capabilities(services: TheServices, request: Request) -> Capabilities:
    """How to sign in, what is switched on, and the addresses to post chats and confirms to."""
    settings = services.site.settings
    here = str(request.base_url).rstrip("/")
    confirm_url = settings.urls.confirm or f"{here}/api/proposals/confirm"
    chat_url = settings.urls.chat or f"{here}/api/assistant/chat"
    has_assistant = settings.assistant.enabled
    issuer = services.sign_in.issuer
    return Capabilities(
        auth_mode=settings.auth.mode,
        features=Features(assistant="enabled" if has_assistant else None),
        urls=FunctionUrls(confirm=confirm_url, chat=chat_url if has_assistant else None),
        oidc=OidcClient.model_validate(issuer.for_clients(), from_attributes=True) if issuer else None,
    )


@router.get("/me")
def me(user: Viewer, site: TheSite) -> SignedIn:
    """Who is signed in."""
    assistant = site.settings.assistant
    return SignedIn(
        email=user.email, role=user.role, assistant=assistant.enabled and user.holds(assistant.role)
    )


@router.get("/site")
def identity(_: Viewer, site: TheSite) -> SiteIdentity:
    """The site's name, address and locales."""
    own = site.settings.site
    return SiteIdentity(
        name=own.name,
        description=own.description,
        base_url=own.base_url,
        default_locale=own.default_locale,
        locales=site.locales(),
        approvals_needed=site.settings.review.approvals,
    )
