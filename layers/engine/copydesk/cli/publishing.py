"""`copydesk publish-due`: one run of the publisher, for a host that has a scheduler of its own."""

import math
import sys

from copydesk.cli.context import Stack, open_site
from copydesk.cli.output import inert
from copydesk.errors import CopydeskError
from copydesk.publisher import tick


def publish_due(stack: Stack = None) -> None:
    """Publish the reviews whose time has come, and send the webhook's messages. Run it each minute."""
    failures = tick(open_site(stack), math.inf)
    if failures:
        lines = [f"The {duty} step failed. {_cause(error)}" for duty, error in failures.items()]
        sys.exit(inert("\n".join(lines)))


def _cause(error: Exception) -> str:
    if isinstance(error, CopydeskError):
        return error.message
    return "The log above says where."
