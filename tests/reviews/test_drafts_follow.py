"""A draft that a review was made from neither takes the review back nor gets its text twice."""

import pytest

from tests.support.desk import ref
from tests.support.team import AUTHOR, COLLEAGUE, PAGE, TODO

both_kinds = pytest.mark.parametrize("kind", ["documents", "changeId"])


def review_of_last_save(team, kind):
    change = team.desk.ok("GET", "/api/changes")["items"][0]
    source = [ref("pages/a")] if kind == "documents" else change["id"]
    return team.desk.ok("POST", "/api/reviews", {"title": "The price", kind: source}, **AUTHOR)


def resolve(team, review, choice):
    choices = {clash["place"]: choice for clash in team.documents(review)["a"]["conflicts"]}
    return team.act(review, "resolve", ref=ref("pages/a"), choices=choices)


@both_kinds
def test_a_draft_that_has_lost_the_edit_gets_it_back(team, kind):
    team.edit("pages/a", "10", "12")
    review = review_of_last_save(team, kind)
    team.edit("pages/a", "12", "10")
    team.edit("pages/a", None, TODO)
    team.publish(review)
    assert team.texts("pages/a") == (PAGE.replace("10", "12") + TODO, PAGE.replace("10", "12"))


@both_kinds
def test_a_paragraph_that_was_rewritten_since_is_not_put_beside_its_replacement(team, kind):
    team.edit("pages/a", None, "\nWe ship on Monday.\n")
    review = review_of_last_save(team, kind)
    team.edit("pages/a", "We ship on Monday.", "Delivery takes a week.")
    team.publish(review)
    assert team.texts("pages/a") == (PAGE + "\nDelivery takes a week.\n", PAGE + "\nWe ship on Monday.\n")


@both_kinds
@pytest.mark.parametrize("unpublished", ["", TODO])
@pytest.mark.parametrize(
    ("choice", "price"), [("ours", "12"), ("theirs", "20"), ("They cost 15 euros.", "15")]
)
def test_the_draft_gets_what_was_decided(team, kind, unpublished, choice, price):
    team.edit("pages/a", "10", "12")
    review = review_of_last_save(team, kind)
    team.edit("pages/a", "12", "20", live=True)
    team.edit("pages/a", None, unpublished)
    team.publish(resolve(team, review, choice).json())
    assert team.texts("pages/a") == (PAGE.replace("10", price) + unpublished, PAGE.replace("10", price))


@pytest.mark.parametrize("text", ["soon", '"soon"'])
def test_a_text_that_its_field_cannot_hold_is_refused_and_the_place_stays_open(team, text):
    team.desk.save("pages/a", {"title": "A title", "rank": 1}, version=2, **AUTHOR)
    review = review_of_last_save(team, "documents")
    team.desk.save("pages/a", {"title": "A title", "rank": 2}, version=3, live=True, **COLLEAGUE)
    assert resolve(team, review, text).status_code == 422
    team.publish(resolve(team, review, "3").json())
    assert team.desk.live("pages/a")["fields"]["rank"] == 3
