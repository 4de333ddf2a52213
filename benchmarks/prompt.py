"""What the tools and the system prompt cost on the sample site, at four characters to a token"""

import itertools
from collections.abc import Iterator

from benchmarks import servers
from benchmarks.figures import Figure
from copydesk.demo.sample import add_sample
from copydesk.store.site import Site
from copydesk.wire import JsonObject, dumps
from tests.support.desk import Desk, ref, settings_for
from tests.support.vendors import AnthropicMock, Say


def measure() -> Iterator[Figure]:
    with servers.embedded_store() as store, AnthropicMock(itertools.repeat(Say("Hello."))) as model:
        variables = {name.removeprefix("COPYDESK_"): value for name, value in (store | model.environ).items()}
        settings = settings_for(**variables, ASSISTANT_PROVIDER="anthropic")
        add_sample(Site(settings))
        for email, page in (("one@example.com", "pages/about"), ("other@example.com", "pages/pricing")):
            with Desk(settings) as desk:
                assert desk.chat(email=email, context=ref(page)).text == "Hello."
    one, other = (request.body for request in model.requests)
    assert _cached(one) == _cached(other), "two users on two instances must send the same prefix"
    tools, system = len(dumps(one["tools"])), sum(len(block["text"]) for block in one["system"])
    yield Figure(
        f"{len(one['tools'])} tools, for an admin", tools // 4, "tokens", note=f"{tools:,} characters"
    )
    yield Figure("system prompt", system // 4, "tokens", note=f"{system:,} characters")
    yield Figure("share before the cache mark", 100 * len(_cached(one)) / (tools + system), "%", at_least=90)


def _cached(body: JsonObject) -> str:
    """Anthropic caches the tools and the system prompt up to the last block that is marked."""
    marked = max(at for at, block in enumerate(body["system"]) if "cache_control" in block)
    return dumps(body["tools"]) + "".join(block["text"] for block in body["system"][: marked + 1])
