"""Asks Lambda to run the publisher now, so that new work need not wait for the next minute."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from copydesk import telemetry
from copydesk.settings import PublisherSettings


def lambda_waker(settings: PublisherSettings) -> Callable[[], None] | None:
    """None where the publisher is not a Lambda function."""
    return partial(_wake, settings.function) if settings.function else None


def _wake(function: str) -> None:
    """A failure is only logged: the work is stored already, and the next scheduled run finds it."""
    from botocore.exceptions import BotoCoreError, ClientError

    try:
        _client().invoke(FunctionName=function, InvocationType="Event")
    except (BotoCoreError, ClientError) as error:
        telemetry.warn("The publisher could not be woken", cause=type(error).__name__)


@cache
def _client() -> Any:
    from botocore.config import Config

    from copydesk.aws import new_client

    return new_client("lambda", Config(connect_timeout=1, read_timeout=2, retries={"total_max_attempts": 1}))
