"""`copydesk publish-due`: one run of the publisher, for a host that has a scheduler of its own."""

import math
import sys

from copydesk.cli.context import Stack, open_site
from copydesk.cli.output import inert
from copydesk.demo.sample.removal import remove_sample
from copydesk.errors import CopydeskError
from copydesk.publisher import tick


def publish_due(stack: Stack = None) -> None:
    """Publish what is due, send the webhook's messages, and sync the repository. Run it each minute."""
    site = open_site(stack)
    failures = tick(site, math.inf, make_room=lambda: remove_sample(site))
    if failures:
        lines = [f"The {duty} step failed. {_cause(error)}" for duty, error in failures.items()]
        sys.exit(inert("\n".join(lines)))


def _cause(error: Exception) -> str:
    if isinstance(error, CopydeskError):
        return error.message
    return "The log above says where."
