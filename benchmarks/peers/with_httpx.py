"""The floor: the least code that does the work."""

import json
from collections.abc import AsyncIterator

import httpx
from harness import MODEL, MODEL_URL, PROMPT, get_document, serve

ARGUMENTS = {"type": "object", "properties": {"collection": {"type": "string"}, "slug": {"type": "string"}}}
TOOL = {"name": "get_document", "description": get_document.__doc__, "input_schema": ARGUMENTS}
REQUEST = {"model": MODEL, "max_tokens": 1000, "stream": True, "system": PROMPT, "tools": [TOOL]}
http = httpx.AsyncClient(base_url=MODEL_URL)


async def answer(question: str) -> AsyncIterator[str]:
    messages = [{"role": "user", "content": question}]
    while True:
        block, arguments = {}, ""
        async with http.stream("POST", "/v1/messages", json=REQUEST | {"messages": messages}) as response:
            async for line in response.aiter_lines():
                event = json.loads(line.removeprefix("data:")) if line.startswith("data:") else {}
                block, delta = event.get("content_block", block), event.get("delta", {})
                arguments += delta.get("partial_json", "")
                if "text" in delta:
                    yield delta["text"]
        if not arguments:
            return
        call = block | {"input": json.loads(arguments)}
        result = {"type": "tool_result", "tool_use_id": call["id"], "content": get_document(**call["input"])}
        messages += [{"role": "assistant", "content": [call]}, {"role": "user", "content": [result]}]


if __name__ == "__main__":
    serve(answer)
