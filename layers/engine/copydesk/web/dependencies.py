"""What a route can ask FastAPI for: the site, the signed-in user, a document's address."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, TypeAlias

from fastapi import Depends, Query, Request
from fastapi.security import HTTPBearer
from pydantic import Field

from copydesk.access import Role, User
from copydesk.content.document import Ref
from copydesk.providers.selection import Catalogue
from copydesk.store.site import Site
from copydesk.tools.tool import Tool
from copydesk.web.auth.sign_in import SignIn

MAX_VERSION = 999_999_999


@dataclass(frozen=True)
class Services:
    """Built once, when the app is. `tools` are the site owner's own."""

    site: Site
    catalogue: Catalogue
    sign_in: SignIn
    tools: Sequence[Tool]


async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


TheServices: TypeAlias = Annotated[Services, Depends(_services)]
_Documented: TypeAlias = Annotated[object, Depends(HTTPBearer(auto_error=False))]


async def _site(services: TheServices) -> Site:
    return services.site


def _holding(role: Role | None) -> Callable[..., User]:
    """The signed-in user, who must hold this role, or else the one that the assistant needs."""

    def signed_in(request: Request, services: TheServices, _: _Documented) -> User:
        user = services.sign_in.user(request)
        if role:
            user.require(role)
        else:
            user.require(services.site.settings.assistant.role, "The assistant")
        return user

    return signed_in


TheSite: TypeAlias = Annotated[Site, Depends(_site)]
Viewer: TypeAlias = Annotated[User, Depends(_holding("viewer"))]
Editor: TypeAlias = Annotated[User, Depends(_holding("editor"))]
Admin: TypeAlias = Annotated[User, Depends(_holding("admin"))]
AssistantUser: TypeAlias = Annotated[User, Depends(_holding(None))]


async def _ref(site: TheSite, collection: str, slug: str, locale: str | None = None) -> Ref:
    return site.ref(collection, slug, locale)


TheRef: TypeAlias = Annotated[Ref, Depends(_ref)]
BasedOn: TypeAlias = Annotated[int | None, Query(alias="basedOnVersion", ge=0, le=MAX_VERSION)]
Version: TypeAlias = Annotated[int, Field(ge=0, le=MAX_VERSION, strict=True)]
Part: TypeAlias = Annotated[int, Query(ge=0, le=1000)]
