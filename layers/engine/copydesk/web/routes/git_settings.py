"""The routes behind Setup's repository. Each answers the settings as they then are, and never a token."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request

from copydesk.operations import connect_git, git_settings
from copydesk.operations.connect_git import ConnectionWanted
from copydesk.operations.git_settings import GeneratedFilesWanted, ShownGitSettings, read_git_settings
from copydesk.web.dependencies import Admin, TheSite
from copydesk.wire import Shape

router = APIRouter(prefix="/api/settings/git", tags=["git"])


class SwitchOnWanted(Shape):
    """`testId` is the `test.id` that passed."""

    test_id: str


def _webhook_url(request: Request) -> str:
    return f"{request.base_url}api/sync/webhook"


WebhookUrl = Annotated[str, Depends(_webhook_url)]


@router.get("")
def read_git(user: Admin, site: TheSite, webhook: WebhookUrl) -> ShownGitSettings:
    """What is connected, what is entered, and how its test has gone."""
    return read_git_settings(site, user, webhook)


@router.put("")
def enter_git(user: Admin, site: TheSite, webhook: WebhookUrl, asked: ConnectionWanted) -> ShownGitSettings:
    """Save a repository as the candidate, and ask for its test. Nothing is imported yet."""
    connect_git.enter_connection(site, user, asked)
    return read_git_settings(site, user, webhook)


@router.delete("")
def disconnect_git(user: Admin, site: TheSite, webhook: WebhookUrl) -> ShownGitSettings:
    """Forget the repository and its secrets. Every document stays."""
    connect_git.disconnect(site, user)
    return read_git_settings(site, user, webhook)


@router.post("/test")
def try_git(user: Admin, site: TheSite, webhook: WebhookUrl) -> ShownGitSettings:
    """Ask for a test of the candidate, or else of what is connected. Read the settings for its result."""
    connect_git.ask_for_test(site, user)
    return read_git_settings(site, user, webhook)


@router.post("/connect")
def switch_on_git(user: Admin, site: TheSite, webhook: WebhookUrl, asked: SwitchOnWanted) -> ShownGitSettings:
    """Switch on the candidate that has passed its test. The first sync follows."""
    connect_git.switch_on(site, user, asked.test_id)
    return read_git_settings(site, user, webhook)


@router.delete("/candidate")
def discard_git_candidate(user: Admin, site: TheSite, webhook: WebhookUrl) -> ShownGitSettings:
    """Forget what was entered and not switched on."""
    connect_git.discard_candidate(site, user)
    return read_git_settings(site, user, webhook)


@router.patch("/files")
def name_generated_files(
    user: Admin, site: TheSite, webhook: WebhookUrl, asked: GeneratedFilesWanted
) -> ShownGitSettings:
    """Say where llms.txt and the pages' JSON-LD are written in the repository."""
    git_settings.name_generated_files(site, user, asked)
    return read_git_settings(site, user, webhook)


@router.post("/webhook-secret")
def make_git_webhook_secret(user: Admin, site: TheSite, webhook: WebhookUrl) -> ShownGitSettings:
    """Make a new secret for the forge's webhook. This answer alone has it."""
    secret = git_settings.make_webhook_secret(site, user)
    return read_git_settings(site, user, webhook, secret)
