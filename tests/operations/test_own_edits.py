"""Publishing a change, undoing one and renewing a card all leave other people's edits where they are."""

import pytest

from tests.support.calls import update
from tests.support.desk import flag_kinds, rejected_paths
from tests.support.team import AUTHOR, COLLEAGUE, PAGE, RENAMED, TODO, Team


@pytest.fixture
def team(open_desk):
    desk = open_desk(embedded=True).with_collections()
    for slug in "ab":
        desk.save(f"pages/{slug}", body=PAGE, live=True)
    return Team(desk)


@pytest.fixture
def renamed(team):
    return team.desk.confirmed(team.rename(), **AUTHOR)["changeId"]


def do(team, change_id, action, body=None):
    return team.desk.confirmed(team.desk.ok("POST", f"/api/changes/{change_id}/{action}", body))["changeId"]


def renew(team, card):
    return team.desk.ok("POST", "/api/proposals/renew", {"token": card["pending"]["token"]}, **AUTHOR)


def test_publishing_a_change_leaves_a_colleagues_sentence_in_the_draft(team, renamed):
    team.edit("pages/a", None, TODO)
    card = team.desk.ok("POST", f"/api/changes/{renamed}/publish")
    assert "draft_ahead" in flag_kinds(card)
    team.desk.confirmed(card)
    assert (team.texts("pages/a"), team.texts("pages/b")) == ((RENAMED + TODO, RENAMED), (RENAMED, RENAMED))


def test_a_later_edit_elsewhere_on_the_page_does_not_block_an_undo(team, renamed):
    team.edit("pages/a", "10", "12")
    team.edit("pages/b", "Zenith makes", "Apex makes")
    card = team.desk.ok("POST", f"/api/changes/{renamed}/undo")
    assert rejected_paths(card) == ["pages/b (en)"]
    team.desk.confirmed(card)
    assert team.texts("pages/a") == (PAGE.replace("10", "12"), PAGE)
    assert "undoneBy" not in team.desk.ok("GET", f"/api/changes/{renamed}")


@pytest.mark.parametrize("named", ["the edit", "its publish"])
def test_an_edit_and_its_publish_are_undone_together_and_say_so(team, renamed, named):
    published = do(team, renamed, "publish")
    assert team.desk.ok("GET", f"/api/changes/{renamed}")["publishedBy"] == published
    undo_id = do(team, renamed if named == "the edit" else published, "undo", {"together": True})

    assert team.texts("pages/a") == team.texts("pages/b") == (PAGE, PAGE)
    listed = team.desk.ok("GET", "/api/content/pages")["items"]
    assert [each["hasUnpublishedChanges"] for each in listed] == [False, False]
    changes = team.desk.ok("GET", "/api/changes", limit=3)["items"]
    assert [each.get("undoneBy") for each in changes] == [None, undo_id, undo_id]
    assert changes[0]["title"] == "Undo: Replace “Acme” with “Zenith”"

    do(team, undo_id, "undo")
    assert team.texts("pages/a") == (RENAMED, RENAMED)
    assert "undoneBy" not in team.desk.ok("GET", f"/api/changes/{renamed}")


def test_so_is_an_edit_that_was_published_from_the_form(team, renamed):
    team.edit("pages/a", "10", "12", live=True)
    do(team, renamed, "undo", {"together": True})
    assert (team.texts("pages/a"), team.texts("pages/b")) == ((PAGE.replace("10", "12"),) * 2, (PAGE, PAGE))


def test_an_expired_card_is_renewed_against_the_site_as_it_is(team, clock):
    card = team.rename()
    clock.advance(3600)
    team.edit("pages/a", None, "\nAcme is old.\n")
    team.desk.ok("PUT", "/api/locks/pages/b", **COLLEAGUE)
    assert team.desk.confirm(card, **AUTHOR).status_code == 410
    renewed = renew(team, card)
    assert rejected_paths(renewed) == ["pages/b (en)"]
    team.desk.confirmed(renewed, **AUTHOR)
    assert team.texts("pages/a")[0] == RENAMED + "\nZenith is old.\n"


def test_a_renewed_rewrite_is_merged_with_what_came_in_between(team):
    card = team.desk.chat(update("pages/a", 2, body=PAGE.replace("10", "12")), **AUTHOR).last
    team.edit("pages/a", None, TODO)
    refused = team.desk.confirm(card, **AUTHOR).json()
    assert (refused["code"], refused["details"][0]["slug"]) == ("changed", "a")
    renewed = renew(team, card)
    team.desk.confirmed(renewed, **AUTHOR)
    assert team.texts("pages/a") == (PAGE.replace("10", "12") + TODO, PAGE)
    again = team.desk.send("POST", "/api/proposals/renew", {"token": renewed["pending"]["token"]}, **AUTHOR)
    assert again.json()["code"] == "already_applied"
