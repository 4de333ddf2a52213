"""Stand-ins for the model vendors, served on loopback. Each refuses what its vendor is known to refuse.

with AnthropicMock([Say(calls=[("get_document", {...})]), Say("Done.")]) as vendor:
    settings = Settings.load(vendor.environ)
"""

from tests.support.vendors.anthropic import AnthropicMock
from tests.support.vendors.bedrock import BedrockMock
from tests.support.vendors.gemini import GeminiMock
from tests.support.vendors.ollama import OllamaMock
from tests.support.vendors.openai_chat import CompatibleMock, DeepSeekMock, OpenRouterMock
from tests.support.vendors.openai_responses import OpenAIMock
from tests.support.vendors.server import Raw, Say, Silence, sse

MOCKS = [AnthropicMock, OpenAIMock, GeminiMock, OpenRouterMock, CompatibleMock, OllamaMock, BedrockMock]

__all__ = [
    "MOCKS",
    "AnthropicMock",
    "BedrockMock",
    "CompatibleMock",
    "DeepSeekMock",
    "GeminiMock",
    "OllamaMock",
    "OpenAIMock",
    "OpenRouterMock",
    "Raw",
    "Say",
    "Silence",
    "sse",
]
