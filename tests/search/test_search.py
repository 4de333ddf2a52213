"""What a search finds, and in what order. The index must never lose a document that holds the words."""

import random
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest

from copydesk.access import LOCAL_ADMIN, Actor
from copydesk.cli.importing import import_folder
from copydesk.errors import Unavailable
from copydesk.publisher import tick
from copydesk.testing import call
from copydesk.writes.commit import commit_edits
from copydesk.writes.edit import Edit, Replace
from tests.support.desk import ref

SPACED = "a b to of the open opening hours café CAFE straße İstanbul e-mail c++ c# 1.2 v1.2.3 $5 snake_case"
OTHER_SCRIPTS = "東京 京都 にち が か 用 iPhone用 ｶﾞ ＡＢ ภาษา ไทย 한국 어 हिन्दी مرحبا привет 🙂 ½ ﬁ"
OPERATORS = "AND OR NOT NEAR( * ^ : ( ) { } ' - + , . \\ % _ Ｔ Ｌ ＿＿"
PIECES = [*SPACED.split(), *OTHER_SCRIPTS.split(), *OPERATORS.split(), *" " * 30, *"\n\t\u00a0\x07\x1b\x7f"]


@pytest.fixture
def desk(open_desk):
    return open_desk(embedded=True).with_collections()


def found(desk, words, **query):
    return [each["slug"] for each in desk.ok("GET", "/api/search", q=words, **query)["items"]]


def add(desk, bodies):
    edits = [
        Edit(ref=desk.site.ref("pages", slug), based_on=0, steps=(Replace(fields={"title": "Z"}, body=body),))
        for slug, body in bodies.items()
    ]
    commit_edits(desk.site, Actor(LOCAL_ADMIN, "import"), edits, "Added pages")


def plain(text):
    decomposed = unicodedata.normalize("NFKD", text.replace("’", "'").replace("‘", "'"))
    return "".join(each for each in decomposed if not "\u0300" <= each <= "\u036f").casefold()


def excerpts(chance, texts, count):
    """Stretches of the texts that start and end anywhere, even within a word."""
    while count:
        text = chance.choice(texts)
        start = chance.randrange(len(text) + 1)
        excerpt = text[start : start + chance.randint(1, 14)]
        if plain(excerpt).strip() and not set(plain(excerpt)) & set('"“”'):
            count -= 1
            yield excerpt


def test_a_search_finds_exactly_the_documents_that_hold_its_words(desk):
    chance = random.Random(20)
    bodies = {f"{number:02}": "".join(chance.choices(PIECES, k=25)) for number in range(40)}
    add(desk, dict(list(bodies.items())[::2]))
    found(desk, "a")  # the others then reach the index out of order
    add(desk, dict(list(bodies.items())[1::2]))

    for words in excerpts(chance, list(bodies.values()), 200):
        texts = {slug: plain(f"{body} Z {slug}") for slug, body in bodies.items()}
        holding = [slug for slug, text in texts.items() if all(word in text for word in plain(words).split())]
        assert sorted(found(desk, words)) == holding, words


def test_a_control_character_is_found_like_any_other_sign(desk):
    add(desk, {"bell": "It is done\x07.", "colour": "Print \x1b[31m for red."})
    assert (found(desk, "done\x07"), found(desk, "\x1b")) == (["bell"], ["colour"])


@pytest.mark.parametrize("words", ["the-", ".the", "the/the"])
def test_a_common_word_beside_a_sign_reads_no_page_that_lacks_it(desk, words):
    others = {f"{number:02}": "See the e-mail, at a.team or more/time." for number in range(30)}
    add(desk, others | {"match": f"It has {words} in it."})
    found(desk, "match")

    table = desk.site.store.table
    with mock.patch.object(table, "get_many", wraps=table.get_many) as get_many:
        assert found(desk, words) == ["match"]

    assert sum(len(each.args[0]) for each in get_many.call_args_list) == 1


@pytest.mark.long
def test_any_stretch_of_a_real_page_finds_that_page_in_every_language(open_desk, shared):
    desk = open_desk(embedded=True)
    assert import_folder(desk.site, shared / "sites/letsencrypt/content").ok
    assert tick(desk.site) == {}
    chance = random.Random(20)
    written = [each for each in desk.site.store.mirror.each() if len(each.content.body) > 200]

    for page in chance.sample(written, 120):
        [words] = excerpts(chance, [page.content.body], 1)
        where = {"collection": page.ref.collection, "locale": page.ref.locale, "limit": 1000}
        assert page.ref.slug in found(desk, words, **where), (page.ref, words)


def test_titles_rank_first_then_whole_words_and_a_phrase_before_its_scattered_words(desk):
    ranked = {
        "g": ("Opening hours", ""),
        "f": ("Our opening hours", ""),
        "e": ("Hours", "See the opening hours."),
        "d": ("Hours", "Opening soon."),
        "c": ("Shop", "Opening hours."),
        "b": ("Shop", "Hours of opening."),
        "a": ("Shop", "Reopening hours."),
    }
    for slug, (title, body) in ranked.items():
        desk.save(f"pages/{slug}", {"title": title}, body)

    assert found(desk, "opening hours") == list(ranked)


