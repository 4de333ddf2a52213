import pytest

from copydesk.changes.merge import merge_text

FIRST = "The first paragraph is about apples."
SECOND = "Shipping takes three days in Europe."
THIRD = "Write to us with any question."


def page(*blocks):
    return "\n\n".join(blocks) + "\n"


CLEAN = {
    "two words of a sentence": (
        "a red car is fast",
        "a blue car is fast",
        "a red car is slow",
        "a blue car is slow",
    ),
    "adjacent items": ("- one\n- two\n", "- uno\n- two\n", "- one\n- dos\n", "- uno\n- dos\n"),
    "adjacent rows": (
        "| a | 1 |\n| b | 2 |",
        "| a | 3 |\n| b | 2 |",
        "| a | 1 |\n| b | 4 |",
        "| a | 3 |\n| b | 4 |",
    ),
    "cells of a row": ("| a | 1 | 2 |", "| a | 3 | 2 |", "| a | 1 | 4 |", "| a | 3 | 4 |"),
    "lines of code": (
        "```\nx = 1\ny = 1\n\nz = 1\n```",
        "```\ny = 1\n\nz = 1\n```",
        "```\nx = 1\ny = 2\n\nz = 1\n```",
        "```\ny = 2\n\nz = 1\n```",
    ),
    "the top and the end against the middle": (
        page(FIRST, SECOND, THIRD),
        page("Top.", FIRST, SECOND, THIRD, "End."),
        page(FIRST, f"{SECOND} It is free.", THIRD),
        page("Top.", FIRST, f"{SECOND} It is free.", THIRD, "End."),
    ),
    "a price under a paragraph that shifted": (
        page(FIRST, SECOND, THIRD),
        page("Top.", FIRST, SECOND),
        page(FIRST, SECOND, "It costs 49.", THIRD),
        page("Top.", FIRST, SECOND, "It costs 49."),
    ),
    "an edit follows a move": (
        page(FIRST, SECOND, THIRD),
        page(SECOND, THIRD, FIRST),
        page(FIRST.replace("apples", "pears"), "It costs 49.", SECOND, THIRD),
        page(SECOND, THIRD, FIRST.replace("apples", "pears"), "It costs 49."),
    ),
    "the second of three copies": (
        page(SECOND, SECOND, SECOND),
        page(SECOND, SECOND.replace("three", "two"), SECOND),
        page(SECOND, SECOND, SECOND.replace("Europe", "Asia")),
        page(SECOND, SECOND.replace("three", "two"), SECOND.replace("Europe", "Asia")),
    ),
    "a split": (
        f"{FIRST} {SECOND}\n",
        page(FIRST, SECOND),
        f"{FIRST} {SECOND.replace('three', 'two')}\n",
        page(FIRST, SECOND.replace("three", "two")),
    ),
    "one edit and the next word": ("a b c d e f", "a X c d e f", "a X Y d e f", "a X Y d e f"),
    "one edit and a word after it": (
        "It costs 49 now.",
        "It costs 59 now.",
        "It costs 59 euros now.",
        "It costs 59 euros now.",
    ),
    "one insertion and the next word": (
        "We sell a car here.",
        "We sell a red car here.",
        "We sell a red bus here.",
        "We sell a red bus here.",
    ),
    "one edit and a neighbour each": ("p q a b c r s", "p q X Y c r s", "p q a Y Z r s", "p q X Y Z r s"),
    "one new block and a deletion": (
        page(FIRST, SECOND, THIRD),
        page(FIRST, "New.", SECOND, THIRD),
        page(FIRST, "New.", THIRD),
        page(FIRST, "New.", THIRD),
    ),
    "line endings": (
        "a b\nc d\n\ne\n",
        "a b\r\nc d\r\n\r\ne\r\n",
        "a X\nc d\n\ne\n\nf\n",
        "a X\r\nc d\r\n\r\ne\r\n\r\nf\r\n",
    ),
    "rewrapping": (
        "one two three\nfour five",
        "one two\nthree four\nfive",
        "one two 3\nfour five",
        "one two\n3 four\nfive",
    ),
    "a rewrapped quotation": (
        "> one two\n> six ten",
        "> one\n> two six ten",
        "> one two\n> SIX ten",
        "> one\n> two SIX ten",
    ),
    "a final newline": (FIRST, f"{FIRST}\n", f"{FIRST}\n\n{SECOND}", page(FIRST, SECOND)),
    "an item, then a paragraph": (
        "- one\n",
        "- one\n- two\n",
        f"- one\n\n{FIRST}\n",
        f"- one\n- two\n\n{FIRST}\n",
    ),
    "a paragraph, then a section": (
        page(FIRST),
        page(FIRST, SECOND),
        page(FIRST, "## Help", THIRD),
        page(FIRST, SECOND, "## Help", THIRD),
    ),
    "a link around a renamed word": (
        "See Acme today.",
        "See [Acme](/a) today.",
        "See Apex today.",
        "See [Apex](/a) today.",
    ),
    "two clauses of Japanese": (
        "今日は晴れ、明日は雨。",
        "今日は雪、明日は雨。",
        "今日は晴れ、明日は曇り。",
        "今日は雪、明日は曇り。",
    ),
}

