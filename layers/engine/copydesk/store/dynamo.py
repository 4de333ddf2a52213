"""The table in DynamoDB."""

import base64
import json
import random
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from copydesk.aws import new_client
from copydesk.batches import batched
from copydesk.errors import Unavailable
from copydesk.store.table import (
    Absent,
    Action,
    ConditionCheck,
    ConditionFailed,
    Equals,
    Item,
    Key,
    Put,
    Remove,
    check_limits,
)
from copydesk.wire import JsonObject

_CONFIG = Config(
    connect_timeout=2,
    read_timeout=10,
    max_pool_connections=50,
    retries={"mode": "standard", "total_max_attempts": 4},
    parameter_validation=False,
)
_ATTEMPTS = 7
_BATCH = 100
# botocore retries throttled calls, but not a transaction that was cancelled for one of these reasons.
_PASSING_REASONS = {"TransactionConflict", "ThrottlingError", "ProvisionedThroughputExceeded"}
_READS = ("GetItem", "BatchGetItem", "Query")
_VERBS = {Put: "Put", Remove: "Delete", ConditionCheck: "ConditionCheck"}


class DynamoTable:
    """A `Table` in DynamoDB. Whatever goes wrong there is raised as `Unavailable`."""

    def __init__(self, name: str, client: Any = None) -> None:
        self.name = name
        try:
            self.client: Any = client or new_client("dynamodb", _CONFIG)
        except BotoCoreError as error:
            raise Unavailable(f"DynamoDB cannot be reached: {error}") from error
        for operation in _READS:
            event = f"before-parse.dynamodb.{operation}"
            self.client.meta.events.register(event, _parse_as_json, unique_id=event)

    def create(self) -> None:
        """For stand-ins on this machine. A deployment's table comes from its template."""
        with suppress(Unavailable):  # it exists, or the next call says what is wrong
            self._call(
                "create_table",
                TableName=self.name,
                BillingMode="PAY_PER_REQUEST",
                KeySchema=[
                    {"AttributeName": "pk", "KeyType": "HASH"},
                    {"AttributeName": "sk", "KeyType": "RANGE"},
                ],
                AttributeDefinitions=[{"AttributeName": name, "AttributeType": "S"} for name in Key._fields],
            )

    def get(self, key: Key) -> Item | None:
        answer = self._call("get_item", TableName=self.name, Key=_typed(key._asdict()), ConsistentRead=True)
        return _plain(answer["Item"]) if "Item" in answer else None

    def get_many(self, keys: Sequence[Key]) -> list[Item]:
        distinct = list(dict.fromkeys(keys))
        batches = list(batched(distinct, _BATCH))
        if len(batches) < 2:
            return self._get_batch(distinct) if distinct else []
        with ThreadPoolExecutor(8) as pool:
            return [item for batch in pool.map(self._get_batch, batches) for item in batch]

    def query(
        self, pk: str, *, prefix: str = "", after: str = "", descending: bool = False, page: int | None = None
    ) -> Iterator[Item]:
        condition = "pk = :pk"
        values = {":pk": pk}
        if prefix:
            condition += " AND begins_with(sk, :sk)"
            values[":sk"] = prefix
        elif after:
            condition += " AND sk > :sk"
            values[":sk"] = after
        request: JsonObject = {
            "TableName": self.name,
            "KeyConditionExpression": condition,
            "ExpressionAttributeValues": _typed(values),
            "ScanIndexForward": not descending,
            "ConsistentRead": True,
        }
        if page:
            request["Limit"] = page
        while True:
            answer = self._call("query", **request)
            yield from map(_plain, answer["Items"])
            if "LastEvaluatedKey" not in answer:
                return
            request["ExclusiveStartKey"] = answer["LastEvaluatedKey"]

    def transact(self, actions: Sequence[Action]) -> None:
        check_limits(actions)
        items = [{_VERBS[type(action)]: self._transaction_item(action)} for action in actions]
        for _ in _attempts():
            try:
                self._call("transact_write_items", TransactItems=items)
                return
            except _Cancelled as cancelled:
                reasons = zip(actions, cancelled.reasons, strict=False)
                failed = [action.key for action, reason in reasons if reason == "ConditionalCheckFailed"]
                if failed:
                    raise ConditionFailed(failed) from None
                if not _PASSING_REASONS.intersection(cancelled.reasons):
                    raise Unavailable(f"DynamoDB refused the write: {set(cancelled.reasons)}.") from None

    def add(self, key: Key, amount: int, values: Item) -> int:
        assignments = ", ".join(f"#{name} = :{name}" for name in values)
        answer = self._call(
            "update_item",
            TableName=self.name,
            Key=_typed(key._asdict()),
            UpdateExpression=f"SET {assignments} ADD #total :total",
            ExpressionAttributeNames={f"#{name}": name for name in (*values, "total")},
            ExpressionAttributeValues=_typed(
                {f":{name}": values[name] for name in values} | {":total": amount}
            ),
            ReturnValues="ALL_NEW",
        )
        return int(answer["Attributes"]["total"]["N"])

    def _get_batch(self, keys: Sequence[Key]) -> list[Item]:
        items: list[Item] = []
        wanted = {self.name: {"Keys": [_typed(key._asdict()) for key in keys], "ConsistentRead": True}}
        attempts = _attempts()
        while wanted:
            answer = self._call("batch_get_item", RequestItems=wanted)
            found = answer["Responses"].get(self.name, [])
            items += map(_plain, found)
            wanted = answer.get("UnprocessedKeys")
            if wanted and not found:
                next(attempts)
        return items

    def _transaction_item(self, action: Action) -> JsonObject:
        key = action.key._asdict()
        if isinstance(action, Put):
            subject = {"Item": _typed({**action.values, **key})}
        else:
            subject = {"Key": _typed(key)}
        return {"TableName": self.name, **subject, **_condition(action)}

    def _call(self, operation: str, **request: object) -> Any:
        try:
            return getattr(self.client, operation)(**request)
        except ClientError as error:
            if reasons := error.response.get("CancellationReasons"):
                raise _Cancelled([reason.get("Code", "None") for reason in reasons]) from None
            cause = error.response["Error"].get("Code")
            raise Unavailable(f"The table {self.name} answered {cause}. Try again shortly.") from error
        except BotoCoreError as error:
            cause = type(error).__name__
            raise Unavailable(
                f"The table {self.name} cannot be reached ({cause}). Try again shortly."
            ) from error


