import pytest
from hypothesis import given

from copydesk.changes.anchors import anchor_flags, lost_anchors
from copydesk.changes.structure import structure_flags
from copydesk.content.document import Content
from tests.support.texts import markdown_soup, typed_fields

TABLE = "| a | b |\n|---|---|\n| c | d |\n| e | f |"
WHOLE_BLOCKS = [
    *(TABLE, "```js\n{ <a\n```", ":::tip Title\nSome advice.\n:::", "> [!NOTE]\n> Mind the gap."),
    *("{{% notice %}}\nHello\n{{% /notice %}}", "{% if a %}b{% endif %}", "<div>\n\nInside\n\n</div>"),
    *("See [this][r].\n\n[r]: /r", "Claim[^1]\n\n[^1]: Source", '{{< figure src="a.png" >}}'),
]


def messages(before, after, *, mdx=False):
    flags = structure_flags(Content(body=before), Content(body=after), [], mdx=mdx)
    assert {flag.kind for flag in flags} <= {"structure"}
    return " ".join(flag.message for flag in flags)


@pytest.mark.parametrize(
    ("before", "old", "new", "words"),
    [
        (":::warning\nHot.\n:::", "warning", "notice", ":::warning became :::notice"),
        ("> [!warning]\n> Hot.", "[!warning]", "Warning", "[!warning] is gone"),
        (":::tip\nHot.\n:::\n\nb", "\n:::\n", "\n", ":::tip block is left open"),
        ("```\na\n```\n\nb", "a\n```", "a", "is left open"),
        ("```sh\na\n```\n\n```js\nb\n```", "a\n```", "a", "“```sh” is left open"),
        (TABLE, "c", "c | x", "has 3 cells, but its table has 2"),
        (TABLE, "c | d", "c", "has 1 cell, but"),
        (TABLE, "a", "a | x", "lost its shape"),
        (TABLE, "d |\n", "d |\n\n", "lost its shape"),
        ("{{< box >}}a{{< /box >}}", "{{< /box >}}", "", "{{< box >}} is left open"),
        ("{% if a %}b{% endif %}", "{% if a %}", "", "{% endif %} has nothing to close"),
        ("{% raw %}b{% endraw %}", "{% endraw %}", "", "{% raw %} is left open"),
        ('{{< a b="c" >}}', " >}}", "", "is incomplete"),
        ('{{< a b="c" >}}', '"c"', '"c"d"', "quotation mark is left open"),
        ("<div>\n\na\n\n</div>", "</div>", "", "<div> is left open"),
        ("[a][r]\n\n[r]: /r", "\n\n[r]: /r", "", "link [r] has no definition"),
        ("[Acme]\n\n[acme]: /r", "[Acme]", "[Apex]", "link [Apex] has no definition"),
        ("a[^1]\n\n[^1]: b c", "\n\n[^1]: b c", "", "footnote [^1] has no definition"),
        ("[a](/b) c", ")", "", "is incomplete"),
        ("**a** b", "a**", "a", "would show as asterisks"),
        ("On 2024-02-29.", "2024", "2025", "no such day as 2025-02-29"),
    ],
)
def test_what_an_edit_breaks_is_flagged_once_and_not_blamed_on_the_next(before, old, new, words):
    broken = before.replace(old, new)
    assert words in messages(before, broken)
    assert messages(broken, f"A new start.\n\n{broken}") == ""


@pytest.mark.parametrize("block", WHOLE_BLOCKS)
def test_a_whole_block_may_come_go_or_move(block):
    others = "\n\n".join(other for other in WHOLE_BLOCKS if other != block)
    assert messages(others, f"{block}\n\n{others}") == ""
    assert messages(f"{block}\n\n{others}", others) == ""
    assert messages(f"{block}\n\n{others}", f"{others}\n\n{block}") == ""


@pytest.mark.parametrize(
    "text",
    [
        *("a <5", "a <= b", "<https://a.example>", "a<br>b", "<Tabs>", "</Tabs>", "<a b=c />", "<!-- a -->"),
        *("a { b", "{first name}", "{a: 1}", "import duties are due", "a <b>c\n\nd</b>", "    <5"),
    ],
)
def test_mdx_that_would_not_compile_is_flagged(text):
    assert "MDX would not compile" in messages("Hi", f"Hi\n\n{text}", mdx=True)


@pytest.mark.parametrize(
    "text",
    [
        *("a < b", "\\<5 \\{", "`<5 {`", "```\n<5\n```", "a<br />b", "{a ? 'b c' : d}", "{/* a b */}"),
        *("import A from './a'", "<Tabs a={{b: 1}}>\n  <Tab>\n\n  c\n\n  </Tab>\n</Tabs>", "[a](/b{c)"),
    ],
)
def test_sound_mdx_is_not_flagged(text):
    assert messages("Hi", f"Hi\n\n{text}", mdx=True) == ""


def test_a_value_that_stops_being_a_date_is_flagged():
    before = Content({"lastmod": "2024-02-01", "title": "2024-02-01"})
    after = Content({"lastmod": "last spring", "title": "Spring"})
    (flag,) = structure_flags(before, after, typed_fields(lastmod="text", title="text"), mdx=False)
    assert flag.message == "The date 2024-02-01 became “last spring”, which is not a date (in lastmod)."


@given(markdown_soup)
def test_new_words_above_any_text_break_nothing(text):
    for mdx in (False, True):
        assert messages(f"Old.\n\n{text}", f"New words.\n\n{text}", mdx=mdx) == ""


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("## The depot", "## The *yard*", [("the-depot", "the-yard")]),
        ("## A\n\n## Hours", "## A", [("hours", None)]),
        ("## A {#a1}", "## A", [("a1", "a")]),
        ("## Setup\n\n## Setup", "## Setup\n\n## Use", [("setup-1", "use")]),
        ("## The depot", "### The Depot!", []),
        ("## The depot", "## The yard {#the-depot}", []),
        ("## A\n\n## B", "## B\n\n## C\n\n## A", []),
    ],
)
def test_an_anchor_is_lost_when_no_heading_has_its_id(before, after, expected):
    lost = lost_anchors(Content(body=before), Content(body=after), [])
    assert [(anchor.old, anchor.new) for anchor in lost] == expected
    assert [flag.kind for flag in anchor_flags(lost)] == ["anchor"] * len(expected)


def test_a_power_is_no_stray_emphasis():
    assert structure_flags(Content(), Content(body="A byte has 2**8 values."), (), mdx=False) == []
