"""From 1,000 to 50,000 live documents of 5 KB, on ministack"""

import re
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import pairwise

from botocore.awsrequest import AWSResponse

from benchmarks import pages, servers
from benchmarks.figures import Figure, timed
from benchmarks.servers import Variables
from benchmarks.vendor import InstantModel
from copydesk.operations.keep_snapshots import keep_snapshots
from copydesk.store.feed import OVERLAP_SEC
from copydesk.store.site import Site
from copydesk.testing import access_token, call
from tests.support.desk import Desk, ref
from tests.support.vendors import Say

SIZES = (1_000, 10_000)
SEARCHED_SIZE = 50_000
SEARCH_RUNS, COLD_RUNS, AUDIT_RUNS = 15, 9, 3


@dataclass
class Traffic:
    """What passed between an instance and the table, in both directions."""

    requests: Counter[str] = field(default_factory=Counter)
    size: int = 0
    bodies: int = 0

    def sent(self, request: object, event_name: str, **_: object) -> None:
        self.requests[event_name.rpartition(".")[2]] += 1
        self.size += len(request.body)

    def answered(self, http_response: AWSResponse, **_: object) -> None:
        self.size += len(http_response.content)
        self.bodies += http_response.content.count(b'"zlib"')


def measure() -> Iterator[Figure]:
    with servers.ministack_table() as table:
        stack = servers.with_bucket(table)
        site = pages.open_site(stack)
        costs = []
        for stored, size in pairwise((0, *SIZES)):
            _grow(site, stored, size)
            with Desk(site.settings) as desk:
                costs.append(dict(_costs(desk, size)))
        yield from _growth(costs)
        yield from _audits(stack, site, size)

        elapsed = _grow(site, size, SEARCHED_SIZE)
        yield Figure(f"the publisher takes the snapshots of {SEARCHED_SIZE:,}", elapsed, "ms", note="one run")
        yield from _cold_search(stack, access_token(site.settings), SEARCHED_SIZE)
        with Desk(site.settings) as desk, Desk(site.settings) as other:
            yield from _warm_search(desk, other, SEARCHED_SIZE)


def _grow(site: Site, stored: int, size: int) -> float:
    """Answers how long the snapshots took."""
    for start in range(stored, size, 5_000):
        pages.publish_pages(site, range(start, min(size, start + 5_000)))
    # A search reads the latest commits' rows too. That cost follows the rate of writes, not the size.
    time.sleep(OVERLAP_SEC + 1)
    elapsed, _ = timed(keep_snapshots, site)
    return elapsed


def _growth(costs: list[dict[str, Traffic]]) -> Iterator[Figure]:
    for name, small, large in zip(costs[0], *(each.values() for each in costs), strict=True):
        before = f"{small.requests.total()} requests and {small.size:,} bytes at {SIZES[0]:,}"
        yield Figure(f"{name}, table requests", large.requests.total(), "", small.requests.total())
        # The two sizes use different pages, which compress a little differently.
        yield Figure(f"{name}, table bytes", large.size, "", round(small.size * 1.05), note=before)


def _costs(desk: Desk, size: int) -> Iterator[tuple[str, Traffic]]:
    name, word = f"pages/{pages.slug(size - 1)}", pages.mark(size - 1)
    with _watching(desk) as first:
        assert desk.send("GET", "/llms.txt", role=None).text.count("\n- [") == size
    assert first.bodies == 0, "llms.txt read a body"
    with _watching(desk) as traffic:
        desk.send("GET", "/llms.txt", role=None).raise_for_status()
    yield "warm llms.txt", traffic
    with _watching(desk) as traffic:
        assert word in desk.read(name)["body"]
    yield "get", traffic
    with _watching(desk) as traffic:
        assert len(desk.ok("GET", "/api/content/pages")["items"]) == 50
    yield "list page", traffic
    with Desk(desk.site.settings) as searcher:
        _slugs(searcher, word)
        with _watching(searcher) as traffic:
            assert _slugs(searcher, word) == [pages.slug(size - 1)]
        yield "warm search", traffic
    with _watching(desk) as traffic:
        assert desk.save(name, {"title": "Renamed"}, version=1)["version"] == 2
    yield "save", traffic
    with _watching(desk) as traffic:
        edits = [{"find": word, "replace": "changed"}]
        proposal = desk.chat(call("update_draft", **ref(name), basedOnVersion=2, edits=edits)).last
    yield "chat that proposes an edit", traffic
    with _watching(desk) as traffic:
        assert desk.confirmed(proposal)["results"][0]["version"] == 3
    yield "confirm", traffic


