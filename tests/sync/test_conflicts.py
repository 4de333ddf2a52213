"""While a conflict is undecided, nothing reverses the developer's edit or drops the editor's."""

import pytest

from tests.support.desk import ref
from tests.support.team import AUTHOR, COLLEAGUE, PAGE
from tests.sync.sites import A


@pytest.fixture
def clashing(site):
    """The draft says 12 and the branch 20."""
    site.edit("docs/a", "10", "12")
    site.repository.edit(A, "10", "20")
    site.sync()
    return site


def test_a_review_of_the_whole_draft_is_no_way_round_it(clashing):
    asked = {"title": "Mine", "documents": [ref("docs/a")]}
    assert clashing.desk.send("POST", "/api/reviews", asked, **AUTHOR).json()["code"] == "git_conflict"


def test_a_second_edit_of_the_place_leaves_one_conflict_with_the_newest_wording(clashing):
    clashing.repository.edit(A, "20 euros", "30 euros")
    clashing.sync()
    clashing.publish(clashing.decide(clashing.conflict_review(), "ours"))
    assert (clashing.texts("docs/a"), clashing.status()["conflicts"]) == ((PAGE.replace("10", "30"),) * 2, [])


def test_reverting_the_developers_edit_ends_it(clashing):
    clashing.repository.revert(clashing.repository.head())
    clashing.sync()
    assert (clashing.texts("docs/a"), clashing.status()["conflicts"]) == (
        (PAGE.replace("10", "12"), PAGE),
        [],
    )


def test_it_cannot_be_published_away_while_the_editor_still_has_the_page_open(site):
    site.desk.ok("PUT", "/api/locks/docs/a", **COLLEAGUE)
    site.edit("docs/a", "10", "12", live=True)
    site.repository.edit(A, "10", "20")
    site.sync()
    assert "has not come in" in site.act(site.conflict_review(), "publish", COLLEAGUE).json()["error"]
    site.desk.ok("DELETE", "/api/locks/docs/a", **COLLEAGUE)
    site.sync()
    site.publish(site.decide(site.conflict_review(), "ours"))
    site.sync()
    assert site.repository.read(A).endswith(PAGE.replace("10", "12"))


def test_it_ends_when_the_developer_takes_the_drafts_wording(clashing):
    clashing.repository.edit(A, "20 euros", "12 euros")
    clashing.sync()
    assert (clashing.texts("docs/a"), clashing.status()["conflicts"]) == ((PAGE.replace("10", "12"),) * 2, [])
