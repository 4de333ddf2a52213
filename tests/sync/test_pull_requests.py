"""In pull-request mode nothing is live until its pull request is merged."""

from unittest import mock

import pytest

from copydesk.errors import Unavailable
from copydesk.files.git.errors import GitError
from copydesk.files.git.forges import Forge
from copydesk.files.git.forges.github import GitHub
from copydesk.store.reviews import Reviews
from tests.support.calls import publish
from tests.support.desk import ref
from tests.support.forges import MockGitHub, MockGitLab
from tests.support.team import AUTHOR, COLLEAGUE, PAGE, RENAMED, TODO
from tests.sync.sites import FILES, OTHER, A, B, Connected

both_forges = pytest.mark.parametrize("forge", [MockGitHub, MockGitLab], indirect=True)


@pytest.fixture
def forge(request, tmp_path):
    with getattr(request, "param", MockGitHub)(tmp_path / "forge.git", FILES) as forge:
        yield forge


@pytest.fixture
def connect(open_desk, forge):
    def connected(**variables):
        usual = {"GIT_URL": forge.url, "GIT_FORGE": forge.kind, "GIT_TOKEN": forge.token}
        usual |= {"GIT_FOLDER": "content", "GIT_MODE": "pull-request"}
        return Connected(open_desk(embedded=True, **usual | variables), forge.repository)

    return connected


def submitted(site):
    review = site.keep(site.rename())
    site.publish(review)
    site.sync()
    return site.again(review)


@both_forges
def test_a_review_goes_live_with_its_merge_and_with_what_was_amended(site, forge):
    site.edit("docs/a", None, TODO)
    review = submitted(site)
    assert (review["status"], review["pullRequest"]["number"]) == ("submitted", 1)
    assert (site.texts("docs/a"), site.repository.read(A)) == ((PAGE + TODO, PAGE), FILES[A])

    site.repository.edit(A, "Zenith makes", "Zenith Ltd makes", forge.pulls[0].branch)
    forge.merge(1, squash=True)
    site.sync()
    amended = RENAMED.replace("Zenith makes", "Zenith Ltd makes")
    assert (site.texts("docs/a"), site.again(review)["status"]) == ((amended + TODO, amended), "published")
    assert site.status()["conflicts"] == []
    site.assert_at_rest()


@both_forges
def test_a_closed_pull_request_opens_the_review_again(site, forge):
    review = submitted(site)
    forge.close(1)
    site.sync()
    reopened = site.again(review)
    assert (reopened["status"], "pullRequest" in reopened, site.texts("docs/a")) == (
        "open",
        False,
        (PAGE, PAGE),
    )
    site.publish(reopened)
    site.sync()
    assert [pull.state for pull in forge.pulls] == ["closed", "open"]


def test_the_form_takes_the_same_way(site, forge):
    site.edit("docs/a", "10", "12")
    site.desk.save("docs/new", body="New.\n")
    answers = [
        site.desk.publish("docs/a", 2),
        site.desk.publish("docs/new", 1),
        site.desk.ok("DELETE", "/api/content/docs/b"),
    ]
    assert all(answer["reviewId"] for answer in answers)
    site.sync()
    assert [site.texts(f"docs/{slug}")[1] for slug in ("a", "new", "b")] == [PAGE, None, OTHER]

    for number in (1, 2, 3):
        forge.merge(number)
    site.sync()
    assert [site.texts(f"docs/{slug}")[1] for slug in ("a", "new", "b")] == [
        PAGE.replace("10", "12"),
        "New.\n",
        None,
    ]
    assert (B in site.repository.files(), site.status()["conflicts"]) == (False, [])
    site.assert_at_rest()


def test_an_edit_that_was_taken_out_of_the_pull_request_does_not_go_live(site, forge):
    submitted(site)
    site.repository.commit({A: FILES[A], "README.md": "Edited.\n"}, branch=forge.pulls[0].branch)
    forge.merge(1)
    site.sync()
    assert site.texts("docs/a") == (PAGE, PAGE)


def test_an_undo_is_a_pull_request_too_and_its_token_is_good_once(site, forge):
    review = submitted(site)
    forge.merge(1)
    site.sync()
    card = site.desk.ok("POST", f"/api/changes/{site.again(review)['changeId']}/undo")
    assert site.desk.confirmed(card)["reviewId"]
    assert site.desk.confirm(card).json()["code"] == "already_applied"
    site.sync()
    assert site.texts("docs/a")[1] == RENAMED
    forge.merge(2)
    site.sync()
    assert (site.texts("docs/a"), site.repository.read(A)) == ((PAGE, PAGE), FILES[A])


def test_approvals_come_first_and_a_schedule_opens_it_at_its_time(connect, forge, clock):
    clock.set("2031-03-02T12:00:00Z")
    site = connect(REVIEW_APPROVALS=1)
    site.sync()
    assert site.desk.send("DELETE", "/api/live/docs/a", **AUTHOR).json()["code"] == "approval_required"
    site.publish(site.approve(site.keep(site.rename())), at="2031-03-03T09:00:00Z")
    for pulls in (0, 1):
        site.tick()
        site.sync()
        assert (len(forge.pulls), site.texts("docs/a")[1]) == (pulls, PAGE)
        clock.advance(86_400)
    assert COLLEAGUE["email"] in site.repository.log(forge.pulls[0].branch)[0].message


