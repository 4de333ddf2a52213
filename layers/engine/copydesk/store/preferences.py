"""What Setup and imports remember, one item for each topic."""

from typing import Literal, TypeAlias

from copydesk.store.items import ItemKind
from copydesk.store.table import Key, Remove, Table
from copydesk.wire import JsonObject

Topic: TypeAlias = Literal["llm", "llm-tests", "locales"]

_PREFERENCE = ItemKind(format=1)


class Preferences:
    def __init__(self, table: Table) -> None:
        self._table = table

    def get(self, topic: Topic) -> JsonObject:
        item = self._table.get(Key("settings", topic))
        return _PREFERENCE.data_of(item) if item else {}

    def put(self, topic: Topic, value: JsonObject) -> None:
        self._table.transact([_PREFERENCE.put(Key("settings", topic), value)])

    def delete(self, topic: Topic) -> None:
        self._table.transact([Remove(Key("settings", topic))])
