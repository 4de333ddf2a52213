"""What Setup shows of the repository, and the two things set beside it: generated files and a webhook."""

import re
import secrets
from typing import Literal

from copydesk.access import User
from copydesk.errors import Forbidden
from copydesk.operations.connect_git import (
    NEEDS_THE_OPERATOR,
    connection_to_test,
    finished_test,
    why_read_only,
)
from copydesk.providers.saved import Vault
from copydesk.settings import JsonLdPath, LlmsTxtPath
from copydesk.store.git import GitConnection, SavedConnection
from copydesk.store.git_setup import GitSetup
from copydesk.store.site import Site
from copydesk.wire import Payload, Shape, absent

# What the secret is sealed for. No provider can have such a name, so it does not open as a provider's key.
_WEBHOOK_SECRET = "git webhook secret"
_NAME_AND_PASSWORD = re.compile(r"(?<=://).*@")


class ShownConnection(Payload):
    """`credential` says which kind of secret Setup has saved. The deployment's own are not known here."""

    url: str
    branch: str
    folder: str
    mode: Literal["commit", "pull-request"]
    forge: Literal["github", "gitlab", "gitea"] | None = absent()
    credential: Literal["token", "app"] | None = absent()
    app_id: str | None = absent()


class ShownConnectionTest(Payload):
    """It is `waiting` until the publisher has run it. `passed` has a sentence for each step that passed."""

    id: str
    state: Literal["waiting", "passed", "failed"]
    passed: list[str]
    problem: str | None = absent()
    at: str | None = absent()


class ShownGeneratedFile(Payload):
    """A blank path means that the file is not written. `readOnly` says why Setup cannot change it."""

    path: str
    read_only: str | None = absent()


class ShownForgeWebhook(Payload):
    """Where the forge is to report pushes. Only the answer that makes a secret has `secret`."""

    url: str
    secret_from: Literal["settings", "setup"] | None = absent()
    secret: str | None = absent()


class ShownGitSettings(Payload):
    """`connection` syncs. `candidate` is entered and not switched on, and `test` is then of that."""

    connection: ShownConnection | None
    candidate: ShownConnection | None
    test: ShownConnectionTest | None
    read_only: str | None = absent()
    llms_txt_file: ShownGeneratedFile
    json_ld_file: ShownGeneratedFile
    webhook: ShownForgeWebhook


class GeneratedFilesWanted(Shape):
    """Paths from the repository's top. One that is left out stays, and a blank one is not written."""

    llms_txt_file: LlmsTxtPath | None = None
    json_ld_file: JsonLdPath | None = None


def read_git_settings(
    site: Site, user: User, webhook_url: str, new_secret: str | None = None
) -> ShownGitSettings:
    user.require("admin")
    git = site.settings.git
    setup = site.store.git_setup.get()
    read_only = why_read_only(site)
    return ShownGitSettings(
        connection=_shown_connection(site.git_connection()),
        candidate=None if read_only else _shown_connection(setup.candidate),
        test=_shown_test(site, setup),
        read_only=read_only,
        llms_txt_file=_shown_file(site, git.llms_txt_file, setup.llms_txt_file),
        json_ld_file=_shown_file(site, git.json_ld_file, setup.json_ld_file),
        webhook=ShownForgeWebhook(url=webhook_url, secret_from=_secret_from(site), secret=new_secret),
    )


def name_generated_files(site: Site, user: User, wanted: GeneratedFilesWanted) -> None:
    user.require("admin")
    paths = wanted.model_dump(exclude_none=True)
    for name in paths:
        reason = _why_file_is_read_only(site, getattr(site.settings.git, name))
        if reason:
            raise Forbidden(reason)
    site.store.git_setup.put(site.store.git_setup.get().but(**paths))
    site.wake_publisher()


def make_webhook_secret(site: Site, user: User) -> str:
    """It replaces the one before. A call that is signed with it can only ask for a sync."""
    user.require("admin")
    if site.settings.git.webhook_secret:
        raise Forbidden("The deployment's settings give the webhook its secret.")
    secret = secrets.token_hex(32)
    sealed = Vault(site.keyring).seal(secret, _WEBHOOK_SECRET, None)
    site.store.git_setup.put(site.store.git_setup.get().but(sealed_webhook_secret=sealed))
    return secret


def webhook_secret(site: Site) -> str | None:
    if site.settings.git.webhook_secret:
        return site.keyring.reveal(site.settings.git.webhook_secret)
    sealed = site.store.git_setup.get().sealed_webhook_secret
    return Vault(site.keyring).unseal(sealed, _WEBHOOK_SECRET, None) if sealed else None


def _secret_from(site: Site) -> Literal["settings", "setup"] | None:
    if site.settings.git.webhook_secret:
        return "settings"
    return "setup" if webhook_secret(site) else None


def _shown_connection(connection: GitConnection | None) -> ShownConnection | None:
    if connection is None:
        return None
    shown = ShownConnection.model_validate(connection, from_attributes=True)
    if not isinstance(connection, SavedConnection):
        # An operator may have put a password into the address. The sync refuses that, and it is not shown.
        return shown.model_copy(update={"url": _NAME_AND_PASSWORD.sub("", connection.url)})
    if connection.sealed_secret:
        return shown.model_copy(update={"credential": "app" if connection.app_id else "token"})
    return shown


def _shown_test(site: Site, setup: GitSetup) -> ShownConnectionTest | None:
    if setup.test_id is None or connection_to_test(site, setup) is None:
        return None
    test = finished_test(site, setup)
    if test is None:
        return ShownConnectionTest(id=setup.test_id, state="waiting", passed=[])
    return ShownConnectionTest(
        id=test.id,
        state="failed" if test.problem else "passed",
        passed=list(test.passed),
        problem=test.problem,
        at=test.at,
    )


def _shown_file(site: Site, from_settings: str, from_setup: str) -> ShownGeneratedFile:
    read_only = _why_file_is_read_only(site, from_settings)
    return ShownGeneratedFile(path=from_settings or from_setup, read_only=read_only)


def _why_file_is_read_only(site: Site, from_settings: str) -> str | None:
    if from_settings:
        return "The deployment's settings name this file."
    return NEEDS_THE_OPERATOR if site.settings.review.approvals else None
