"""Fetching and pushing, against a real Gitea on loopback"""

import multiprocessing
import os
import shutil
import statistics
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks import pages
from benchmarks.figures import Figure, timed
from copydesk.files.git.remote import Remote
from copydesk.files.git.snapshot import CommitMessage
from tests.support.gitea import GiteaRepository, running_gitea

GITEA = Path(__file__).parents[1] / ".tools/forge/bin/gitea"
SIZES = (1_000, 10_000)
PAGE_LENGTH = 4_000
RUNS = 5
EDITED = "content/0/0.md"


def measure() -> Iterator[Figure]:
    assert GITEA.exists(), "Gitea is not installed. Run `make forge`."
    with running_gitea(GITEA) as gitea:
        for size in SIZES:
            files = {f"content/{n % 50}/{n}.md": pages.markdown(n, PAGE_LENGTH) for n in range(size)}
            site = gitea.repository(files)
            yield from _against_a_clone(site, size)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            count, megabytes = fresh.submit(_read_everything, site.url, site.token).result()
        assert count == size
        yield Figure(f"{size:,} files: peak memory, reading them all", megabytes, "MB", 512)


def _against_a_clone(site: GiteaRepository, size: int) -> Iterator[Figure]:
    clones = []
    trips = []
    for _ in range(RUNS):
        folder = tempfile.mkdtemp()
        clones.append(timed(site.git, "clone", "--depth=1", site.url, folder)[0])
        shutil.rmtree(folder)
        trips.append(timed(_round_trip, site.url, site.token)[0])
    assert site.read(EDITED).count("One more line.") == RUNS
    yield Figure.median(f"{size:,} files: a shallow git clone", clones)
    yield Figure.median(f"{size:,} files: fetch, read one, commit and push", trips)
    ratio = statistics.median(trips) / statistics.median(clones)
    yield Figure(f"{size:,} files: that round trip against the clone", ratio, "times", 3)


def _round_trip(url: str, token: str) -> None:
    remote = Remote(url, token)
    base = remote.fetch("main")
    message = CommitMessage("Add a line", "editor@example.com", [], 1_800_000_000)
    edited = base.committed({EDITED: base[EDITED] + b"\nOne more line.\n"}, message)
    remote.push(edited, "main", expected=base.commit)


def _read_everything(url: str, token: str) -> tuple[int, float]:
    """The number of files, and this process's peak memory. `ru_maxrss` would include its parent's."""
    snapshot = Remote(url, token).fetch("main")
    snapshot.prefetch(snapshot)
    files = dict(snapshot)
    status = Path(f"/proc/{os.getpid()}/status").read_text()
    kilobytes = int(status.partition("VmHWM:")[2].split()[0])
    return len(files), kilobytes / 1024
