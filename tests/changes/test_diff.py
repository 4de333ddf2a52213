import pytest
from hypothesis import given

from copydesk.changes.diff import body_hunks, text_hunks
from tests.support.texts import markdown_soup


def marked(hunks):
    marks = {"same": "{}", "remove": "[-{}-]", "add": "[+{}+]"}
    return ["".join(marks[piece["op"]].format(piece["text"]) for piece in hunk) for hunk in hunks]


def side(hunk, left_out):
    return "".join(piece["text"] for piece in hunk if piece["op"] != left_out)


def changes(hunks):
    return [(piece["op"], piece["text"]) for hunk in hunks for piece in hunk if piece["op"] != "same"]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("From 49 a month", "From 94 a month", "From [-49-][+94+] a month"),
        ("a big red bus", "a small blue bus", "a [-big red-][+small blue+] bus"),
        ("a b", "a  b", "a[- -][+  +]b"),
        ("[a](/old)", "[a](/new)", "[a](/[-old-][+new+])"),
        ("", "new", "[+new+]"),
        ("un cafe\u0301 👩‍🔧", "un cafe 👩‍🚀", "un [-cafe\u0301 👩‍🔧-][+cafe 👩‍🚀+]"),
        ("น้ำดี", "น้ำดู", "น้ำ[-ดี-][+ดู+]"),
    ],
)
def test_a_field_is_compared_word_by_word(before, after, expected):
    assert marked(text_hunks(before, after)) == [expected]


def test_equal_texts_have_no_hunks():
    assert text_hunks("a", "a") == body_hunks("a", "a") == []


@pytest.mark.parametrize("hunks", [text_hunks, body_hunks])
def test_one_changed_character_in_japanese_marks_one_character(hunks):
    before = "こんにちは。" * 100
    after = before[:302] + "ば" + before[303:]
    assert changes(hunks(before, after)) == [("remove", "に"), ("add", "ば")]


def test_unchanged_stretches_are_left_out():
    before = "".join(f"line {number}\n" for number in range(50))
    after = before.replace("line 10\n", "line ten\n").replace("line 40\n", "")
    assert marked(body_hunks(before, after)) == [
        "line 8\nline 9\nline [-10-][+ten+]\nline 11\nline 12\n",
        "line 38\nline 39\n[-line 40\n-]line 41\nline 42\n",
    ]


def test_one_word_in_a_long_line_is_easy_to_see():
    (hunk,) = marked(body_hunks("word " * 500 + "old" + " word" * 500, "word " * 500 + "new" + " word" * 500))
    assert len(hunk) < 400
    assert set(hunk.split()) == {"word", "[-old-][+new+]"}


def test_a_rename_on_every_line_of_a_long_page_marks_only_the_name():
    before = "".join(f"Acme sells item {number} at a fair price.\n\n" for number in range(1_000))
    found = changes(body_hunks(before, before.replace("Acme", "Zenith")))
    assert found == [("remove", "Acme"), ("add", "Zenith")] * 1_000


def test_long_texts_with_nothing_in_common_are_shown_whole():
    before, after = "a," * 40_000, "b;" * 40_000
    assert changes(body_hunks(before, after)) == [("remove", before), ("add", after)]


@given(markdown_soup, markdown_soup)
def test_a_field_can_be_rebuilt_from_its_hunk(before, after):
    for hunk in text_hunks(before, after):
        assert (side(hunk, "add"), side(hunk, "remove")) == (before, after)


@given(markdown_soup, markdown_soup, markdown_soup, markdown_soup)
def test_the_hunks_of_a_body_account_for_the_whole_change(old_top, old_end, new_top, new_end):
    middle = "".join(f"\nmiddle{number}" for number in range(40)) + "\n"
    before, after = f"START{old_top}{middle}{old_end}END", f"START{new_top}{middle}{new_end}END"
    hunks = body_hunks(before, after)
    sizes = [len(text) * (1 if op == "add" else -1) for op, text in changes(hunks)]
    assert len(before) + sum(sizes) == len(after)
    assert bool(hunks) == (before != after)
    assert all(side(hunk, "add") in before and side(hunk, "remove") in after for hunk in hunks)


def test_very_many_changed_lines_are_marked_whole_and_none_is_left_out():
    before = "".join(f"Acme {number}\n" for number in range(10_001))
    after = before.replace("Acme", "Zenith")
    assert changes(body_hunks(before, after)) == [("remove", before), ("add", after)]
