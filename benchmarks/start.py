"""The api function from a new process to its first answer, beside the first release's"""

import json
import statistics
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks import pages, servers
from benchmarks.figures import Figure, timed
from benchmarks.servers import FIRST_RELEASE, USUAL, Variables
from copydesk.testing import access_token
from tests.support.desk import settings_for

RUNS = 11
PATHS = ("/api/content/pages", f"/api/content/pages/{pages.slug(0)}", "/llms.txt")
TODAYS_HANDLER = (servers.ROOT / "functions/api/handler.py").read_text()
FIRST_HANDLER = """
from copydesk import create_app
from copydesk.web.function_url import buffered
handler = buffered(create_app(function="api"))
"""
ASKING = """
import json, sys
print(json.dumps(handler(json.loads(sys.argv[1]), None)))
"""


def measure() -> Iterator[Figure]:
    with servers.ministack_table() as table:
        _import_a_page(table)
        token = access_token(settings_for())
        variables = {**USUAL, **table, "AWS_LAMBDA_FUNCTION_NAME": "api"}
        for path in PATHS:
            yield from _compared(path, _event(path, token), variables)


def _import_a_page(table: Variables) -> None:
    """With the first release, since today's code can read what that stored, but not the other way round."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, f"{pages.slug(0)}.md").write_text(f"---\ntitle: A page\n---\n{pages.body(0)}")
        servers.output([sys.executable, "-m", "copydesk", "import", folder], {**table, **FIRST_RELEASE})


def _compared(path: str, event: str, variables: Variables) -> Iterator[Figure]:
    """They take turns. The first round is left out, since Python compiles each module then."""
    times = defaultdict(list)
    for _ in range(1 + RUNS):
        times["today"].append(timed(_ask, TODAYS_HANDLER, event, variables)[0])
        times["first"].append(timed(_ask, FIRST_HANDLER, event, {**variables, **FIRST_RELEASE})[0])
    yield Figure.median(f"GET {path}", times["today"][1:])
    ratio = statistics.median(times["today"][1:]) / statistics.median(times["first"][1:])
    yield Figure("  to the first release", ratio, "times", at_most=1)


def _event(path: str, token: str) -> str:
    event = {
        "version": "2.0",
        "rawPath": path,
        "headers": {"authorization": f"Bearer {token}"},
        "requestContext": {"http": {"method": "GET", "sourceIp": "127.0.0.1"}},
    }
    return json.dumps(event)


def _ask(handler: str, event: str, variables: Variables) -> None:
    printed = servers.output([sys.executable, "-c", handler + ASKING, event], variables)
    answer = json.loads(printed.splitlines()[-1])
    assert answer["statusCode"] == 200, answer
    assert pages.slug(0) in answer["body"], answer
