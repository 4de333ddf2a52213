"""Wraps the app as the handler of a buffered Lambda Function URL."""

from collections.abc import Callable
from typing import Any

from mangum import Mangum
from mangum.types import ASGI

from copydesk import telemetry
from copydesk.errors import TooLarge
from copydesk.web.errors import error_response
from copydesk.wire import JsonObject, dumps

_LAMBDA_ANSWER_BYTES = 6 * 1024 * 1024


def buffered(app: ASGI) -> Callable[[JsonObject, Any], JsonObject]:
    adapter = Mangum(app, lifespan="off")

    def handler(event: JsonObject, context: Any) -> JsonObject:
        # Mangum routes by `http.path`, from which Lambda drops a final slash: /studio/ would redirect
        # to itself for ever. `rawPath` is what the client sent.
        event["requestContext"]["http"]["path"] = event["rawPath"]
        answer = adapter(event, context)
        if len(dumps(answer).encode(errors="replace")) <= _LAMBDA_ANSWER_BYTES:
            return answer
        return _too_large(answer)

    return handler


def _too_large(answer: JsonObject) -> JsonObject:
    """Every route fits its answer. Should one not, this says so where Lambda would only answer 502."""
    telemetry.warn("An answer was too large for Lambda")
    refusal = error_response(
        TooLarge("The answer is larger than the 6 MB that Lambda can send. Ask for less.")
    )
    headers = answer["headers"] | dict(refusal.headers)
    body = bytes(refusal.body).decode()
    return {"statusCode": refusal.status_code, "headers": headers, "body": body, "isBase64Encoded": False}
