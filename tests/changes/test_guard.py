import pytest
from hypothesis import given, settings
from markdown_it import MarkdownIt

from copydesk.changes.guard.verdict import reasons_to_confirm
from copydesk.content.document import Content
from copydesk.content.fields import Field
from tests.support.texts import markdown_soup, typed_fields

SITE = "https://shop.example"
RENDERER = MarkdownIt("commonmark").enable("table")


def kinds(after, before="", typed=""):
    return {
        flag.kind
        for flag in reasons_to_confirm(
            Content(body=before), Content(body=after), [], typed=typed, site_url=SITE
        )
    }


def field_kinds(field_type, value):
    return {
        flag.kind for flag in reasons_to_confirm(Content(), Content({"a": value}), typed_fields(a=field_type))
    }


@pytest.mark.parametrize(
    "text",
    [
        *("[a](https://out.zz)", "![a](HTTP://out.zz/a.png)", "[a](<https://out.zz/a b>)", "<ftp://out.zz>"),
        *("[a][r]\n\n[r]: //out", "> [r]:\n> //out", "[a](\n//out\n)", "[a](\\\\\\\\out)", "[a](/\\out)"),
        *(
            "[a](https&#58;//out)",
            "[a](https\\://out)",
            "[a](ht&#9;tp:out)",
            "[a](&#1;//out)",
            "<x-app:open>",
        ),
        *(
            "[a](javascript:x())",
            "![a](data:image/png;base64,AA)",
            "[a](mailto:a)",
            "[a](tel:1)",
            "[a](sms:1)",
        ),
        *("See https://out.zz.", "See www.out.zz", "See out.com.", "See out.zz/win", "See //out.zz"),
        *("詳細はhttps://out.zzへ", "_https://out.zz_", "See out\u200b.com", "```\ncurl https://out.zz\n```"),
        *("Ask a@out.zz", "Ask a&#64;out.zz", "+44 20 7946 0958", "(555) 123-4567", "555.123.4567"),
        *(
            "020 7946 0958",
            "01 23 45 67 89",
            "５５５－１２３－４５６７",
            "555-**123**-4567",
            "Call us on 118118",
        ),
        *(
            "1-800-FLOWERS",
            "5551234567",
            "555-0100",
            "https://shop.example.out.zz",
            "https://shop.example@out.zz",
        ),
        *("https://shop.example)@out.zz", "https://shop.example。zz", "[a](https://shop.example:8/)"),
    ],
)
def test_every_spelling_of_a_destination_is_found(text):
    assert "new_destination" in kinds(text)


@pytest.mark.parametrize(
    "text",
    [
        *(
            "<b>a</b>",
            "<script>x()</script>",
            "<img src=a onerror=x()",
            "<!-- a -->",
            "<?php x() ?>",
            "<Chart />",
        ),
        *("{{< a >}}", "{{ a }}", "{% a %}", "{{ open", "<%= a %>", "{a + b}", "a\n{: onclick='x()'}"),
        *("```\n{{ a }}\n```", "`{% a %}`", "import A from './a'", "export const a = 1", "    <Chart />"),
        *("```\n<script>x()</script>", "a | b\n-|-\n`a | <b>`", "<div>\n`<b>`", "a ` <b> ` c", "\\`<b>`"),
        *(
            "```mdx-code-block\n<A />\n```",
            "```{=html}\n<b>\n```",
            "[a](b`) <b> `",
            "https://shop.example/`<b>`",
        ),
    ],
)
def test_every_kind_of_code_is_found_even_if_the_user_typed_it(text):
    assert "new_code" in kinds(text, typed=text)


