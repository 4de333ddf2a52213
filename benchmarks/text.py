"""Long and repetitive text"""

import random
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import suppress

from benchmarks import pages, servers
from benchmarks.figures import Figure, timed
from copydesk.changes.diff import body_hunks
from copydesk.changes.replace import Recipe, replace_in
from copydesk.changes.structure import structure_flags
from copydesk.content.document import Content
from copydesk.content.sanitise import sanitise
from copydesk.markdown.limits import TooIntricate
from copydesk.markdown.sections import sections
from copydesk.start_up import starting_up
from copydesk.testing import call
from tests.support.desk import Desk, ref

SHORT, LONG = 240_000, 1_920_000
RUNS = 3


def _repeating(piece: str) -> Callable[[int], str]:
    """Lengths are in bytes, as the limit on a document is."""
    return lambda length: piece * (length // len(piece.encode()))


MARKDOWN = {
    "prose": lambda length: pages.markdown(0, length),
    "one line, repeated": _repeating("The same line again.\n"),
    "one word, repeated": _repeating("word "),
    "one section, repeated": _repeating("## Again\n\nThe same text.\n\n"),
    "a list": _repeating("- An item\n"),
    "Japanese without breaks": _repeating("こんにちは。"),
    "unclosed marks": _repeating("[a](<b `{{ "),
}
REPLACED = {
    "paragraphs": _repeating("Acme makes [tools](/tools) for every trade, and ships them today.\n\n"),
    "one line": _repeating("Acme makes tools for every trade, and ships them today. "),
    "a table": lambda length: "| a | b |\n|---|---|\n" + _repeating(f"| Acme | {'word ' * 10}|\n")(length),
}
# The bodies of a site, and what each "e" in them is replaced with.
TOO_LARGE = {
    "one page of 576 KB": ([_repeating("The same line again, here.\n")(576_000)], "x" * 1_000),
    "one page with 300,000 matches": (["e " * 300_000], "a"),
    "100 pages that each grow by 1.5 MB": (["e " * 1_500] * 100, "x" * 1_000),
}
HTML = {
    "paragraphs": _repeating('<p>Some <a href="/a" onclick="x()">text</a>.</p>'),
    "list items, unclosed": lambda length: "<ul>" + _repeating("<li onclick=x>An item")(length),
    "entities": lambda length: "<p onclick=x>" + _repeating("&amp;&lt;")(length),
}


def measure() -> Iterator[Figure]:
    with starting_up():  # which sets the garbage collector as the functions do
        pass
    yield _one_word_edit()
    yield _slowest_refusal()
    yield from _refused_replacements()
    yield _growth("replacing a word", REPLACED, _replacing)
    yield _growth("structure flags", MARKDOWN, _comparing_structure)
    yield _growth("diff, 50 words changed", MARKDOWN, _diffing)
    yield _growth("sections", MARKDOWN, _sectioning)
    yield _growth("sanitising", HTML, _sanitising)


def _one_word_edit() -> Figure:
    """The model reads the page, then edits it. Each run has a page that nothing has parsed yet."""
    times = []
    with servers.embedded_store() as store, Desk(pages.open_site(store).settings) as desk:
        for run in range(7):
            name, half = f"pages/long-{run}", pages.markdown(run, 150_000)
            desk.save(name, body=f"{half}\n\nWe open on Mondays.\n\n{pages.markdown(-run - 9, 150_000)}")
            edits = [{"find": "Mondays", "replace": "Fridays"}]
            calls = (
                call("get_document", **ref(name)),
                call("update_draft", **ref(name), basedOnVersion=1, edits=edits),
            )
            elapsed, answer = timed(desk.chat, *calls)
            assert answer.statuses == ["done", "pending"], answer.last
            assert _changed(answer.last["changes"][0]["body"]["hunks"]) == ["Mondays", "Fridays"]
            times.append(elapsed)
    return Figure.median("a one-word edit of a 300 KB page, read and proposed", times, at_most=1000)


def _slowest_refusal() -> Figure:
    saves = {
        "6 MB": {"body": "a" * 6_000_000},
        "a 4 MB document": {"body": "a" * 4_000_000},
        "a document that does not compress enough": {"body": pages.markdown(0, 1_900_000)},
        "a million values": {"fields": {"title": [[]] * 1_000_000}},
        "49,000 unknown keys": {f"key{number}": 1 for number in range(49_000)},
    }
    times = {}
    with servers.embedded_store() as store, Desk(pages.open_site(store).settings) as desk:
        for kind, save in saves.items():
            times[kind], answer = timed(
                desk.send, "PUT", "/api/content/pages/a", save | {"basedOnVersion": 0}
            )
            assert answer.status_code in (400, 413), answer.text
    slowest = max(times, key=times.get)
    return Figure(
        f"the slowest refusal of {len(saves)} oversized saves", times[slowest], "ms", 2000, note=slowest
    )


def _refused_replacements() -> Iterator[Figure]:
    """Memory is measured in a second run, since tracing slows the first."""
    times = {}
    peaks = {}
    for kind, (bodies, replacement) in TOO_LARGE.items():
        with servers.embedded_store() as store, Desk(pages.open_site(store).settings) as desk:
            for number, body in enumerate(bodies):
                desk.save(f"pages/p{number}", body=body)
            request = ("POST", "/api/proposals/replace", {"find": "e", "replace": replacement})
            times[kind], answer = timed(desk.send, *request)
            assert "the limit" in answer.text, answer.text
            assert "pending" not in answer.json()
            tracemalloc.start()
            desk.send(*request)
            peaks[kind] = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
    slowest = max(times, key=times.get)
    largest = max(peaks, key=peaks.get)
    yield Figure("the slowest refusal of an oversized replacement", times[slowest], "ms", 2000, note=slowest)
    yield Figure("the most that such a refusal allocates", peaks[largest], "MB", 200, note=largest)


def _growth(name: str, texts: dict[str, Callable[[int], str]], work: Callable[[str, int], float]) -> Figure:
    """Eight times the text takes 8 times as long if the work is linear, and 64 times if it is quadratic."""
    times = {
        kind: [min(work(make(length), run) for run in range(RUNS)) for length in (SHORT, LONG)]
        for kind, make in texts.items()
    }
    ratios = {kind: long / short for kind, (short, long) in times.items()}
    steepest, slowest = max(ratios, key=ratios.get), max(times, key=lambda kind: times[kind][1])
    note = f"steepest for {steepest}; slowest at 1.9 MB is {slowest}, {times[slowest][1]:,.0f} ms"
    return Figure(f"{name}: time for 8 times the text", ratios[steepest], "times", at_most=16, note=note)


def _diffing(before: str, run: int) -> float:
    places = sorted(random.Random(run).sample(range(len(before)), 50))
    after = " CHANGED ".join(
        before[start:end] for start, end in zip([0, *places], [*places, None], strict=True)
    )
    elapsed, hunks = timed(body_hunks, before, after)
    assert "".join(_changed(hunks)).count("CHANGED") == 50
    return elapsed


def _replacing(body: str, run: int) -> float:
    content = Content(body=f"Run {run} at {time.time_ns()}\n\n{body}")  # new text, so that no cache answers
    elapsed, replaced = timed(replace_in, content, [], Recipe(find="Acme", replace="A|B"))
    assert replaced.count == body.count("Acme")
    return elapsed


def _comparing_structure(body: str, run: int) -> float:
    """A text with too many marks is not compared, so what is timed is its refusal."""
    before = f"Run {run} at {time.time_ns()}\n\n{body}"
    started = time.perf_counter()
    with suppress(TooIntricate):
        flags = structure_flags(Content(body=before), Content(body=f":::tip\n{before}"), [], mdx=False)
        assert ":::tip" in flags[0].message
    return (time.perf_counter() - started) * 1000


def _sectioning(body: str, run: int) -> float:
    heading = f"Run {run} at {time.time_ns()}"  # new text, so that no cache answers
    elapsed, found = timed(sections, f"## {heading}\n\n{body}")
    assert (found[0].heading, len(found)) == (heading, 1 + f"\n{body}".count("\n## "))
    return elapsed


def _sanitising(html: str, run: int) -> float:
    elapsed, clean = timed(sanitise, f"{html}{run}")
    assert "onclick" not in clean
    assert len(clean) > len(html) / 2
    return elapsed


def _changed(hunks: list[list[dict[str, str]]]) -> list[str]:
    return [piece["text"] for hunk in hunks for piece in hunk if piece["op"] != "same"]
