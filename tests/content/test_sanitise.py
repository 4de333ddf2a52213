import re
from html.parser import HTMLParser

import nh3
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from copydesk.content.sanitise import removed_by_cleaning, sanitise
from copydesk.errors import Invalid


class Browser(HTMLParser):
    """Reads cleaned HTML with a parser other than the sanitiser's."""

    def __init__(self, html):
        super().__init__()
        self.text = ""
        self.tags = []
        self.attributes = []
        self.feed(html)
        self.close()

    def handle_data(self, data):
        self.text += data

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes += attrs

    def handle_comment(self, data):
        self.tags.append("comment")


@pytest.mark.parametrize(
    "words",
    [
        "Mail <hello@towpath.example> if a<b then call us",
        "See <https://towpath.example/a?b=c&copy=2> or <www.towpath.example>",
        "if a<b then c>d, and if i<p and q=3 or r>2",
        "List<String>, Map<K, V>, List<Object>, Set<Area>, Pair<B>, Component<P>, <T extends Base>",
        "Dear <your name>, meet at <time> on <date> at <address>; see <link to page> <and/or> <a friend>",
        "Put a <script> tag under the <title>, and keep these words",
        "An unclosed <!-- comment, and <a href='quote",
        "1 < 2, <3, <-, << and a last <",
        "R&D, AT&T; fish & chips, &notes; &copy 2026",
        "<名前> and <b então>",
        "</end> <?php echo 1 ?> <![CDATA[ words ]]>",
    ],
)
@pytest.mark.parametrize("around", ["{}", "<p>{}</p><p><b>Next</b></p>"])
def test_words_that_look_like_markup_stay_as_text(words, around):
    html = around.format(words)
    assert Browser(sanitise(html)).text.removesuffix("Next") == words
    assert removed_by_cleaning(html) == []


@pytest.mark.parametrize(
    ("html", "clean"),
    [
        ("<P CLASS=lead>One<BR/>two", '<p class="lead">One<br>two</p>'),
        ("<ul><li>a<li>b</ul><b>open", "<ul><li>a</li><li>b</li></ul><b>open</b>"),
        ("<b>if a<b then c>d</b>", "<b>if a&lt;b then c&gt;d</b>"),
        ("<pre>" + "\n" * 12 + "a</pre>", "<pre>" + "\n" * 12 + "a</pre>"),
        ("H<SUB>2</SUB>O at <time>nine</time>", "H<sub>2</sub>O at <time>nine</time>"),
        ("&copy; &#169; &#xA9; &lt;b&gt; &amp;", "© © © &lt;b&gt; &amp;"),
        ("<a href='/a?b=1&copy=2'>a</a>", '<a href="/a?b=1&amp;copy=2">a</a>'),
    ],
)
def test_respelling_is_not_reported(html, clean):
    assert sanitise(html) == clean
    assert removed_by_cleaning(html) == []


@pytest.mark.parametrize(
    ("html", "clean", "removed"),
    [
        ("a<Script>if (a<b) go()</SCRIPT >b", "ab", "a script: <Script>if (a<b) go()</SCRIPT >"),
        ("<style>p {}</style>a", "a", "a style sheet: <style>p {}</style>"),
        ("a<!-- ask <b>Ops</b> -->b", "ab", "a hidden comment: <!-- ask <b>Ops</b> -->"),
        ("<!DOCTYPE html>a", "a", "a file's heading: <!DOCTYPE html>"),
        ("<iframe src=/a><b>b</b>", "<b>b</b>", "a tag that rich text cannot hold: <iframe src=/a>"),
        ("<script src=/a.js>words", "words", "a tag that rich text cannot hold: <script src=/a.js>"),
        ("<svg/onload=go('a')>a", "a", "a tag that rich text cannot hold: <svg/onload=go('a')>"),
        ("<o:p>a</o:p>", "a", "a tag that rich text cannot hold: <o:p>"),
        ("<img src=/a onerror=go()>", '<img src="/a">', "a script on <img>: onerror=go()"),
        ('<p style="color:red">a</p>', "<p>a</p>", 'styling on <p>: style="color:red"'),
        ("<p hidden>a</p>", "<p>a</p>", "a setting on <p>: hidden"),
        ("<i title=a title=b>c</i>", '<i title="a">c</i>', "a repeated setting on <i>: title=b"),
        ("<td>a</td>", "a", "a part of a table that is outside any table: <td>"),
        (
            '<a href="java&#115;cript:go()">a</a>',
            "<a>a</a>",
            'an address that is not allowed on <a>: href="java&#115;cript:go()"',
        ),
    ],
)
def test_markup_that_is_not_allowed_is_removed_and_named(html, clean, removed):
    assert sanitise(html) == clean
    assert removed_by_cleaning(html) == [removed]


@pytest.mark.parametrize("deeper", ["<li><dd>", "<b><table></b></table>", "<span><p></span></p>"])
def test_tags_that_a_parser_leaves_open_count_towards_the_limit(deeper):
    assert sanitise("<ul><li>a</ul><dl><dt>b<dd>c</dl>" * 600).count("<li>") == 600
    with pytest.raises(Invalid, match="at most 500 tags deep"):
        sanitise(deeper * 600)


# Each @ becomes a word that occurs nowhere else.
FRAGMENTS = [
    *("@", " @ ", "<@>", "<@ @>", "</@>", "<@", "<", ">", "&", "&@;", "&amp;", '"', "'", "=", "/", "\n"),
    *("<!--", "-->", "<!", "<?", "<![CDATA[", "<!doctype @>", "<b ", "<a ", ' title="', " onclick=@"),
    *("<b>", "</b>", "<B>", "<p>", "</p>", "</a>", "<pre>", "<li>", "<time>", "</time>"),
    *('<a href="@">', "<a href='javascript:@'>", "<img alt=@ src=data:@>", "<plaintext a=@>"),
    *("<script>", "</script>", "<style>", "</style>", "<iframe src=@>", "</iframe>", "<svg>", "</svg>"),
    *("<math>", "<template>", "</template>", "<textarea>", "<select>", "</select>"),
    *("<table>", "</table>", "<td>", "<col>"),
]


@settings(derandomize=True, max_examples=600, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=20))
def test_every_word_is_kept_or_named_and_the_result_is_safe_and_stable(fragments):
    numbers = iter(range(1_000))
    html = re.sub("@", lambda _: f"w{next(numbers)}x", "".join(fragments))
    clean = sanitise(html)
    page = Browser(clean)

    accounted_for = f"{page.text} {page.attributes} {removed_by_cleaning(html)}"
    assert [word for word in re.findall(r"w\d+x", html) if word not in accounted_for] == []

    assert set(page.tags) <= nh3.ALLOWED_TAGS
    for name, value in page.attributes:
        assert name in ("href", "src", "alt", "title")
        assert name in ("alt", "title") or not value.startswith(("javascript:", "data:"))

    assert sanitise(clean) == clean
    assert removed_by_cleaning(clean) == []