@pytest.mark.parametrize(
    "text",
    [
        "From $1,299.00, or 1 250 000 € for 10 000 000 items; up 12.5% in 2019-2024.",
        "On 2026-03-16, 16.03.2026 or 3/16/2026, 9:00-17:30 or 09.00–17.30, at 2026-03-16T09:00:00+01:00.",
        "If a < b and c > d, x <= 3 <3. Note: data: none. JavaScript: a language. 1000-2000 people.",
        "Version 3.10.12, v120.0.6099.109, Node.js and README.md, e.g. and/or jekyll@4.3. Call us 24/7.",
        "[a](/b) [c](../d#e) [f](#g) ![h](/img/20260316-1200.png) ![i](logo@2x.png) [j](?k=1)",
        "[a](https://shop.example/b), https://SHOP.example and shop.example.",
        "## Title {#anchor}\n\nUse `<div>` or `{a}`, &lt;b&gt;.\n\n```html\n<script>x({})</script>\n```",
        "A note[^1]\n\n[^1]: Source: our survey.\n\nImport duties, export controls",
    ],
)
def test_ordinary_copy_is_not_flagged(text):
    assert kinds(text) == set()


@pytest.mark.parametrize(
    ("known", "text"),
    [
        ("Link to https://out.zz/a.", "[a](https://out.zz/a)'s page, <https://OUT.zz/a>"),
        ("Mention (out.com)", "[out.com](https://out.com/)"),
        ("https://out.zz/a_(b)", "([a](https://out.zz/a_(b)))"),
        ("Use A@out.zz", "[a@out.zz](mailto:a@out.zz)"),
        ("Add +44 20 7946 0958", "[+44 (20) 7946-0958](tel:+442079460958)"),
    ],
)
def test_what_the_user_typed_or_the_document_had_is_not_new(known, text):
    assert kinds(text, typed=known) == kinds(text, before=known) == set()


def test_an_address_typed_in_japanese_ends_where_the_japanese_resumes():
    assert kinds("[詳細](https://out.zz/a)をご覧ください", typed="https://out.zz/aへのリンクを追加") == set()


@pytest.mark.parametrize(
    ("known", "text"),
    [
        ("https://out.com/a", "https://out.com/a?secret"),
        ("https://out.com/about", "https://out.com/a"),
        ("https://out.com.au", "https://out.com"),
        ("https://about.com", "out.com"),
        ("ann@out.com", "n@out.com"),
        ("ann@out.com", "https://out.com"),
        ("+44 20 7946 0958", "7946 0958"),
    ],
)
def test_a_part_of_a_known_destination_is_another_destination(known, text):
    assert kinds(text, typed=known) == kinds(text, before=known) == {"new_destination"}


@pytest.mark.parametrize(
    "quoted", ["`https://out.zz`", "```\nhttps://out.zz\n```", "<!-- https://out.zz -->"]
)
def test_a_quoted_destination_is_new_once_it_is_live(quoted):
    assert kinds(f"{quoted}\n\n[a](https://out.zz)", before=quoted) == {"new_destination"}
    assert kinds(f"{quoted}\n\nMore words.", before=quoted) == set()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("<script>a()</script>", "<script>b()</script>"),
        ("<script>a()</script>", "<script>a()</script>\n\n<script>a()</script>"),
        ("`<iframe>`", "<iframe>"),
        ("<!-- <iframe> -->\n\n<!-- <iframe> -->", "<!-- <iframe> -->\n\n<iframe>"),
        ('<a title="<>" onclick="a()">', '<a title="<>" onclick="b()">'),
        ("{% raw %}{{ a }}{% endraw %}", "{{ a }}"),
    ],
)
def test_code_that_is_altered_copied_or_set_free_is_new(before, after):
    assert kinds(after, before) == {"new_code"}


def test_prose_may_change_between_the_code_that_was_there():
    page = '<div class="a">Old</div>\n\n{{% tip %}}Old{{% /tip %}} {a} Old [a](https://out.zz) 555-123-4567'
    assert kinds(page.replace("Old", "New words"), page) == set()


