import pytest
from hypothesis import given
from hypothesis import strategies as st

from copydesk.content.measure import visible_length, visible_text, word_count
from copydesk.content.model_talk import model_talk
from copydesk.content.sanitise import sanitise
from copydesk.errors import Invalid

TAGS = "<p> </p> <a> </a> <b> <table> <td> <svg> <math> <style> <form> <li> <pre> <h1> <button> <!-- &lt; x"


def test_sanitising_keeps_classes_and_drops_what_runs():
    clean = '<p><span class="accent">Hi</span> <a href="https://a.com/">a</a></p>'
    assert sanitise(clean) == clean
    dirty = '<a href="javascript:x()" onclick="x()" style="a:b">a</a><script>x()</script><iframe src=a>'
    assert sanitise(dirty) == "<a>a</a>"


@given(st.lists(st.sampled_from([*TAGS.split(), "\n"]), max_size=25).map("".join))
def test_sanitising_twice_changes_nothing(html):
    once = sanitise(html)
    assert sanitise(once) == once


@pytest.mark.parametrize(
    ("value", "field_type", "expected"),
    [
        ("<b>a</b> &amp;", "text", "<b>a</b> &amp;"),
        ("<p>A<b>b</b></p><p>c &amp; *d*<br>e</p><script>x</script>", "richtext", "Ab c & *d* e"),
        ("# A {#a}\n\n- **b** _c_\n- snake_case 2 * 3", "markdown", "A b c snake_case 2 * 3"),
        ('[a](/b "t") [c] ![d](e.png) <https://f.g>\n\n[c]: /x', "markdown", "a c https://f.g"),
        ("> a\n> \\*b\\* `*c*` {{< x >}}<!-- y -->\n\n```sh\nls\n```", "markdown", "a *b* *c* ls"),
        ("| a | b |\n|---|:-:|\n| c | d |", "markdown", "a b c d"),
    ],
)
def test_visible_text(value, field_type, expected):
    assert visible_text(value, field_type) == expected


def test_length_counts_what_a_reader_sees_as_one_character():
    assert visible_length("e\u0301👩‍🔧🇯🇵🇫🇷น้\r\n", "text") == 6
    assert visible_length('<span class="block">A&nbsp;b</span>', "richtext") == 3


def test_words_are_counted_in_scripts_with_and_without_spaces():
    assert word_count("Let's go—now, well-fed - 42 안녕 하세요") == 7
    assert word_count("") == 0
    assert 100 <= word_count("こんにちは。" * 100) <= 250
    assert 5 <= word_count("我们每天早上九点开门") <= 7
    assert 5 <= word_count("เราเปิดทุกวันตอนเก้าโมงเช้า") <= 8


@pytest.mark.parametrize(
    "text",
    [
        'Here is a description:\n\n"We open at 9."\n\n- Short and clear',
        "Here’s a concise meta description for the page: We open at 9.",
        "Here is a summary of the page.\n\nWe open at 9.",
        "Sure! Here you go: We open at 9.",
        "Certainly, I've written a shorter version. We open at 9.",
        "**Meta description:** We open at 9.",
        "Option 1: We open at 9.\nOption 2: Open from 9.",
        "We open at 9. (13 characters)",
        "We open at 9.\n\nLet me know if you'd like a shorter version!",
        "I'm sorry, but I can't help with that.",
        "As an AI language model, I cannot browse.",
        "<think>Short.</think>We open at 9.",
        "Voici une méta-description : Nous ouvrons à 9 h.",
        "以下はページの説明です：9時に開店します。",
    ],
)
def test_talk_about_an_answer_is_chatter(text):
    assert model_talk(text)


@pytest.mark.parametrize(
    "text",
    [
        "We open at 9.",
        "Here is how to renew a certificate: run one command.",
        "Here is a summary of our prices: repairs from £20.",
        "Sure, here at Towpath we fix any bike.",
        "Of course! We deliver on Sundays.",
        "Sorry, we are closed today.",
        "As an AI company, we build careful tools.",
        "Let me know if you need a quote.",
        "Option 1 is the cheapest.",
        '"The best shop in town," says the Gazette.',
        "",
    ],
)
def test_honest_copy_is_not_chatter(text):
    assert model_talk(text) is None


def test_rich_text_nested_past_the_limit_is_refused():
    assert sanitise("<div>a</div><p>b<br>" * 1_000).count("<div>") == 1_000
    with pytest.raises(Invalid, match="at most 500 tags deep"):
        sanitise("<div></span>" * 501)
