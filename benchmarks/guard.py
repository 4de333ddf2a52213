"""The guard on long and hostile text"""

import time
import timeit
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks import pages
from benchmarks.figures import Figure
from copydesk.changes.guard.verdict import reasons_to_confirm
from copydesk.content.document import Content

SHORT = 20_000
LONG = 200_000
RUNS = 3


def _repeating(piece: str) -> Callable[[int], str]:
    return lambda length: piece * (length // len(piece))


def _numbering(piece: str) -> Callable[[int], str]:
    """Each repeat has a number of its own in place of N, so that no two are read as one."""
    return lambda length: "".join(
        piece.replace("N", f"{number:05}") for number in range(length // len(piece.replace("N", "00000")))
    )


TEXTS = {
    "prose": lambda length: pages.markdown(0, length),
    "addresses without spaces": _numbering("(https://e.com/N),"),
    "hosts without spaces": _numbering("www.aN.com,"),
    "domains without spaces": _numbering("aN.pro,"),
    "e-mail addresses without spaces": _numbering("aN@e.com,"),
    "one dotted name": _repeating("a.b-"),
    "one word": _repeating("a"),
    "Japanese without breaks": _repeating("こんにちは."),
    "digits": _repeating("12 "),
    "unclosed targets": _repeating("[a](//b"),
    "unclosed marks": _repeating("[a](<b `{{ "),
    "unclosed attributes": _repeating("<a class=\"b href='"),
    "backslashes and entities": _repeating("\\[&#47"),
    "definitions": _numbering("[a]\n\n[a]: //e.com/N\n\n"),
    "definitions on one line": _repeating("[a]: "),
    "code spans": _repeating("`<a>` "),
    "fences": _repeating("```\n<a>\n```\n\n"),
    "modules": _repeating("import (\n\n"),
    "blank lines": _repeating(" \n"),
    "invisible characters": _repeating("a\u200b"),
    "a table": lambda length: "a | b\n-|-\n" + _numbering("`c` | d | N\n")(length),
}


def measure() -> Iterator[Figure]:
    yield _growth("guard, a new body", _as_a_new_body)
    yield _growth("guard, an edited body", _as_an_edit)
    yield _growth("guard, a title", _as_a_title)


def _growth(name: str, change: Callable[[str], tuple[Content, Content]]) -> Figure:
    """Ten times the text takes 10 times as long if the work is linear, and 100 times if it is quadratic."""
    ratios = {}
    long_times = {}
    for kind, make in TEXTS.items():
        long_times[kind] = _least_time(change, make(LONG))
        ratios[kind] = long_times[kind] / _least_time(change, make(SHORT))
    steepest = max(ratios, key=ratios.get)
    slowest = max(long_times, key=long_times.get)
    note = (
        f"steepest for {steepest}; slowest at 200,000 characters is {slowest}, {long_times[slowest]:,.0f} ms"
    )
    return Figure(f"{name}: time for 10 times the text", ratios[steepest], "times", at_most=15, note=note)


def _least_time(change: Callable[[str], tuple[Content, Content]], text: str) -> float:
    """Milliseconds of processor time. `timeit` holds off the garbage collector and its uneven pauses."""
    times = []
    for run in range(RUNS):
        before, after = change(text + "x" * run)  # new text, so that no cache answers
        judge = partial(reasons_to_confirm, before, after, [])
        times.append(timeit.timeit(judge, timer=time.process_time, number=1) * 1000)
    return min(times)


def _as_a_new_body(text: str) -> tuple[Content, Content]:
    return Content(), Content(body=text)


def _as_an_edit(text: str) -> tuple[Content, Content]:
    return Content(body=f"{text} old"), Content(body=f"{text} new")


def _as_a_title(text: str) -> tuple[Content, Content]:
    return Content(), Content({"title": text})
