import pytest

from copydesk.changes.merge import merge_content
from copydesk.content.document import Content
from copydesk.content.fields import Collection
from copydesk.errors import Invalid
from tests.support.collections import COLLECTIONS

FIELDS = Collection.parse("landing", COLLECTIONS["landing"]).fields
PRICE = {"question": "What does it cost?", "answer": "It costs 49 a month."}
POST = {"question": "How long is shipping?", "answer": "Three days in Europe."}
HELP = {"question": "Who can help?", "answer": "Write to us."}


def merge(name, base, ours, theirs, choices=None):
    versions = (Content({name: value}) for value in (base, ours, theirs))
    content, clashes = merge_content(*versions, FIELDS, choices or {})
    return content.fields.get(name), clashes


def note(name, text):
    return {"type": "note", "id": name, "text": text}


def test_fields_body_and_seo_merge_by_path_in_their_key_order():
    base = Content({"title": "Our red car", "layout": "wide"}, "One.\n\nTwo.", {"type": "Article"})
    ours = Content(
        {"title": "Our blue car", "tags": ["a"], "layout": "wide"},
        "Uno.\n\nTwo.",
        {"type": "Article", "properties": {"name": "Car"}},
    )
    theirs = Content({"layout": "narrow", "title": "The red car"}, "One.\n\nDos.", {"type": "Product"})
    content, clashes = merge_content(base, ours, theirs, FIELDS)
    assert list(content.fields.items()) == [("layout", "narrow"), ("title", "The blue car"), ("tags", ["a"])]
    assert (content.body, clashes) == ("Uno.\n\nDos.", [])
    assert content.seo == {"type": "Product", "properties": {"name": "Car"}}


@pytest.mark.parametrize("name", ["anchor", "layout", "undescribed"])
def test_a_string_that_is_not_prose_is_one_value(name):
    value, [clash] = merge(name, "a b c", "X b c", "a b Y")
    assert (value, clash.path, clash.ours) == ("a b Y", name, "X b c")


def test_own_text_for_a_number_is_json():
    _, [clash] = merge("rank", 1, True, 3)
    assert (clash.base, clash.ours, clash.theirs) == ("1", "true", "3")
    assert merge("rank", 1, True, 3, {clash.place: "4"}) == (4, [])
    with pytest.raises(Invalid, match="rank is not text"):
        merge("rank", 1, True, 3, {clash.place: "four"})


def test_a_string_list_merges_by_item():
    assert merge("tags", ["a", "b"], ["b", "c", "d"], ["a", "b", "d", "e"]) == (["b", "d", "e", "c"], [])
    value, [clash] = merge("tags", ["a", "49"], ["a", "59"], ["a", "48"])
    assert (value, clash.path) == (["a", "48"], "tags.1")


def test_an_edit_follows_its_item_or_block():
    cheaper = PRICE | {"answer": "It costs 39 a month."}
    asked = {"question": "What does it really cost?"}
    merged = merge("faq", [PRICE, POST], [cheaper, POST], [HELP, POST, PRICE | asked])
    assert merged == ([HELP, POST, cheaper | asked], [])
    one, two = note("1", "One"), note("2", "Two")
    merged = merge("sections", [one, two], [two, one], [note("1", "Uno"), two, note("3", "Three")])
    assert merged == ([two, note("1", "Uno"), note("3", "Three")], [])


def test_an_edit_never_lands_in_the_item_that_took_its_place():
    value, [clash] = merge("faq", [POST, PRICE], [POST, PRICE | {"note": "New"}], [POST, HELP])
    assert (value, clash.path) == ([POST, HELP], "faq.1")
    value, [clash] = merge("faq", [POST, PRICE], [POST, PRICE | {"note": "New"}], [POST])
    assert (value, clash.gone) == ([POST], True)


def test_a_place_stays_when_its_item_moves_down():
    ours, theirs = (PRICE | {"answer": f"It costs {price} a month."} for price in (59, 48))
    _, [before] = merge("faq", [PRICE], [ours], [theirs])
    _, [after] = merge("faq", [PRICE], [ours], [HELP, theirs])
    assert (before.path, after.path, after.place) == ("faq.0.answer", "faq.1.answer", before.place)


def test_two_orders_clash():
    lists = (["a", "b", "c"], ["b", "a", "c"], ["a", "c", "b", "d"])
    value, [clash] = merge("tags", *lists)
    assert value == ["a", "c", "b", "d"]
    assert merge("tags", *lists, {clash.place: "ours"}) == (["b", "a", "c", "d"], [])


def test_rich_text_merges_by_block_and_word():
    base = "<p>A red car is fast</p><ul><li>One</li></ul>"
    ours = "<p>A <b>red</b> car is fast</p><ul><li>One</li><li>Two</li></ul>"
    theirs = "<p>A red car is slow</p><ul><li>One</li><li>Three</li></ul>"
    expected = "<p>A <b>red</b> car is slow</p><ul><li>One</li><li>Three</li><li>Two</li></ul>"
    assert merge("intro", base, ours, theirs) == (expected, [])


@pytest.mark.parametrize(
    ("base", "ours", "theirs"),
    [
        ("<p>a b c d e</p>", "<p><b>a b c</b> d e</p>", "<p>a <i>b c d</i> e</p>"),
        ("<p>a b c d e</p>", '<p><a href="/1">a b c d e</a></p>', '<p>a b <a href="/2">c</a> d e</p>'),
        ("<p>x</p><ul><li>a</li></ul>", "<p>x</p>", "<p>x</p><ul><li>a</li><li>b</li></ul>"),
    ],
)
def test_edits_that_would_break_tags_clash(base, ours, theirs):
    value, [clash] = merge("intro", base, ours, theirs)
    assert value == theirs
    assert merge("intro", base, ours, theirs, {clash.place: "ours"}) == (ours, [])


def test_own_rich_text_with_an_open_tag_is_refused():
    sides = ("<p>It is 49.</p>", "<p>It is 59.</p>", "<p>It is 48.</p>")
    _, [clash] = merge("intro", *sides)
    with pytest.raises(Invalid, match="not closed"):
        merge("intro", *sides, {clash.place: "<p><b>Open</p>"})
