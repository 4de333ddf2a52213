"""With approvals set, nothing goes live that another person has not approved."""

import pytest

from copydesk.testing import call
from tests.support.calls import delete, publish
from tests.support.collections import COLLECTIONS, field
from tests.support.desk import ref
from tests.support.team import ADMIN, AUTHOR, COLLEAGUE, PAGE, RENAMED, Team

A = [ref("pages/a")]
RENAME_TITLE = {
    "collection": "pages",
    "definition": COLLECTIONS["pages"] | {"fields": [field("name")]},
    "renames": [{"path": "title", "to": "name"}],
}


def visible(team):
    return team.desk.live("pages/a"), team.desk.send("GET", "/llms.txt").text


def latest_change(team, offset=0):
    return team.desk.ok("GET", "/api/changes", offset=offset)["items"][0]["id"]


@pytest.mark.parametrize(
    ("method", "route", "body"),
    [
        ("PUT", "/api/live/pages/a", {"basedOnVersion": 3}),
        ("DELETE", "/api/live/pages/a", None),
        ("DELETE", "/api/content/pages/a", None),
    ],
)
def test_no_route_changes_what_is_live(strict, method, route, body):
    strict.edit("pages/a", "10", "12")
    before = visible(strict)
    answer = strict.desk.send(method, route, body)
    assert (answer.status_code, answer.json()["code"], visible(strict)) == (403, "approval_required", before)


CARDS = {
    "publish by chat": lambda team: team.desk.chat(publish("pages/a")).last,
    "delete by chat": lambda team: team.desk.chat(delete("pages/a")).last,
    "llms.txt": lambda team: team.desk.chat(call("regenerate_llms_txt", summary="Bikes.")).last,
    "publish a change": lambda team: team.desk.ok("POST", f"/api/changes/{latest_change(team)}/publish"),
    "undo a publish": lambda team: team.desk.ok("POST", f"/api/changes/{latest_change(team, 3)}/undo"),
    "unpublish": lambda team: team.desk.ok("POST", "/api/proposals/unpublish", {"documents": A}),
    "delete": lambda team: team.desk.ok("POST", "/api/proposals/delete", {"documents": A}),
    "rename a field": lambda team: team.desk.ok("POST", "/api/proposals/schema", RENAME_TITLE),
}


@pytest.mark.parametrize("kind", CARDS)
def test_no_proposal_does_until_it_is_a_review_that_is_approved(strict, kind):
    strict.edit("pages/a", "10", "12")
    before = visible(strict)
    card = CARDS[kind](strict)
    renewed = strict.desk.ok("POST", "/api/proposals/renew", {"token": card["pending"]["token"]})
    for each in (card, renewed):
        assert each["pending"]["needsApproval"]
        assert strict.desk.confirm(each).json()["code"] == "approval_required"
    review = strict.keep(card, ADMIN)
    assert strict.act(review, "publish", ADMIN).json()["code"] == "approval_required"
    assert visible(strict) == before

    strict.publish(strict.approve(review), ADMIN)
    assert visible(strict) != before


def test_a_token_from_before_approvals_were_set_is_refused_too(team, strict):
    card = team.act(team.keep(team.rename()), "publish").json()
    assert strict.desk.confirm(card, **AUTHOR).json()["code"] == "approval_required"
    assert strict.texts("pages/a") == (PAGE, PAGE)


def test_drafts_need_no_approval(strict):
    strict.desk.confirmed(strict.rename(), **AUTHOR)
    strict.desk.save("pages/new")
    strict.desk.ok("DELETE", "/api/content/pages/new")
    assert strict.texts("pages/a") == (RENAMED, PAGE)


def test_an_approval_is_another_persons_and_counts_once(team, open_desk):
    two = Team(open_desk(embedded=True, REVIEW_APPROVALS=2))
    review = two.keep(two.rename())
    for who in (AUTHOR, {"role": "admin", "email": AUTHOR["email"].upper()}, {"role": "viewer"}):
        assert two.act(review, "approve", who).status_code == 403
    two.approve(review)
    assert (two.approve(review)["status"], two.act(review, "publish").status_code) == ("open", 403)
    assert two.approve(review, ADMIN)["status"] == "approved"
    two.publish(review)


def test_changing_what_it_ships_voids_approvals_and_waiting_cards(strict):
    first = strict.approve(strict.keep(strict.rename(), skip=[ref("pages/b")]))
    card = strict.act(first, "publish").json()
    retitled = strict.desk.ok("PATCH", f"/api/reviews/{first['id']}", {"revision": 1, "title": "Better"})
    assert (retitled["revision"], retitled["status"]) == (1, "approved")

    second = strict.leave_out(first, who=AUTHOR)
    assert (second["revision"], second["approvals"], second["status"]) == (2, [], "open")
    assert strict.act(first, "approve", COLLEAGUE).status_code == 409
    strict.approve(second)
    assert strict.desk.confirm(card, **AUTHOR).status_code == 409
    assert strict.texts("pages/a") == (PAGE, PAGE)


def test_a_confirm_cannot_ship_only_a_part_of_what_was_approved(strict):
    card = strict.act(strict.approve(strict.keep(strict.rename())), "publish").json()
    assert strict.desk.confirm(card, skip=A, **AUTHOR).status_code == 400


def test_an_approved_undo_takes_a_review_back(strict):
    change_id = strict.publish(strict.approve(strict.keep(strict.rename())))["changeId"]
    card = strict.desk.ok("POST", f"/api/changes/{change_id}/undo", **AUTHOR)
    undo_id = strict.publish(strict.approve(strict.keep(card)))["changeId"]
    assert strict.texts("pages/a") == strict.texts("pages/b") == (PAGE, PAGE)
    assert strict.desk.ok("GET", f"/api/changes/{change_id}")["undoneBy"] == undo_id


def test_bringing_back_a_deleted_draft_by_review_does_not_publish_it(strict):
    strict.desk.save("pages/secret", body=PAGE)
    strict.desk.ok("DELETE", "/api/content/pages/secret")
    card = strict.desk.ok("POST", f"/api/changes/{latest_change(strict)}/undo")
    strict.publish(strict.approve(strict.keep(card, ADMIN)), ADMIN)
    assert strict.texts("pages/secret") == (PAGE, None)
