"""A sync through a real Gitea, beside a shallow clone of the same repository"""

import resource
import statistics
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest import mock

from benchmarks import pages
from benchmarks.figures import Figure, timed
from copydesk.access import LOCAL_ADMIN, Actor
from copydesk.operations.publish import publish
from copydesk.operations.save import save
from copydesk.operations.sync import sync
from copydesk.store.site import Site
from copydesk.store.sqlite import SqliteTable
from tests.support.desk import settings_for
from tests.support.gitea import GiteaRepository, running_gitea
from tests.support.hugo import forge_program

SIZES = (1_000, 10_000)
RUNS = 5
ACTOR = Actor(LOCAL_ADMIN)


def measure() -> Iterator[Figure]:
    reads = {}
    with running_gitea(forge_program("gitea")) as gitea, tempfile.TemporaryDirectory() as folder:
        for size in SIZES:
            files = {_path(number): f"---\ntitle: Page\n---\n{pages.body(number)}" for number in range(size)}
            repository = gitea.repository({"hugo.toml": "", **files})
            del files
            git = {"GIT_URL": repository.url, "GIT_TOKEN": repository.token, "GIT_FOLDER": "content"}
            site = Site(settings_for(DATA_DIR=f"{folder}/{size}", **git))
            first, report = timed(sync, site)
            assert len(report.pulled) == size
            yield Figure(f"{size:,} files: the first sync", first / 1000, "s")
            yield from _against_a_clone(site, repository, size, Path(folder))
            reads[size] = {
                name: _items_read(site, prepare(site, repository, RUNS)) for name, prepare in _WAYS.items()
            }
    for name in _WAYS:
        small, large = (reads[size][name] for size in SIZES)
        yield Figure(
            f"items read for {name} at 10,000", large, "items", at_most=small, note=f"{small} at 1,000"
        )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    yield Figure("peak memory, the first sync of 10,000 included", peak, "MB", at_most=512)


def _path(number: int) -> str:
    return f"content/docs/{pages.slug(number)}.md"


def _push_one_file(site: Site, repository: GiteaRepository, number: int) -> Callable[[], None]:
    repository.edit(_path(number), pages.mark(number), "pushed")

    def arrive() -> None:
        assert len(sync(site).pulled) == 1

    return arrive


def _publish_one_page(site: Site, repository: GiteaRepository, number: int) -> Callable[[], None]:
    ref = site.ref("docs", pages.slug(100 + number))
    saved = save(site, ACTOR, ref, 1, body=pages.body(100 + number) + "Published.\n")
    publish(site, ACTOR, ref, saved.after.version)

    def arrive() -> None:
        assert sync(site).commits == 1

    return arrive


_WAYS = {"a one-file push": _push_one_file, "a one-page publish": _publish_one_page}


def _against_a_clone(site: Site, repository: GiteaRepository, size: int, folder: Path) -> Iterator[Figure]:
    times: dict[str, list[float]] = {name: [] for name in ("clone", *_WAYS)}
    for run in range(RUNS):
        clone = str(folder / f"clone-{size}-{run}")
        times["clone"].append(timed(repository.git, "clone", "--depth=1", repository.url, clone)[0])
        for name, prepare in _WAYS.items():
            times[name].append(timed(prepare(site, repository, run))[0])
    cloning = statistics.median(times["clone"])
    for name in _WAYS:
        own = statistics.median(times[name])
        note = f"{own:,.0f} ms, and the clone {cloning:,.0f} ms"
        yield Figure(f"{size:,} files: {name}, in clones", own / cloning, "times", at_most=3, note=note)


def _items_read(site: Site, work: Callable[[], None]) -> int:
    count = 0
    select = SqliteTable._select

    def counting(table: SqliteTable, where: str, arguments: list[str | int]) -> object:
        nonlocal count
        items = select(table, where, arguments)
        count += len([item for item in items if item["sk"] != "lease"])
        return items

    with mock.patch.object(SqliteTable, "_select", counting):
        work()
    return count
