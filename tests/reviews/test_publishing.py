"""A review ships its own edits and no one else's, merged into what is live now."""

import pytest

from copydesk.testing import call
from tests.support.calls import publish, update
from tests.support.desk import flag_kinds, ref
from tests.support.team import ADMIN, AUTHOR, COLLEAGUE, PAGE, RENAMED, TODO, Team


def test_a_review_changes_nothing_and_outlives_its_token_and_a_restart(team, open_desk, clock):
    card = team.rename()
    clock.advance(30 * 86_400)
    review = team.keep(card)
    assert (review["status"], review["revision"], review["author"]) == ("open", 1, AUTHOR["email"])
    assert team.keep(card)["id"] == review["id"]
    assert (team.texts("pages/a"), team.desk.read("pages/a")["version"]) == ((PAGE, PAGE), 2)

    later = Team(open_desk(embedded=True))
    published = later.publish(review)
    assert later.texts("pages/a") == later.texts("pages/b") == (RENAMED, RENAMED)
    assert (later.again(review)["status"], later.again(review)["changeId"]) == (
        "published",
        published["changeId"],
    )
    assert later.act(review, "publish").status_code == 409


def test_only_its_asker_can_keep_a_proposal_and_not_once_it_is_applied(team):
    card = team.rename()
    asked = {"title": "Mine", "token": card["pending"]["token"]}
    assert team.desk.send("POST", "/api/reviews", asked, **COLLEAGUE).status_code == 403
    team.desk.confirmed(card, **AUTHOR)
    assert team.desk.send("POST", "/api/reviews", asked, **AUTHOR).json()["code"] == "already_applied"


@pytest.mark.parametrize("when", ["before the proposal", "before it is kept", "afterwards"])
def test_a_colleagues_sentence_stays_in_the_draft(team, when):
    def at(moment):
        if moment == when:
            team.edit("pages/a", None, TODO)

    at("before the proposal")
    card = team.rename()
    at("before it is kept")
    review = team.keep(card)
    at("afterwards")
    assert "draft_ahead" in flag_kinds(team.documents(review)["a"])
    team.publish(review)
    assert team.texts("pages/a") == (RENAMED + TODO, RENAMED)
    team.desk.publish("pages/a", team.desk.read("pages/a")["version"])
    assert team.texts("pages/a") == (RENAMED + TODO, RENAMED + TODO)


def test_an_edit_of_unpublished_text_or_of_an_unpublished_page_stays_a_draft(team):
    team.edit("pages/a", None, "\nAcme has a secret.\n")
    team.desk.save("pages/secret", body=PAGE)
    review = team.keep(team.rename())
    assert "stays_draft" in flag_kinds(team.documents(review)["secret"])
    team.publish(review)
    assert team.texts("pages/a") == (RENAMED + "\nZenith has a secret.\n", RENAMED)
    assert team.texts("pages/secret") == (RENAMED, None)


def test_what_was_published_meanwhile_stays_and_one_undo_takes_the_review_back(team):
    review = team.keep(team.rename())
    team.edit("pages/a", "10", "12", live=True)
    team.edit("pages/b", None, TODO)
    change_id = team.publish(review)["changeId"]
    assert team.texts("pages/a") == (RENAMED.replace("10", "12"),) * 2

    team.edit("pages/a", "bikes", "tandems", live=True)
    team.desk.confirmed(team.desk.ok("POST", f"/api/changes/{change_id}/undo"))
    assert team.texts("pages/a") == (PAGE.replace("10", "12").replace("bikes", "tandems"),) * 2
    assert team.texts("pages/b") == (PAGE + TODO, PAGE)


