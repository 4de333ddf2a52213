"""AWS's request signature and binary event stream.

Both come from botocore. Its client is not used, because a call through it cannot be cancelled.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from botocore.eventstream import EventStreamBuffer, EventStreamMessage, ParserError
from botocore.exceptions import BotoCoreError, ClientError, NoCredentialsError
from botocore.session import Session

from copydesk.providers.base import ProviderError
from copydesk.providers.failures import failure
from copydesk.providers.transport import Post
from copydesk.providers.vendor_json import UnreadableAnswer, VendorObject, parse
from copydesk.wire import Json


def signed(post: Post, service: str, region: str) -> Post:
    """Sign a request. This blocks while credentials are fetched or renewed, so call it in a thread."""
    request = AWSRequest("POST", post.url, dict(post.headers), post.content)
    try:
        credentials = _credentials().get_frozen_credentials()
        SigV4Auth(credentials, service, region).add_auth(request)
    except (BotoCoreError, ClientError) as error:
        raise ProviderError(f"Bedrock needs AWS credentials. {error}", code="auth") from None
    return replace(post, headers=dict(request.headers.items()))


@cache
def _credentials() -> Credentials:
    if found := Session().get_credentials():
        return found
    raise NoCredentialsError


class AwsEventStream:
    """Decodes AWS's binary stream. Each event becomes `{its name: its payload}`, as in AWS's SDKs."""

    def __init__(self) -> None:
        self._buffer = EventStreamBuffer()

    def feed(self, chunk: bytes) -> Iterator[Json]:
        self._buffer.add_data(chunk)
        try:
            yield from map(_event, self._buffer)
        except ParserError as error:
            raise UnreadableAnswer(str(error)) from error

    def close(self) -> Iterator[Json]:
        return iter(())


def _event(message: EventStreamMessage) -> Json:
    headers = VendorObject(message.headers)
    payload = VendorObject(parse(message.payload or b"{}"))
    if headers.text(":message-type") in ("event", ""):
        return {headers.required_text(":event-type"): payload.raw}
    name = headers.text(":exception-type") or headers.text(":error-code")
    raise failure({"type": name, "message": headers.text(":error-message"), **payload.raw})
