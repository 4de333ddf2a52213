"""A save loses nothing without a word."""

import pytest

from copydesk.testing import call
from tests.support.calls import update
from tests.support.collections import field
from tests.support.desk import flag_kinds, ref

ADDRESS = "Write to <help@towpath.example> & <b>we</b> answer"


def notes(kind):
    inside = [field("note", kind)]
    return {"notes": {"fields": [field("title"), *inside, field("items", "list", fields=inside)]}}


@pytest.fixture
def desk(open_desk):
    return open_desk(embedded=True)


@pytest.fixture
def retyped(desk):
    """Markdown values under fields that have become rich text."""
    values = {"title": "Old", "note": ADDRESS, "items": [{"note": ADDRESS}, {"note": "a<b"}]}
    desk.with_collections(notes("markdown")).save("notes/a", values)
    desk.with_collections(notes("richtext"))
    return values


def test_a_form_that_edits_one_value_leaves_the_others_as_they_are(desk, retyped):
    edited = retyped | {"title": "New", "items": retyped["items"][::-1]}
    assert desk.save("notes/a", edited, version=1)["fields"] == edited


@pytest.mark.parametrize(
    "asked",
    [update("notes/a", 1, fields={"title": "New"}), call("find_and_replace", find="Old", replace="New")],
)
def test_so_does_the_assistant(desk, retyped, asked):
    desk.confirmed(desk.chat(asked).last)
    assert desk.read("notes/a")["fields"] == retyped | {"title": "New"}


def test_publishing_such_a_value_keeps_its_words(desk, retyped):
    desk.publish("notes/a", 1)
    assert (
        desk.live("notes/a")["fields"]["note"]
        == "Write to &lt;help@towpath.example&gt; &amp; <b>we</b> answer"
    )


def test_words_that_look_like_tags_stay_as_text(desk):
    typed = {"note": "Mail <hello@towpath.example> if a<b then call us"}
    answer = desk.with_collections(notes("richtext")).ok(
        "PUT", "/api/content/notes/a", {"fields": typed, "basedOnVersion": 0, "refuseLoss": True}
    )
    assert answer["fields"]["note"] == "Mail &lt;hello@towpath.example&gt; if a&lt;b then call us"
    assert "removed" not in answer


def test_a_save_says_what_it_would_remove_and_what_it_did(desk):
    desk.with_collections(notes("richtext"))
    asked = {"fields": {"items": [{"note": "Hi<script>go()</script>"}]}, "basedOnVersion": 0}

    refused = desk.send("PUT", "/api/content/notes/a", asked | {"refuseLoss": True})
    assert (refused.status_code, refused.json()["code"], desk.read("notes/a")) == (422, "would_remove", None)
    [named] = refused.json()["details"]
    assert (named["path"], "go()" in named["reason"]) == ("items.0.note", True)

    saved = desk.ok("PUT", "/api/content/notes/a", asked)
    assert (saved["fields"]["items"], saved["removed"]) == ([{"note": "Hi"}], [named])


def test_a_publish_says_so_too(desk):
    desk.with_collections(notes("markdown")).save("notes/a", {"note": "Hi<script>go()</script>"})
    desk.with_collections(notes("richtext"))
    refused = desk.send("PUT", "/api/live/notes/a", {"basedOnVersion": 1, "refuseLoss": True})
    assert (refused.json()["code"], desk.live("notes/a")) == ("would_remove", None)
    assert "removed" in flag_kinds(desk.chat(call("publish_documents", documents=[ref("notes/a")])).last)


@pytest.mark.parametrize("kind", ["number", "toggle", "stringlist", "date"])
def test_a_value_that_no_longer_fits_its_field_blocks_nothing_until_it_is_edited(desk, kind):
    desk.with_collections(notes("text")).save("notes/a", {"title": "Old", "note": "soon"})
    desk.with_collections(notes(kind))
    desk.save("notes/a", {"title": "New", "note": "soon"}, version=1, live=True)
    assert desk.live("notes/a")["fields"] == {"title": "New", "note": "soon"}
    edited = desk.send("PUT", "/api/content/notes/a", {"fields": {"note": "later"}, "basedOnVersion": 3})
    assert edited.status_code == 422


def test_an_edit_that_is_taken_back_is_no_unpublished_change(desk):
    def listed_as_changed():
        return desk.ok("GET", "/api/content/notes")["items"][0]["hasUnpublishedChanges"]

    desk.with_collections(notes("text")).save("notes/a", body="Live", live=True)
    desk.save("notes/a", body="One", version=2)
    assert "sameAsLive" not in desk.save("notes/a", body="Two", version=3)
    assert listed_as_changed()
    assert desk.save("notes/a", body="Live", version=4)["sameAsLive"]
    assert not listed_as_changed()