class _Cancelled(Exception):
    def __init__(self, reasons: list[str]) -> None:
        self.reasons = reasons


def _parse_as_json(response_dict: JsonObject, customized_response_dict: JsonObject, **_: object) -> None:
    """botocore's parser walks every attribute in Python, which takes longer than all else in a large read."""
    if response_dict["status_code"] == HTTPStatus.OK:
        customized_response_dict.update(json.loads(response_dict["body"]))
        response_dict["body"] = b"{}"


def _attempts() -> Iterator[int]:
    for attempt in range(_ATTEMPTS):
        yield attempt
        time.sleep(random.uniform(0, 0.02 * 2**attempt))
    raise Unavailable("The table is busy. Try again shortly.")


def _condition(action: Action) -> JsonObject:
    clauses = []
    names = {}
    values = {}
    for index, condition in enumerate(action.when):
        if isinstance(condition, Absent):
            clauses.append("attribute_not_exists(pk)")
        else:
            comparison = "=" if isinstance(condition, Equals) else "<"
            clauses.append(f"#n{index} {comparison} :v{index}")
            names[f"#n{index}"] = condition.name
            values[f":v{index}"] = condition.value
    parts = {
        "ConditionExpression": " OR ".join(clauses),
        "ExpressionAttributeNames": names,
        "ExpressionAttributeValues": _typed(values),
    }
    return {name: part for name, part in parts.items() if part}


def _typed(item: Item) -> JsonObject:
    """In DynamoDB's JSON, where each value names its type."""
    typed: JsonObject = {}
    for name, value in item.items():
        if isinstance(value, int):
            typed[name] = {"N": str(value)}
        elif isinstance(value, bytes):
            typed[name] = {"B": value}
        else:
            typed[name] = {"S": value}
    return typed


def _plain(typed: JsonObject) -> Item:
    """From DynamoDB's JSON as it was sent, with bytes in base64."""
    item: dict[str, object] = {}
    for name, attribute in typed.items():
        [(kind, value)] = attribute.items()
        if kind == "N":
            item[name] = int(value)
        elif kind == "B":
            item[name] = base64.b64decode(value)
        else:
            item[name] = value
    return item
