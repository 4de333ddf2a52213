"""Lists the providers: those built in, those installed, and those handed to `create_app`."""

import pkgutil
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from copydesk.errors import Unavailable
from copydesk.providers.base import Provider
from copydesk.providers.model import Credential

ENTRY_POINTS = "copydesk.providers"
_USUAL_INPUTS = ("apiKey", "model", "baseUrl")


class ProviderListing(NamedTuple):
    """What is known of a provider before it is imported."""

    # Its class, as `module:name`.
    target: str
    needs: Credential = "none"
    # What an admin may enter for it in Setup.
    editable: tuple[str, ...] = _USUAL_INPUTS
    # Only `assistant.provider` can choose it, so it never writes enrichment.
    only_when_named: bool = False
    only_in_development: bool = False
    only_default_model: bool = False


# With nothing chosen, the site uses the first of these that has a key.
BUILT_IN = {
    "anthropic": ProviderListing("copydesk.providers.anthropic:Anthropic", needs="api_key"),
    "openai": ProviderListing("copydesk.providers.openai_responses:OpenAI", needs="api_key"),
    "gemini": ProviderListing("copydesk.providers.gemini:Gemini", needs="api_key"),
    "openrouter": ProviderListing("copydesk.providers.openai_chat:OpenRouter", needs="api_key"),
    "bedrock": ProviderListing(
        "copydesk.providers.bedrock:Bedrock",
        needs="iam_role",
        # There is no base URL here, because the role's session token would be sent to it.
        editable=("apiKey", "model", "region"),
    ),
    "ollama": ProviderListing("copydesk.providers.ollama:Ollama", editable=(*_USUAL_INPUTS, "contextSize")),
    "openai-compatible": ProviderListing("copydesk.providers.openai_chat:OpenAICompatible"),
    "claude-code": ProviderListing(
        "copydesk.providers.anthropic:ClaudeCode",
        needs="oauth_token",
        editable=(),
        only_when_named=True,
        only_in_development=True,
        only_default_model=True,
    ),
}


class Registry:
    """Finds a provider by its name. It imports and searches only when asked, as both slow a cold start."""

    def __init__(self, extra: Sequence[Provider] = ()) -> None:
        self.extra = {provider.name: provider for provider in extra}
        self._loaded = dict(self.extra)

    def __contains__(self, name: str) -> bool:
        return name in self.extra or name in BUILT_IN or name in self._installed

    def names(self) -> list[str]:
        return list({**self.extra, **BUILT_IN, **self._installed})

    def listing(self, name: str) -> ProviderListing:
        if name in self.extra:
            editable = getattr(self.extra[name], "editable", _USUAL_INPUTS)
            return ProviderListing("", editable=editable)
        return BUILT_IN.get(name) or self._installed[name]

    def provider(self, name: str) -> Provider:
        if name not in self._loaded:
            self._loaded[name] = self._load(name)
        return self._loaded[name]

    def default_base_url(self, name: str) -> str | None:
        return getattr(self.provider(name), "default_base_url", None) or None

    def _load(self, name: str) -> Provider:
        try:
            provider_class = pkgutil.resolve_name(self.listing(name).target)
            provider: Provider = provider_class()
        except Exception as error:  # A fault in another package must not stop the other providers.
            message = f"The provider {name} cannot be loaded: {error}."
            raise Unavailable(message, code="llm_unconfigured") from error
        return provider

    @cached_property
    def _installed(self) -> dict[str, ProviderListing]:
        from importlib.metadata import entry_points

        return {point.name: ProviderListing(point.value) for point in entry_points(group=ENTRY_POINTS)}
