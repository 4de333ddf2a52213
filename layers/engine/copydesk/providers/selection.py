"""Chooses the provider and the model that answer a request. Nothing here touches storage."""

import os
from collections.abc import Sequence

from copydesk.errors import BadSettings, Unavailable
from copydesk.keyring import Keyring
from copydesk.providers.base import Provider, ProviderConfig
from copydesk.providers.keys import ProviderKey, no_credential
from copydesk.providers.model import Model
from copydesk.providers.profiles import Profiles
from copydesk.providers.registry import BUILT_IN, Registry
from copydesk.providers.saved import SavedProvider, SavedSetup, Vault
from copydesk.settings import LlmSettings, Settings, variable_name
from copydesk.wire import JsonObject


class Catalogue:
    """The models that a site can use.

    It is built once. Its methods take `stored`, which is what Setup saved, or `{}`. The deployment's
    settings outrank that.
    """

    def __init__(self, settings: Settings, keyring: Keyring, extra: Sequence[Provider] = ()) -> None:
        self.settings = settings
        self.registry = Registry(extra)
        self.profiles = Profiles(settings.model_profiles)
        self.vault = Vault(keyring)
        self._keyring = keyring

        named = settings.assistant.provider
        if named and named not in self.registry:
            raise BadSettings(
                f"assistant.provider ({variable_name('assistant.provider')}) is {named!r}, "
                f"but must be one of {', '.join(self.registry.names())}."
            )

    def for_assistant(self, stored: JsonObject, pick: str | None = None) -> Model:
        """The model for a chat: the provider that the user picked, or else the assistant's usual one."""
        saved = SavedSetup.model_validate(stored)
        if not pick:
            return self._usual(saved)
        usual = self._usual_if_usable(saved)
        if usual and usual.provider.name == pick:
            return usual
        picked = self._if_usable(pick, saved) if pick in self._set_up(saved) else None
        if picked is None:
            raise _unconfigured("That AI is not set up. Pick another, or ask an admin to set it up.")
        return picked

    def for_enrichment(self, stored: JsonObject) -> Model:
        """The site's model, which the assistant's own settings do not change."""
        saved = SavedSetup.model_validate(stored)
        return self.model(self._site_provider(saved), saved)

    def available(self, stored: JsonObject) -> list[Provider]:
        """The providers that a user may pick, the assistant's usual one first."""
        saved = SavedSetup.model_validate(stored)
        models = [self._usual_if_usable(saved)]
        models += [self._if_usable(name, saved) for name in self._set_up(saved)]
        by_name = {model.provider.name: model.provider for model in models if model}
        return list(by_name.values())

    def model(self, name: str, saved: SavedSetup, model_id: str | None = None) -> Model:
        """One provider as it is set up, whether or not it is switched on. The error says what it lacks."""
        provider = self.registry.provider(name)
        listing = self.registry.listing(name)
        entry = self.effective(name, saved)
        model_id = model_id or entry.model or self.default_model(name, entry)
        self._check_restrictions(name, model_id, entry)

        key = ProviderKey(name, listing, self.deployed(name), self._keyring)
        config = ProviderConfig(
            model_id, key.read(entry), entry.base_url, self._options(name, model_id, entry)
        )
        if not provider.is_configured(config):
            raise self._lack(provider, config, key.variable)
        if config.api_key and listing.needs != "oauth_token":
            return Model(provider, config, "api_key")
        return Model(provider, config, listing.needs)

    def deployed(self, name: str) -> LlmSettings:
        """What the deployment's settings say about a provider."""
        return self.settings.llm.get(name) or LlmSettings()

    def effective(self, name: str, saved: SavedSetup) -> SavedProvider:
        """What Setup saved for a provider, with the deployment's settings laid over it."""
        entry = saved.of(name)
        fixed = self.deployed(name).model_dump(exclude={"api_key", "oauth_token"}, exclude_none=True)
        if "region" in self.registry.listing(name).editable and not entry.region:
            fixed.setdefault("region", os.getenv("AWS_REGION") or os.getenv("AWS_DEFAULT_REGION"))
        return entry.model_copy(update=fixed)

    def default_model(self, name: str, entry: SavedProvider) -> str:
        shipped = self.profiles.default_model(name, entry.region)
        return shipped or getattr(self.registry.provider(name), "default_model", "")

    def may_be_used(self, name: str) -> bool:
        """Whether the provider exists, and is not one that the assistant's settings have yet to name."""
        if name not in self.registry:
            return False
        return name == self.settings.assistant.provider or not self.registry.listing(name).only_when_named

    def _usual(self, saved: SavedSetup) -> Model:
        assistant = self.settings.assistant
        name = assistant.provider or self._site_provider(saved, assistant.model)
        return self.model(name, saved, assistant.model)

    def _usual_if_usable(self, saved: SavedSetup) -> Model | None:
        try:
            return self._usual(saved)
        except Unavailable:
            return None

    def _if_usable(self, name: str, saved: SavedSetup, model_id: str | None = None) -> Model | None:
        try:
            return self.model(name, saved, model_id)
        except Unavailable:
            return None

    def _site_provider(self, saved: SavedSetup, model_id: str | None = None) -> str:
        """The chosen provider while it is on, else the first with a key, else the first that needs none."""
        names = [name for name in self._set_up(saved) if not self.registry.listing(name).only_when_named]
        if not names:
            raise self._nothing_set_up()

        def preference(name: str) -> tuple[bool, ...]:
            # A key that cannot be read counts: that is an error to show, not a reason to go elsewhere.
            has_key = bool(self.deployed(name).api_key or saved.of(name).sealed_key)
            is_on = has_key or self._if_usable(name, saved, model_id) is not None
            return is_on, name == saved.provider, name in self.registry.extra, has_key

        # With none on, this is one that someone began to set up, and its error says what it lacks.
        return max(names, key=preference)

    def _set_up(self, saved: SavedSetup) -> list[str]:
        """The providers that someone named or gave settings to, and did not switch off, best first."""
        mentioned = [
            *self.registry.extra,
            self.settings.assistant.provider,
            *self.settings.llm,
            saved.provider,
            *saved.providers,
        ]
        names = []
        for name in dict.fromkeys([*self.registry.extra, *BUILT_IN, *mentioned]):
            if name and name in mentioned and self.may_be_used(name) and saved.of(name).enabled:
                names.append(name)
        return names

    def _options(self, name: str, model_id: str, entry: SavedProvider) -> JsonObject:
        options = self.profiles.options(name, model_id)
        if entry.region:
            options["region"] = entry.region
        if entry.context_size:
            options["contextSize"] = entry.context_size
        return options

    def _check_restrictions(self, name: str, model_id: str, entry: SavedProvider) -> None:
        listing = self.registry.listing(name)
        if listing.only_in_development and not self.settings.development:
            raise _unconfigured(f"{name} is refused in production. Use a provider with an API key.")
        default = self.default_model(name, entry)
        if listing.only_default_model and model_id != default:
            raise _unconfigured(f"{name} runs only {default}, not {model_id}. Unset the model.")

    def _lack(self, provider: Provider, config: ProviderConfig, key_variable: str) -> Unavailable:
        """The error for a provider that is not configured, naming what it is most likely to need."""
        listing = self.registry.listing(provider.name)
        if listing.needs == "oauth_token":
            return no_credential(f"Set {key_variable} to use {provider.name}.")
        may_need_key = listing.needs == "api_key" or provider.name not in BUILT_IN
        if may_need_key and not config.api_key:
            return no_credential(
                f"{provider.label} has no key. Add one in Setup › AI provider, or set {key_variable}."
            )
        if "region" in listing.editable and "region" not in config.options:
            lacking = "a region"
        elif not config.model:
            lacking = "a model"
        else:
            lacking = "a base URL"
        return _unconfigured(
            f"{provider.label} needs {lacking}. An admin can set one in Setup › AI provider."
        )

    def _nothing_set_up(self) -> Unavailable:
        message = "No AI provider is set up. An admin can add one in Setup › AI provider."
        if unknown := [name for name in self.settings.llm if name not in self.registry]:
            message += f" There are settings for {unknown[0]}, but no provider has that name."
        return _unconfigured(message)


def _unconfigured(message: str) -> Unavailable:
    return Unavailable(message, code="llm_unconfigured")
