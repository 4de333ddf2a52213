"""Publishes what is due, sends the webhook's messages and syncs git. It never calls a model."""

from copydesk.publisher import tick
from copydesk.settings import Settings
from copydesk.store.site import Site
from copydesk.waking import lambda_waker

site = Site(Settings.load())
site.on_work_for_publisher = lambda_waker(site.settings.publisher)


def handler(event: object, context: object) -> dict[str, list[str]]:
    """The work is found in the table, so any event will do. Answers the duties that failed."""
    return {"failed": list(tick(site))}
