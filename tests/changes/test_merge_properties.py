"""Seeded edits of generated and real pages, where the right result is known from how they were made."""

import random
import re
import textwrap

import pytest

from copydesk.changes.merge import merge_text

WORDS = re.findall(r"\w+", "the a of plan price team site page free fast we you open close send read new")
SEEDS = range(300)


def sentence(chance):
    return " ".join(chance.choices(WORDS, k=chance.randint(6, 10))).capitalize() + "."


def paragraphs(chance, count=7):
    return [f"{sentence(chance)} {sentence(chance)}" for _ in range(count)]


def page(blocks):
    return "\n\n".join(block for block in blocks if block) + "\n"


def edited(chance, block, mark):
    words = block.split(" ")
    position = chance.randrange(1, len(words) - 1)
    return chance.choice(
        [
            " ".join([*words[:position], mark, *words[position + 1 :]]),
            " ".join([*words[:position], mark, *words[position:]]),
            f"{block} Now {mark} too.",
            f"{block}\n\nAnother {mark} follows {mark} here.",
            textwrap.fill(block, 30),
        ]
    )


def real_pages(shared, count):
    files = sorted((shared / "sites").glob("*/content/**/*.md"))
    texts = (file.read_bytes().decode() for file in random.Random(0).sample(files, count))
    return [text for text in texts if 500 < len(text) < 20_000]


def test_edits_of_different_blocks_both_survive():
    for seed in SEEDS:
        chance = random.Random(seed)
        base = paragraphs(chance)
        ours, theirs, expected = list(base), list(base), list(base)
        for index in chance.sample(range(len(base)), 5):
            change = "" if chance.random() < 0.15 else edited(chance, base[index], f"mark{index}")
            chance.choice([ours, theirs])[index] = expected[index] = change
        assert merge_text(page(base), page(ours), page(theirs)) == (page(expected), []), seed
        assert merge_text(page(base), page(ours), page(expected)).text == page(expected), seed


def test_no_edit_moves_to_a_similar_paragraph():
    clean = 0
    for seed in SEEDS:
        chance = random.Random(seed)
        base = [f"Plan {name} costs 49 a month." for name in "ABCDEF"]
        ours = list(base)
        ours.insert(chance.randrange(6), ours.pop(chance.randrange(6)))
        ours = ["Plan Z costs 49 a month.", *ours[:-1]]
        target = chance.choice(base)
        if base[0] not in ours:
            continue  # the new paragraph may stand where that one stood, which is an edit of it
        text, clashes = merge_text(
            page(base), page(ours), page(base).replace(target, target.replace("49", "59"))
        )
        assert re.findall(r"Plan \w costs 59 a month.", text) == [target.replace("49", "59")], seed
        assert bool(clashes) == (target not in ours), seed
        clean += not clashes
    assert clean > len(SEEDS) / 2


def test_any_edits_give_only_words_that_a_side_wrote_and_lose_none():
    for seed in SEEDS:
        chance = random.Random(seed)
        base = page(paragraphs(chance, 3))
        sides = []
        for name in ("ours", "theirs"):
            parts = re.split(r"(\s+)", base)
            for number in range(4):
                start = chance.randrange(len(parts))
                new = chance.choice(["", f" {name}{number} ", "\n\n", f". {name}{number}. ", "\n- "])
                parts[start : start + chance.choice([0, 1, 2, 9])] = [new]
            sides.append("".join(parts))
        text, clashes = merge_text(base, *sides)
        assert set(re.findall(r"\w+", text)) <= set(re.findall(r"\w+", " ".join(sides))), seed
        assert sorted(re.findall(r"theirs\d", text)) == sorted(re.findall(r"theirs\d", sides[1])), seed
        chosen, left = merge_text(base, *sides, {clash.place: "ours" for clash in clashes})
        assert left == [], seed
        assert sorted(re.findall(r"ours\d", chosen)) == sorted(re.findall(r"ours\d", sides[0])), seed


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_two_words_of_a_real_page_merge_and_undo(shared, ending):
    chance = random.Random(ending)
    pages = real_pages(shared, 150)
    assert len(pages) > 50
    for base in pages:
        words = list(re.finditer(r"(?<=[a-z] )[a-z]{3,}(?= [a-z])", base))
        if len(words) < 3 or "\r" in base:
            continue
        position = chance.randrange(len(words) - 2)
        first, second = words[position], words[position + 2]
        if re.search(r"<[^>]*\Z", base[: first.start()]):
            continue  # a tag is one word, whatever its attributes hold
        ours = f"{base[: first.start()]}OURS{base[first.end() :]}"
        theirs = f"{base[: second.start()]}THEIRS{base[second.end() :]}".replace("\n", ending)
        both = f"{base[: first.start()]}OURS{base[first.end() : second.start()]}THEIRS{base[second.end() :]}"
        both = both.replace("\n", ending)
        assert merge_text(base, ours, theirs) == (both, [])
        assert merge_text(ours, base, both) == (theirs, [])
        assert merge_text(ours, base, ours) == (base, [])
        assert len(merge_text(base, ours, ours.replace("OURS", "OTHER")).clashes) == 1


def test_a_rename_of_a_real_page_leaves_a_draft_sentence_in_the_draft(shared):
    chance = random.Random(0)
    pages = [text for text in real_pages(shared, 200) if "Let's Encrypt" in text]
    assert len(pages) > 20
    for live in pages:
        ends = re.finditer(r"Let's Encrypt(?= )|Let's Encrypt.*?\.(?=\s)|Let's Encrypt.*|\S(?=\s*\Z)", live)
        position = chance.choice(list(ends)).end()
        draft = f"{live[:position]} TODO, do not publish.{live[position:]}"
        renamed_live, renamed_draft = (text.replace("Let's Encrypt", "LE") for text in (live, draft))
        assert merge_text(live, renamed_live, draft) == (renamed_draft, [])
        assert merge_text(draft, renamed_draft, live) == (renamed_live, [])


def with_lines_edited(chance, text, name):
    """Edits that pay no heed to blocks: they split and join them, and leave fences open."""
    lines = text.split("\n")
    for number in range(chance.randint(1, 3)):
        at = chance.randrange(len(lines))
        mark = f"{name}{number}"
        new = [[], [f"New {mark} line.", lines[at]], [f"{lines[at]} Add {mark}."], ["", mark, "", lines[at]]]
        lines[at : at + 1] = chance.choice(new)
    return "\n".join(lines)


def test_an_edit_of_a_real_page_is_never_doubled_and_merging_it_again_changes_no_word(shared):
    chance = random.Random(0)
    clean = 0
    for page_text in real_pages(shared, 500):
        base = page_text[:1_500]
        ours, theirs = (with_lines_edited(chance, base, name) for name in ("OURS", "THEIRS"))
        text, clashes = merge_text(base, ours, theirs)
        marks = re.findall(r"(?:OURS|THEIRS)\d", text)
        assert len(marks) == len(set(marks))
        if not clashes:
            clean += 1
            assert merge_text(base, ours, text).text.split() == text.split()
    assert clean > 150
