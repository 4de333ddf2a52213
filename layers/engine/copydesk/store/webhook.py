"""The site's webhook as an admin set it, and how its deliveries have gone."""

from typing import TypeVar

from pydantic import Field

from copydesk.store.items import ItemKind
from copydesk.store.notices import NoticeEvent
from copydesk.store.table import Key, Remove, Table
from copydesk.wire import Record

_ITEM = ItemKind(format=1)
_WEBHOOK = Key("publisher", "webhook")
# Outcomes have items of their own, so that a slow delivery cannot undo an admin's change.
_SUCCESS = Key("publisher", "webhook#success")
_FAILURE = Key("publisher", "webhook#failure")

AnyRecord = TypeVar("AnyRecord", bound=Record)


class SavedWebhook(Record):
    """Each address gets a new `id`. Ids sort by time, so the notices to send are those with a later one."""

    id: str
    sealed_address: str = Field(repr=False)
    sealed_secret: str = Field(repr=False)
    # Where the admin had Studio open.
    studio_url: str
    set_by: str
    set_at: str


class Delivery(Record):
    """One attempt to send a notice. It succeeded if there is no `problem`."""

    webhook_id: str
    event: NoticeEvent
    review_id: str
    at: str
    attempts: int
    problem: str | None = None
    gave_up: bool = False


class WebhookStore:
    """Reads and writes the one webhook, with its last success and its last failure."""

    def __init__(self, table: Table) -> None:
        self._table = table

    def get(self) -> SavedWebhook | None:
        return self._read(_WEBHOOK, SavedWebhook)

    def put(self, webhook: SavedWebhook) -> None:
        self._table.transact([_ITEM.put(_WEBHOOK, webhook.to_json())])

    def remove(self) -> None:
        self._table.transact([Remove(_WEBHOOK), Remove(_SUCCESS), Remove(_FAILURE)])

    def record(self, delivery: Delivery) -> None:
        key = _FAILURE if delivery.problem else _SUCCESS
        self._table.transact([_ITEM.put(key, delivery.to_json())])

    def last_success(self, webhook: SavedWebhook) -> Delivery | None:
        return self._delivery(_SUCCESS, webhook)

    def last_failure(self, webhook: SavedWebhook) -> Delivery | None:
        return self._delivery(_FAILURE, webhook)

    def _delivery(self, key: Key, webhook: SavedWebhook) -> Delivery | None:
        delivery = self._read(key, Delivery)
        if delivery and delivery.webhook_id == webhook.id:
            return delivery
        return None

    def _read(self, key: Key, kind: type[AnyRecord]) -> AnyRecord | None:
        item = self._table.get(key)
        return kind.model_validate(_ITEM.data_of(item)) if item else None
