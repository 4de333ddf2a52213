"""The three-way merge"""

import random
import time
from collections.abc import Callable, Iterator

from benchmarks import pages
from benchmarks.figures import Figure
from copydesk.changes.merge import merge_text

SHORT, LONG = 250_000, 2_000_000
EDITS = 25
HOSTILE_MS = 15_000


def _repeating(piece: str) -> Callable[[int], str]:
    return lambda length: piece * (length // len(piece.encode()))


def _numbered(length: int) -> str:
    return "".join(f"- The line {number:07} again.\n" for number in range(length // 26))


HOSTILE = {
    "one word, repeated": _repeating("word "),
    "one line, repeated": _repeating("The same line again.\n"),
    "one paragraph, repeated": _repeating("The same line again.\n\n"),
    "Japanese without breaks": _repeating("こんにちは。"),
    "unclosed marks": _repeating('[a](<b "`{{ '),
}


def measure() -> Iterator[Figure]:
    yield Figure.median("a 5 KB page, edited on both sides", [_prose(5_000, run) for run in range(7)], 50)
    short, long = (min(_prose(length, run) for run in range(3)) for length in (SHORT, LONG))
    yield Figure(
        "prose: time for 8 times the text", long / short, "times", 16, note=f"{long:,.0f} ms at 2 MB"
    )
    for kind, make in HOSTILE.items():
        yield Figure(f"2 MB: {kind}", _scattered(make(LONG)), "ms", HOSTILE_MS)
    yield Figure("2 MB: every line changed on both sides", _every_line(_numbered(LONG)), "ms", HOSTILE_MS)
    copies = _repeating("- The line again.\n")(LONG)
    yield Figure("2 MB: every copy of a line changed on both sides", _every_line(copies), "ms", HOSTILE_MS)


def _prose(length: int, run: int) -> float:
    """A rename all over the page, against a new sentence in one in ten of the same paragraphs."""
    base = pages.markdown(run, length)
    theirs = base.replace("`.", "`. New.", 1 + base.count("`.") // 10)
    elapsed, text, clashes = _merging(base, base.replace("It’s", "It is"), theirs)
    assert (text, clashes) == (theirs.replace("It’s", "It is"), 0)
    return elapsed


def _scattered(base: str) -> float:
    elapsed, text, clashes = _merging(base, _marked(base, "OURS"), _marked(base, "THEIRS"))
    assert text.count("THEIRS") == EDITS
    assert clashes or text.count("OURS") == EDITS
    return elapsed


def _every_line(base: str) -> float:
    elapsed, text, clashes = _merging(base, base.replace("The", "Our"), base.replace("again", "anew"))
    assert "again" not in text
    assert clashes or "The" not in text
    return elapsed


def _marked(text: str, mark: str) -> str:
    places = sorted(random.Random(mark).sample(range(len(text)), EDITS))
    return f" {mark} ".join(text[start:end] for start, end in zip([0, *places], [*places, None], strict=True))


def _merging(base: str, ours: str, theirs: str) -> tuple[float, str, int]:
    """Milliseconds of processor time, the merged text and the number of clashes."""
    started = time.process_time()
    text, clashes = merge_text(base, ours, theirs)
    return (time.process_time() - started) * 1000, text, len(clashes)
