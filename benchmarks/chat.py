"""One request of four model rounds, against three agent frameworks"""

import json
import random
import statistics
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from unittest import mock

import botocore.session
import httpx

from benchmarks import pages, servers
from benchmarks.figures import Figure, timed
from benchmarks.servers import Variables
from benchmarks.vendor import InstantModel
from copydesk.testing import access_token, read_events
from tests.support.desk import SECRET, ref
from tests.support.dynamo import moto_endpoint
from tests.support.vendors import Raw, Say
from tests.support.vendors.server import Handler

COLD_RUNS, WARM_RUNS, CALLS = 15, 60, 3
ANSWER = pages.words(random.Random(0), 240)
PEERS = ("strands", "pydantic-ai", "langgraph")
SCRIPTS = Path(__file__).parent / "peers"
OURS = "Copydesk"
# With tracing and telemetry off, no peer talks to anything but the model here.
SILENT = {"OTEL_SDK_DISABLED": "true", "LANGSMITH_TRACING": "false", "LANGCHAIN_TRACING_V2": "false"}


@dataclass(frozen=True)
class Contender:
    process: subprocess.Popen[str]
    ask: Callable[[str], str]


Start = Callable[[], AbstractContextManager[Contender]]


def measure() -> Iterator[Figure]:
    with ExitStack() as stack:
        model = stack.enter_context(InstantModel(_read_then_answer))
        dynamo, embedded = map(stack.enter_context, (servers.ministack_table(), servers.embedded_store()))
        for store in (dynamo, embedded):
            site = pages.open_site(store)
            pages.publish_pages(site, range(CALLS * (WARM_RUNS + 1)))
        http = stack.enter_context(servers.client(access_token(site.settings)))
        deployed = {**model.environ, **dynamo, **_secret_by_arn(stack.enter_context(moto_endpoint()))}
        others = _others(http, model.url, Path(embedded["COPYDESK_DATA_DIR"]))
        yield from _cold(others | {OURS: partial(_copydesk, http, deployed)})
        yield from _warm(others | {OURS: partial(_copydesk, http, model.environ | embedded)})
        yield _relay(http, embedded)


def _cold(starts: Mapping[str, Start]) -> Iterator[Figure]:
    """All take turns, so that a slow spell falls on each. The first round only fills the disk cache."""
    times, memory = defaultdict(list), defaultdict(list)
    for _ in range(1 + COLD_RUNS):
        for name, start in starts.items():
            started = time.perf_counter()
            with start() as contender:
                _request(contender, 0)
                times[name].append((time.perf_counter() - started) * 1000)
                memory[name].append(servers.peak_megabytes(contender.process))
    yield from _compared("cold", times, share=1 / 3)
    for name, peaks in memory.items():
        yield Figure(f"peak memory, {name}", max(peaks), "MB", **({"at_most": 150} if name == OURS else {}))


def _warm(starts: Mapping[str, Start]) -> Iterator[Figure]:
    times = defaultdict(list)
    with ExitStack() as stack:
        contenders = {name: stack.enter_context(start()) for name, start in starts.items()}
        for run in range(1 + WARM_RUNS):
            for name, contender in contenders.items():
                times[name].append(timed(_request, contender, run)[0])
    yield from _compared("warm", times, share=1 / 2)


def _compared(kind: str, times: Mapping[str, list[float]], share: float) -> Iterator[Figure]:
    figures = {name: Figure.median(f"{kind}, {name}", runs[1:]) for name, runs in times.items()}
    yield from figures.values()
    fastest = min(figures[peer].value for peer in PEERS)
    yield Figure(f"{kind}, share of the fastest peer", 100 * figures[OURS].value / fastest, "%", 100 * share)


def _request(contender: Contender, run: int) -> None:
    """Every run reads other pages, so that no cache of parsed text can answer for them."""
    answer = contender.ask(f"Summarise three pages, from page {run * CALLS}")
    assert answer.strip() == ANSWER, answer