CLASHING = {
    "a number": ("It costs 49 now.", "It costs 59 now.", "It costs 48 now."),
    "a long number": ("Pay 1,000.50 now.", "Pay 2,000.50 now.", "Pay 1,000.75 now."),
    "a spaced number": ("Pay 1 000 now.", "Pay 2 000 now.", "Pay 1 500 now."),
    "a number and its unit": (
        "It takes 10 days or so.",
        "It takes 12 days or so.",
        "It takes 10 weeks or so.",
    ),
    "a date": ("On 2026-03-04.", "On 2027-03-04.", "On 2026-03-05."),
    "a written date": ("On March 3, 2026 we open.", "On April 3, 2026 we open.", "On March 3, 2027 we open."),
    "an address": ("See https://a.org/x?y=1.", "See https://b.org/x?y=1.", "See https://a.org/x?y=2."),
    "a path": ("See [it](/a/b).", "See [it](/c/b).", "See [it](/a/d)."),
    "a hyphenated word": ("A well-known fact.", "A little-known fact.", "A well-liked fact."),
    "an apostrophe": ("Let's go now.", "It's go now.", "Let'd go now."),
    "overlapping emphasis": ("a b c d e", "**a b c** d e", "a *b c d* e"),
    "overlapping links": ("a b c d e", "[a b c](/1) d e", "a [b c d](/2) e"),
    "Chinese": ("我们在北京工作。", "我们在南京工作。", "我们在北海工作。"),
    "Hindi": ("यह किताब है", "यह कताब है", "यह किताबें है"),
    "a deleted word": ("a very good car", "a good car", "a truly good car"),
    "a deleted paragraph": (page(FIRST, SECOND), page(FIRST), page(FIRST, f"{SECOND} More.")),
    "a replaced paragraph": (page(FIRST, SECOND), page(FIRST, THIRD), page(FIRST, f"{SECOND} More.")),
    "a word that survives by chance": (
        "The plan costs 49 a month.",
        "Shipping takes 49 days.",
        "The plan costs 59 a month.",
    ),
    "one of two copies": (page(SECOND, SECOND), page(SECOND), page(SECOND, f"{SECOND} More.")),
    "a lookalike at the top": (
        page("Plan A costs 49 a month.", "Plan B costs 49 a month."),
        page("Plan C costs 49 a month.", "Plan A costs 49 a month."),
        page("Plan A costs 49 a month.", "Plan B costs 59 a month."),
    ),
    "two wordings of an addition": (
        page(FIRST),
        page(FIRST, SECOND),
        page(FIRST, SECOND.replace("three", "two")),
    ),
    "two next steps": ("1. Open it\n", "1. Open it\n2. Shake well\n", "1. Open it\n2. Pour\n"),
    "two orders": (page(FIRST, SECOND, THIRD), page(SECOND, FIRST, THIRD), page(FIRST, THIRD, SECOND)),
    "an addition to a deleted section": (
        page(FIRST, "## Post", SECOND),
        page(FIRST),
        page(FIRST, "## Post", SECOND, "It costs 49."),
    ),
    "an indent": ("```\na:\n  b\n```", "```\na:\n    b\n```", "```\na:\nb\n```"),
}


@pytest.mark.parametrize("case", CLEAN)
def test_both_edits_survive(case):
    base, ours, theirs, expected = CLEAN[case]
    assert merge_text(base, ours, theirs) == (expected, [])
    assert merge_text(base, theirs, ours) == (expected, [])
    assert merge_text(base, ours, expected).text == expected


@pytest.mark.parametrize("case", CLASHING)
def test_a_clash_keeps_theirs_until_ours_is_chosen(case):
    base, one, other = CLASHING[case]
    for ours, theirs in (one, other), (other, one):
        text, [clash] = merge_text(base, ours, theirs)
        assert clash.ours in ours
        assert clash.theirs in theirs
        assert clash.theirs in text
        chosen, left = merge_text(base, ours, theirs, {clash.place: "ours"})
        assert left == []
        assert clash.ours in chosen
        if case != "a lookalike at the top":
            assert (text, chosen) == (theirs, ours)


