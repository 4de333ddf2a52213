"""Import and export of long and repetitive files"""

import gc
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.figures import Figure
from copydesk.access import LOCAL_ADMIN, Actor
from copydesk.operations.export_site import export_site
from copydesk.operations.import_site import import_site
from copydesk.settings import Settings
from copydesk.store.site import Site
from tests.support.desk import Desk, settings_for

RUNS = 5
ACTOR = Actor(LOCAL_ADMIN, "import")

# Each gives the line of a number.
LINES: dict[str, Callable[[int], str]] = {
    "lines that all differ": lambda number: f"Line {number} of the page.",
    "200 lines, repeated": lambda number: f"Line {number % 200} of the page.",
    "one line, repeated": lambda number: "The same line again.",
}
# Each gives the item of a number, in a value that joins them with commas.
ITEMS: dict[str, Callable[[int], str]] = {
    "e-mail addresses": lambda number: f"a{number:05}@example.org",
    "names with an @": lambda number: f"member{number:05}@desk",
    "image files": lambda number: f"photo{number:05}.png",
    "unclosed tags": lambda number: f"x <span{number:05}",
}
# Each gives the path that the page of a number has after a developer's edit.
FOLDERS: dict[str, Callable[[int], str]] = {
    "files that stay": lambda number: f"docs/p{number}/index.md",
    "files that move": lambda number: f"guides/p{number}/index.md",
}


def measure() -> Iterator[Figure]:
    gc.freeze()  # or only the long runs would pay for a sweep of every loaded module
    yield _growth("import after every other line changed", LINES, _importing_again, short=4000)
    yield _growth("export with mixed line endings", LINES, _exporting_mixed_endings, short=4000)
    yield _growth("import of one long value", ITEMS, _importing_one_value, short=1200)
    yield _growth("round trip after every file changed", FOLDERS, _exchanging_a_site, short=150)


def _growth(
    name: str, kinds: dict[str, Callable[[int], str]], work: Callable[[list[str]], float], short: int
) -> Figure:
    """Ten times the input takes 10 times as long if the work is linear, and 100 times if it is quadratic."""
    ratios = {}
    longest = 0.0
    for kind, piece in kinds.items():
        pieces = [piece(number) for number in range(short * 10)]
        # Each ratio is of two runs in a row, since the machine's speed drifts.
        pairs = [(work(pieces[:short]), work(pieces)) for _ in range(RUNS)]
        ratios[kind] = statistics.median(long_time / short_time for short_time, long_time in pairs)
        longest = max(longest, statistics.median(long_time for _, long_time in pairs))
    steepest = max(ratios, key=ratios.__getitem__)
    note = f"steepest for {steepest}; at most {longest:,.0f} ms of CPU time for {short * 10:,}"
    return Figure(f"{name}: 10 times the input", ratios[steepest], "times", at_most=15, note=note)


def _importing_again(lines: list[str]) -> float:
    """An editor changes every other line, and the file then has those edits and one more."""
    edited = _every_other_changed(lines)
    files = {"a.md": f"{edited}\nThe end.\nOne more line.".encode()}
    with _edited_site("\n".join([*lines, "The end."]), f"{edited}\nThe end.") as site:
        started = time.process_time()
        report = import_site(site, ACTOR, files)
        elapsed = _ms_since(started)
    assert report.updated == ["a.md"], report
    return elapsed


def _exporting_mixed_endings(lines: list[str]) -> float:
    text = "".join(line + ("\n" if number % 10 == 0 else "\r\n") for number, line in enumerate(lines))
    with _edited_site(text, _every_other_changed(lines)) as site:
        started = time.process_time()
        plan = export_site(site, ACTOR, {})
        elapsed = _ms_since(started)
    written = plan.writes["a.md"].decode()
    assert written.count("CHANGED") == len(lines) // 2
    assert written.replace(" CHANGED", "") == text
    return elapsed


def _importing_one_value(items: list[str]) -> float:
    files = {"a.md": f"---\nmembers: {','.join(items)},\n---\n".encode()}
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Settings(data_dir=Path(folder)))
        started = time.process_time()
        report = import_site(site, ACTOR, files)
        elapsed = _ms_since(started)
    assert report.created == ["a.md"], report
    return elapsed


def _exchanging_a_site(paths: list[str]) -> float:
    before = {}
    after = {}
    for number, path in enumerate(paths):
        text = f"---\ntitle: Page {number}\n---\n\nStop {number} of the line has quay {number}.\n"
        before[f"docs/p{number}/index.md"] = text.encode()
        after[path] = f"{text}\nMore.\n".encode()
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Settings(data_dir=Path(folder)))
        import_site(site, ACTOR, before)
        started = time.process_time()
        report = import_site(site, ACTOR, after)
        plan = export_site(site, ACTOR, after)
        elapsed = _ms_since(started)
    assert len(report.updated) == len(plan.report.unchanged) == len(paths), report
    return elapsed


@contextmanager
def _edited_site(text: str, body: str) -> Iterator[Site]:
    """A site with one imported file, whose body an editor has replaced and published."""
    with tempfile.TemporaryDirectory() as folder, Desk(settings_for(DATA_DIR=folder)) as desk:
        import_site(desk.site, ACTOR, {"a.md": text.encode()})
        desk.save("pages/a", {}, body, version=1, live=True)
        yield desk.site


def _every_other_changed(lines: list[str]) -> str:
    return "\n".join(f"{line} CHANGED" if number % 2 else line for number, line in enumerate(lines))


def _ms_since(started: float) -> float:
    return (time.process_time() - started) * 1000
