"""schemathesis against the OpenAPI description of the whole app. Fails on any unexpected error."""

import itertools
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

from benchmarks import servers
from copydesk import Settings, create_app, telemetry
from copydesk.cli.serving import served
from copydesk.demo.sample import add_sample
from copydesk.store.site import Site
from copydesk.testing import access_token
from tests.support.vendors import AnthropicMock, Say

SCHEMATHESIS = servers.TOOLS / "schemathesis/bin/schemathesis"
OPTIONS = """
    --checks not_a_server_error --phases coverage,fuzzing --max-examples 50 --max-redirects 0
    --suppress-health-check all --warnings off
"""
# A 503 is how the API says that a model is not set up.
CONFIG = '[checks.not_a_server_error]\nexpected-statuses = ["2xx", "3xx", "4xx", "503"]\n'
REAL_ADDRESS = '[parameters]\n"path.collection" = "pages"\n"path.slug" = "about"\n"query.locale" = "en"\n'
SAVES_AN_ADDRESS = "^PUT /api/settings/(llm|webhook|git)$"
# Saved settings could name any host, so they are fuzzed in a run of their own, in which nothing uses them.
RUNS = {
    "any address": (CONFIG, ["--exclude-name-regex", SAVES_AN_ADDRESS]),
    "a document that exists": (
        CONFIG + REAL_ADDRESS,
        ["--include-path-regex", r"\{slug\}", "--exclude-method", "DELETE"],
    ),
    "settings with an address": (CONFIG, ["--include-name-regex", SAVES_AN_ADDRESS]),
}


def fuzz(model: AnthropicMock, config: str, selection: list[str], seed: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        variables = {**servers.USUAL, **model.environ, "COPYDESK_DATA_DIR": folder}
        settings = Settings.load(variables, file=Path("absent.toml"))
        add_sample(Site(settings))
        Path(folder, "schemathesis.toml").write_text(config)
        with served(create_app(settings)) as url:
            command = [
                SCHEMATHESIS,
                "run",
                f"{url}/api/openapi.json",
                *OPTIONS.split(),
                *selection,
                "--seed",
                seed,
            ]
            command += ["--header", f"Authorization: Bearer {access_token(settings, 'admin')}"]
            return subprocess.run(command, cwd=folder).returncode == 0


def connect_only_to(model: AnthropicMock) -> None:
    """The app runs in this process, and no made-up input may send it anywhere else."""

    def guard(event: str, arguments: tuple) -> None:
        if event in ("socket.connect", "socket.getaddrinfo"):
            host, port = (arguments[1] if event == "socket.connect" else arguments)[:2]
            if f"http://{host.decode() if isinstance(host, bytes) else host}:{port}" != model.url:
                raise RuntimeError(f"The app tried to reach {host}:{port}.")

    sys.addaudithook(guard)


def main(seed: str = "1") -> None:
    # An error inside a chat's stream has the status 200, so the log is watched too.
    with (
        AnthropicMock(itertools.repeat(Say("Hello."))) as model,
        mock.patch.object(telemetry, "report", wraps=telemetry.report) as report,
    ):
        connect_only_to(model)
        failed = [name for name, run in RUNS.items() if not fuzz(model, *run, seed)]
    if failed or report.called:
        sys.exit(
            f"Failed runs: {failed}. Errors logged: {[repr(each.args[0]) for each in report.mock_calls]}."
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
