"""A confirm that needs three transactions is cut short. Sending its token again finishes it, once."""

import os
import signal
import subprocess
import sys
from unittest import mock

import pytest

from copydesk.access import LOCAL_ADMIN, Actor
from copydesk.errors import Unavailable
from copydesk.writes.commit import commit_edits
from copydesk.writes.edit import Edit, Replace
from tests.faults import killed
from tests.support.desk import SECRET

SLUGS = [f"{number:02}" for number in range(66)]
PER_STEP = 32


def renaming(desk):
    """Stores the pages, and returns a proposal that changes them all."""
    steps = (Replace(fields={"title": "Old name"}),)
    changes = [Edit(ref=desk.site.ref("pages", slug), based_on=0, steps=steps) for slug in SLUGS]
    commit_edits(desk.site, Actor(LOCAL_ADMIN), changes, "Added")
    return desk.ok("POST", "/api/proposals/replace", {"find": "Old", "replace": "New"})


def renamed(desk):
    """How many are, having checked that lists, search and the record of the change agree."""
    pages = desk.ok("GET", "/api/content/pages", limit=100)["items"]
    hits = desk.ok("GET", "/api/search", q="new", limit=100)["items"]
    newest = desk.ok("GET", "/api/changes")["items"][0]
    assert {(page["title"], page["version"]) for page in pages} <= {("Old name", 1), ("New name", 2)}
    assert [hit["slug"] for hit in hits] == [page["slug"] for page in pages if page["version"] == 2]
    assert len(hits) == (0 if newest["title"] == "Added" else newest["count"])
    return len(hits)


def assert_is_finished_by_sending_it_again(desk, proposal):
    results = desk.confirmed(proposal)["results"]

    assert [(each["slug"], each["status"], each["version"]) for each in results] == [
        (slug, "done", 2) for slug in SLUGS
    ]
    assert renamed(desk) == len(SLUGS)
    assert desk.confirm(proposal).json()["code"] == "already_applied"


@pytest.mark.parametrize(("item", "steps_done"), [(30, 0), (100, 1), (138, 2)])
def test_a_process_that_is_killed_inside_a_transaction_leaves_whole_steps(open_desk, item, steps_done):
    desk = open_desk(embedded=True).with_collections()
    proposal = renaming(desk)
    variables = {"COPYDESK_DATA_DIR": str(desk.site.settings.data_dir), "COPYDESK_JWT_SECRET": SECRET}

    process = subprocess.run(
        [sys.executable, killed.__file__, str(item)],
        input=proposal["pending"]["token"].encode(),
        env=os.environ | variables,
    )

    assert process.returncode == -signal.SIGKILL
    assert renamed(desk) == steps_done * PER_STEP
    assert_is_finished_by_sending_it_again(desk, proposal)


def test_an_outage_between_steps_says_that_a_part_may_be_applied(open_desk):
    desk = open_desk(embedded=True).with_collections()
    proposal, table = renaming(desk), desk.site.store.table

    with mock.patch.object(
        table, "transact", wraps=table.transact, side_effect=[mock.DEFAULT, Unavailable("It is down.")]
    ):
        answer = desk.confirm(proposal)

    assert answer.status_code == 503
    assert "may be applied. Confirm again to finish" in answer.json()["error"]
    assert renamed(desk) == PER_STEP
    assert_is_finished_by_sending_it_again(desk, proposal)
