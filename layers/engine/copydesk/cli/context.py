"""Finds the site that a command works on: the one in this folder, or a deployed stack."""

import os
import re
import secrets
from pathlib import Path
from typing import Annotated, TypeAlias

import typer

from copydesk.errors import BadSettings
from copydesk.settings import Settings
from copydesk.store.site import Site
from copydesk.wire import JsonObject

Stack: TypeAlias = Annotated[str | None, typer.Option(help="Work on the deployment with this stack name.")]

# Where `copydesk dev` listens, and so where the other commands look for a server.
DEFAULT_PORT = 8000
_LOOPBACK_ADDRESS = re.compile(r"https?://(127\.0\.0\.1|localhost|\[::1\])(:\d+)?(/|$)")


def open_site(stack: str | None = None) -> Site:
    return Site(load_settings(stack))


def load_settings(
    stack: str | None = None, *, defaults: JsonObject | None = None, make_secret: bool = False
) -> Settings:
    """With no secret set, commands on this machine share the one that `copydesk dev` makes."""
    if stack:
        from copydesk.cli.stack import stack_settings

        return stack_settings(stack)
    settings = Settings.load(defaults=defaults)
    file = settings.data_dir / "secret"
    if not settings.auth.jwt_secret and (make_secret or file.exists()):
        return with_auth(settings, jwt_secret=_secret_in(file))
    return settings


def is_this_machine(address: str) -> bool:
    return _LOOPBACK_ADDRESS.match(address) is not None


def with_auth(settings: Settings, **values: object) -> Settings:
    """A copy of `settings` with these values under `auth`."""
    auth = settings.auth.model_validate(dict(settings.auth) | values)
    return settings.model_copy(update={"auth": auth})


def _secret_in(file: Path) -> str:
    try:
        _make_secret_if_missing(file)
        return file.read_text().strip()
    except OSError as error:
        raise BadSettings(f"The signing secret cannot be kept at {file}: {error.strerror}.") from None


def _make_secret_if_missing(file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        # Only its owner may read it, from the moment that it exists.
        descriptor = os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    except FileExistsError:
        return
    with os.fdopen(descriptor, "w") as new:
        new.write(secrets.token_urlsafe(48))
