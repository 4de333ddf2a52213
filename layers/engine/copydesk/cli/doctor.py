"""`copydesk doctor`: runs the checks in `checkup` against a deployment, and prints each result."""

from typing import Annotated

import typer

from copydesk.cli.checkup import check_deployment
from copydesk.cli.context import Stack
from copydesk.cli.terminal import Terminal
from copydesk.cli.token import operators_token, server_address

_SIGN_IN_SEC = 300
_MARKS = {"passed": ("✓", "green"), "failed": ("✗", "red"), "skipped": ("-", "yellow")}


def doctor(
    url: Annotated[str | None, typer.Option(help="The deployment's address. Studio's will do.")] = None,
    token: Annotated[
        str | None, typer.Option(envvar="COPYDESK_TOKEN", help="An access token that may use the assistant.")
    ] = None,
    stack: Stack = None,
) -> None:
    """Check a deployment from outside. It changes no content, and makes one short model call."""
    address = server_address(url, stack)
    token = token or operators_token(address, stack, _SIGN_IN_SEC)
    terminal = Terminal()
    failed = False
    for result in check_deployment(address, token):
        mark, colour = _MARKS[result.status]
        terminal.line(f"{mark} {result.subject}: {result.message}", colour)
        if result.status == "failed":
            failed = True
    if failed:
        raise typer.Exit(1)
