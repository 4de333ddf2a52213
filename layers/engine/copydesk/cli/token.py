"""`copydesk token`, and the tokens and server address that other commands use."""

import re
from typing import Annotated

import typer

from copydesk.access import LOCAL_ADMIN, Role
from copydesk.cli.context import DEFAULT_PORT, Stack, is_this_machine, load_settings
from copydesk.errors import BadRequest
from copydesk.keyring import Keyring
from copydesk.settings import Settings
from copydesk.web.auth.tokens import issue_token

# Studio's path and what follows it, but not a host that is named studio.
_STUDIO_PATH = re.compile(r"(?<!/)/studio(?:[/#?].*)?$")


def token(
    email: Annotated[str, typer.Option(help="Who it is for. History records their changes under it.")],
    role: Annotated[Role, typer.Option()],
    link: Annotated[bool, typer.Option("--link", help="Print a Studio sign-in link instead.")] = False,
    url: Annotated[str | None, typer.Option(help="The address that the link leads to.")] = None,
    hours: Annotated[float, typer.Option(min=0.001, max=24 * 366, help="How long it lasts.")] = 12,
    stack: Stack = None,
) -> None:
    """Print an access token."""
    if "@" not in email or not email.isprintable() or len(email) > 320:
        raise BadRequest("--email takes an e-mail address.")
    signed = own_token(load_settings(stack), email.strip(), role, round(hours * 3600))
    if link:
        typer.echo(f"{server_address(url, stack)}/studio/#token={signed}")
    else:
        typer.echo(signed)


def own_token(settings: Settings, email: str, role: Role, seconds: int = 3600) -> str:
    if settings.auth.mode == "oidc":
        raise BadRequest(
            "This site signs in through its OIDC issuer, and takes only that issuer's ID tokens."
        )
    return issue_token(Keyring(settings.auth), email, role, seconds)


def operators_token(address: str, stack: str | None, seconds: int) -> str | None:
    """An admin's token from the secret at hand. A mistyped address elsewhere must never be sent one."""
    if not (stack or is_this_machine(address)):
        return None
    settings = load_settings(stack)
    if not settings.auth.jwt_secret or settings.auth.mode == "oidc":
        return None
    return own_token(settings, LOCAL_ADMIN.email, LOCAL_ADMIN.role, seconds)


def server_address(url: str | None, stack: str | None) -> str:
    """The server that `--url` or `--stack` names, or else `copydesk dev`. Studio's address will do."""
    if stack and not url:
        from copydesk.cli.stack import stack_url

        url = stack_url(stack)
    url = url or f"http://127.0.0.1:{DEFAULT_PORT}"
    if not url.startswith(("http://", "https://")):
        raise BadRequest("--url takes an address that starts with http:// or https://.")
    return _STUDIO_PATH.sub("", url).rstrip("/")
