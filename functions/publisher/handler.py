"""Publishes what is due and sends the webhook's messages, each minute. It never calls a model."""

from copydesk.publisher import tick
from copydesk.settings import Settings
from copydesk.store.site import Site

site = Site(Settings.load())


def handler(event: object, context: object) -> dict[str, list[str]]:
    """The work is found in the table, so any event will do. Answers the duties that failed."""
    return {"failed": list(tick(site))}