@pytest.mark.parametrize(("choice", "name"), [("ours", "Zenith"), ("theirs", "Apex")])
def test_a_conflict_is_named_and_can_be_resolved(team, choice, name):
    review = team.keep(team.rename())
    team.edit("pages/a", "Acme makes", "Apex makes", live=True)
    refused = team.act(review, "publish")
    assert (refused.status_code, "pages/a (en)" in refused.json()["error"]) == (409, True)
    documents = team.documents(review)
    assert [each["state"] for each in documents.values()] == ["conflict", "ready"]

    choices = {clash["place"]: choice for clash in documents["a"]["conflicts"]}
    resolved = team.act(review, "resolve", COLLEAGUE, ref=ref("pages/a"), choices=choices).json()
    assert (resolved["revision"], team.act(resolved, "approve", COLLEAGUE).status_code) == (2, 403)
    team.publish(resolved)
    assert team.texts("pages/a") == (RENAMED.replace("Zenith makes", f"{name} makes"),) * 2


@pytest.mark.parametrize("route", ["/api/content/pages/a", "/api/live/pages/a"])
def test_a_page_that_was_taken_down_is_a_conflict_that_can_be_left_out(team, route):
    review = team.keep(team.rename())
    team.desk.ok("DELETE", route)
    before = team.texts("pages/a")
    assert team.documents(review)["a"]["state"] == "conflict"
    review = team.leave_out(review, "pages/a")
    assert team.documents(review)["a"]["state"] == "left_out"
    team.publish(review)
    assert (team.texts("pages/a"), team.texts("pages/b")) == (before, (RENAMED, RENAMED))


def test_a_change_of_drafts_is_kept_without_what_others_saved_around_it(team):
    team.edit("pages/b", None, TODO)
    change_id = team.desk.confirmed(team.rename(), **AUTHOR)["changeId"]
    team.edit("pages/a", "Zenith makes", "Apex makes")
    review = team.desk.ok("POST", "/api/reviews", {"title": "Rename", "changeId": change_id}, **AUTHOR)
    team.publish(review)
    assert team.texts("pages/a") == (RENAMED.replace("Zenith makes", "Apex makes"), RENAMED)
    assert team.texts("pages/b") == (RENAMED + TODO, RENAMED)


def test_drafts_are_kept_as_they_were_when_the_review_was_asked_for(team):
    team.edit("pages/a", "10", "12")
    team.desk.save("pages/new", body="New.\n")
    asked = {"title": "Prices", "documents": [ref("pages/a"), ref("pages/b"), ref("pages/new")]}
    review = team.desk.ok("POST", "/api/reviews", asked, **AUTHOR)
    team.edit("pages/new", None, TODO)
    assert list(team.documents(review)) == ["a", "new"]
    team.publish(review)
    assert team.texts("pages/a") == (PAGE.replace("10", "12"),) * 2
    assert team.texts("pages/new") == ("New.\n" + TODO, "New.\n")


def test_a_proposed_new_page_and_a_folded_publish_can_be_kept(team):
    new = call("create_draft", **ref("pages/new"), fields={"title": "New"}, body="See https://other.example/")
    for calls in ([new], [update("pages/a", 2, body="Shorter.\n"), publish("pages/a")]):
        team.publish(team.keep(team.desk.chat(*calls, **AUTHOR).last))
    assert team.texts("pages/new") == ("See https://other.example/",) * 2
    assert team.texts("pages/a") == ("Shorter.\n",) * 2


def test_a_deletion_needs_an_admin_and_yields_to_a_later_edit(team):
    card = team.desk.ok("POST", "/api/proposals/delete", {"documents": [ref("pages/a"), ref("pages/b")]})
    review = team.keep(card, ADMIN)
    team.edit("pages/b", None, TODO)
    assert team.documents(review)["b"]["state"] == "conflict"
    review = team.leave_out(review, "pages/b")
    assert team.act(review, "publish", AUTHOR).status_code == 403
    team.publish(review, ADMIN)
    assert (team.texts("pages/a"), team.texts("pages/b")) == ((None, None), (PAGE + TODO, PAGE))


def test_two_cards_for_one_review_publish_it_once(team):
    review = team.keep(team.rename())
    first, second = (team.act(review, "publish", who).json() for who in (AUTHOR, COLLEAGUE))
    team.desk.confirmed(first, **AUTHOR)
    assert team.desk.confirm(second, **COLLEAGUE).status_code == 409
    assert team.desk.read("pages/a")["version"] == 3


