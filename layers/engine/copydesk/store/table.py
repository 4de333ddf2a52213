"""The little of DynamoDB that the store needs. All content logic sits above this, once."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeAlias

from copydesk.errors import TooLarge

MAX_ITEM_BYTES = 400 * 1024
MAX_TRANSACTION_ACTIONS = 100
MAX_TRANSACTION_BYTES = 4 * 1024 * 1024
_MAX_NUMBER_BYTES = 21

# Values are str, int or bytes. `expires` is the table's TTL attribute, in epoch seconds.
Item: TypeAlias = Mapping[str, Any]


class Key(NamedTuple):
    pk: str
    sk: str


@dataclass(frozen=True)
class Absent:
    """The condition that there is no such item."""


@dataclass(frozen=True)
class Equals:
    """The condition that an attribute has this value."""

    name: str
    value: str | int


@dataclass(frozen=True)
class Below:
    """The condition that an attribute is less than this value."""

    name: str
    value: int


Condition: TypeAlias = Absent | Equals | Below


@dataclass(frozen=True)
class Put:
    """Like the other actions, it goes ahead if `when` is empty or any of its conditions holds."""

    key: Key
    values: Item
    when: Sequence[Condition] = ()


@dataclass(frozen=True)
class Remove:
    key: Key
    when: Sequence[Condition] = ()


@dataclass(frozen=True)
class ConditionCheck:
    """A condition on an item that the transaction does not write."""

    key: Key
    when: Sequence[Condition]


Action: TypeAlias = Put | Remove | ConditionCheck


class ConditionFailed(Exception):
    def __init__(self, keys: Sequence[Key]) -> None:
        super().__init__("A condition of the transaction did not hold.")
        self.keys = keys


class Table(Protocol):
    """Every read is strongly consistent. Items come back with their `pk` and `sk`."""

    def get(self, key: Key) -> Item | None: ...

    def get_many(self, keys: Sequence[Key]) -> list[Item]:
        """Those that exist, in any order."""
        ...

    def query(
        self, pk: str, *, prefix: str = "", after: str = "", descending: bool = False, page: int | None = None
    ) -> Iterator[Item]:
        """A partition in `sk` order, fetched `page` items at a time. Give `prefix` or `after`, not both."""
        ...

    def transact(self, actions: Sequence[Action]) -> None:
        """All of the actions or none. Raises `ConditionFailed`."""
        ...

    def add(self, key: Key, amount: int, values: Item) -> int:
        """Add to the item's `total` atomically, set `values` beside it, and return the new total."""
        ...


def size_of(action: Action) -> int:
    """Never less than DynamoDB counts."""
    values = action.key._asdict()
    if isinstance(action, Put):
        values.update(action.values)
    return sum(len(name) + _value_size(value) for name, value in values.items())


def fits_one_transaction(actions: Sequence[Action]) -> bool:
    return len(actions) <= MAX_TRANSACTION_ACTIONS and sum(map(size_of, actions)) <= MAX_TRANSACTION_BYTES


def transact_in_batches(table: Table, actions: Iterable[Action]) -> None:
    """For actions that need not happen together."""
    batch: list[Action] = []
    size = 0
    for action in actions:
        if len(batch) == MAX_TRANSACTION_ACTIONS or size + size_of(action) > MAX_TRANSACTION_BYTES:
            table.transact(batch)
            batch = []
            size = 0
        batch.append(action)
        size += size_of(action)
    if batch:
        table.transact(batch)


def check_limits(actions: Sequence[Action]) -> None:
    if len({action.key for action in actions}) < len(actions):
        raise ValueError("A transaction may name each item once.")
    if any(size_of(action) > MAX_ITEM_BYTES for action in actions):
        raise TooLarge("This is too large to store: one item holds at most 400 KB after compression.")
    if not fits_one_transaction(actions):
        raise TooLarge("This is too much for one transaction, which holds 100 actions and 4 MB.")


def _value_size(value: str | int | bytes) -> int:
    if isinstance(value, int):
        return _MAX_NUMBER_BYTES
    if isinstance(value, str):
        return len(value.encode())
    return len(value)
