"""What passes between Setup and the publisher about the repository: an admin's wishes, and a test's result.

Each side writes items of its own, so a slow test cannot undo an admin's change.
"""

from typing import Self

from pydantic import Field

from copydesk.store.git import SavedConnection
from copydesk.store.items import ItemKind
from copydesk.store.table import Key, Table
from copydesk.wire import Record

_ITEM = ItemKind(format=1)
_SETUP = Key("settings", "git#setup")
_TEST = Key("git", "test")
_PUBLIC_KEY = Key("git", "key")


class GitSetup(Record):
    """What an admin has entered. Nothing syncs with `candidate` until it is tested and switched on."""

    candidate: SavedConnection | None = None
    # The test that was last asked for. Every change of the candidate asks for a new one.
    test_id: str | None = None
    llms_txt_file: str = ""
    json_ld_file: str = ""
    sealed_webhook_secret: str | None = Field(default=None, repr=False)

    def but(self, **parts: object) -> Self:
        return self.model_copy(update=parts)


class ConnectionTest(Record):
    """A sentence for each step that passed, and the problem that ended the test, if one did."""

    id: str
    # The `GitConnection.fingerprint` of what was tested.
    tested: str
    at: str
    passed: tuple[str, ...]
    problem: str | None = None


class GitSetupStore:
    def __init__(self, table: Table) -> None:
        self._table = table

    def get(self) -> GitSetup:
        item = self._table.get(_SETUP)
        return GitSetup.model_validate(_ITEM.data_of(item)) if item else GitSetup()

    def put(self, setup: GitSetup) -> None:
        self._table.transact([_ITEM.put(_SETUP, setup.to_json())])

    def last_test(self) -> ConnectionTest | None:
        item = self._table.get(_TEST)
        return ConnectionTest.model_validate(_ITEM.data_of(item)) if item else None

    def record_test(self, test: ConnectionTest) -> None:
        self._table.transact([_ITEM.put(_TEST, test.to_json())])

    def public_key(self) -> bytes | None:
        """The key that Setup seals a token to. None until the publisher's first run."""
        item = self._table.get(_PUBLIC_KEY)
        return bytes.fromhex(_ITEM.data_of(item)) if item else None

    def record_public_key(self, key: bytes) -> None:
        self._table.transact([_ITEM.put(_PUBLIC_KEY, key.hex())])
