"""Reading, setting, testing and removing the site's webhook. Its address goes in here and never comes out."""

import time

from copydesk.access import User
from copydesk.errors import NotFound
from copydesk.store.changes import new_change_id
from copydesk.store.items import timestamp
from copydesk.store.notices import NoticeEvent, Notices
from copydesk.store.site import Site
from copydesk.store.webhook import Delivery, SavedWebhook, WebhookStore
from copydesk.webhook.messages import trial_message
from copydesk.webhook.receiver import Receiver, Undelivered, check_address, new_secret
from copydesk.webhook.sealing import seal, unseal
from copydesk.wire import Payload, absent


class WebhookFailure(Payload):
    """An attempt that failed. Unless `gaveUp`, another was to follow."""

    event: NoticeEvent
    review_id: str
    at: str
    attempts: int
    problem: str
    gave_up: bool


class ShownWebhook(Payload):
    """`waiting` counts the messages still to be sent. Only the answer that sets an address has `secret`."""

    configured: bool
    waiting: int = 0
    set_by: str | None = absent()
    set_at: str | None = absent()
    last_delivered_at: str | None = absent()
    last_failure: WebhookFailure | None = absent()
    secret: str | None = absent()


class WebhookTrial(Payload):
    """Whether the receiver accepted a test message."""

    ok: bool
    message: str


def read_webhook(site: Site, user: User) -> ShownWebhook:
    user.require("admin")
    webhooks = WebhookStore(site.store.table)
    webhook = webhooks.get()
    if webhook is None:
        return ShownWebhook(configured=False)
    success = webhooks.last_success(webhook)
    return ShownWebhook(
        configured=True,
        waiting=sum(1 for _ in Notices(site.store.table).after(webhook.id)),
        set_by=webhook.set_by,
        set_at=webhook.set_at,
        last_delivered_at=success.at if success else None,
        last_failure=_shown_failure(webhooks.last_failure(webhook)),
    )


def set_webhook(site: Site, user: User, address: str, studio_url: str) -> ShownWebhook:
    """Starts afresh, with a new secret and no word of what happened before."""
    user.require("admin")
    check_address(address, allow_loopback=site.settings.development)
    receiver = Receiver(address, new_secret())
    sealed_address, sealed_secret = seal(site, receiver)
    webhook = SavedWebhook(
        id=new_change_id(),
        sealed_address=sealed_address,
        sealed_secret=sealed_secret,
        studio_url=studio_url,
        set_by=user.email,
        set_at=timestamp(time.time()),
    )
    WebhookStore(site.store.table).put(webhook)
    return ShownWebhook(configured=True, set_by=webhook.set_by, set_at=webhook.set_at, secret=receiver.secret)


def remove_webhook(site: Site, user: User) -> ShownWebhook:
    user.require("admin")
    WebhookStore(site.store.table).remove()
    return ShownWebhook(configured=False)


def try_webhook(site: Site, user: User) -> WebhookTrial:
    """Sends one signed message now, ahead of any that wait."""
    user.require("admin")
    webhook = WebhookStore(site.store.table).get()
    if webhook is None:
        raise NotFound("There is no webhook to test. Set its address first.")
    try:
        unseal(site, webhook).send(f"msg_{new_change_id()}", trial_message(site.settings.site.name))
    except Undelivered as error:
        return WebhookTrial(ok=False, message=error.message)
    return WebhookTrial(ok=True, message="The receiver accepted the test message.")


def _shown_failure(delivery: Delivery | None) -> WebhookFailure | None:
    return WebhookFailure.model_validate(delivery, from_attributes=True) if delivery else None
