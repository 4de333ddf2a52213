"""Replacing text in 1,000 of 10,000 live documents of 5 KB, on ministack"""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from benchmarks import pages, servers
from benchmarks.figures import Figure, timed
from copydesk.start_up import starting_up
from copydesk.wire import JsonObject
from tests.support.desk import Desk

SIZE, CHANGED, RUNS = 10_000, 1_000, 5
# A changed body is parsed and checked whole, so its time grows with its length and has no target.
PROPOSING_MS = {"titles": 2_000, "bodies": math.inf}
CONFIRMING_MS = {"titles": 3_000, "bodies": math.inf}
# Each is found in the pages from 2,000 to 2,999. A run replaces what the one before it wrote.
TEXTS = {"titles": ("Page 02", "Leaf 02"), "bodies": ("mark02", "sign02")}


@dataclass
class Waiting:
    """For how long at least one request to the table was under way."""

    ms: float = 0
    _under_way: int = 0
    _turn = threading.Lock()

    def sent(self, **_: object) -> None:
        with self._turn:
            if not self._under_way:
                self.ms -= time.perf_counter() * 1000
            self._under_way += 1

    def answered(self, **_: object) -> None:
        with self._turn:
            self._under_way -= 1
            if not self._under_way:
                self.ms += time.perf_counter() * 1000


def measure() -> Iterator[Figure]:
    with servers.ministack_table() as table:
        site = pages.open_site(table)
        pages.publish_pages(site, range(SIZE))
        with starting_up():  # which sets the garbage collector as the functions do
            desk = Desk(site.settings)
        with desk:
            for place, texts in TEXTS.items():
                yield from _replacing(desk, place, *texts)


def _replacing(desk: Desk, place: str, old: str, new: str) -> Iterator[Figure]:
    proposing, confirming, proposing_waits, confirming_waits = [], [], [], []
    for _ in range(RUNS):
        desk.site.store.mirror.get_many([])  # a warm instance, which has caught up with the last run
        with _watching(desk) as waiting:
            elapsed, proposal = timed(
                desk.ok, "POST", "/api/proposals/replace", {"find": old, "replace": new}
            )
        proposing.append(elapsed)
        proposing_waits.append(waiting.ms)
        with _watching(desk) as waiting:
            elapsed, answer = timed(_confirm_whole, desk, proposal)
        assert [each["status"] for each in answer["results"]] == ["done"] * CHANGED
        confirming.append(elapsed)
        confirming_waits.append(waiting.ms)
        old, new = new, old
    yield Figure.median(f"proposing a replacement in {CHANGED:,} {place}", proposing, PROPOSING_MS[place])
    yield Figure.median("of which, waiting for ministack", proposing_waits)
    yield Figure.median("confirming it", confirming, CONFIRMING_MS[place])
    yield Figure.median("of which, waiting for ministack", confirming_waits)


def _confirm_whole(desk: Desk, proposal: JsonObject) -> JsonObject:
    while (answer := desk.confirm(proposal).raise_for_status().json()).get("remaining"):
        pass
    return answer


@contextmanager
def _watching(desk: Desk) -> Iterator[Waiting]:
    waiting = Waiting()
    with servers.hooked(desk.site, {"before-send": waiting.sent, "before-parse": waiting.answered}):
        yield waiting
