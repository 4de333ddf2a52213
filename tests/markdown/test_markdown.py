from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from copydesk.markdown.parsed import parse
from tests.support.texts import markdown_soup, site_bodies


def spans(text, syntax="markdown"):
    return [(kind, text[start:end]) for kind, start, end in parse(text, syntax).spans]


def links(text, syntax="markdown"):
    return [(link.target, link.text, link.image) for link in parse(text, syntax).links]


def test_headings_are_read_in_both_styles_with_their_ids():
    body = "Top\n===\n\n## Two  words ## \n\nUnder {#u}\n---\n\n> ### Quoted\n\n#### C#"
    assert [(one.level, one.text, one.id, one.nested) for one in parse(body).headings] == [
        (1, "Top", None, False),
        (2, "Two words", None, False),
        (2, "Under", "u", False),
        (3, "Quoted", None, True),
        (4, "C#", None, False),
    ]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_line_endings_and_separators_do_not_shift_offsets(ending):
    body = "a\u2028b\x0cc\x85😀\n\n## A\n\n```\nx\n```\n\n[t](/u) `c`\n".replace("\n", ending)
    (heading,) = parse(body).headings
    assert body[heading.start : heading.end] == "## A" + ending
    fence = "```\nx\n```\n".replace("\n", ending)
    assert spans(body) == [("fenced_code", fence), ("target", "/u"), ("inline_code", "`c`")]


@pytest.mark.parametrize(
    "hidden",
    [
        "```\n## X\n```",
        "    ## X",
        "<!--\n\n## X\n\n-->",
        "<script>\n\n## X\n\n</script>",
        "{{< highlight md >}}\n\n## X\n```\n{{< /highlight >}}",
        "{% highlight md %}\n## X\n{% endhighlight %}",
        "{% comment %}\n## X\n{% endcomment %}",
    ],
)
def test_what_only_looks_like_a_heading_is_none(hidden):
    assert [heading.text for heading in parse(f"{hidden}\nReal\n----\n").headings] == ["Real"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("``a ` b`` \\`c`", [("inline_code", "``a ` b``")]),
        ("a `b\n\nc` d", []),
        ("`{{` and `}}`", [("inline_code", "`{{`"), ("inline_code", "`}}`")]),
        ("{{% tip %}}Hi{{% /tip %}}", [("template", "{{% tip %}}"), ("template", "{{% /tip %}}")]),
        ("{%- if a -%} {{ b | c }}", [("template", "{%- if a -%}"), ("template", "{{ b | c }}")]),
        ("a {# note #}", [("template", "{# note #}")]),
        ("import A from './a'\n\n{f({b: 1})}", [("mdx", "import A from './a'\n"), ("mdx", "{f({b: 1})}")]),
        ("import duties are due", []),
        ("<A on={() => 1} /> x", [("tag", "<A on={() => 1} />")]),
        ("a < b and c > d", []),
        ("a <!-- `b --> c`", [("comment", "<!-- `b -->")]),
        ("<div>\n<style>\n\na {}\n</style>", [("tag", "<div>"), ("script", "<style>\n\na {}\n</style>")]),
        ('<img alt="A" src=b>', [("tag", '<img alt="A" src=b>'), ("caption", "A"), ("target", "b")]),
        ('[a][b]\n\n[b]: <c> "d"', [("label", "[b]"), ("label", "b"), ("target", "c"), ("caption", "d")]),
    ],
)
def test_spans(text, expected):
    assert spans(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('[a](/b_(c) "t")', [("/b_(c)", "a", False)]),
        ("[a](</b c>) [d](/e\\)&amp;)", [("/b c", "a", False), ("/e)&", "d", False)]),
        ("[![a](b.png)](/c)", [("b.png", "a", True), ("/c", "![a](b.png)", False)]),
        ("[a][X  y] [x Y] [no]\n\n[x y]: /1\n[x y]: /2", [("/1", "a", False), ("/1", "x Y", False)]),
        ("> [a](\n> /b)", [("/b", "a", False)]),
        ("See www.a.com/b.", [("http://www.a.com/b", "www.a.com/b", False)]),
        ("<a@b.co> jekyll@4.3 logo@2x.png", [("mailto:a@b.co", "a@b.co", False)]),
        ("[https://a.com](/b)", [("/b", "https://a.com", False)]),
        ('[a]({{< relref "b (c)" >}})', [('{{< relref "b (c)" >}}', "a", False)]),
        ("<img src='a'> <img src=b alt=\"\">", [("a", None, True), ("b", "", True)]),
        ('<pre><a href="/a">b</a> http://c.com</pre>', [("/a", None, False)]),
        ("`[a](/b)` <!-- [a](/b) --> \\[a](/b)\n\nNote[^1]\n\n[^1]: word", []),
    ],
)
def test_links(text, expected):
    assert links(text) == expected


def test_rich_text_has_no_markdown_in_it():
    assert links('<p>`<a href="/a?b&amp;c">`[d](/e)</a></p>', "html") == [("/a?b&c", None, False)]


def test_anchors_come_from_headings_and_tags():
    assert parse('## A {#a}\n\n<a name="b"></a> <p id=c>\n\n`<p id=d>`').anchors == ["a", "b", "c"]


@given(markdown_soup, st.sampled_from(["markdown", "html", "text"]))
def test_every_offset_lies_in_the_text(text, syntax):
    page = parse(text, syntax)
    assert all(0 <= one.start <= one.end <= len(text) for one in (*page.spans, *page.links, *page.blocks))


def test_every_link_that_a_full_parse_finds_on_a_real_site_is_found(shared):
    parser = MarkdownIt()
    parser.normalizeLink = str
    seen = 0
    for path, body in site_bodies(shared, "hugo-learn/content", "letsencrypt/content/en/docs"):
        tokens = [child for token in parser.parse(body) for child in token.children or ()]
        targets = Counter(filter(None, (token.attrGet("href") or token.attrGet("src") for token in tokens)))
        assert not targets - Counter(link.target for link in parse(body).links), path
        seen += targets.total()
    assert seen > 500


def test_a_quotation_may_go_on_without_its_mark():
    assert [block.kind for block in parse("> a\nb\n" * 500).blocks] == ["paragraph"]