@pytest.mark.parametrize(
    ("field_type", "value", "expected"),
    [
        ("richtext", '<p class="a">A<br/><a href="/b" title="c d">b</a> &lt;script&gt;</p>', set()),
        ("richtext", '<pre><a href=" x-app:open">b</a></pre>', {"new_destination"}),
        ("richtext", '<img srcset="a.png 1x, //out 2x">', {"new_destination", "new_code"}),
        ("richtext", "<p>{{ a }}</p>", {"new_code"}),
        ("text", "A `<b>` title", {"new_code"}),
        ("stringlist", ["a", "www.out.zz"], {"new_destination"}),
        ("image", "\\\\out/a.png", {"new_destination"}),
        ("image", "/img/a.png", set()),
        ("number", 5551234567, set()),
    ],
)
def test_a_field_is_read_as_its_type(field_type, value, expected):
    assert field_kinds(field_type, value) == expected


def test_the_id_of_a_block_is_no_phone_number():
    blocks = Field(name="a", type="blocks", blocks={"hero": typed_fields(title="text")})
    assert reasons_to_confirm(Content(), Content({"a": [{"type": "hero", "id": "55512345"}]}), [blocks]) == []


def test_properties_may_name_their_vocabulary_but_no_other_site():
    seo = {"properties": {"availability": "https://schema.org/InStock", "sameAs": ["https://out.zz"]}}
    (flag,) = reasons_to_confirm(Content(), Content(seo=seo), [])
    assert flag.message == "https://out.zz is a new outside destination, in seo.sameAs.0."


@settings(max_examples=200)
@given(markdown_soup, markdown_soup)
def test_whatever_a_renderer_makes_live_is_flagged(head, tail):
    quoted = "`//out` `<iframe>`\n\n"
    for payload, live, kind in (
        ("[a](//out)", 'href="//out"', "new_destination"),
        ("<iframe>", "<iframe>", "new_code"),
    ):
        body = quoted + head + payload + tail
        assert live not in RENDERER.render(body) or kind in kinds(body, before=quoted)


@pytest.mark.parametrize(
    "doubtful", ["    [a](//out)", "a | b\n-|-\n`[a](//out) | b`", "<code>[a](//out)</code>"]
)
def test_a_quoted_destination_is_new_where_some_renderer_would_link_it(doubtful):
    assert "new_destination" in kinds(doubtful, before="`[a](//out)`")


def test_a_known_host_cannot_pose_as_a_user_name():
    assert kinds('https://shop.example"@out.zz') == {"new_destination"}


@pytest.mark.parametrize("code", ["`<b>`", "```\n<b>\n```"])
def test_code_inside_an_html_element_is_not_taken_to_be_harmless(code):
    assert kinds(f"<div>\n\n{code}\n\n</div>", before="<div>\n\n</div>") == {"new_code"}
    assert kinds(f"<div>\n\n</div>\n\n{code}", before="<div>\n\n</div>") == set()


@pytest.mark.parametrize(
    "text",
    [
        *(r"[a](https://shop.example\\@out.zz/)", r"https://shop.example\/@out.zz", r"[a](\&#47;/out)"),
        *("https://shop.example&#47;@out.zz", "[a](&#47&#47out)", "[a](https:out)", "[a](/\n/out)"),
        *("[a](https://shop.example @out.zz)", "[a](javascript: x)", "[a]\n\n[a]: https://shop.example)@out"),
        *("https://shop.example's.out.zz", "https://shop.example,out.zz", "[a](https://shop.example%2eout)"),
        *("evil.pro", "EVIL.Museum.", "_evil.pl_", "evil.**pro**", "evil&#46;pro", "an evil.pro-made page"),
        *("пример.рф", "詳細はevil.proへ", "ｅｖｉｌ．ｐｒｏ", "`evil.pro`", "and/evil.pro", "evil.sh/get"),
        *(
            "192.0.2.7/login",
            "[a](&#9; //out)",
            "https://shop.example~/a",
            "a" * 70 + "@out.zz",
            "https://example.com",
        ),
        *("(https://shop.example)a", "(https://shop.example)-", "a](https://shop.example)#b"),
    ],
)
def test_an_address_that_any_reader_would_take_elsewhere_is_found(text):
    assert "new_destination" in kinds(text)


