"""A new instance starts from a snapshot, and gives the same answers as if it had read the whole table."""

import errno
import shutil
from collections import Counter
from unittest import mock

import pytest

from copydesk.access import LOCAL_ADMIN, Actor
from copydesk.errors import Unavailable
from copydesk.operations.keep_snapshots import keep_snapshots
from copydesk.publisher import tick
from copydesk.writes.commit import commit_edits
from copydesk.writes.edit import Edit, Replace
from tests.deploy.account import opened_account

HOUR = 3600


@pytest.fixture
def desk(open_desk):
    desk = open_desk(embedded=True).with_collections()
    for slug in "abc":
        desk.save(f"pages/{slug}", body=f"An otter called {slug * 3}.")
    assert tick(desk.site) == {}
    return desk


@pytest.fixture
def shelf(desk):
    return desk.site.settings.data_dir / "snapshots"


def found(desk, words):
    return [each["slug"] for each in desk.ok("GET", "/api/search", q=words)["items"]]


def bodies_read(desk, work):
    table = desk.site.store.table
    with mock.patch.object(table, "get_many", wraps=table.get_many) as get_many:
        work()
    keys = [key for each in get_many.call_args_list for key in each.args[0]]
    return sorted(key.pk.rpartition("#")[2] for key in keys if key.pk.startswith("version#pages"))


def files(shelf, name="search"):
    return set(shelf.glob(f"{name}-*"))


def add(desk, count):
    steps = (Replace(fields={"title": "Heron"}, body=""),)
    edits = [Edit(ref=desk.site.ref("pages", f"0{at:04}"), based_on=0, steps=steps) for at in range(count)]
    commit_edits(desk.site, Actor(LOCAL_ADMIN, "import"), edits, "Added pages")


def test_a_new_instance_reads_only_its_hits_and_what_changed_since_the_snapshot(desk, open_desk):
    desk.save("pages/d", body="A heron.")
    new = open_desk(embedded=True)

    assert bodies_read(new, lambda: found(new, "bbb")) == ["b", "d"]
    assert bodies_read(new, new.site.store.mirror.documents) == ["d"]


@pytest.mark.parametrize("hours_later", [0, 2, 48])
def test_what_was_saved_or_deleted_after_the_snapshot_is_seen(desk, open_desk, clock, hours_later):
    desk.save("pages/a", body="A heron.", version=1)
    desk.ok("DELETE", "/api/content/pages/b")
    desk.save("pages/d", body="Another otter.")
    clock.advance(hours_later * HOUR)
    new = open_desk(embedded=True)  # which also removes the feed's expired rows

    assert (found(new, "otter"), found(new, "heron")) == (["c", "d"], ["a"])
    assert [(each.ref.slug, each.version) for each in new.site.store.mirror.each()] == [
        ("a", 2),
        ("c", 1),
        ("d", 1),
    ]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda file: file.unlink(),
        lambda file: file.write_bytes(b""),
        lambda file: file.write_bytes(file.read_bytes().replace(b"otter", b"other")),
    ],
)
def test_a_lost_or_damaged_snapshot_costs_only_time(desk, open_desk, shelf, spoil):
    [file] = files(shelf)
    spoil(file)
    new = open_desk(embedded=True)

    assert found(new, "otter") == list("abc")
    assert tick(new.site) == {}
    assert files(shelf) - {file}


def test_the_publisher_replaces_a_lost_snapshot_in_its_next_run(desk, shelf):
    shutil.rmtree(shelf)
    assert tick(desk.site) == {}

    assert len(files(shelf)) == 1


def test_a_store_that_was_started_again_does_not_take_up_the_old_ones_snapshot(desk, open_desk, shelf):
    other = open_desk(embedded=True, DATA_DIR=shelf.parent / "again").with_collections()
    other.save("pages/a", body="A heron.")
    shutil.copytree(shelf, shelf.parent / "again/snapshots")

    assert (found(other, "otter"), found(other, "heron")) == ([], ["a"])


def test_a_snapshot_that_other_code_made_is_not_read_and_is_replaced(desk, open_desk, shelf, monkeypatch):
    monkeypatch.setattr("copydesk.store.search_index._FINGERPRINT", "a later release")
    upgraded = open_desk(embedded=True)

    assert bodies_read(upgraded, lambda: found(upgraded, "heron")) == list("abc")
    assert tick(upgraded.site) == {}
    assert len(files(shelf)) == 2


def test_a_new_snapshot_is_taken_after_many_changes_or_hours_and_two_are_kept(desk, shelf, clock):
    def is_renewed():
        before = files(shelf)
        assert tick(desk.site) == {}
        return files(shelf) != before

    desk.save("pages/d")
    assert not is_renewed()
    add(desk, 200)
    assert is_renewed()
    assert not is_renewed()
    clock.advance(7 * HOUR)
    assert is_renewed()
    assert set(Counter(file.name.partition("-")[0] for file in shelf.iterdir()).values()) == {2}