@pytest.mark.parametrize(
    ("words", "scattered"),
    [
        ("opening hours", "Hours of opening."),
        ("how to set it up", "Set it, to how up."),
        ("東京 大学", "大学は東京"),
    ],
)
def test_a_phrase_ranks_above_any_number_of_scattered_matches(desk, words, scattered):
    add(desk, {f"{number:03}": scattered for number in range(520)} | {"last": f"See {words}."})

    assert found(desk, words, limit=2) == ["last", "000"]


@pytest.mark.parametrize(
    ("words", "better", "worse"),
    [
        ("custom plugin", ("Plugins", "Custom ones."), ("Markdown", "A plugin can be custom.")),
        ("dns chall", ("Challenge types", "One uses DNS."), ("Ports", "A challenge by DNS.")),
        ("rate lim", ("Glossary", "A rate limit."), ("Encoding", "Limit the rate.")),
        ("expiry email notice", ("Expiry emails", "A notice."), ("Notice", "An email on expiry.")),
        ("срок сертификат", ("Сертификаты", "Их срок."), ("Вопросы", "Сертификат и срок.")),
        ("인증서 갱신", ("도움말", "인증서 갱신을 합니다"), ("도움말", "갱신 후 인증서")),
        ("שלילת אישור", ("עזרה", "שלילת האישור"), ("עזרה", "אישור ללא שלילת")),
    ],
)
def test_a_longer_form_of_a_word_counts_in_a_title_and_in_a_phrase(desk, words, better, worse):
    for slug, (title, body) in {"a": worse, "b": better}.items():
        desk.save(f"pages/{slug}", {"title": title}, body)

    assert found(desk, words) == ["b", "a"]


def test_the_translations_of_a_page_that_was_found_are_not_read(desk):
    for locale in ("en", "de", "fr", "ja"):
        for slug in "ab":
            desk.save(f"pages/{slug}", body="An otter.", locale=locale)
    found(desk, "otter")
    table = desk.site.store.table

    with mock.patch.object(table, "get_many", wraps=table.get_many) as get_many:
        assert found(desk, "otter", prefer="de", limit=2) == ["a", "b"]

    assert sum(len(each.args[0]) for each in get_many.call_args_list) <= 3


def test_instances_agree_on_the_order_whenever_they_met_each_document(desk, open_desk):
    for slug in "dbeac":
        desk.save(f"pages/{slug}", body="otter")
        found(desk, "otter")
    desk.save("pages/b", body="An otter.", version=1)

    assert found(desk, "otter") == found(open_desk(embedded=True), "otter") == list("abcde")
    assert found(desk, "otter", offset=2, limit=2) == ["c", "d"]


def test_a_piece_that_is_in_thousands_of_words_is_still_found(desk):
    many = " ".join(f"qx{number}" for number in range(2_500))
    add(desk, {"many": many, "none": "Nothing.", "one": "aqxa"})

    assert found(desk, "qx") == ["many", "one"]
    assert found(desk, "qx1") == ["many"]


def test_many_pieces_that_are_each_in_many_words_find_only_what_holds_them_all(desk):
    pieces = ["qa", "qb", "qc", "qd"]
    words = {piece: " ".join(f"{number}{piece}" for number in range(1_500)) for piece in pieces}
    add(desk, words | {"all": "xqa xqb xqc xqd", "most": "xqa xqb xqc"})

    assert found(desk, " ".join(pieces)) == ["all"]


def test_the_longest_queries_are_answered(desk):
    letters = " ".join(chr(0x4E00 + number) for number in range(250))
    words = " ".join(f"w{number}" for number in range(120))
    add(desk, {"letters": letters, "words": words})

    assert found(desk, letters) == ["letters"]
    assert found(desk, words) == ["words"]


def test_a_chat_finds_its_own_waiting_edit_and_nobody_else_does(desk):
    desk.save("pages/a", body="An otter.")
    edit = call(
        "update_draft", **ref("pages/a"), basedOnVersion=1, edits=[{"find": "otter", "replace": "ibis"}]
    )

    answer = desk.chat(edit, call("search_documents", query="ibi"), call("search_documents", query="otter"))

    assert ["slug: a" in result for result in answer.results[1:]] == [True, False]
    assert (found(desk, "ibi"), found(desk, "otter")) == ([], ["a"])
    desk.confirmed(answer.activities[0])
    assert (found(desk, "ibi"), found(desk, "otter")) == (["a"], [])


def test_a_chats_search_that_fails_leaves_none_of_its_waiting_edit_in_the_index(desk):
    desk.save("pages/a", body="An otter.")
    desk.save("pages/b", body="An ibis.")
    edit = call(
        "update_draft", **ref("pages/a"), basedOnVersion=1, edits=[{"find": "otter", "replace": "ibis"}]
    )

    with mock.patch("copydesk.search.query.Query.matches", side_effect=Unavailable("No answer.")) as failing:
        desk.chat(edit, call("search_documents", query="ibis"))
    desk.save("pages/c", body="A heron.")

    assert failing.called
    assert [found(desk, word) for word in ("ibis", "otter", "heron")] == [["b"], ["a"], ["c"]]


def test_each_of_several_threads_finds_what_it_has_just_saved(desk):
    def save_and_find(number):
        desk.save(f"pages/p{number}", body=f"x{number}x")
        return found(desk, f"x{number}x")

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(save_and_find, range(12))) == [[f"p{number}"] for number in range(12)]
