import pytest

from copydesk.markdown.parsed import parse
from copydesk.search.phrases import Phrase
from copydesk.search.places import Places


def places(find, text):
    phrase = Phrase(find, match_case=False, whole_word=True)
    return [each.place for each in phrase.occurrences(Places(parse(text)))]


@pytest.mark.parametrize("gap", [" ", "\n", "  \n", "\\\n", "\\\r\n", "<br>", "<br/>\n", " <BR /> "])
def test_any_line_break_between_words_is_prose(gap):
    assert places("Towpath Cycles", f"At Towpath{gap}Cycles.") == ["prose"]


def test_a_break_inside_code_stays_code():
    assert places("a b", "`a<br>b`") == ["inline_code"]


def test_markers_and_maths_are_not_prose():
    assert places("warning", ":::warning A warning\n$$ warning $$\n:::") == ["marker", "prose", "math"]
