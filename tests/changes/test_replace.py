import html
import re

import pytest
from hypothesis import given
from markdown_it import MarkdownIt
from pydantic import ValidationError

from copydesk.changes.banned_terms import banned_in
from copydesk.changes.replace import Recipe, replace_in
from copydesk.content.document import Content
from copydesk.content.fields import Field
from copydesk.content.style import BannedTerm, StyleGuide
from tests.support.texts import markdown_soup, site_bodies, typed_fields


def replaced(body, find="Let's Encrypt", replace="Certly", **options):
    return replace_in(Content(body=body), [], Recipe(find=find, replace=replace, **options))


@pytest.mark.parametrize(
    "spelling",
    [
        *("Let's Encrypt", "Let’s Encrypt", "Let&rsquo;s Encrypt", "Let&#39;s&nbsp;Encrypt"),
        *("Let&#x2019;s  Encrypt", "Let\\'s Encrypt", "Let's\nEncrypt", "Let's \r\n  Encrypt"),
    ],
)
def test_every_spelling_of_the_phrase_is_replaced(spelling):
    assert replaced(f"Use {spelling} now.").content.body == "Use Certly now."
    assert replaced(f"Use {spelling} now.", find="Let’s Encrypt").count == 1


@pytest.mark.parametrize(
    "frame",
    [
        *(
            "# @",
            "@\n===",
            "**@**'s",
            "| a |\n|---|\n| @ |",
            '[@](/a "@")',
            "![@](a.png)",
            "a[^1]\n\n[^1]: @",
        ),
        *(
            '<div title="@">\n@\n</div>',
            "{{% tip %}}\n@\n{{% /tip %}}",
            "{% if a %}@{% endif %}",
            "`{{` @ `}}`",
        ),
        *(
            "<Tabs>\n  <Tab>\n\n    @\n\n  </Tab>\n</Tabs>",
            "!!! note\n\n    @",
            "- a\n\n    @",
            "[a]: /a '@'",
        ),
    ],
)
def test_prose_is_replaced_wherever_it_stands(frame):
    result = replaced(frame.replace("@", "Acme"), find="Acme")
    assert result == (Content(body=frame.replace("@", "Certly")), frame.count("@"), {})


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        *((body, "in code") for body in ("`Acme`", "```\nAcme\n```", "    Acme", "> ~~~Acme", "{Acme}")),
        *(
            (body, "in code")
            for body in ("<pre>\n\nAcme</pre>", "<script>Acme</script>", "import Acme from 'a'")
        ),
        ('<code><b title="Acme">a</b></code>', "in code"),
        ('{{< a b="Acme" >}}', "in a shortcode"),
        ("{% highlight a %}\n\nAcme\n{% endhighlight %}", "in a shortcode"),
        ("{% raw %}Acme{% endraw %}", "in a shortcode"),
        *(
            (body, "in a link target")
            for body in ("[a](/Acme)", "[a]: /Acme", "https://Acme.com", "a@Acme.com")
        ),
        ('<a href="/Acme">a</a>', "in a link target"),
        ('<p class="Acme">', "in an HTML tag"),
        ("<!-- Acme -->", "in a comment"),
        ("## A {#Acme}", "in a link label or an anchor"),
    ],
)
def test_what_is_not_prose_is_left_and_reported(body, reason):
    assert replaced(body, find="Acme") == (Content(body=body), 0, {reason: 1})


@pytest.mark.parametrize("body", ["**Let's** Encrypt", "Let's [Encrypt](/a)", "Let's <b>Encrypt</b>"])
def test_a_phrase_that_formatting_splits_is_reported(body):
    assert replaced(body) == (Content(body=body), 0, {"with formatting between its words": 1})


def test_a_phrase_runs_over_the_lines_of_a_block_but_not_into_the_next():
    assert replaced("> - a Let's\n>   Encrypt b").content.body == "> - a Certly b"
    assert replaced("無料の証\n明書", find="証明書", replace="鍵").content.body == "無料の鍵"
    for body in ("Let's\n\nEncrypt", "# Let's\nEncrypt", "Let's\n> Encrypt", "> Let's\n>\n> Encrypt"):
        assert replaced(body) == (Content(body=body), 0, {})


def test_a_reference_link_keeps_its_label():
    body = "[Acme], [Acme][] and [Acme][acme] [a][Acme]\n\n[acme]: /a"
    expected = "[Certly][Acme], [Certly][Acme] and [Certly][acme] [a][Acme]\n\n[acme]: /a"
    assert replaced(body, find="Acme").content.body == expected


def test_targets_are_replaced_on_request_and_stay_whole():
    body = '[old](/old) <a href="/old">a</a> `/old` [a]({{< ref "old" >}})'
    result = replaced(body, find="old", replace="a b", include_links=True)
    assert result.content.body == '[a b](/a%20b) <a href="/a%20b">a</a> `/old` [a]({{< ref "old" >}})'
    assert replaced("[a](/b)", find="[a](/b)", replace="a (b", include_links=True).content.body == "a (b"


