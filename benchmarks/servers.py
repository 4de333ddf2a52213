"""Processes for a benchmark. Each listens on 127.0.0.1 and gets only the variables that it is given."""

import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
from botocore.config import Config

from benchmarks import OFFLINE
from copydesk.aws import new_client
from copydesk.store.dynamo import DynamoTable
from copydesk.store.site import Site
from copydesk.testing import read_events
from copydesk.wire import JsonObject
from tests.support.desk import SECRET, Answer
from tests.support.ministack import ministack_endpoint

ROOT = Path(__file__).parents[1]
TOOLS = ROOT / ".tools"
BUILD = Path(os.getenv("BUILD") or ROOT / ".aws-sam/local").resolve()
USUAL = {
    "COPYDESK_JWT_SECRET": SECRET,
    "COPYDESK_ASSISTANT_ENABLED": "true",
    "COPYDESK_ASSISTANT_LIMITS_REQUESTS_PER_MINUTE": "100000",  # counted, and never reached
}
FIRST_RELEASE = {"PYTHONPATH": str(TOOLS / "first-release")}
Variables = Mapping[str, str]


@dataclass(frozen=True)
class Server:
    process: subprocess.Popen[str]
    url: str

    def chat(self, http: httpx.Client, question: str) -> Answer:
        return Answer(read_events(http.post(**self.chat_request(question)).raise_for_status().text), [])

    def chat_request(self, question: str) -> JsonObject:
        messages = [{"role": "user", "content": question}]
        return {"url": f"{self.url}/api/assistant/chat", "json": {"messages": messages}}


@contextmanager
def running(
    command: Sequence[str | Path], variables: Variables, folder: Path | None = None
) -> Iterator[subprocess.Popen[str]]:
    """What it writes to standard error is shown if the block fails."""
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile("w+") as log:
        environ = {"PATH": os.environ["PATH"], "HOME": home, "TMPDIR": home, **OFFLINE, **variables}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": log}
        with subprocess.Popen(command, cwd=folder or home, env=environ, text=True, **pipes) as process:
            try:
                yield process
            except Exception:
                log.seek(0)
                sys.stderr.write(log.read()[-3000:])
                raise
            finally:
                process.kill()


def output(command: Sequence[str | Path], variables: Variables) -> str:
    with running(command, variables) as process:
        return process.communicate()[0]


def peak_megabytes(process: subprocess.Popen[str]) -> float:
    """Linux alone reports this for a process that is still running."""
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) / 1024


def chat_function(variables: Variables) -> AbstractContextManager[Server]:
    """What `make build-local` built, started as the Lambda Web Adapter starts it."""
    port = _free_port()
    runtime = {
        "PATH": f"{TOOLS / 'runtime/bin'}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": str(BUILD / "EngineLayer/python"),
        "AWS_LAMBDA_FUNCTION_NAME": "chat",
        "AWS_LWA_PORT": str(port),
    }
    return _serving(port, ["./run.sh"], {**runtime, **USUAL, **variables}, BUILD / "Chat")


def script(path: Path, variables: Variables) -> AbstractContextManager[Server]:
    """It runs with the chat function's Python and libraries, and is given its port as an argument."""
    port = _free_port()
    layer = {"PYTHONPATH": str(BUILD / "EngineLayer/python")}
    return _serving(port, [TOOLS / "runtime/bin/python", path, str(port)], {**layer, **variables})


def whole_app(variables: Variables) -> AbstractContextManager[Server]:
    """Every route, from the source."""
    port = _free_port()
    options = f"--host 127.0.0.1 --port {port} --timeout-keep-alive 600 --log-level warning".split()
    command = [sys.executable, "-m", "uvicorn", "--factory", "copydesk:create_app", *options]
    return _serving(port, command, {**USUAL, **variables})


@contextmanager
def ministack_table() -> Iterator[Variables]:
    """An empty DynamoDB table, as the variables that lead to it."""
    with ministack_endpoint() as endpoint:
        os.environ["AWS_ENDPOINT_URL_DYNAMODB"] = endpoint
        DynamoTable("copydesk").create()
        yield {"AWS_ENDPOINT_URL_DYNAMODB": endpoint, "COPYDESK_TABLE": "copydesk"}


def with_bucket(table: Variables) -> Variables:
    """Adds an empty bucket, on the ministack that has the table."""
    endpoint = table["AWS_ENDPOINT_URL_DYNAMODB"]
    os.environ["AWS_ENDPOINT_URL_S3"] = endpoint
    new_client("s3", Config()).create_bucket(Bucket="copydesk")
    return {**table, "AWS_ENDPOINT_URL_S3": endpoint, "COPYDESK_BUCKET": "copydesk"}


@contextmanager
def embedded_store() -> Iterator[Variables]:
    with tempfile.TemporaryDirectory() as folder:
        yield {"COPYDESK_DATA_DIR": folder}


@contextmanager
def hooked(site: Site, hooks: Mapping[str, Callable[..., None]]) -> Iterator[None]:
    """Calls each hook at the event of that name in botocore's requests to the site's table."""
    events = site.store.table.client.meta.events
    for event, hook in hooks.items():
        events.register(f"{event}.dynamodb", hook)
    yield
    for event, hook in hooks.items():
        events.unregister(f"{event}.dynamodb", hook)


def client(token: str) -> httpx.Client:
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=None)
    return httpx.Client(headers={"authorization": f"Bearer {token}"}, timeout=120, limits=limits)


@contextmanager
def _serving(
    port: int, command: Sequence[str | Path], variables: Variables, folder: Path | None = None
) -> Iterator[Server]:
    with running(command, variables, folder) as process:
        deadline = time.monotonic() + 60
        while not _is_listening(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{command[0]} did not start.")
            time.sleep(0.005)
        yield Server(process, f"http://127.0.0.1:{port}")


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]
