"""One contract for both tables."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from copydesk.errors import TooLarge
from copydesk.store.sqlite import SqliteTable
from copydesk.store.table import Absent, Below, ConditionCheck, ConditionFailed, Equals, Key, Put, Remove

A, B = Key("p", "a"), Key("p", "b")


@pytest.fixture(params=["sqlite", "dynamo"])
def table(request, tmp_path):
    return (
        SqliteTable(tmp_path / "t.sqlite3")
        if request.param == "sqlite"
        else request.getfixturevalue("dynamo")
    )


def sort_keys(items):
    return [item["sk"] for item in items]


def test_values_come_back_with_their_types(table):
    values = {"text": "é\u2028日本", "number": 2**50, "bytes": b"\x00\xff"}
    table.transact([Put(A, values)])
    assert table.get(A) == {"pk": "p", "sk": "a"} | values
    assert table.get(B) is None


def test_get_many_takes_repeats_absences_and_more_than_one_batch(table):
    keys = [Key("p", f"{number:03}") for number in range(130)]
    table.transact([Put(key, {}) for key in keys[:60]])
    table.transact([Put(key, {}) for key in keys[60:120]])
    assert sorted(sort_keys(table.get_many(keys + keys[:3]))) == [key.sk for key in keys[:120]]
    assert table.get_many([]) == []


@pytest.mark.parametrize("page", [None, 2])
def test_a_query_is_ordered_and_bounded_across_pages(table, page):
    names = ["a#1", "a#2", "a#é", "a#😀", "a%", "b"]
    table.transact([Put(Key("p", name), {}) for name in reversed(names)] + [Put(Key("q", "a#3"), {})])
    assert sort_keys(table.query("p", page=page)) == names
    assert sort_keys(table.query("p", descending=True, page=page)) == names[::-1]
    assert sort_keys(table.query("p", prefix="a#", page=page)) == names[:4]
    assert sort_keys(table.query("p", after="a#2", page=page)) == names[2:]


@pytest.mark.parametrize(
    ("when", "holds"),
    [
        ([Absent()], False),
        ([Equals("n", 5)], True),
        ([Equals("n", 6)], False),
        ([Below("n", 6)], True),
        ([Below("n", 5)], False),
        ([Below("missing", 5)], False),
        ([Absent(), Equals("n", 6), Below("n", 6)], True),
    ],
)
def test_a_transaction_is_all_or_none(table, when, holds):
    table.transact([Put(A, {"n": 5}), Put(Key("p", "old"), {})])
    actions = [Put(B, {}), Remove(Key("p", "old")), ConditionCheck(A, when)]
    if holds:
        table.transact(actions)
    else:
        with pytest.raises(ConditionFailed) as failure:
            table.transact(actions)
        assert failure.value.keys == [A]
    assert sort_keys(table.query("p")) == (["a", "b"] if holds else ["a", "old"])


def test_one_of_many_racing_writers_wins(table):
    def wins(number):
        try:
            table.transact([Put(A, {"n": number}, [Absent()])])
        except ConditionFailed:
            return False
        return True

    with ThreadPoolExecutor(10) as pool:
        outcomes = list(pool.map(wins, range(10)))
    assert outcomes.count(True) == 1
    assert table.get(A)["n"] == outcomes.index(True)


def test_a_counter_loses_no_addition(table):
    expires = int(time.time()) + 60
    with ThreadPoolExecutor(10) as pool:
        totals = pool.map(lambda _: table.add(A, 3, {"expires": expires}), range(10))
    assert sorted(totals) == list(range(3, 33, 3))
    assert table.get(A)["expires"] == expires


@pytest.mark.parametrize(
    "actions",
    [
        [Put(A, {"v": bytes(410_000)})],
        [Put(Key("p", str(number)), {}) for number in range(101)],
        [Put(Key("p", str(number)), {"v": bytes(390_000)}) for number in range(11)],
    ],
    ids=["item", "actions", "transaction"],
)
def test_dynamodbs_limits_hold(table, actions):
    with pytest.raises(TooLarge):
        table.transact(actions)
    assert list(table.query("p")) == []
