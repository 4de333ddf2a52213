"""The app behind a buffered Function URL."""

import asyncio
import json
from pathlib import Path

import pytest
from fastapi.responses import PlainTextResponse

from copydesk.web.function_url import buffered

EVENT = Path(__file__).parents[2] / "events/api.json"


@pytest.mark.parametrize(("quotation_marks", "status"), [(3_000_000, 200), (3_200_000, 413)])
def test_an_answer_that_lambda_could_not_send_is_an_error_that_says_so(quotation_marks, status):
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    answer = buffered(PlainTextResponse('"' * quotation_marks))(json.loads(EVENT.read_bytes()), None)
    asyncio.set_event_loop(None)
    loop.close()
    assert (answer["statusCode"], int(answer["headers"]["content-length"])) == (status, len(answer["body"]))
