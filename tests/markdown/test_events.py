"""What the one parse offers beyond spans and links, and its limits."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from copydesk.markdown.limits import TooIntricate
from copydesk.markdown.parsed import parse
from copydesk.markdown.visible import shown_text
from tests.support.texts import markdown_soup


def written(text, ranges):
    return [text[start:end] for start, end in ranges]


def spans_of(kind, text):
    return [text[span.start : span.end] for span in parse(text).spans if span.kind == kind]


def test_events_come_parents_first_with_ranges_in_characters():
    text = "> 😀 *é* [語](/b)"
    assert [(each.kind, each.depth, text[each.start : each.end]) for each in parse(text).events] == [
        ("quote", 0, text),
        ("paragraph", 1, text[2:]),
        ("text", 2, "😀 "),
        ("emphasis", 2, "*é*"),
        ("text", 3, "é"),
        ("text", 2, " "),
        ("link", 2, "[語](/b)"),
        ("text", 3, "語"),
    ]


def test_a_table_has_rows_and_cells():
    text = "é|b\n-|-\n`c\\|d`|e\n"
    (table,) = parse(text).tables
    cells = [[text[cell.start : cell.end] for cell in row.children] for row in table.rows]
    assert cells == [["é", "b"], ["`c\\|d`", "e"]]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_hard_breaks_are_found_with_any_line_ending(ending):
    text = "a  \nb\\\nc \nd".replace("\n", ending)
    assert written(text, parse(text).hard_breaks) == [f"  {ending}", f"\\{ending}"]


def test_only_marks_that_emphasise_are_emphasis_marks():
    text = "***a*** ~~b~~ snake_case 2 * 3 `*c*`"
    assert written(text, parse(text).emphasis_marks) == ["*", "**", "**", "*", "~~", "~~"]


def test_definitions_include_overridden_and_nested_ones():
    text = '[ A ]: /1 "t"\n[a]: </2 3>\n\n> [b]:\n> /4\n\n```\n[c]: /5\n```\n\n[^d]: note'
    found = [(each.key, each.target) for each in parse(text).definitions]
    assert found == [("a", "/1"), ("a", "/2 3"), ("b", "/4")]


@pytest.mark.parametrize(
    ("text", "markers", "shown"),
    [
        (":::warning Mind the gap\nText\n:::", [":::warning", ":::"], "Mind the gap Text"),
        ("> [!warning]- Title\n> Text", ["[!warning]-"], "Title Text"),
        ('!!! note "Title"\n\n    *Text*', ["!!! note"], '"Title" Text'),
        ("- [x] Done\n- [ ] Open", ["[x]", "[ ]"], "Done Open"),
        ("- [x] Done\n\n- [ ] Open", ["[x]", "[ ]"], "Done Open"),
        ("Wow!!! note a ::: b [!c]", [], "Wow!!! note a ::: b [!c]"),
    ],
)
def test_a_marker_is_not_prose_but_its_title_is(text, markers, shown):
    assert spans_of("marker", text) == markers
    assert shown_text(parse(text)) == shown


def test_maths_needs_two_dollars_at_each_end_and_hides_no_link():
    assert spans_of("math", "$$a$$ and $$\nb\n$$, for $5 or $6, `$$c$$`") == ["$$a$$", "$$\nb\n$$"]
    assert [link.target for link in parse("$$ [a](/b) $$ {c [d](/e)}").links] == ["/b", "/e"]


def test_markdown_inside_a_component_is_read_with_the_page_s_definitions():
    text = "<Tabs>\n[a][r] `<b>`\n\n    [c](/d)\n\n</Tabs>\n\n[r]: /e"
    assert [link.target for link in parse(text).links] == ["/e", "/d"]
    assert shown_text(parse(text)) == "a <b> c"


def test_a_very_long_target_reaches_a_reference_inside_html():
    target = "/" + "a" * 5_000
    assert [link.target for link in parse(f"<p>[a]</p>\n\n[a]: {target}").links] == [target]


def test_a_template_tag_shows_inside_code_and_nowhere_else():
    assert shown_text(parse("{{ a }} `{{ b }}` _site")) == "{{ b }} _site"


@pytest.mark.parametrize("odd", ["\0", "\ud800", "\ufeff", "\udfff😀"])
def test_odd_characters_shift_no_offset(odd):
    text = f"{odd}a `b{odd}` [c](/d)\n\n## E{odd}"
    assert spans_of("inline_code", text) == [f"`b{odd}`"]
    assert spans_of("target", text) == ["/d"]
    assert [heading.text for heading in parse(text).headings] == [f"E{odd}"]


@pytest.mark.parametrize(
    ("opener", "closer"), [(">", ""), ("- ", ""), ("[", "]"), ("**", "**"), ("![", "](b)"), ("*a ", " a*")]
)
def test_deep_nesting_is_read_to_the_bottom(opener, closer):
    text = opener * 30_000 + "a`c`a" + closer * 30_000
    assert spans_of("inline_code", text) == ["`c`"]
    assert max(event.end for event in parse(text).events) == len(text)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (">" * 1_000_000 + "a\n" + "b\n" * 500_000, "too deeply"),
        ("- " * 500_000 + "a" + "\n" * 1_000_000, "too deeply"),
        (("a|" * 500 + "\n" + "-|" * 500 + "\n" + "a\n" * 500 + "\n") * 700, "rows lack"),
    ],
    ids=["quotations", "lists", "tables"],
)
def test_what_would_cost_far_more_than_its_length_is_refused(text, reason):
    with pytest.raises(TooIntricate, match=reason):
        shown_text(parse(text))


def test_a_long_table_with_full_rows_is_not_refused():
    (table,) = parse("a|b|c\n-|-|-\n" + "|1|2|3|\n" * 5_000).tables
    assert len(table.rows) == 5_001


@given(st.lists(markdown_soup | st.sampled_from(["\r", "\ud800", "\n-|-\n", "[^1]: ", "[x] "])).map("".join))
def test_blocks_never_overlap_and_events_lie_in_the_text(text):
    page = parse(text)
    edges = [edge for block in page.blocks for edge in (block.start, block.end)]
    assert edges == sorted(edges)
    assert all(0 <= event.start <= event.end <= len(text) for event in page.events)