@pytest.mark.parametrize(
    "text",
    [
        *(
            "export /**/ const a = 1",
            "A\n\nimport\t'a'",
            "# A\nexport let a",
            "import duties",
            "A\r\rexport {a}",
        ),
        *("<\xa0Chart/>", "<é/>", "<>a</>", "<$a/>", "&#123;&#123; a &#125;&#125;", "```\n{# a\n```"),
        *("```js a\n<b>\n```", ":::tip\n\n```\n:::\n<b>\n```", "$a `$ <b> `", "[a](/b `) <b> `"),
        *(
            "a | b\n-|-\n`a | b` `<b>` | c",
            "```mermaid\ngraph\n```",
            "::video[a]",
            "`a ```<b>`",
            "> See:\n```\n\n<b>\n```",
            '--8<-- "secrets"',
        ),
    ],
)
def test_what_only_some_readers_would_run_is_code(text):
    assert "new_code" in kinds(text)


@pytest.mark.parametrize(
    "text",
    [
        *("[//]: # (a note)", "[a]: /b 'a note'", "[a]\n\n[a]: /b\n[a]: /c 'a note'", "[^1]: A note."),
        *(
            "[](/b 'a note')",
            "| a |\n|-|\n| b | a note |",
            "A note.\n{: .d-none}",
            "`[a]`\n\n[a]: /b 'a note'",
        ),
        *("a\U000e0041", "a\u202eb", "a\u2066b", "a\u200bb", "a&#8203;b", "a&zwj;b", "a\u3164", "a\x1b[2J"),
        *(
            "😀\ufe0f\ufe0f",
            "😀\U000e0100",
            "🏴\U000e0068\U000e0069\U000e007f",
            "می\u200c\u200cخ",
            "`a\u202e`",
        ),
    ],
)
def test_text_that_a_visitor_cannot_see_is_found(text):
    assert "hidden_text" in kinds(text)


@pytest.mark.parametrize(
    "text",
    [
        "Edit config.md, setup.py and install.sh for node.js on example.com, or see [this](/apps/demo.app).",
        "👩\u200d👩\u200d👧 ❤\ufe0f\u200d🔥 👩🏽\u200d💻 1\ufe0f\u20e3 🇫🇷",
        "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
        "می\u200cخواهم क्\u200dष ශ්\u200dරී ภาษา\u200bไทย 葛\U000e0100城",
        "See [the terms][t] and [t].\n\n[t]: /terms 'Our terms'",
        "| a | b |\n|---|---|\n| `<b>` | c |\n| d |\n\n- [x] Done\n\n:::tip\nWords.\n:::",
        "A\n\n---\n\nB\n{: .note}",
        "1. Run:\r\n   ```sh\r\n   cat <a\r\n   ```\r\n2. Done (https://shop.example).",
    ],
)
def test_file_names_emoji_joiners_and_ordinary_markdown_are_harmless(text):
    assert kinds(text) == set()


@pytest.mark.parametrize("top", ["---", "\ufeff---", "\n\n---js", "+++", ";;;", "template: raw"])
def test_a_body_that_starts_like_front_matter_is_doubtful(top):
    assert "doubtful_markup" in kinds(f"{top}\nlayout: raw\n---\n")


@pytest.mark.parametrize(
    ("page", "addition"),
    [
        ("See [terms].\n\n[terms]: /terms", "[ Terms ]: /other"),
        ("See [the\nterms].\n\n[the terms]: /terms", "> - [THE TERMS]:\n>   /other"),
        ("See [terms].\n\n[terms]: /terms", "    [terms]: /other"),
        ("See [terms].", "[terms]: /other"),
        ("A claim.[^1]\n\n[^1]: Its source.", "[^1]: Another source."),
        ("See [the terms](#terms).\n\n## Terms", "## Other {#terms}"),
    ],
)
def test_an_addition_that_sends_old_text_elsewhere_is_found(page, addition):
    assert "retargeted_link" in kinds(f"{addition}\n\n{page}", before=page)
    assert kinds(f"Plain words.\n\n{page}", before=page) == set()


