"""A replacement reads as it was typed, wherever it lands, and leaves the page's structure alone."""

import html
import re

import pyromark
import pytest

from copydesk.changes.replace import Recipe, replace_in
from copydesk.changes.structure import structure_flags
from copydesk.content.document import Content
from copydesk.content.fields import Field
from tests.support.texts import typed_fields

GITHUB = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH
FRAMES = [
    *("@", "a @ b", "@ b", "a\n@\nb", "- @", "> a\n> @", "## @", "## a @", "a @[b](/c)", "**a @ b**"),
    *("| a | b |\n|---|---|\n| @ | c |", "[@](/a)", "[a @ b](/a)", "a @ and @ b", "a @; `b`"),
]
TYPED = [
    *("a | b", "<5", "List<T>", "<name>", "5*3", "a_", "_a", "a]", "[a", "a`b", "# 1", "No. #", "1. Go"),
    *("- a", "+ a", "> a", "---", "===", "a\\", "Yahoo!", "R&copy", "{{ a", "1~5", "~~~", ":::a", "<!-- a"),
]


def replaced(body, find, replace, *, mdx=False, **options):
    return replace_in(Content(body=body), [], Recipe(find=find, replace=replace, **options), mdx=mdx)


def tags_and_text(body):
    page = pyromark.html(body, options=GITHUB)
    return re.findall(r"<[^>]*>", page), html.unescape(re.sub(r"<[^>]*>", "", page))


@pytest.mark.parametrize("mdx", [False, True])
@pytest.mark.parametrize("frame", FRAMES)
def test_a_replacement_renders_as_the_text_that_was_typed(frame, mdx):
    body = frame.replace("@", "Acme")
    tags, text = tags_and_text(body)
    for typed in TYPED:
        after = replaced(body, "Acme", typed, mdx=mdx).content
        assert tags_and_text(after.body) == (tags, text.replace("Acme", typed)), after.body
        assert structure_flags(Content(body=body), after, [], mdx=mdx) == []


@pytest.mark.parametrize(
    "typed",
    [
        *("**New**", "_New_", "[New](/new)", "`a*b`", "<b>New</b>", "New&nbsp;Ltd", "{{< new >}}"),
        *("AT&T", "a < b", "snake_case", "New [beta]", "C#", "https://new.example/_a_", "\\*"),
    ],
)
def test_whole_markdown_and_harmless_signs_stay_as_typed(typed):
    assert replaced("Use Acme now.", "Acme", typed).content.body == f"Use {typed} now."


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("<5", "&lt;5"),
        ("{n}", "\\{n}"),
        ("a<br>", "a&lt;br>"),
        ("<A b=c />", "&lt;A b=c />"),
        ("import duty", "&#105;mport duty"),
    ],
)
def test_mdx_is_given_no_code(typed, expected):
    assert replaced("under 5 ok", "under 5", typed, mdx=True).content.body == f"{expected} ok"


@pytest.mark.parametrize(
    ("body", "typed", "expected"),
    [
        ("## Acme", "a\nb", "## a b"),
        ("| a |\n|---|\n| Acme |", "a\n\nb", "| a |\n|---|\n| a b |"),
        ("> - Acme", "a\n\nb", "> - a\n>   \n>   b"),
        ("Acme", "- a\n- b", "- a\n- b"),
        ("Acme. Then", "2024", "2024\\. Then"),
        ("a **Acme** b", "", "a  b"),
        ("**The Acme** b", "", "**The** b"),
        ("**Acme**s", "C++", "**C++**&#115;"),
    ],
)
def test_lines_and_emphasis_stay_whole(body, typed, expected):
    assert replaced(body, "Acme", typed).content.body == expected


@pytest.mark.parametrize(
    "frame",
    [
        ":::warning\n@\n:::",
        ":::warning @\na\n:::",
        "> [!warning]\n> @",
        "!!! warning\n\n    @",
        ":warning: @",
        "[[warning]] @",
        "[[warning|@]]",
    ],
)
def test_markers_are_not_prose(frame):
    result = replaced(frame.replace("@", "A warning"), "warning", "notice")
    assert result == (Content(body=frame.replace("@", "A notice")), 1, {"in Markdown's own marks": 1})


def test_the_row_under_a_tables_head_is_not_prose():
    assert replaced("| a -- b |\n|--|", "--", "–").content.body == "| a – b |\n|--|"


@pytest.mark.parametrize(
    "address",
    [
        *("acme.org", "docs.acme.co.uk/a", "acme://open"),
        *("acme-logo.png", "/etc/acme", "~/acme", "src/acme/", "C:\\acme"),
    ],
)
def test_a_bare_address_stays_unless_links_are_included(address):
    body = f"Ask acme at {address}."
    assert replaced(body, "acme", "apex").content.body == f"Ask apex at {address}."
    assert replaced(body, "acme", "apex", include_links=True).content.body == body.replace("acme", "apex")


@pytest.mark.parametrize("body", ["Acme/Zenith", "Acme.js", "Use Acme.", "<b>Acme</b>", "Acme...and"])
def test_prose_that_looks_like_an_address_is_replaced(body):
    assert replaced(body, "Acme", "Apex").content.body == body.replace("Acme", "Apex")


@pytest.mark.parametrize(
    ("body", "typed", "expected"),
    [
        ("a Acme  \nLtd b", "Apex Inc", "a Apex  \nInc b"),
        ("a Acme\\\r\nLtd b", "New Apex Ltd", "a New Apex\\\r\nLtd b"),
        ("a Acme<br>Ltd b", "Apex Inc", "a Apex<br>Inc b"),
        ("> a Acme\n> Ltd b", "Apex Inc", "> a Apex\n> Inc b"),
        ("a Acme  \nLtd, b", "Apex", "a Apex,  \nb"),
        ("a Acme  \nLtd.", "Apex", "a  \nApex."),
        ("a Acme\nLtd b", "Apex - Inc", "a Apex -\nInc b"),
    ],
)
def test_a_line_break_inside_a_match_stays(body, typed, expected):
    assert replaced(body, "Acme Ltd", typed).content.body == expected


@pytest.mark.parametrize("include_links", [False, True])
def test_a_pages_own_links_follow_its_headings(include_links):
    body = '## The depot\n\n[a](#the-depot) [b][r] <a href="#the-depot">c</a>\n\n[r]: #the-depot'
    result = replaced(body, "depot", "Big Yard", include_links=include_links)
    assert result == (Content(body=body.replace("-depot", "-big-yard").replace("depot", "Big Yard")), 1, {})


def test_only_a_person_changes_a_closed_address():
    fields = [
        *typed_fields(image="image", link="url", more="json"),
        Field(name="r", type="reference", collection="a"),
    ]

    def page(image, closed):
        more = {"logo": f"https://{closed}/a", "a.b": "https://old.example", "note": "See old.example"}
        return Content(
            {"image": f"https://{image}/a.png", "link": f"https://{closed}", "more": more, "r": "old.example"}
        )

    recipe = Recipe(find="old.example", replace="new.example", include_links=True)
    before = page("old.example", "old.example")
    assert replace_in(before, fields, recipe, by_person=True).content == page("new.example", "new.example")
    assert replace_in(before, fields, recipe).content == page("new.example", "old.example")


def test_a_date_in_a_text_field_stays_a_date():
    before = Content({"since": "2024-02-29", "until": "2024-03-01"})
    result = replace_in(before, typed_fields(since="text", until="text"), Recipe(find="2024", replace="2025"))
    assert result == (Content({"since": "2024-02-29", "until": "2025-03-01"}), 1, {"in the date since": 1})
