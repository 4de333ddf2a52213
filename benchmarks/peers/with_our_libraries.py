"""The floor for a function: that loop with the chat function's libraries, streamed through its server."""

import gc
import json
import sys
from collections.abc import AsyncIterator
from importlib import import_module

gc.disable()  # as the function does while it starts

import uvicorn  # noqa: E402
from starlette.applications import Starlette  # noqa: E402
from starlette.requests import Request  # noqa: E402
from starlette.responses import StreamingResponse  # noqa: E402
from starlette.routing import Route  # noqa: E402
from with_httpx import answer  # noqa: E402


async def chat(request: Request) -> StreamingResponse:
    question = (await request.body()).decode()
    return StreamingResponse(events(question))


async def events(question: str) -> AsyncIterator[str]:
    async for text in answer(question):
        yield f"data: {json.dumps(text)}\n\n"


for name in ("pydantic.main", "jwt", "pyromark", "aws_lambda_powertools"):
    import_module(name)
import_module("botocore.session").get_session().create_client("dynamodb", endpoint_url="http://127.0.0.1")
gc.freeze()
gc.enable()

app = Starlette(routes=[Route("/", chat, methods=["POST"])])
uvicorn.run(
    app, host="127.0.0.1", port=int(sys.argv[1]), timeout_keep_alive=600, lifespan="off", log_level="warning"
)