@pytest.mark.parametrize(
    ("body", "recipe", "expected"),
    [
        ("a.c abc", {"find": "a.c", "replace": "\\1 $0"}, "\\1 $0 abc"),
        ("a a", {"find": "a", "replace": "a a"}, "a a a a"),
        ("a  b c", {"find": "  ", "replace": " "}, "a b c"),
        ("R&amp;D R&D &amp;", {"find": "R&D"}, "Certly Certly &amp;"),
        ("amp &amp;", {"find": "amp"}, "Certly &amp;"),
        ("caf&eacute; cafe\u0301 café", {"find": "café"}, "Certly Certly Certly"),
        ("1. Buy 1", {"find": "1", "replace": "2"}, "1. Buy 2"),
        ("ÉCOLE école", {"find": "École", "match_case": False}, "Certly Certly"),
        (
            "cat cats _cat_ a_cat cat's",
            {"find": "cat", "whole_word": True},
            "Certly cats _Certly_ a_cat Certly's",
        ),
        ("C++ C++x", {"find": "C++", "whole_word": True}, "Certly Certlyx"),
        ("新Acmeは Acme는", {"find": "Acme", "whole_word": True}, "新Certlyは Certly는"),
        ("サーバはサーバー", {"find": "サーバ", "whole_word": True}, "Certlyはサーバー"),
        ('<img alt="a">', {"find": "a", "replace": "\"b'"}, '<img alt="&quot;b\'">'),
    ],
)
def test_matching_is_literal(body, recipe, expected):
    assert replaced(body, **recipe).content.body == expected


def test_only_the_prose_of_open_fields_is_replaced():
    fields = [
        *typed_fields(title="text", intro="richtext", tags="stringlist", photo="image", link="url"),
        Field(name="tone", type="select", options=["Acme"]),
        Field(name="legal", type="group", fields=typed_fields(name="text"), ai={"editable": False}),
        Field(name="parts", type="blocks", blocks={"Acme": typed_fields(text="markdown")}),
    ]
    kept = {"photo": "Acme.png", "link": "/Acme", "tone": "Acme", "legal": {"name": "Acme"}, "stray": "Acme"}

    def page(name, escaped):
        prose = {"title": name, "intro": f"<p>{escaped}</p>", "tags": ["a", name]}
        parts = [{"type": "Acme", "id": "Acme", "text": f"{name} `Acme`"}]
        return Content(prose | kept | {"parts": parts}, seo={"properties": {"name": "Acme"}})

    original = page("Acme", "Acme")
    result = replace_in(original, fields, Recipe(find="Acme", replace="<A&B>"))
    assert (result.content, result.count) == (page("<A&B>", "&lt;A&amp;B&gt;"), 4)
    assert original == page("Acme", "Acme")
    assert set(result.left_out) == {
        *("in the image field photo", "in the select field tone", "in code", "in Schema.org properties"),
        *(f"in the closed field {name}" for name in ("link", "legal.name", "stray")),
    }


def test_there_must_be_something_to_find():
    with pytest.raises(ValidationError):
        Recipe(find="", replace="a")


@given(markdown_soup)
def test_each_occurrence_is_replaced_or_reported(text):
    result = replaced(text, find="word", replace="WORD")
    assert result.count + result.left_out.total() == text.count("word")
    assert result.content.body.count("WORD") == result.count


def rendered_prose(body):
    page = re.sub(r"(?s)<(code|script|style)\b.*?</\1>|<!--.*?-->", "", MarkdownIt().render(body))
    text = html.unescape(re.sub(r"<[^>]*>", "", page))
    return " ".join(re.sub(r"(?s)\{\{.*?\}\}", "", text).replace("’", "'").split())


def test_a_rename_leaves_no_occurrence_in_the_rendered_prose_of_a_real_site(shared):
    count = 0
    for path, body in site_bodies(shared, "letsencrypt/content/en"):
        result = replaced(body)
        count += result.count
        assert "Let's Encrypt" not in rendered_prose(result.content.body), path
        targets = [re.findall(r"\]\((\S+?)\)", text) for text in (body, result.content.body)]
        assert targets[0] == targets[1], path
    assert count > 700


def test_banned_terms_are_whole_words_in_any_case_in_prose():
    utilise, github = BannedTerm(term="utilise", use="use"), BannedTerm(term="Github", use="GitHub")
    guide = StyleGuide(banned_terms=[utilise, github, {"term": "click here"}, {"term": "unused"}])
    body = "UTILISE, utilised, `utilise`, GitHub, github, [Click\nhere](https://github.com)"
    content = Content({"title": "Utilise", "link": "/utilise"}, body)
    found = banned_in(content, typed_fields(title="text", link="url"), guide)
    assert found == {utilise: 2, github: 1, BannedTerm(term="click here"): 1}


@pytest.mark.parametrize(
    "guide",
    [{"text": "a" * 20_001}, {"bannedTerms": [{"term": "a"}] * 501}, {"bannedTerms": [{"term": " "}]}],
)
def test_a_style_guide_has_limits(guide):
    with pytest.raises(ValidationError):
        StyleGuide.model_validate(guide)


def test_indented_html_that_goes_on_after_a_blank_line_is_prose():
    assert replaced("<table><tr>\n\n    <td>Acme</td>\n\n</tr></table>", find="Acme").count == 1
    assert replaced("<div>\n\n    Acme()\n\n</div>\n\n    <b>Acme</b>", find="Acme").count == 0
