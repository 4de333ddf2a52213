"""Fixtures that every part of the suite shares."""

import secrets
import time
from contextlib import ExitStack
from datetime import datetime

import pytest

from tests.support.desk import Desk, settings_for
from tests.support.dynamo import moto_endpoint, new_table


@pytest.fixture(scope="session")
def moto():
    with moto_endpoint() as endpoint:
        yield endpoint


@pytest.fixture
def dynamo(moto):
    """An empty DynamoDB table."""
    table = new_table(moto, f"copydesk-{secrets.token_hex(4)}")
    yield table
    table.client.delete_table(TableName=table.name)


@pytest.fixture
def open_desk(request, tmp_path):
    """`open_desk(ASSISTANT_ROLE="viewer")`: the app on DynamoDB, or with `embedded=True` on SQLite."""
    with ExitStack() as stack:

        def opened(*, embedded=False, tools=(), **variables):
            table = None if embedded else request.getfixturevalue("dynamo")
            variables = {"DATA_DIR": tmp_path / "data"} | ({"TABLE": table.name} if table else {}) | variables
            return stack.enter_context(Desk(settings_for(**variables), table, tools=tools))

        yield opened


@pytest.fixture(scope="session")
def saved_collections(moto):
    """The items that saving the test collections writes. Copying them is far quicker than saving again."""
    table = new_table(moto, "copydesk-collections")
    with Desk(settings_for(TABLE=table.name), table) as desk:
        desk.with_collections()
    return table.client.scan(TableName=table.name)["Items"]


@pytest.fixture
def desk(open_desk, dynamo, saved_collections):
    """The app on DynamoDB, with the test collections and no documents."""
    puts = [{"PutRequest": {"Item": item}} for item in saved_collections]
    for start in range(0, len(puts), 25):
        dynamo.client.batch_write_item(RequestItems={dynamo.name: puts[start : start + 25]})
    return open_desk()


@pytest.fixture
def clock(monkeypatch):
    """`clock.advance(seconds)` moves `time.time` on."""
    real = time.time

    class Clock:
        ahead = 0

        def advance(self, seconds):
            self.ahead += seconds

        def set(self, moment):
            self.ahead = datetime.fromisoformat(moment).timestamp() - real()

    moved = Clock()
    monkeypatch.setattr(time, "time", lambda: real() + moved.ahead)
    return moved