def test_a_clash_shows_its_sentence_and_the_rest_merges():
    base = f"{FIRST} It costs 49 now. {THIRD}"
    ours = base.replace("49", "59").replace("apples", "pears")
    theirs = base.replace("49", "48")
    text, [clash] = merge_text(base, ours, theirs)
    assert (clash.base, clash.ours, clash.theirs) == (
        "It costs 49 now.",
        "It costs 59 now.",
        "It costs 48 now.",
    )
    assert (clash.path, clash.gone) == ("body", False)
    assert text == theirs.replace("apples", "pears")
    assert merge_text(base, ours, theirs, {clash.place: "Ask us."}).text == text.replace(
        clash.theirs, "Ask us."
    )


def test_a_place_outlasts_edits_elsewhere_but_not_edits_of_its_sides():
    base = page("It costs 49.", FIRST, "It costs 49.")
    ours = base.replace("49", "59")
    theirs = base.replace("49", "48")
    first, second = (clash.place for clash in merge_text(base, ours, theirs).clashes)
    assert first != second
    edited = page(THIRD, "It costs 59.", FIRST, "It costs 48.")
    assert [clash.place for clash in merge_text(base, ours, edited).clashes] == [second]
    assert len(merge_text(base, ours, base.replace("49", "47"), {first: "ours", second: "ours"}).clashes) == 2


def test_different_paragraphs_added_at_one_place_are_both_kept_with_theirs_first():
    merged = merge_text(page(FIRST), page(FIRST, SECOND), page(FIRST, THIRD))
    assert merged == (page(FIRST, THIRD, SECOND), [])


@pytest.mark.parametrize("end", ["", "\n"])
@pytest.mark.parametrize(
    "template",
    [
        "{}Let's Encrypt is free. We like Let's Encrypt.",
        "Let's Encrypt is free. {}We like Let's Encrypt.",
        "Let's Encrypt is free. We like Let's Encrypt.{}",
        "Let's Encrypt {}is free. We like it.",
        "Intro.\n\nThanks to Let's Encrypt{}",
        "Let's Encrypt{}",
    ],
)
@pytest.mark.parametrize("sentence", ["TODO, do not publish.", "Let's go.", "Let's Encrypt is great."])
def test_a_rename_merges_with_a_new_sentence(template, sentence, end):
    spaced = f" {sentence}" if template.endswith("{}") else f"{sentence} "
    renamed = template.replace("Let's Encrypt", "LE")
    merged = merge_text(template.format("") + end, renamed.format("") + end, template.format(spaced) + end)
    assert merged == (renamed.format(spaced) + end, [])


def test_an_edit_of_a_draft_goes_live_without_the_draft():
    live = page("Acme is free. Try Acme today.", SECOND)
    draft = page("Acme is free. Acme is secret. Try Acme, or Acme Pro, today.", "Acme plans more.", SECOND)
    text, clashes = merge_text(draft, draft.replace("Acme", "Apex"), live)
    assert text == live.replace("Acme", "Apex")
    assert [(clash.theirs, clash.gone) for clash in clashes] == [("", True)] * 3


def test_an_edit_follows_its_line_when_a_paragraph_is_put_into_the_middle_of_its_block():
    base = "Open: Monday\nClosed: Sunday\nPhone: none\n"
    ours = base.replace("Monday", "Tuesday")
    theirs = base.replace("Monday\n", f"Monday\n\n{THIRD}\n\n")
    assert merge_text(base, ours, theirs) == (theirs.replace("Monday", "Tuesday"), [])


MISLEADING = {
    "a shared addition that is cut differently": (
        "title: Contact\nlastmod: 2021\n",
        page("title: Contact", SECOND, "lastmod: 2021"),
        page(FIRST, "title: Contact", SECOND, "lastmod: 2021", THIRD),
    ),
    "a move of what the other side joined": (
        page(FIRST, SECOND, THIRD),
        page(f"{FIRST}\n{SECOND}", THIRD),
        page(FIRST, THIRD, SECOND),
    ),
    "a move across a fence that was left open": (
        page(FIRST, "```yaml\n\n```", THIRD),
        page(FIRST, "```yaml", THIRD),
        page("```yaml\n\n```", FIRST, THIRD),
    ),
}


@pytest.mark.parametrize("case", MISLEADING)
def test_where_pairing_is_misled_theirs_stays_as_it_is(case):
    base, ours, theirs = MISLEADING[case]
    text, clashes = merge_text(base, ours, theirs)
    assert text == theirs
    assert clashes or case == "a shared addition that is cut differently"


def test_a_text_that_both_sides_changed_all_over_is_one_clash():
    base = "".join(f"- The line {number} again.\n" for number in range(5_000))
    ours = base.replace("The", "Our")
    theirs = base.replace("again", "anew")
    text, [clash] = merge_text(base, ours, theirs)
    assert text == theirs
    assert merge_text(base, ours, theirs, {clash.place: "ours"}) == (ours, [])
    assert merge_text(base, ours, f"{base}\n{THIRD}\n") == (f"{ours}\n{THIRD}\n", [])
