"""Sending the notices that wait to the site's webhook, oldest first."""

import math
import time

from copydesk import telemetry
from copydesk.store.items import timestamp
from copydesk.store.notices import Notice, Notices
from copydesk.store.site import Site
from copydesk.store.webhook import Delivery, SavedWebhook, WebhookStore
from copydesk.webhook.messages import message_of
from copydesk.webhook.receiver import Undelivered
from copydesk.webhook.sealing import unseal

# The wait after each failed attempt. When these are used up, the notice is given up.
_WAITS_SEC = (5, 60, 300, 900, 1800, 3600)
# An older notice gets no second attempt, so that a long outage leaves no backlog that takes days to clear.
_RETRIED_FOR_SEC = 86_400
# Longer than an attempt can take. If its sender is killed, the notice is sent again after this.
_CLAIMED_SEC = 60


def send_notices(site: Site, deadline: float = math.inf) -> None:
    """To keep their order, none is sent while an earlier one waits. `deadline` is on the monotonic clock."""
    webhooks = WebhookStore(site.store.table)
    notices = Notices(site.store.table)
    webhook = webhooks.get()
    if webhook is None:
        return
    for notice in notices.after(webhook.id):
        if time.monotonic() > deadline or time.time() < notice.not_before:
            return
        if webhooks.get() != webhook:  # an admin has changed or removed it since this run began
            return
        claimed = notices.claim(notice, _CLAIMED_SEC)
        if claimed is None:
            return
        delivery = _attempt(site, webhook, claimed)
        webhooks.record(delivery)
        if delivery.problem and not delivery.gave_up:
            notices.postpone(claimed, _WAITS_SEC[claimed.attempts - 1])
            return
        notices.remove(claimed)


def _attempt(site: Site, webhook: SavedWebhook, notice: Notice) -> Delivery:
    message = message_of(notice, site.settings.urls.studio or webhook.studio_url)
    delivery = Delivery(
        webhook_id=webhook.id,
        event=notice.event,
        review_id=notice.review_id,
        at=timestamp(time.time()),
        attempts=notice.attempts,
    )
    try:
        unseal(site, webhook).send(f"msg_{notice.id}", message)
    except Undelivered as error:
        gave_up = notice.attempts > len(_WAITS_SEC) or time.time() - notice.created > _RETRIED_FOR_SEC
        telemetry.count("WebhookFailures")
        telemetry.warn("A webhook message was not delivered", cause=error.message, gave_up=gave_up)
        return delivery.model_copy(update={"problem": error.message, "gave_up": gave_up})
    telemetry.count("WebhookDeliveries")
    return delivery