def test_a_run_that_dies_after_opening_it_opens_no_second_one(site, forge):
    review = site.keep(site.rename())
    site.publish(review)
    with (
        mock.patch.object(Reviews, "update", side_effect=Unavailable("It is down.")),
        pytest.raises(Unavailable),
    ):
        site.sync()
    site.sync()
    assert (len(forge.pulls), site.again(review)["pullRequest"]["number"]) == (1, 1)


def test_a_bad_token_loses_nothing_and_is_in_no_answer(connect, site, forge):
    broken = connect(GIT_TOKEN="not-the-token", GIT_MODE="commit")
    broken.edit("docs/a", "10", "12", live=True)
    with pytest.raises(Unavailable):
        broken.sync()
    status = broken.desk.send("GET", "/api/sync")
    assert (status.json()["waiting"], "token" in status.json()["error"], "not-the-token" in status.text) == (
        1,
        True,
        False,
    )
    connect(GIT_MODE="commit").sync()
    assert site.repository.read(A) == FILES[A].replace("10", "12")


def test_what_went_live_without_a_pull_request_becomes_a_review(connect, site, forge):
    connect(GIT_MODE="commit").edit("docs/a", "10", "12", live=True)
    site.sync()
    assert (site.texts("docs/a"), len(site.repository.log())) == ((PAGE.replace("10", "12"), PAGE), 1)
    site.publish(site.conflict_review())
    site.sync()
    forge.merge(1)
    site.sync()
    assert site.texts("docs/a") == (PAGE.replace("10", "12"),) * 2


def test_a_page_that_was_live_before_the_connection_reaches_the_branch(open_desk, connect, forge):
    open_desk(embedded=True).with_collections().save("pages/new", body="New.\n", live=True)
    site = connect()
    site.sync()
    assert site.texts("pages/new") == ("New.\n", None)
    site.publish(site.conflict_review())
    site.sync()
    forge.merge(1)
    site.sync()
    assert (site.texts("pages/new")[1], "content/new.md" in site.repository.files()) == ("New.\n", True)
    site.assert_at_rest()


def test_a_change_to_commit_mode_opens_submitted_reviews_again(connect, site):
    review = submitted(site)
    direct = connect(GIT_MODE="commit")
    direct.sync()
    direct.publish(direct.again(review))
    assert direct.texts("docs/a")[1] == RENAMED


def test_another_repositorys_pull_request_of_the_same_number_publishes_nothing(connect, site, tmp_path):
    review = submitted(site)
    with MockGitHub(tmp_path / "other.git", FILES) as other:
        other.repository.commit({"README.md": "Other.\n"}, branch="other")
        other.add_pull("other")
        other.merge(1)
        connect(GIT_URL=other.url, GIT_TOKEN=other.token).sync()
    assert (site.again(review)["status"], site.texts("docs/a")[1]) == ("open", PAGE)


@both_forges
def test_a_pull_request_that_was_deleted_counts_as_closed(site, forge):
    review = submitted(site)
    forge.pulls.clear()
    site.repository.edit(B, "ring", "chime")
    site.sync()
    assert (site.again(review)["status"], "chime" in site.texts("docs/b")[1]) == ("open", True)


def test_one_that_the_forge_refuses_holds_up_no_other_and_can_be_closed(site, forge):
    refused = site.keep(site.rename(), title="Refused")
    site.publish(refused)
    site.edit("docs/b", "ring", "chime", live=True)
    real = Forge.open

    def picky(self, branch, base, title, body):
        if title == "Refused":
            raise GitError("A rule forbids it.", code="git_refused")
        return real(self, branch, base, title, body)

    with mock.patch.object(Forge, "open", picky), pytest.raises(GitError):
        site.sync()
    assert (len(forge.pulls), site.status()["error"]) == (1, "A rule forbids it.")
    assert site.desk.ok("DELETE", f"/api/reviews/{refused['id']}")["status"] == "closed"


def test_a_card_does_not_submit_the_review_that_it_was_kept_as_once_that_differs(site):
    site.desk.save("docs/a", body=RENAMED, version=1, **AUTHOR)
    site.desk.save("docs/b", body="Zenith.\n", version=1, **AUTHOR)
    card = site.desk.chat(publish("docs/a", "docs/b"), **AUTHOR).last
    review = site.keep(card)
    answer = site.desk.confirm(card, skip=[ref("docs/b")], **AUTHOR)
    assert (answer.status_code, site.again(review)["status"]) == (409, "open")


def test_a_review_that_is_closed_while_its_pull_request_is_prepared_stays_closed(site, monkeypatch):
    seo = {"properties": {"headline": "Bikes"}}
    review = {"id": site.desk.save("docs/a", version=1, seo=seo, live=True)["reviewId"]}

    def close_it(*_):
        site.desk.ok("DELETE", f"/api/reviews/{review['id']}")

    monkeypatch.setattr(GitHub, "find", close_it)
    site.sync()
    assert (site.again(review)["status"], site.desk.live("docs/a")["seo"]) == ("closed", {})
