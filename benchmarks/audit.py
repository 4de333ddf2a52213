"""The audit of real sites from a new process, beside lychee and the release that kept nothing"""

import json
import math
import shutil
import statistics
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks import servers
from benchmarks.figures import Figure, timed
from benchmarks.servers import FIRST_RELEASE, Variables

SITES = servers.ROOT.parent / "shared/sites"
# The targets are for this one. On the others, the start of Python is nearly all of the time.
LARGEST = "letsencrypt"
NAMES = (LARGEST, "jekyll", "hugo-learn")
RUNS = 7
LYCHEE = [servers.TOOLS / "lychee/bin/lychee", "--offline", "--include-fragments", "--format", "json"]


def measure() -> Iterator[Figure]:
    for name in NAMES:
        folder = SITES / name / "content"
        if folder.is_dir():
            yield from _site(name, folder)
        else:
            print(f"  Not measured: {folder} is not here.")


def _site(name: str, folder: Path) -> Iterator[Figure]:
    files = len([file for file in folder.rglob("*") if file.suffix in (".md", ".markdown")])
    with servers.embedded_store() as store, servers.embedded_store() as old_store:
        elapsed, _ = timed(_copydesk, store, "import", str(folder))
        yield Figure(f"{name}: copydesk import, {files:,} files", elapsed, "ms", note="one run")
        release = {**old_store, **FIRST_RELEASE}
        _copydesk(release, "import", str(folder))
        # The first round is left out, since Python compiles each module then.
        rounds = [_round(folder, store, release, files) for _ in range(RUNS + 1)][1:]

    times = defaultdict(list)
    for each in rounds:
        for label, elapsed in each.items():
            times[label].append(elapsed)
    for label, elapsed in times.items():
        yield Figure.median(f"  {label}", elapsed)
    for label, peer, at_most in (
        ("with kept facts", "lychee", 5),
        ("with nothing kept", "lychee", math.inf),
        ("with nothing kept", "the release", 0.5),
    ):
        ratio = statistics.median(each[label] / each[peer] for each in rounds)
        yield Figure(f"  {label}, to {peer}", ratio, "times", at_most if name == LARGEST else math.inf)


def _round(folder: Path, store: Variables, release: Variables, files: int) -> dict[str, float]:
    """Each program once, in turn, so that a busy moment slows them alike."""
    times = {}
    times["lychee"], links = timed(servers.output, [*LYCHEE, folder], {})
    times["the release"], old = timed(_copydesk, release, "audit", "--json")
    with servers.embedded_store() as copy:
        shutil.copytree(store["COPYDESK_DATA_DIR"], copy["COPYDESK_DATA_DIR"], dirs_exist_ok=True)
        times["with nothing kept"], first = timed(_copydesk, copy, "audit", "--json")
        times["with kept facts"], second = timed(_copydesk, copy, "audit", "--json")
    assert json.loads(links)["total"], "lychee found no link"
    assert json.loads(old)["checked"] == files, "the release checked other files"
    report = json.loads(first)
    assert report["checked"] == files, report["checked"]
    assert report["findings"], "the audit found nothing"
    assert second == first, "kept facts gave another report"
    return times


def _copydesk(variables: Variables, *arguments: str) -> str:
    return servers.output([sys.executable, "-m", "copydesk", *arguments], variables)