def test_an_edit_that_is_live_already_adds_no_version(team):
    review = team.keep(team.rename())
    team.edit("pages/a", "Acme", "Zenith", live=True)
    results = team.publish(review)["results"]
    assert ([each["status"] for each in results], team.desk.read("pages/a")["version"]) == (
        ["skipped", "done"],
        4,
    )


def test_comments_are_on_the_whole_or_on_one_document(team):
    route = f"/api/reviews/{team.keep(team.rename())['id']}/comments"
    team.desk.ok("POST", route, {"text": "Fine <b>by</b> me."}, role="viewer")
    team.desk.ok("POST", route, {"text": "Not here.", "ref": ref("pages/b")}, **COLLEAGUE)
    assert team.desk.send("POST", route, {"text": "Where?", "ref": ref("pages/c")}).status_code == 400
    comments = team.desk.ok("GET", route, role="viewer")["items"]
    assert [(each["author"], each["text"], each.get("ref")) for each in comments] == [
        ("viewer@example.com", "Fine <b>by</b> me.", None),
        (COLLEAGUE["email"], "Not here.", ref("pages/b", "en")),
    ]


def test_reviews_are_listed_by_status_and_a_closed_one_cannot_be_published(team):
    closed, approved, waiting = (team.keep(team.rename(replace=name)) for name in "XYZ")
    card = team.act(closed, "publish").json()
    team.desk.ok("DELETE", f"/api/reviews/{closed['id']}", **AUTHOR)
    team.approve(approved)

    def listed(**query):
        return [each["id"] for each in team.desk.ok("GET", "/api/reviews", **query)["items"]]

    assert listed() == [waiting["id"], approved["id"], closed["id"]]
    assert [listed(status=each) for each in ("open", "approved", "closed")] == [[each] for each in listed()]
    assert team.desk.confirm(card, **AUTHOR).status_code == 409
    assert team.texts("pages/a") == (PAGE, PAGE)


def test_reviews_can_be_listed_by_whether_they_are_finished(team):
    closed = team.keep(team.rename())
    waiting = team.keep(team.rename("bikes", "cycles"))
    team.desk.ok("DELETE", f"/api/reviews/{closed['id']}")

    for finished, review in (("true", closed), ("false", waiting)):
        listed = team.desk.ok("GET", "/api/reviews", finished=finished)["items"]
        assert [each["id"] for each in listed] == [review["id"]]


def test_text_that_was_published_while_the_review_waited_gets_its_edit_too(team):
    team.desk.save("pages/new", body=PAGE)
    team.desk.save("pages/later", body="Bells ring.\n", live=True)
    team.edit("pages/later", None, "\nAcme sells them.\n")
    review = team.keep(team.rename())
    team.desk.publish("pages/new", 1)
    team.desk.publish("pages/later", 3)
    team.publish(review)
    assert team.texts("pages/new") == (RENAMED, RENAMED)
    assert team.texts("pages/later") == ("Bells ring.\n\nZenith sells them.\n",) * 2


@pytest.mark.parametrize(("action", "after"), [("unpublish", "draft"), ("delete", "deleted")])
def test_a_published_review_still_says_that_it_took_a_page_away(team, action, after):
    card = team.desk.ok("POST", f"/api/proposals/{action}", {"documents": [ref("pages/a")]}, **ADMIN)
    review = team.keep(card, who=ADMIN)
    team.publish(review, who=ADMIN)
    page = team.documents(review)["a"]
    assert page["status"] == {"before": "published", "after": after}
    assert ("body" in page) == (action == "delete")


def test_a_published_review_still_says_that_it_put_a_page_online(team):
    team.desk.save("pages/new", body=PAGE, **AUTHOR)
    review = team.desk.ok("POST", "/api/reviews", {"title": "New", "documents": [ref("pages/new")]}, **AUTHOR)
    team.publish(review)
    assert team.documents(review)["new"]["status"] == {"before": "draft", "after": "published"}