def _read_then_answer(question: str, results: list[str]) -> Say:
    first = int(question.split()[-1])
    for number, result in enumerate(results, first):
        if pages.mark(number) not in result or len(result) < pages.PAGE_CHARS:
            return Say(f"This is not page {number}: {result[:300]}")
    if len(results) == CALLS:
        return Say(ANSWER)
    return Say(calls=[("get_document", ref(f"pages/{pages.slug(first + len(results))}"))])


@contextmanager
def _copydesk(http: httpx.Client, variables: Variables) -> Iterator[Contender]:
    def ask(question: str) -> str:
        answer = server.chat(http, question)
        assert (answer.statuses, answer.reason) == (["done"] * CALLS, "end_turn"), answer.events
        return answer.text

    with servers.chat_function(variables) as server:
        http.get(f"{server.url}/api/health").raise_for_status()  # the Web Adapter asks before it sends
        yield Contender(server.process, ask)


def _secret_by_arn(moto: str) -> Variables:
    """As deployed, the first request also reads the signing secret from Secrets Manager."""
    manager = botocore.session.get_session().create_client("secretsmanager", endpoint_url=moto)
    arn = manager.create_secret(Name="signing", SecretString=SECRET)["ARN"]
    return {"AWS_ENDPOINT_URL_SECRETS_MANAGER": moto, "COPYDESK_JWT_SECRET": arn}


def _others(http: httpx.Client, model_url: str, folder: Path) -> dict[str, Start]:
    for number in range(CALLS * (WARM_RUNS + 1)):
        (folder / pages.slug(number)).write_text(pages.body(number))
    variables = {**SILENT, "MODEL_URL": model_url, "PAGES": str(folder)}
    layer = {"PYTHONPATH": str(servers.BUILD / "EngineLayer/python")}
    floors: dict[str, Start] = {
        "plain httpx": partial(_peer, "runtime", "httpx", variables | layer),
        "plain httpx, behind our server and libraries": partial(_served_floor, http, variables),
    }
    return floors | {name: partial(_peer, name, name.replace("-", "_"), variables) for name in PEERS}


@contextmanager
def _served_floor(http: httpx.Client, variables: Variables) -> Iterator[Contender]:
    def ask(question: str) -> str:
        return "".join(read_events(http.post(server.url, content=question).text))

    with servers.script(SCRIPTS / "with_our_libraries.py", variables) as server:
        yield Contender(server.process, ask)


@contextmanager
def _peer(environment: str, script: str, variables: Variables) -> Iterator[Contender]:
    def ask(question: str) -> str:
        print(question, file=process.stdin, flush=True)
        return json.loads(process.stdout.readline())

    command = [servers.TOOLS / environment / "bin/python", SCRIPTS / f"with_{script}.py"]
    with servers.running(command, variables) as process:
        yield Contender(process, ask)


def _relay(http: httpx.Client, store: Variables) -> Figure:
    """From the model's write of each delta to the client's read of it, with the deltas 10 ms apart."""
    written: list[float] = []

    class Paced(Handler):
        def begin(self, raw: Raw) -> None:
            super().begin(Raw([]))
            for chunk in raw.body:
                time.sleep(0.01)
                written.extend([time.perf_counter()] * (b"text_delta" in chunk))
                self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))

    with (
        mock.patch("tests.support.vendors.server.Handler", Paced),
        InstantModel(lambda *_: Say(ANSWER)) as model,
        servers.chat_function(model.environ | store) as server,
        http.stream("POST", **server.chat_request("Speak.")) as answer,
    ):
        read = [time.perf_counter() for line in answer.iter_lines() if line == "event: text"]
    delays = [(end - start) * 1000 for start, end in zip(written, read, strict=True)]
    note = f"median {statistics.median(delays):.2f}, longest {max(delays):.2f} of {len(delays)}"
    return Figure(
        "text delta relayed, 99th percentile", statistics.quantiles(delays, n=100)[98], "ms", 5, note=note
    )
