import pytest

from copydesk.testing import call
from tests.support.calls import delete, publish, update
from tests.support.desk import flag_kinds, rejected_paths


def latest_change(desk):
    return desk.ok("GET", "/api/changes")["items"][0]["id"]


def undo(desk, change_id, **who):
    return desk.ok("POST", f"/api/changes/{change_id}/undo", **who)


def texts(desk, name):
    return tuple(document and document["body"] for document in (desk.read(name), desk.live(name)))


@pytest.fixture
def renamed(desk):
    for slug in "ab":
        desk.save(f"pages/{slug}", body="Old", live=True)
    card = desk.chat(call("find_and_replace", find="Old", replace="New"), role="editor").last
    return desk.confirmed(card, role="editor")["changeId"]


def test_a_change_records_who_asked_how_and_the_versions(desk, renamed):
    change = desk.ok("GET", f"/api/changes/{renamed}")
    assert desk.ok("GET", "/api/changes", limit=1) == {"items": [change], "hasMore": True}
    assert (change["changedBy"], change["source"]) == ("editor:editor@example.com via assistant", "ai")
    assert [(each["slug"], each["version"]) for each in change["documents"]] == [("a", 3), ("b", 3)]
    assert desk.send("POST", "/api/changes/nope/undo").status_code == 404


def test_undo_is_a_proposal_that_leaves_alone_what_was_edited_since(desk, renamed):
    desk.publish("pages/a", 3)
    desk.save("pages/b", body="Mine", version=3)
    card = undo(desk, renamed, role="editor")
    assert (card["pending"]["kind"], rejected_paths(card)) == ("undo", ["pages/b (en)"])
    assert texts(desk, "pages/a") == ("New", "New")
    desk.confirmed(card, role="editor")
    assert (texts(desk, "pages/a"), texts(desk, "pages/b")) == (("Old", "New"), ("Mine", "Old"))


@pytest.mark.parametrize("order", [1, -1])
def test_an_edit_and_its_publish_can_be_undone_in_either_order(desk, renamed, order):
    published = desk.confirmed(desk.chat(call("publish_documents", changeId=renamed)).last)["changeId"]
    assert texts(desk, "pages/b") == ("New", "New")
    for change_id in [published, renamed][::order]:
        desk.confirmed(undo(desk, change_id))
    assert texts(desk, "pages/b") == ("Old", "Old")


def test_undoing_a_publish_shows_the_live_difference_and_respects_a_later_edit(desk, renamed):
    published = desk.confirmed(desk.ok("POST", f"/api/changes/{renamed}/publish"))["changeId"]
    desk.save("pages/b", body="Mine", version=4)
    card = undo(desk, published)
    assert [(each["body"]["before"], each["body"]["after"]) for each in card["changes"]] == [("New", "Old")]
    assert rejected_paths(card) == ["pages/b (en)"]


def test_undoing_a_deletion_needs_an_admin_and_brings_back_draft_and_live(desk):
    desk.save("pages/a", body="Live", live=True)
    desk.save("pages/a", body="Draft", version=2)
    deletion = desk.confirmed(desk.chat(delete("pages/a")).last)["changeId"]
    assert desk.send("POST", f"/api/changes/{deletion}/undo", role="editor").status_code == 403
    undone = desk.confirmed(undo(desk, deletion))["changeId"]
    assert texts(desk, "pages/a") == ("Draft", "Live")
    desk.confirmed(undo(desk, undone))
    assert texts(desk, "pages/a") == (None, None)


def test_undoing_a_first_publish_unpublishes_and_undoing_a_create_deletes(desk):
    desk.save("pages/a", body="Text")
    created = latest_change(desk)
    desk.publish("pages/a", 1)
    card = undo(desk, latest_change(desk), role="editor")
    assert (card["pending"]["destructive"], card["changes"][0]["status"]["after"]) == (True, "draft")
    desk.confirmed(card, role="editor")
    assert texts(desk, "pages/a") == ("Text", None)
    assert desk.send("POST", f"/api/changes/{created}/undo", role="editor").status_code == 403
    desk.confirmed(undo(desk, created))
    assert texts(desk, "pages/a") == (None, None)


def test_what_the_assistant_saved_at_once_can_be_undone_but_not_by_the_model(desk):
    desk.save("pages/a")
    answer = desk.chat(update("pages/a", 1, body="Filled"))
    assert not [
        spec.name for spec in answer.requests[0].tools if "undo" in spec.name or "restore" in spec.name
    ]
    filled = latest_change(desk)
    desk.confirmed(undo(desk, filled))
    assert texts(desk, "pages/a") == ("", None)
    assert "pending" not in undo(desk, filled)


def test_the_publish_of_drafts_can_be_undone_after_their_edit(desk):
    desk.save("pages/secret", body="Old secret")
    desk.save("pages/ahead", body="Old and live.\n", live=True)
    desk.save("pages/ahead", body="Old and live.\n\nUnfinished.\n", version=2)
    renamed = desk.confirmed(desk.chat(call("find_and_replace", find="Old", replace="New")).last)["changeId"]
    published = desk.confirmed(desk.ok("POST", f"/api/changes/{renamed}/publish"))["changeId"]
    card = undo(desk, renamed)
    assert "is live in 2 documents" in card["summary"]
    desk.confirmed(card)
    desk.confirmed(undo(desk, published))
    assert (texts(desk, "pages/secret"), texts(desk, "pages/ahead")) == (
        ("Old secret", None),
        ("Old and live.\n\nUnfinished.\n", "Old and live.\n"),
    )


def test_undoing_a_publish_never_puts_an_unpublished_page_back_online(desk):
    desk.save("pages/a", body="One", live=True)
    desk.save("pages/a", body="Two", version=2, live=True)
    published = latest_change(desk)
    desk.ok("DELETE", "/api/live/pages/a")
    card = undo(desk, published)
    assert ("pending" in card, "unpublished since" in card["rejected"][0]["reason"]) == (False, True)


def test_changes_are_listed_in_the_order_that_they_were_applied(desk):
    desk.save("pages/a", body="Old")
    card = desk.chat(update("pages/a", 1, body="New")).last
    desk.save("pages/b")
    assert desk.confirmed(card)["changeId"] == latest_change(desk)


def test_what_nobody_confirmed_is_remembered_with_its_version(desk):
    def marked():
        return "unconfirmed" in flag_kinds(desk.chat(publish("pages/a")).last)

    desk.save("pages/a")
    desk.chat(update("pages/a", 1, body="Filled"))
    filled = latest_change(desk)
    desk.ok("DELETE", "/api/content/pages/a")
    desk.confirmed(undo(desk, latest_change(desk)))
    assert marked()
    desk.confirmed(undo(desk, filled))
    assert not marked()
