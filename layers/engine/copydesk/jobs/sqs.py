"""The jobs' queue in SQS, which has one message for each task."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import Any

from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from copydesk import telemetry
from copydesk.aws import new_client
from copydesk.batches import batched
from copydesk.errors import Unavailable
from copydesk.wire import Record, dumps

_BATCH = 10
_THREADS = 10
_TRIES = 3
_CONFIG = Config(connect_timeout=2, read_timeout=5, retries={"mode": "standard", "total_max_attempts": 3})


class TaskMessage(Record):
    """The body of a message. It only names a task, and everything else is read from the table."""

    job: str
    position: int


class SqsQueue:
    """Sends tasks to a queue, and hands back a message that a worker could not finish."""

    def __init__(self, url: str) -> None:
        self._url = url

    def send(self, job_id: str, positions: Sequence[int]) -> None:
        batches = batched(positions, _BATCH)
        try:
            send_batch = partial(self._send_batch, _client(), job_id)
            with ThreadPoolExecutor(_THREADS) as pool:
                list(pool.map(send_batch, batches))
        except (BotoCoreError, ClientError) as error:
            raise Unavailable(f"The jobs' queue cannot be reached: {error}") from error

    def hand_back(self, receipt: str, after_sec: int) -> None:
        """A failure is only logged, since the message comes back by itself after the visibility timeout."""
        try:
            _client().change_message_visibility(
                QueueUrl=self._url, ReceiptHandle=receipt, VisibilityTimeout=after_sec
            )
        except (BotoCoreError, ClientError) as error:
            telemetry.warn("A message could not be handed back", cause=type(error).__name__)

    def _send_batch(self, client: Any, job_id: str, positions: Sequence[int]) -> None:
        """SQS can turn down a part of a batch, and still answer with success."""
        for _ in range(_TRIES):
            entries = [_entry(job_id, position) for position in positions]
            answer = client.send_message_batch(QueueUrl=self._url, Entries=entries)
            positions = [int(failure["Id"]) for failure in answer.get("Failed", ())]
            if not positions:
                return
        raise Unavailable("The jobs' queue turned down some of the messages.")


def _entry(job_id: str, position: int) -> dict[str, str]:
    message = TaskMessage(job=job_id, position=position)
    return {"Id": str(position), "MessageBody": dumps(message.to_json())}


@cache
def _client() -> Any:
    return new_client("sqs", _CONFIG)
