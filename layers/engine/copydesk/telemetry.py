"""Writes logs and metrics to standard error. No content, key or token goes into either."""

import logging
import os
import secrets
import sys
import time
import traceback
from collections import Counter
from contextvars import ContextVar
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from aws_lambda_powertools import Logger

NAMESPACE = "Copydesk"

request_id: ContextVar[str] = ContextVar("request_id", default="")
_counts: ContextVar[Counter[str] | None] = ContextVar("counts", default=None)


class RequestLog:
    """The log line of one request. It also holds what the request counted, in CloudWatch's metric format."""

    def __init__(self) -> None:
        self.facts: dict[str, object] = {}
        self._started = time.perf_counter()
        self._counts: Counter[str] = Counter()
        self._written = False
        request_id.set(secrets.token_hex(12))
        _counts.set(self._counts)

    def write(self, message: str) -> None:
        """Writes the line. A second call writes nothing."""
        if not self._written and _level() <= logging.INFO:
            milliseconds = round((time.perf_counter() - self._started) * 1000)
            facts = self.facts | {"milliseconds": milliseconds} | _metrics(self._counts)
            _logger().info(message, extra=_with_request_id(facts))
        self._written = True


def warn(message: str, **facts: object) -> None:
    _logger().warning(message, extra=_with_request_id(facts))


def report(error: BaseException) -> None:
    """Logs an unexpected error by its type and place alone. Its message could quote a document."""
    frames = [f"{frame.filename}:{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__)]
    _logger().error(type(error).__name__, extra=_with_request_id({"frames": frames}))
    if isinstance(error, BaseExceptionGroup):
        for member in error.exceptions:
            report(member)


def count(metric: str, amount: int = 1) -> None:
    """Outside a request, as in a command, nothing is counted."""
    counts = _counts.get()
    if counts is not None:
        counts[metric] += amount


def _with_request_id(facts: dict[str, object]) -> dict[str, object]:
    return {"request_id": request_id.get() or None, **facts}


def _metrics(counts: Counter[str]) -> dict[str, object]:
    if not counts:
        return {}
    from aws_lambda_powertools.metrics import EphemeralMetrics, MetricUnit

    metrics = EphemeralMetrics(namespace=NAMESPACE, service=_logger().service)
    for name, amount in counts.items():
        metrics.add_metric(name, MetricUnit.Count, amount)
    return dict(metrics.serialize_metric_set())


def _level() -> int:
    """Off Lambda, a line for each request would bury what a command prints."""
    usual = logging.INFO if "AWS_LAMBDA_FUNCTION_NAME" in os.environ else logging.WARNING
    chosen = os.getenv("POWERTOOLS_LOG_LEVEL", "").upper()
    return logging.getLevelNamesMapping().get(chosen, usual)


@cache
def _logger() -> "Logger":
    from aws_lambda_powertools import Logger

    service = os.getenv("POWERTOOLS_SERVICE_NAME") or "copydesk"
    logger = Logger(service, level=min(_level(), logging.ERROR), stream=sys.stderr, utc=True)
    logger.append_keys(function_name=os.getenv("AWS_LAMBDA_FUNCTION_NAME"))
    logger.remove_keys(["location"])
    return logger