def _warm_search(desk: Desk, other: Desk, size: int) -> Iterator[Figure]:
    """Before each search another instance commits a page that must come first, by its title.

    Our own time is this process's time on the processor, which leaves out the wait for ministack.
    """
    rare = pages.mark(size // 2)
    queries = {
        "a rare word": rare,
        "a part of a rare word": rare[1:],
        "a word on every page": "te",
        "six such words": "te ta to ti tu ne",
    }
    _slugs(desk, rare)
    for kind, query in queries.items():
        own_times = []
        times = []
        for run in range(SEARCH_RUNS):
            other.save(f"pages/new-{run}", {"title": query})
            started = time.process_time()
            elapsed, slugs = timed(_slugs, desk, query)
            own_times.append((time.process_time() - started) * 1000)
            times.append(elapsed)
            assert slugs[0] == f"new-{run}", slugs
            assert slugs[1:] == [pages.slug(size // 2)] if query in rare else len(slugs) == 50, slugs
            other.ok("DELETE", f"/api/content/pages/new-{run}")
        yield Figure.median(f"warm search of {size:,} for {kind}", own_times, at_most=50)
        yield Figure.median("the same, with the wait for ministack", times)


def _cold_search(table: Variables, token: str, size: int) -> Iterator[Figure]:
    """The built chat function's first request, in which the model searches and repeats what it found."""

    def search(word: str, results: list[str]) -> Say:
        return Say(results[0]) if results else Say(calls=[("search_documents", {"query": word})])

    times, peaks = [], []
    with InstantModel(search) as model, servers.client(token) as http:
        for _ in range(COLD_RUNS):
            with servers.chat_function({**table, **model.environ}) as server:
                elapsed, answer = timed(server.chat, http, pages.mark(size - 2))
                assert re.findall(r"slug: (\S+)", answer.text) == [pages.slug(size - 2)], answer.text
                times.append(elapsed)
                peaks.append(servers.peak_megabytes(server.process))
    yield Figure.median(f"a new instance's first search of {size:,}", times, at_most=2000)
    yield Figure("its peak memory", max(peaks), "MB", at_most=512)


def _audits(stack: Variables, site: Site, size: int) -> Iterator[Figure]:
    """Each run is a new process. Its second audit must find the link that another has broken meanwhile."""
    first_times = []
    next_times = []
    with Desk(site.settings) as other, servers.client(access_token(site.settings)) as http:
        for run in range(AUDIT_RUNS):
            with servers.whole_app(stack) as server:
                elapsed, answer = timed(http.get, f"{server.url}/api/audit")
                assert answer.json()["checked"] == size, answer.text[:300]
                first_times.append(elapsed)
                other.save(f"pages/{pages.slug(run)}", body=f"[Gone](/gone-{run})", version=1)
                elapsed, answer = timed(http.get, f"{server.url}/api/audit")
                assert f"/gone-{run}" in answer.text
                next_times.append(elapsed)
    yield Figure.median(f"a new instance's first audit of {size:,}", first_times, at_most=5000)
    yield Figure.median("its next, after one page changed", next_times, at_most=1000)


def _slugs(desk: Desk, query: str) -> list[str]:
    return [hit["slug"] for hit in desk.ok("GET", "/api/search", q=query)["items"]]


@contextmanager
def _watching(desk: Desk) -> Iterator[Traffic]:
    traffic = Traffic()
    with servers.hooked(desk.site, {"before-send": traffic.sent, "after-call": traffic.answered}):
        yield traffic
