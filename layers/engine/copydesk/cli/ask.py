"""`copydesk ask`: the assistant in a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from copydesk.access import LOCAL_ADMIN
from copydesk.cli.client import Client
from copydesk.cli.context import Stack, load_settings, with_auth
from copydesk.cli.terminal import Terminal, name_of
from copydesk.cli.token import operators_token, own_token, server_address
from copydesk.errors import CopydeskError
from copydesk.store.site import Site
from copydesk.wire import JsonObject

_SIGN_IN_SEC = 3600
_REVIEW_TITLE_CHARS = 500
_CUT_SHORT = {
    "max_tokens": "The answer reached the limit on its length.",
    "refusal": "The model declined to answer.",
    "aborted": "The answer was stopped.",
    None: "The connection ended before the answer did.",
}


def ask(
    message: str,
    url: Annotated[
        str | None, typer.Option(help="A running Copydesk. Without it, the store here is used.")
    ] = None,
    token: Annotated[
        str | None, typer.Option(envvar="COPYDESK_TOKEN", help="An access token for --url.")
    ] = None,
    stack: Stack = None,
) -> None:
    """Ask the assistant, see each proposal's difference, and confirm it or not."""
    terminal = Terminal()
    with _client(url, token, stack) as client:
        proposals, answered = _show_answer(client, terminal, message)
        confirmed = [_decide(client, terminal, proposal) for proposal in proposals]
    if not (answered and all(confirmed)):
        raise typer.Exit(1)


@contextmanager
def _client(url: str | None, token: str | None, stack: str | None) -> Iterator[Client]:
    """A client of the named server, or of one that runs in this process while the block does."""
    if url or stack:
        address = server_address(url, stack)
        yield Client(address, token or operators_token(address, stack, _SIGN_IN_SEC))
        return
    from copydesk.app import app_for
    from copydesk.cli.serving import served

    settings = load_settings(defaults={"assistant": {"enabled": True}}, make_secret=True)
    site = Site(with_auth(settings, mode="token"))
    with served(app_for(site)) as address:
        yield Client(address, own_token(site.settings, LOCAL_ADMIN.email, LOCAL_ADMIN.role))


def _show_answer(client: Client, terminal: Terminal, message: str) -> tuple[list[JsonObject], bool]:
    """The proposals that wait, and whether the answer was complete."""
    waiting: list[JsonObject] = []
    reason = None
    for event in client.chat({"messages": [{"role": "user", "content": message}]}):
        match event:
            case {"type": "text", "text": text}:
                terminal.stream(text)
            case {"type": "activity", "activity": activity}:
                terminal.activity(activity)
                waiting = _waiting_after(activity, waiting)
            case {"type": "error", "message": problem}:
                terminal.line(problem, "red")
            case {"type": "done"}:
                reason = event["reason"]
    terminal.end_line()
    if reason in _CUT_SHORT:
        terminal.line(_CUT_SHORT[reason], "red")
    return waiting, reason == "end_turn"


def _waiting_after(activity: JsonObject, waiting: list[JsonObject]) -> list[JsonObject]:
    """An activity can add a proposal, take the place of others, or offer a review's title for one."""
    if "pending" in activity:
        return [*(each for each in waiting if each["id"] not in activity.get("replaces", ())), activity]
    if offer := activity.get("reviewOffer"):
        for proposal in waiting:
            if proposal["pending"]["changeId"] == offer["changeId"]:
                proposal["reviewTitle"] = offer["title"]
    return waiting


def _decide(client: Client, terminal: Terminal, proposal: JsonObject) -> bool:
    """Shows a proposal and asks about it. The answer is false only if something failed."""
    pending = proposal["pending"]
    try:
        terminal.changes(proposal["changes"])
        if proposal.get("omitted"):
            terminal.changes(client.preview(pending["token"], offset=len(proposal["changes"])))
        needs_approval = pending.get("needsApproval")
        if (needs_approval or "reviewTitle" in proposal) and _keep_as_review(client, terminal, proposal):
            return True
        if needs_approval or not _agrees(terminal, pending["title"]):
            terminal.line("Cancelled. Nothing was saved.")
            return True
        answer = client.confirm(pending["token"])
    except CopydeskError as error:
        terminal.line(error.message, "red")
        return False
    if "reviewId" in answer:
        terminal.line("Submitted as a pull request. The site changes when that is merged.", "yellow")
    for result in answer["results"]:
        colour = "green" if result["status"] == "done" else "red"
        terminal.line(f"{name_of(result)}: {result['message']}", colour)
    return bool(answer["ok"])


def _keep_as_review(client: Client, terminal: Terminal, proposal: JsonObject) -> bool:
    """Asks, and answers whether the proposal was kept."""
    pending = proposal["pending"]
    title = proposal.get("reviewTitle") or pending["title"][:_REVIEW_TITLE_CHARS]
    if pending.get("needsApproval"):
        terminal.line("\nThis changes what is live, so someone else must approve it first.", "yellow")
    if not _agrees(terminal, f"Keep it as the review “{title}”"):
        return False
    review = client.send("POST", "/api/reviews", {"title": title, "token": pending["token"]})
    terminal.line(f"Kept as a review. In Studio, it is at /studio/#/reviews/{review['id']}", "green")
    return True


def _agrees(terminal: Terminal, question: str) -> bool:
    terminal.stream(f"\n{question}? [y/n] ")
    return sys.stdin.readline().strip().lower() in ("y", "yes")
