from contextlib import suppress

import pytest
from hypothesis import given

from copydesk.errors import Invalid
from copydesk.markdown.edits import apply_edits
from copydesk.markdown.sections import insert_section, replace_sections, section_text, sections
from tests.support.texts import markdown_soup, site_bodies

BODY = "# Title\n\nIntro\n\n## Hours\n\nNine to five.\n\n### Sundays\n\nShut.\n\nLet’s go\n--------\n\nNow.\n"


def names(body):
    return [section.heading for section in sections(body)]


def test_a_fence_hides_its_heading_and_a_repeated_heading_is_ambiguous():
    body = "## A\n   ~~~\n## X\n   ~~~~\n## B\nb\n## B\nc"
    assert names(body) == ["A", "B", "B"]
    assert replace_sections(body, [("A", "new")]) == "## A\nnew\n## B\nb\n## B\nc"
    with pytest.raises(Invalid, match="ambiguous"):
        replace_sections(body, [("B", "new")])


def test_a_section_holds_its_subsections_and_ends_at_a_shallower_heading():
    assert section_text(BODY, "Hours") == "Nine to five.\n\n### Sundays\n\nShut."
    assert section_text("## A\na\n# Part\nb", "A") == "a"


def test_a_page_without_second_level_headings_uses_its_shallowest_repeated_level():
    assert names("# Title\n### A\n#### a\n#### b\n### B") == ["A", "B"]
    assert names("# Title\n\ntext") == names("") == names("> ## Quoted") == []


@pytest.mark.parametrize("name", ["Let’s go", "## Let’s go", " let's  GO ", "**Let’s go**"])
@pytest.mark.parametrize("content", ["Soon.", "\n## Let's go\n\nSoon.\n\n", "Let’s go\n---\nSoon."])
def test_a_model_may_spell_the_heading_its_own_way_and_repeat_it(name, content):
    assert replace_sections(BODY, [(name, content)]) == BODY.replace("Now.", "Soon.")


def test_a_missing_section_is_refused_with_the_headings_to_choose_from():
    with pytest.raises(Invalid, match=r'no section "Prices".*"Hours", "Let’s go"'):
        section_text(BODY, "Prices")
    with pytest.raises(Invalid, match="no sections; use `edits`"):
        section_text("text", "Prices")


def test_several_sections_are_replaced_at_once_but_none_twice():
    assert replace_sections("## A\na\n## B\nb", [("B", "2"), ("A", "1")]) == "## A\n1\n## B\n2"
    with pytest.raises(Invalid, match="given twice"):
        replace_sections(BODY, [("Hours", "1"), ("hours", "2")])


@pytest.mark.parametrize(
    ("body", "content", "expected"),
    [
        ("## A\r\n\r\na\r\n\r\n## B\r\n", "x\ny", "## A\r\n\r\nx\r\ny\r\n\r\n## B\r\n"),
        ("## A", "x", "## A\n\nx\n"),
        ("## A\n\n## B", "x", "## A\n\nx\n\n## B"),
        ("## A\n\na\n\n## B", "", "## A\n\n## B"),
        ("## A\na\n", "    code", "## A\n    code\n"),
        ("## A\n```\n```\nB\n---\n", "x", "## A\nx\n\nB\n---\n"),
        ("## A\na\n## B", "<div>x</div>", "## A\n<div>x</div>\n\n## B"),
    ],
)
def test_new_content_fits_the_lines_around_it(body, content, expected):
    assert replace_sections(body, [("A", content)]) == expected


@pytest.mark.parametrize("content", ["```\ncode", "<!-- note", "<script>"])
def test_content_that_would_swallow_later_sections_is_refused(content):
    with pytest.raises(Invalid, match="swallow"):
        replace_sections(BODY, [("Hours", content)])
    with pytest.raises(Invalid, match="swallow"):
        insert_section(BODY, "New", content, "Hours")


@pytest.mark.parametrize(
    ("body", "after", "expected"),
    [
        ("", None, "## New\n\nx\n"),
        ("text", None, "text\n\n## New\n\nx\n"),
        ("## A\r\na\r\n", None, "## A\r\na\r\n\r\n## New\r\n\r\nx\r\n"),
        ("## A\n\n### a\n\n## B\n", "A", "## A\n\n### a\n\n## New\n\nx\n\n## B\n"),
        ("### A\n\n### B\n\n", None, "### A\n\n### B\n\n### New\n\nx\n"),
    ],
)
def test_a_section_is_inserted(body, after, expected):
    assert insert_section(body, "## New", "## New\nx", after) == expected


@pytest.mark.parametrize(
    ("body", "heading", "content", "reason"),
    [
        (BODY, "hours", "x", "already a section"),
        (BODY, "New", "x\n\n## Hours\ny", "already a section"),
        (BODY, "Two\nlines", "x", "one line"),
        (BODY, "##", "x", "one line"),
        ("```\nopen", "New", "x", "would not show"),
    ],
)
def test_a_bad_new_section_is_refused(body, heading, content, reason):
    with pytest.raises(Invalid, match=reason):
        insert_section(body, heading, content, None)


def assert_writing_back_changes_nothing(body):
    unique = [name for name in names(body) if names(body).count(name) == 1]
    assert replace_sections(body, [(name, section_text(body, name)) for name in unique]) == body
    return len(unique)


@given(markdown_soup)
def test_writing_back_what_was_read_changes_nothing(text):
    assert_writing_back_changes_nothing(f"## First\n{text}")


def test_writing_back_the_sections_of_real_pages_changes_nothing(shared):
    bodies = site_bodies(shared, "hugo-learn/content", "letsencrypt/content/en/docs")
    assert sum(assert_writing_back_changes_nothing(body) for _, body in bodies) > 200


@given(markdown_soup, markdown_soup)
def test_inserting_only_inserts(text, content):
    first, rest = "## First\n\none\n\n", f"## Last\n{text}"
    with suppress(Invalid):
        result = insert_section(first + rest, "New", content, "First")
        assert result.startswith(first + "## New\n")
        assert result.endswith(rest)
        assert names(result)[-len(names(rest)) :] == names(rest)


def test_edits_apply_in_order_and_touch_nothing_else():
    assert apply_edits("a  b\u2028c ", [("b", "x\\1"), ("x\\1", "y")]) == "a  y\u2028c "


@pytest.mark.parametrize(
    ("body", "find", "message"),
    [
        ("a b a", "a", "2 matches"),
        ("aaa", "aa", "2 matches"),
        ("a" * 500, "a", "100 or more matches"),
        ("a", "b", "0 matches"),
        ("a", "", "empty"),
        ("Let’s\ngo", "Let's go", "Copy this exactly: Let’s\ngo"),
    ],
)
def test_an_edit_must_match_once(body, find, message):
    with pytest.raises(Invalid, match=message):
        apply_edits(body, [(find, "x")])


def test_an_edit_typed_with_plain_line_ends_fits_a_body_with_others():
    assert apply_edits("a\r\nb\r\nc\r\nd\n", [("\nb\nc", "\nx\ny\nz")]) == "a\r\nx\r\ny\r\nz\r\nd\n"
