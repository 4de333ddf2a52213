"""The routes behind Setup's webhook, and the health of the publisher that sends its messages."""

from typing import Annotated

from fastapi import APIRouter, Request
from pydantic import StringConstraints

from copydesk.operations import set_webhook
from copydesk.operations.check_publisher import PublisherHealth, check_publisher
from copydesk.operations.set_webhook import ShownWebhook, WebhookTrial
from copydesk.web.dependencies import Admin, TheSite, Viewer
from copydesk.wire import Shape

router = APIRouter(prefix="/api", tags=["settings"])


class WebhookWanted(Shape):
    """`url` is where messages are to be posted."""

    url: Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000)]


@router.get("/settings/webhook")
def read_webhook(user: Admin, site: TheSite) -> ShownWebhook:
    """Whether a webhook is set, and how its deliveries have gone. Never its address or its secret."""
    return set_webhook.read_webhook(site, user)


@router.put("/settings/webhook")
def save_webhook(user: Admin, site: TheSite, request: Request, asked: WebhookWanted) -> ShownWebhook:
    """Set the address. This answer alone has the new signing secret. Earlier events are not sent."""
    return set_webhook.set_webhook(site, user, asked.url, studio_url=f"{request.base_url}studio/")


@router.delete("/settings/webhook")
def remove_webhook(user: Admin, site: TheSite) -> ShownWebhook:
    """Forget the address and the secret. Messages that wait are not sent."""
    return set_webhook.remove_webhook(site, user)


@router.post("/settings/webhook/test")
def try_webhook(user: Admin, site: TheSite) -> WebhookTrial:
    """Send a signed test message now."""
    return set_webhook.try_webhook(site, user)


@router.get("/publisher")
def publisher_health(_: Viewer, site: TheSite) -> PublisherHealth:
    """Whether the publisher, which carries out schedules and sends the webhook's messages, is running."""
    return check_publisher(site)
