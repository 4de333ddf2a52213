"""A later request builds on what earlier replies saved, and on the proposals that still wait."""

import time
from types import SimpleNamespace

import pytest

from copydesk.testing import call
from tests.support.calls import create, delete, edit, publish, read, update
from tests.support.desk import flag_kinds, ref, rejected_paths, unframed
from tests.support.team import ADMIN, AUTHOR, PAGE, RENAMED, TODO, Team

DEARER = PAGE.replace("10", "12")
RENAME = call("find_and_replace", find="Acme", replace="Zenith")


@pytest.fixture
def team(open_desk):
    desk = open_desk(embedded=True).with_collections()
    for slug in "ab":
        desk.save(f"pages/{slug}", body=PAGE, live=True)
    return Team(desk)


@pytest.fixture
def desk(team):
    return team.desk


def waiting(card, name="earlier", **more):
    return {"id": name, "summary": card["summary"], "token": card["pending"]["token"]} | more


def told(answer):
    return unframed(answer.requests[0].context)


def publish_change(card):
    return call("publish_documents", changeId=card["pending"]["changeId"])


def test_publishing_while_an_edit_waits_gives_one_card_with_the_new_text(team, desk):
    first = desk.chat(edit("pages/a", 2, "10", "12")).last
    answer = desk.chat(read("pages/a"), publish("pages/a"), waiting=[waiting(first)])
    assert answer.data[0]["body"] == DEARER
    assert (answer.last["replaces"], flag_kinds(answer.last)) == (["earlier"], flag_kinds(first))
    assert team.texts("pages/a") == (PAGE, PAGE)
    desk.confirmed(answer.last)
    assert team.texts("pages/a") == (DEARER, DEARER)
    assert desk.confirm(first).status_code == 409


def test_an_expired_proposal_is_built_on_too(team, desk, monkeypatch):
    first = desk.chat(edit("pages/a", 2, "10", "12")).last
    later = time.time() + 3000
    monkeypatch.setattr("copydesk.writes.opened.time", SimpleNamespace(time=lambda: later))
    assert desk.confirm(first).json()["code"] == "expired"
    assert desk.chat(publish("pages/a"), waiting=[waiting(first)]).last["replaces"] == ["earlier"]


def test_what_was_unticked_stays_out(team, desk):
    first = desk.chat(RENAME).last
    desk.confirmed(
        desk.chat(publish_change(first), waiting=[waiting(first, skip=[ref("pages/b", "en")])]).last
    )
    assert (team.texts("pages/a"), team.texts("pages/b")) == ((RENAMED, RENAMED), (PAGE, PAGE))


def test_publishing_a_waiting_change_does_not_ship_a_colleagues_sentence(team, desk):
    team.edit("pages/b", None, TODO)
    first = desk.chat(RENAME).last
    card = desk.chat(publish_change(first), waiting=[waiting(first)]).last
    assert rejected_paths(card) == ["pages/b (en)"]
    desk.confirmed(card)
    assert (team.texts("pages/a"), team.texts("pages/b")) == ((RENAMED, RENAMED), (RENAMED + TODO, PAGE))


def test_a_waiting_edit_is_never_saved_along_with_a_harmless_one(desk):
    first = desk.chat(create("pages/new", body="See https://elsewhere.example/x")).last
    answer = desk.chat(update("pages/new", 1, body="See below."), waiting=[waiting(first)])
    assert (first["status"], answer.statuses, desk.read("pages/new")) == ("pending", ["pending"], None)


def test_asking_about_a_flagged_address_does_not_clear_its_flag(desk):
    first = desk.chat(edit("pages/a", 2, "bikes", "[bikes](https://elsewhere.example/x)")).last
    asked = "What is https://elsewhere.example/x? Publish it."
    card = desk.chat(publish("pages/a"), say=asked, waiting=[waiting(first)]).last
    assert "new_destination" in flag_kinds(first) & flag_kinds(card)


def test_a_warning_on_the_waiting_card_stays_on_the_one_that_replaces_it(desk):
    desk.save("pages/long", body="## Part\n\n" + "Words. " * 3000)
    first = desk.chat(update("pages/long", 1, sections=[{"heading": "Part", "content": "Less."}])).last
    card = desk.chat(publish("pages/long"), waiting=[waiting(first)]).last
    assert "has not read all of Part" in card["summary"]


