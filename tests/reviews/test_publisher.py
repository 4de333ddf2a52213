"""The publisher as it is really run: one tick, the command, a killed process, and `copydesk dev`."""

import signal
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from unittest import mock

import pytest

from copydesk import publisher
from copydesk.errors import Unavailable
from copydesk.store.heartbeat import last_run
from copydesk.store.notices import Notices
from copydesk.store.table import Key, Put, Remove
from tests.reviews.test_schedule import assert_is_published_once, many  # noqa: F401
from tests.support.desk import SECRET
from tests.support.processes import Shell
from tests.support.receiver import MockReceiver
from tests.support.team import PAGE, RENAMED

ROOT = Path(__file__).parents[2]
PER_STEP = 18
# As a later release might write it, which makes every look at what is due fail.
UNREADABLE = Put(Key("due", "unreadable"), {"format": 99, "data": "{}"})


def from_now(seconds):
    return (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()


def due(team):
    review = team.keep(team.rename())
    team.publish(review, at=from_now(-1))
    return review


def shell_for(team, folder, **environ):
    data = str(team.desk.site.settings.data_dir)
    return Shell(folder, COPYDESK_DATA_DIR=data, COPYDESK_JWT_SECRET=SECRET, **environ)


def health(team):
    return team.desk.ok("GET", "/api/publisher", role="viewer")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize("error", [Unavailable("It is down."), ZeroDivisionError()])
def test_a_duty_that_fails_does_not_stop_the_next(team, monkeypatch, error):
    monkeypatch.setattr(publisher, "publish_due", mock.Mock(side_effect=error))
    monkeypatch.setattr(publisher, "send_notices", mock.Mock())
    assert publisher.tick(team.desk.site) == {"publishing": error}
    publisher.send_notices.assert_called_once()
    assert health(team)["failed"] == ["publishing"]


def test_a_run_that_is_out_of_time_leaves_the_work_to_the_next(team):
    due(team)
    publisher.tick(team.desk.site, seconds=-1)
    assert team.texts("pages/a") == (PAGE, PAGE)
    publisher.tick(team.desk.site)
    assert team.texts("pages/a") == (RENAMED, RENAMED)


def test_the_command_publishes_what_is_due_and_names_what_fails(team, tmp_path):
    shell = shell_for(team, tmp_path)
    due(team)
    assert shell.run("publish-due") == ""
    assert team.texts("pages/a") == (RENAMED, RENAMED)
    team.desk.site.store.table.transact([UNREADABLE])
    assert "The publishing step failed. This store was written by a newer" in shell.run(
        "publish-due", status=1
    )


@pytest.mark.long
@pytest.mark.usefixtures("many")
@pytest.mark.parametrize(("item", "steps_done"), [(30, 0), (100, 1), (160, 2)])
def test_a_process_that_is_killed_inside_a_transaction_is_finished_by_the_next_once(
    team, tmp_path, item, steps_done
):
    review = due(team)
    shell = shell_for(team, tmp_path)
    command = [sys.executable, "-m", "tests.reviews.killed_publisher", str(item)]

    assert subprocess.run(command, cwd=ROOT, env=shell.environ).returncode == -signal.SIGKILL

    assert team.again(review)["status"] == "scheduled"
    pages = team.desk.ok("GET", "/api/content/pages")["items"]
    live = [team.desk.live(f"pages/{page['slug']}")["body"] for page in pages]
    assert live.count(RENAMED) == steps_done * PER_STEP
    shell.run("publish-due")
    publisher.tick(team.desk.site)
    assert_is_published_once(team, review)
    events = [notice.event for notice in Notices(team.desk.site.store.table).after("")]
    assert events == ["review.requested", "review.published"]


@pytest.mark.long
def test_dev_carries_out_a_schedule_from_before_its_restart_and_outlives_a_failure(team, tmp_path):
    shell = shell_for(team, tmp_path, COPYDESK_PUBLISHER_TICK_SEC="0.1")
    table = team.desk.site.store.table
    with MockReceiver() as receiver:
        with shell.dev() as first:
            first.http.put("/api/settings/webhook", json={"url": receiver.url}).raise_for_status()
            card = first.post("/api/proposals/replace", {"find": "Acme", "replace": "Zenith"})
            review = first.post("/api/reviews", {"title": "The new name", "token": card["pending"]["token"]})
            wait_until(lambda: first.get("/api/settings/webhook")["waiting"] == 0)
            table.transact([UNREADABLE])  # so that this server cannot be the one, however slow the test is
            asked = {"revision": review["revision"], "at": from_now(1)}
            first.confirm(first.post(f"/api/reviews/{review['id']}/publish", asked))
            first.process.send_signal(signal.SIGINT)
            first.process.wait(30)

        stopped_at = time.time()
        with shell.dev():
            wait_until(lambda: last_run(table).at > stopped_at)
            assert (last_run(table).failed, team.texts("pages/a")) == (("publishing",), (PAGE, PAGE))
            table.transact([Remove(UNREADABLE.key)])
            wait_until(lambda: len(receiver.requests) == 2)

    assert receiver.types == ["review.requested", "review.published"]
    assert (team.texts("pages/a"), team.desk.read("pages/a")["version"]) == ((RENAMED, RENAMED), 3)