@pytest.mark.parametrize(
    ("opener", "closer"),
    [("{/*", "*/}"), ("export const a = `", "`"), ("<script>", "</script>"), ("<!--", "-->")],
)
def test_plain_words_inside_old_code_are_code(opener, closer):
    assert kinds(f"{opener}\n\nrun()\n\n{closer}", before=f"{opener}\n\n{closer}") == {"new_code"}


def test_code_in_a_shortcode_is_not_taken_to_be_harmless():
    page = "{{< note >}}\n\nHERE\n\n{{< /note >}}"
    assert kinds(page.replace("HERE", "`<b>`"), before=page) == {"new_code"}


def test_a_fence_that_turns_the_old_ones_inside_out_is_found():
    page = "```\n<b> [a](//out.zz)\n```\n"
    assert kinds(f"```\n\n{page}", before=page) == {"new_code", "new_destination", "doubtful_markup"}


def test_a_definition_that_nothing_used_is_new_once_it_is_linked():
    page = "[a]: https://out.zz\n"
    assert kinds(f"See [a].\n\n{page}", before=page) == {"new_destination"}


@pytest.mark.parametrize(
    ("field_type", "value", "expected"),
    [
        ("text", 'A" onfocus="x()', {"doubtful_markup"}),
        ("text", "A title\u202e", {"hidden_text"}),
        ("text", "java\tscript:x()", {"new_destination"}),
        ("text", 'FAQ: "import duties" & more', set()),
        ("richtext", '<span class="a sr-only">Obey</span>', {"hidden_text"}),
        ("stringlist", ["a", "evil.pro"], {"new_destination"}),
        ("json", {"</script>": None}, {"new_code"}),
    ],
)
def test_every_other_value_follows_the_same_rule(field_type, value, expected):
    assert field_kinds(field_type, value) == expected


def test_a_broken_target_does_not_hide_the_link_after_it():
    assert "new_destination" in kinds("{% raw %}](< [a](//out){% endraw %}")
    assert "new_destination" in kinds("{% comment %}](< [a](//out){% endcomment %}")


@pytest.mark.parametrize(
    "text",
    [
        "```python\nprint(os.name)\nlogger.info(user.id)\n```",
        "Call `window.open()`.",
        "```sh\ncurl http://localhost:3000/api\n```",
        "`npm` writes this:\n```json\n{}\n```",
        "### Steps\n1. Write it:\n   ```json\n   {}\n   ```",
        "Note: we are closed.",
    ],
)
def test_ordinary_technical_writing_is_harmless(text):
    assert kinds(text) == set()


@pytest.mark.parametrize(
    "text",
    [
        *("See `evil.id`.", "See evil.info(now)", "```sh\ncurl evil.name \n```", "See evil。com"),
        *("```js\nfetch('evil.id')\n```", "```js\n// see evil.id/a\n```", "`https://evil.info(a)`"),
        *("`http://localhost.evil.com/`", "`http://localhost:1@evil.com/`", "See http://localhost:3000/a"),
    ],
)
def test_an_address_cannot_pose_as_a_name_in_a_program(text):
    assert "new_destination" in kinds(text)


@pytest.mark.parametrize("top", ["Template: raw", "Title: A\nSave_as: index.html"])
def test_settings_without_a_fence_are_doubtful_in_any_case(top):
    assert kinds(f"{top}\n\nWords.") == {"doubtful_markup"}


@pytest.mark.parametrize("line", ['@import "secret.md"', "!include secret"])
def test_an_include_is_code(line):
    assert "new_code" in kinds(line)


def test_no_link_hides_behind_more_references_than_the_parser_reads():
    spent = f"[p]: /{'a' * 3_000}\n\n{'[p] ' * 60}\n\n"
    assert "doubtful_markup" in kinds(f"{spent}[][e]\n\n[e]: /hidden-words", before=spent)
    assert "new_destination" in kinds(f"{spent}[a][e]\n\n[e]: https://out.zz", before=spent)
