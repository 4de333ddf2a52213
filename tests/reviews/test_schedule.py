"""A schedule is carried out exactly once, however its runs are missed, doubled or cut short."""

from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest

from copydesk.access import LOCAL_ADMIN, Actor
from copydesk.errors import Unavailable
from copydesk.writes.commit import commit_edits
from copydesk.writes.edit import Edit, Publish, Replace
from tests.support.team import AUTHOR, COLLEAGUE, PAGE, RENAMED

MONDAY = "2031-03-03T09:00:00+01:00"
MANY = 45


@pytest.fixture(autouse=True)
def sunday(clock):
    clock.set("2031-03-02T12:00:00+01:00")


@pytest.fixture
def many(team):
    """Enough pages to need three transactions."""
    steps = (Replace(fields={"title": "A"}, body=PAGE), Publish())
    edits = [Edit(ref=team.desk.site.ref("pages", f"p{n:02}"), based_on=0, steps=steps) for n in range(MANY)]
    commit_edits(team.desk.site, Actor(LOCAL_ADMIN), edits, "Added")


def scheduled(team):
    review = team.approve(team.keep(team.rename()))
    team.publish(review, at=MONDAY)
    return team.again(review)


def assert_is_published_once(team, review):
    change = team.desk.ok("GET", f"/api/changes/{team.again(review)['changeId']}")
    assert (team.again(review)["status"], change["count"]) == ("published", MANY + 2)
    pages = team.desk.ok("GET", "/api/content/pages")["items"]
    assert [page["liveVersion"] for page in pages] == [3, 3] + [2] * MANY


def test_it_goes_live_at_its_time_under_the_name_of_whoever_scheduled_it(strict, clock):
    review = scheduled(strict)
    assert (review["status"], review["publishAt"]) == ("scheduled", MONDAY)
    clock.set("2031-03-03T07:59:50Z")
    strict.tick()
    assert strict.texts("pages/a") == (PAGE, PAGE)
    clock.set("2031-03-03T08:00:00Z")
    strict.tick()
    assert strict.texts("pages/a") == (RENAMED, RENAMED)
    assert strict.desk.ok("GET", "/api/changes")["items"][0]["changedBy"] == f"editor:{AUTHOR['email']}"


@pytest.mark.parametrize(("at", "status"), [("2031-03-03T09:00:00", 400), ("2021-03-03T09:00:00Z", 422)])
def test_a_time_needs_its_offset_and_must_lie_ahead(team, at, status):
    assert team.act(team.keep(team.rename()), "publish", at=at).status_code == status


def test_runs_that_come_late_and_at_once_publish_it_once(team, many, clock):
    review = scheduled(team)
    clock.advance(9 * 86_400)
    with ThreadPoolExecutor(3) as pool:
        for run in [pool.submit(team.tick) for _ in range(3)]:
            run.result()
    team.tick()
    assert_is_published_once(team, review)
    assert "problem" not in team.again(review)


@pytest.mark.parametrize("steps_done", [0, 1, 2])
def test_a_run_that_is_cut_short_is_finished_by_the_next(team, many, clock, steps_done):
    review = scheduled(team)
    clock.advance(86_400)
    table = team.desk.site.store.table
    outcomes = [*[mock.DEFAULT] * steps_done, Unavailable("It is down.")]
    with (
        mock.patch.object(table, "transact", wraps=table.transact, side_effect=outcomes),
        pytest.raises(Unavailable),
    ):
        team.tick()
    assert team.again(review)["status"] == "scheduled"
    team.tick()
    assert_is_published_once(team, review)


def test_the_publisher_finishes_a_confirm_that_never_came_back(team, many, clock, monkeypatch):
    monkeypatch.setattr("copydesk.operations.confirm._WORKING_SEC", -1)
    review = team.keep(team.rename())
    assert team.desk.confirm(team.act(review, "publish").json(), **AUTHOR).json()["remaining"]
    assert team.desk.send("DELETE", f"/api/reviews/{review['id']}").status_code == 409
    clock.advance(61)
    team.tick()
    assert_is_published_once(team, review)


def test_one_conflict_holds_the_whole_review_back_and_says_so(team, clock):
    review = scheduled(team)
    team.edit("pages/b", "Acme makes", "Apex makes", live=True)
    clock.advance(86_400)
    team.tick()
    held = team.again(review)
    assert (held["status"], "pages/b (en)" in held["problem"]) == ("approved", True)
    team.edit("pages/b", "Apex makes", "Acme makes", live=True)
    team.tick()
    assert team.texts("pages/a") == (PAGE, PAGE)


def test_it_waits_for_someone_who_has_a_page_open(team, clock):
    review = scheduled(team)
    clock.advance(86_400)
    team.desk.ok("PUT", "/api/locks/pages/b", **COLLEAGUE)
    team.tick()
    waiting = team.again(review)
    assert (waiting["status"], "editing pages/b (en)" in waiting["problem"]) == ("scheduled", True)
    team.desk.ok("DELETE", "/api/locks/pages/b", **COLLEAGUE)
    team.tick()
    assert (team.texts("pages/b"), "problem" in team.again(review)) == ((RENAMED, RENAMED), False)


@pytest.mark.parametrize("how", ["cancelled", "closed", "revised"])
def test_a_schedule_that_was_taken_back_does_not_run_and_its_token_is_spent(team, clock, how):
    review = team.keep(team.rename())
    card = team.act(review, "publish", at=MONDAY).json()
    team.desk.confirmed(card, **AUTHOR)
    if how == "revised":
        team.leave_out(review, "pages/b")
    else:
        team.desk.ok("DELETE", f"/api/reviews/{review['id']}" + ("/schedule" if how == "cancelled" else ""))
    assert team.desk.confirm(card, **AUTHOR).json()["code"] == "already_applied"
    clock.advance(86_400)
    team.tick()
    assert (team.texts("pages/a"), "publishAt" in team.again(review)) == ((PAGE, PAGE), False)


def test_a_schedule_from_before_approvals_were_set_does_not_get_round_them(team, strict, clock):
    review = team.keep(team.rename())
    team.publish(review, at=MONDAY)
    clock.advance(86_400)
    strict.tick()
    assert (strict.texts("pages/a"), "approval" in strict.again(review)["problem"]) == ((PAGE, PAGE), True)