def test_a_commit_that_the_feed_missed_is_not_handed_on_to_the_next_snapshot(desk, open_desk, clock):
    with mock.patch("copydesk.store.feed._position", return_value="0"):
        desk.save("pages/late", body="A heron.")
    assert found(open_desk(embedded=True), "heron") == []

    clock.advance(7 * HOUR)
    assert tick(desk.site) == {}

    assert found(open_desk(embedded=True), "heron") == ["late"]


def test_a_publisher_that_died_holds_the_next_snapshot_back_only_for_a_while(desk, shelf, clock):
    clock.advance(7 * HOUR)
    with mock.patch("shutil.copyfile", side_effect=KeyboardInterrupt), pytest.raises(KeyboardInterrupt):
        keep_snapshots(desk.site)

    keep_snapshots(desk.site)
    assert len(files(shelf)) == 1
    clock.advance(HOUR)
    keep_snapshots(desk.site)
    assert len(files(shelf)) == 2


def test_a_disk_that_fills_up_keeps_no_part_of_the_new_snapshot(desk, open_desk, shelf, clock):
    def copy_until_full(source, target, copy=shutil.copyfile):
        copy(source, target)
        if target.parent == shelf:
            raise OSError(errno.ENOSPC, "No space left on device")

    before = set(shelf.iterdir())
    clock.advance(7 * HOUR)
    with mock.patch("shutil.copyfile", copy_until_full):
        assert list(tick(desk.site)) == ["snapshots"]

    assert set(shelf.iterdir()) == before
    assert found(open_desk(embedded=True), "otter") == list("abc")


def test_a_snapshot_is_kept_when_only_the_tables_answer_was_lost(desk, open_desk, shelf, clock):
    table = desk.site.store.table

    def unanswered(actions, transact=table.transact):
        transact(actions)
        if actions[0].key == ("snapshots", "search"):
            raise Unavailable("No answer.")

    for _ in range(2):
        clock.advance(7 * HOUR)
        with mock.patch.object(table, "transact", unanswered):
            assert list(tick(desk.site)) == ["snapshots"]

    assert len(files(shelf)) == 2
    new = open_desk(embedded=True)
    assert bodies_read(new, lambda: found(new, "bbb")) == ["b"]


def test_a_text_is_cut_into_terms_once_however_many_versions_have_it(desk, open_desk):
    desk.publish("pages/a", 1)
    desk.save("pages/a", body="A heron.", version=2)
    assert found(desk, "heron") == ["a"]

    with mock.patch("copydesk.store.search_index.searched_text", side_effect=AssertionError):
        desk.publish("pages/a", 3)
        [hit] = desk.ok("GET", "/api/search", q="heron")["items"]

    assert (hit["slug"], hit["version"]) == ("a", 4)


def test_a_search_by_status_follows_a_text_that_stays_the_same(desk):
    def found_as(status):
        return [each["slug"] for each in desk.ok("GET", "/api/search", q="aaa", status=status)["items"]]

    assert (found_as("draft"), found_as("published")) == (["a"], [])
    desk.publish("pages/a", 1)
    assert (found_as("draft"), found_as("published")) == ([], ["a"])


def test_a_document_that_comes_back_with_its_old_text_is_found_again(desk):
    desk.ok("DELETE", "/api/content/pages/a")
    assert found(desk, "aaa") == []
    desk.save("pages/a", body="An otter called aaa.")
    assert found(desk, "aaa") == ["a"]


def test_a_walk_through_the_mirror_is_whole_though_another_reader_failed_to_reopen_it(open_desk):
    desk = open_desk(embedded=True).with_collections()
    add(desk, 210)
    mirror = desk.site.store.mirror
    walk = mirror.each()
    first = next(walk)

    mirror.close()
    failing = mock.patch.object(desk.site.store.table, "get_many", side_effect=Unavailable("No answer."))
    with failing, pytest.raises(Unavailable):
        mirror.documents()

    assert len([first, *walk]) == 210


@pytest.mark.long
def test_an_index_that_has_taken_in_thousands_of_changes_is_built_anew(desk, open_desk, shelf):
    first = files(shelf)
    add(desk, 2_100)
    assert "a" in bodies_read(desk, lambda: keep_snapshots(desk.site))
    assert files(shelf) > first
    assert found(open_desk(embedded=True), "heron")[:2] == ["00000", "00001"]


def test_on_aws_the_snapshots_are_in_the_bucket(open_desk, moto):
    with opened_account(moto) as account:
        desk = open_desk(BUCKET=account.bucket).with_collections()
        desk.save("pages/a", body="An otter.")
        desk.save("pages/b", body="A heron.")
        assert tick(desk.site) == {}
        new = open_desk(BUCKET=account.bucket)

        assert bodies_read(new, lambda: found(new, "otter")) == ["a"]
        assert found(open_desk(BUCKET="no-such-bucket"), "otter") == ["a"]
        assert list(tick(open_desk(BUCKET="no-such-bucket").site)) == ["snapshots"]
