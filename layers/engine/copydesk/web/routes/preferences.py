"""The style guide, and what has been spent."""

from fastapi import APIRouter

from copydesk.assistant.spending import Spending
from copydesk.content.style import StyleGuide
from copydesk.web.dependencies import Admin, TheSite, Viewer
from copydesk.wire import JsonObject

router = APIRouter(prefix="/api/settings", tags=["settings"])


@router.get("/style")
def read_style(_: Viewer, site: TheSite) -> JsonObject:
    """The style guide and its banned terms."""
    return site.style_guide().to_json()


@router.put("/style")
def save_style(_: Admin, site: TheSite, guide: StyleGuide) -> JsonObject:
    """Replace the style guide."""
    site.store.preferences.put("style", guide.to_json())
    return guide.to_json()


@router.get("/usage")
def usage(user: Admin, site: TheSite) -> JsonObject:
    """Tokens used so far, beside the limits."""
    return Spending(site, user).report()
