"""Made-up pages with the habits of real ones: common and rare words, headings, links, curly quotes."""

import itertools
import random
from collections.abc import Iterable
from pathlib import Path

from benchmarks.servers import USUAL, Variables
from copydesk.access import LOCAL_ADMIN, Actor
from copydesk.content.fields import Collection
from copydesk.operations.save_rules import save_schema
from copydesk.settings import Settings
from copydesk.store.site import Site
from copydesk.writes.commit import commit_edits
from copydesk.writes.edit import Edit, Publish, Replace
from tests.support.collections import COLLECTIONS

PAGE_CHARS = 5_000

_SYLLABLES = [consonant + vowel for consonant in "tnsrldmbcfgpw" for vowel in "eaoiu"]
_WORDS = [
    "".join(parts)
    for length in (1, 2, 3)
    for parts in itertools.islice(itertools.product(_SYLLABLES, repeat=length), 0, None, length**3)
]
# Zipf's law, which also makes the text compress about as well as English does.
_SHARES = list(itertools.accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))


def words(chance: random.Random, count: int) -> str:
    return " ".join(chance.choices(_WORDS, cum_weights=_SHARES, k=count))


def markdown(seed: int, length: int = PAGE_CHARS) -> str:
    chance, text = random.Random(seed), ""
    while len(text) < length:
        link = f"[{words(chance, 2)}](/{slug(chance.randrange(1000))})"
        text += (
            f"## {words(chance, 4).capitalize()}\n\n"
            f"{words(chance, 40)} {link} {words(chance, 30)}.\n\n"
            f"It’s **{words(chance, 2)}** {words(chance, 50)} `{words(chance, 1)}`.\n\n"
            f"- {words(chance, 8)}\n- {words(chance, 8)}\n\n"
        )
    return text[:length]


def slug(number: int) -> str:
    return f"page-{number:05}"


def mark(number: int) -> str:
    """A word that only this page has, at the very end of its body."""
    return f"mark{number:05}"


def body(number: int) -> str:
    return f"{markdown(number)}\n\n{mark(number)}\n"


def open_site(variables: Variables) -> Site:
    site = Site(Settings.load({**USUAL, **variables}, file=Path("absent.toml")))
    save_schema(site, Actor(LOCAL_ADMIN), Collection.parse("pages", COLLECTIONS["pages"]))
    return site


def publish_pages(site: Site, numbers: Iterable[int]) -> None:
    changes = [_published(site, number) for number in numbers]
    commit_edits(site, Actor(LOCAL_ADMIN, "import"), changes, "Added pages")


def _published(site: Site, number: int) -> Edit:
    fields = {"title": f"Page {number:05}", "description": words(random.Random(number), 20)}
    steps = (Replace(fields=fields, body=body(number)), Publish())
    return Edit(ref=site.ref("pages", slug(number)), based_on=0, steps=steps)