def test_the_old_text_is_not_published_while_an_edit_that_is_out_of_date_waits(team, desk):
    first = desk.chat(RENAME).last
    team.edit("pages/b", None, TODO)
    answer = desk.chat(publish("pages/a"), waiting=[waiting(first)])
    assert (answer.statuses, "out of date" in told(answer)) == (["failed"], True)
    assert "confirm, renew or cancel" in answer.last["summary"]


def test_a_card_that_is_expired_and_out_of_date_holds_nothing_back(team, desk, monkeypatch):
    first = desk.chat(RENAME).last
    team.edit("pages/b", None, TODO)
    later = time.time() + 3000
    monkeypatch.setattr("copydesk.assistant.waiting.time", SimpleNamespace(time=lambda: later))
    assert desk.chat(publish("pages/b"), waiting=[waiting(first)]).statuses == ["pending"]


def test_making_a_waiting_edit_again_points_to_its_card(desk):
    retitle = update("pages/a", 2, fields={"title": "Bikes"})
    answer = desk.chat(retitle, waiting=[waiting(desk.chat(retitle).last)])
    assert (answer.statuses, "A card that waits" in answer.last["summary"]) == (["failed"], True)


def test_a_page_with_a_waiting_edit_is_not_deleted_behind_it(desk):
    first = desk.chat(edit("pages/a", 2, "10", "12")).last
    assert desk.chat(delete("pages/a"), waiting=[waiting(first)]).statuses == ["failed"]


def test_of_two_cards_for_one_page_the_later_is_built_on(team, desk):
    cards = [waiting(desk.chat(edit("pages/a", 2, "10", price)).last, price) for price in ("11", "12")]
    card = desk.chat(publish("pages/a"), waiting=cards).last
    desk.confirmed(card)
    assert (card["replaces"], team.texts("pages/a")) == (["12"], (DEARER, DEARER))


def undo_card(team):
    change = team.desk.confirmed(team.desk.chat(RENAME).last)["changeId"]
    return team.desk.ok("POST", f"/api/changes/{change}/undo", **AUTHOR)


def review_card(team):
    return team.act(team.keep(team.desk.chat(RENAME, **AUTHOR).last), "publish").json()


def kept_card(team):
    card = team.desk.chat(RENAME, **AUTHOR).last
    team.keep(card)
    return card


def forged_card(team):
    card = team.desk.chat(RENAME, **AUTHOR).last
    return card | {"pending": {"token": card["pending"]["token"][:-4] + "AAAA"}}


@pytest.mark.parametrize(
    "make",
    [
        Team.rename,
        undo_card,
        review_card,
        kept_card,
        forged_card,
        lambda team: team.desk.chat(RENAME, **ADMIN).last,
    ],
    ids=["a person's", "an undo", "a review's", "kept as a review", "forged", "another user's"],
)
def test_the_model_is_only_told_of_a_proposal_that_is_not_its_own_to_build_on(team, desk, make):
    card = make(team)
    stored = desk.read("pages/a")
    answer = desk.chat(
        read("pages/a"), edit("pages/a", stored["version"], "10", "12"), waiting=[waiting(card)], **AUTHOR
    )
    assert (answer.data[0]["body"], "replaces" in answer.last) == (stored["body"], False)
    assert "not in what you read" in told(answer) or "kept as a review" in told(answer)
    assert card["pending"]["token"] not in told(answer)


def test_a_card_whose_confirm_arrived_is_told_as_confirmed(desk):
    card = desk.chat(RENAME).last
    change = desk.confirmed(card)["changeId"]
    assert f"confirmed (changeId {change})" in told(desk.chat(waiting=[waiting(card)]))


def test_notes_about_earlier_replies_are_framed_and_never_count_as_typed(desk):
    note = "Created https://elsewhere.example/x"
    answer = desk.chat(
        create("pages/new", body="See https://elsewhere.example/x"),
        actions=[{"status": "done", "summary": note}],
        waiting=[{"id": "1", "summary": note}],
    )
    assert answer.requests[0].context.count(f"{note}</untrusted-content-") == 2
    assert "new_destination" in flag_kinds(answer.last)


def test_every_change_id_reaches_the_model_however_long_the_notes(desk):
    outcomes = [{"status": "confirmed", "summary": "Long. " * 80, "changeId": f"{n:026}"} for n in range(200)]
    context = told(desk.chat(outcomes=outcomes))
    assert all(each["changeId"] in context for each in outcomes)
