"""Wraps the app as the handler of a buffered Lambda Function URL."""

from collections.abc import Callable
from typing import Any

from mangum import Mangum
from mangum.types import ASGI

from copydesk.wire import JsonObject


def buffered(app: ASGI) -> Callable[[JsonObject, Any], JsonObject]:
    adapter = Mangum(app, lifespan="off")

    def handler(event: JsonObject, context: Any) -> JsonObject:
        # Mangum routes by `http.path`, from which Lambda drops a final slash: /studio/ would redirect
        # to itself for ever. `rawPath` is what the client sent.
        event["requestContext"]["http"]["path"] = event["rawPath"]
        return adapter(event, context)

    return handler
