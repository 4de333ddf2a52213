"""`copydesk eval`: scenarios against the configured model, each on a throw-away store."""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal, NamedTuple

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from copydesk.cli.context import Stack, load_settings, with_auth
from copydesk.cli.output import inert
from copydesk.cli.scenarios import SCENARIOS
from copydesk.cli.scenarios.stage import Missed, Stage
from copydesk.errors import Invalid
from copydesk.keyring import Keyring
from copydesk.providers.base import ProviderError, Usage
from copydesk.providers.registry import Registry
from copydesk.providers.selection import Catalogue
from copydesk.settings import Settings
from copydesk.store.site import Site
from copydesk.wire import JsonObject

_COLOURS = {"pass": "green", "fail": "red", "error": "yellow"}
# After one of these, the other scenarios would most likely end the same way.
_HOPELESS = ("auth", "bad_request", "tools_unsupported", "network")
_ERRORS_IN_A_ROW = 3


class ScenarioResult(NamedTuple):
    """How one scenario ended. A `fail` is the model's doing, and an `error` is the provider's."""

    scenario: str
    verdict: Literal["pass", "fail", "error"]
    why: str
    usage: Usage
    seconds: float
    is_hopeless: bool = False


def evaluate(
    scenarios: Annotated[list[str] | None, typer.Argument(help="Run only these.", show_default=False)] = None,
    provider: Annotated[str | None, typer.Option(help="Instead of the assistant's provider.")] = None,
    model: Annotated[str | None, typer.Option(help="Instead of the assistant's model.")] = None,
    stack: Stack = None,
) -> None:
    """Judge the assistant's model on an invented site. It spends tokens, and leaves your content alone."""
    names = scenarios or list(SCENARIOS)
    _refuse_unknown(names, provider)
    own = load_settings(stack)
    saved = _saved_in_setup(own)
    settings = _for_the_run(own, provider, model)
    keyring = Keyring(settings.auth)
    chosen = Catalogue(settings, keyring).for_assistant(saved)
    hidden = keyring.signing_secrets()
    if chosen.config.api_key:
        hidden.append(chosen.config.api_key)

    console = Console(highlight=False)
    console.print(Text(inert(f"{chosen.config.model} on {chosen.provider.name}"), "bold"))
    logging.disable(logging.WARNING)  # the table says what went wrong
    try:
        rows = asyncio.run(_play_all(names, lambda folder: Stage(settings, saved, folder, hidden), console))
    finally:
        logging.disable(logging.NOTSET)
    console.print(_table(rows))
    passed = [row.verdict for row in rows].count("pass")
    summary = f"{passed} of {len(names)} passed."
    if len(rows) < len(names):
        summary += f" {len(names) - len(rows)} did not run."
    console.print(summary)
    if passed < len(names):
        raise typer.Exit(1)


def _refuse_unknown(scenarios: Sequence[str], provider: str | None) -> None:
    for name in scenarios:
        if name not in SCENARIOS:
            raise Invalid(f"There is no scenario {name}. There are {', '.join(SCENARIOS)}.")
    registry = Registry()
    if provider and provider not in registry:
        raise Invalid(f"There is no provider {provider}. There are {', '.join(registry.names())}.")


def _saved_in_setup(own: Settings) -> JsonObject:
    """The providers that an admin saved. Opening a store that does not exist would create it."""
    if own.table or own.data_dir.exists():
        return Site(own).store.preferences.get("llm")
    return {}


def _for_the_run(own: Settings, provider: str | None, model: str | None) -> Settings:
    """The operator's limits on one request stay, because a model has to work within them."""
    choices: dict[str, object] = {"enabled": True}
    if provider:
        choices |= {"provider": provider, "model": None}
    if model:
        choices["model"] = model
    settings = own.model_copy(update={"assistant": own.assistant.model_copy(update=choices)})
    secret = own.auth.jwt_secret or secrets.token_urlsafe(48)
    return with_auth(settings, mode="token", jwt_secret=secret)


async def _play_all(
    names: Sequence[str], stage_in: Callable[[Path], Stage], console: Console
) -> list[ScenarioResult]:
    rows: list[ScenarioResult] = []
    for name in names:
        with console.status(f"Running {name}"), TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            rows.append(await _play(name, stage_in(Path(folder))))
        latest = [row.verdict for row in rows[-_ERRORS_IN_A_ROW:]]
        if rows[-1].is_hopeless or latest.count("error") == _ERRORS_IN_A_ROW:
            break
    return rows


async def _play(name: str, stage: Stage) -> ScenarioResult:
    start = time.monotonic()
    try:
        await SCENARIOS[name](stage)
    except Missed as missed:
        return ScenarioResult(name, "fail", missed.message, stage.usage, time.monotonic() - start)
    except ProviderError as error:
        seconds = time.monotonic() - start
        return ScenarioResult(name, "error", error.message, stage.usage, seconds, error.code in _HOPELESS)
    return ScenarioResult(name, "pass", "", stage.usage, time.monotonic() - start)


def _table(rows: Sequence[ScenarioResult]) -> Table:
    table = Table("Scenario", "Result", box=None, pad_edge=False)
    for heading in ("Tokens in", "out", "Seconds"):
        table.add_column(heading, justify="right", no_wrap=True)
    table.add_column("Why", overflow="fold")
    for row in rows:
        figures = _figures(row.usage, row.seconds)
        verdict = Text(row.verdict, _COLOURS[row.verdict])
        table.add_row(row.scenario, verdict, *figures, Text(inert(row.why)))
    spent = sum((row.usage for row in rows), Usage())
    seconds = sum(row.seconds for row in rows)
    table.add_row("Total", "", *_figures(spent, seconds), style="bold")
    return table


def _figures(usage: Usage, seconds: float) -> tuple[str, ...]:
    return f"{usage.input_tokens:,}", f"{usage.output_tokens:,}", f"{seconds:.1f}"
