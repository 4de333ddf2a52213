"""What an admin sees of each provider in Setup."""

from typing import Literal

from pydantic.alias_generators import to_camel

from copydesk.errors import Invalid, Unavailable
from copydesk.providers.model import Model
from copydesk.providers.saved import SavedProvider, SavedSetup
from copydesk.providers.selection import Catalogue
from copydesk.providers.trial import SavedTrial, SavedTrials, TrialResult
from copydesk.wire import JsonObject, Payload, absent, dumps


class ProviderView(Payload):
    """One provider's settings, without its key. If it is not on, `problem` says why."""

    provider: str
    label: str
    enabled: bool
    on: bool
    problem: str | None = absent()
    needs_key: bool
    key: Literal["environment", "saved"] | None = absent()
    model: str | None = absent()
    base_url: str | None = absent()
    region: str | None = absent()
    context_size: int | None = absent()
    default_model: str | None = absent()
    default_base_url: str | None = absent()
    editable: list[str]
    fixed: list[str]
    last_test: TrialResult | None = absent()


class AssistantChoice(Payload):
    """The provider and model that answer a chat, or why none does."""

    provider: str | None = absent()
    model: str | None = absent()
    error: str | None = absent()


class SetupView(Payload):
    """Every provider. `provider` is the one chosen in Setup, and `pinned` the deployment's choice."""

    provider: str | None = absent()
    pinned: str | None = absent()
    assistant: AssistantChoice
    providers: list[ProviderView]


class Setup:
    """The providers as they stand, given what is stored."""

    def __init__(self, catalogue: Catalogue, stored: JsonObject) -> None:
        self.catalogue = catalogue
        self.saved = SavedSetup.model_validate(stored)
        self._stored = stored

    def view(self, trials: SavedTrials | None = None) -> SetupView:
        registry = self.catalogue.registry
        switched_on = {provider.name for provider in self.catalogue.available(self._stored)}
        results = {}
        if trials:
            results = {name: trial.result for name, trial in self.still_valid(trials).providers.items()}

        providers = []
        for name in registry.names():
            is_on = name in switched_on
            if is_on or registry.listing(name).editable:
                providers.append(self._provider_view(name, is_on, results.get(name)))
        return SetupView(
            provider=self.saved.provider,
            pinned=self.catalogue.settings.assistant.provider,
            assistant=self._assistant_choice(),
            providers=providers,
        )

    def model(self, name: str | None) -> Model:
        """The model to test: this provider's, whether it is on or off, or else the assistant's."""
        if name is None:
            return self.catalogue.for_assistant(self._stored)
        if name not in self.catalogue.registry:
            raise Invalid(f"The provider must be one of {', '.join(self.catalogue.registry.names())}.")
        if not self.catalogue.may_be_used(name):
            raise Invalid(f"{name} is used only when assistant.provider names it.")
        try:
            return self.catalogue.for_assistant(self._stored, name)
        except Unavailable:
            return self.catalogue.model(name, self.saved)

    def fingerprint(self, model: Model) -> str:
        """A digest of everything that a test of this model depends on."""
        config = model.config
        max_tokens = self.catalogue.settings.assistant.limits.max_tokens
        tested = [
            model.provider.name,
            config.model,
            config.api_key,
            config.base_url,
            config.options,
            max_tokens,
        ]
        return self.catalogue.vault.fingerprint(dumps(tested))

    def still_valid(self, trials: SavedTrials) -> SavedTrials:
        """The tests whose settings have not changed since, in Setup or in the deployment."""
        valid = {name: trial for name, trial in trials.providers.items() if self._holds(name, trial)}
        return SavedTrials(providers=valid)

    def fixed(self, name: str) -> set[str]:
        """The inputs that the deployment's settings decide."""
        deployed = self.catalogue.deployed(name)
        fixed = {to_camel(setting) for setting in deployed.model_dump(exclude_none=True)}
        if self.catalogue.effective(name, self.saved).base_url != deployed.base_url:
            # The address was saved before the deployment had a key, and that key is not sent to it.
            fixed.discard("apiKey")
        elif deployed.api_key:
            fixed.add("baseUrl")
        return fixed

    def _holds(self, name: str, trial: SavedTrial) -> bool:
        try:
            return self.fingerprint(self.model(name)) == trial.fingerprint
        except (Unavailable, Invalid):  # The provider is no longer set up, or no longer installed.
            return False

    def _assistant_choice(self) -> AssistantChoice:
        try:
            model = self.catalogue.for_assistant(self._stored)
        except Unavailable as error:
            return AssistantChoice(error=error.message)
        return AssistantChoice(provider=model.provider.name, model=model.config.model)

    def _provider_view(self, name: str, is_on: bool, last_test: TrialResult | None) -> ProviderView:
        listing = self.catalogue.registry.listing(name)
        entry = self.catalogue.effective(name, self.saved)
        fixed = self.fixed(name)
        view = ProviderView(
            provider=name,
            label=name,
            enabled=entry.enabled,
            on=is_on,
            problem=None if is_on else self._problem(name),
            needs_key=listing.needs == "api_key",
            key=_key_source(entry, fixed),
            model=entry.model,
            base_url=entry.base_url,
            region=entry.region,
            context_size=entry.context_size,
            editable=[each for each in listing.editable if each not in fixed],
            fixed=[each for each in listing.editable if each in fixed],
            last_test=last_test,
        )
        return view.model_copy(update=self._self_description(name, entry))

    def _self_description(self, name: str, entry: SavedProvider) -> dict[str, str | None]:
        """What only the provider's own class can tell."""
        try:
            provider = self.catalogue.registry.provider(name)
        except Unavailable:  # Its package is broken, which its `problem` says.
            return {}
        return {
            "label": provider.label,
            "default_model": self.catalogue.default_model(name, entry) or None,
            "default_base_url": self.catalogue.registry.default_base_url(name),
        }

    def _problem(self, name: str) -> str:
        try:
            self.catalogue.model(name, self.saved)
        except Unavailable as error:
            return error.message
        return "It is switched off." if name in self.saved.providers else "Save it to switch it on."


def _key_source(entry: SavedProvider, fixed: set[str]) -> Literal["environment", "saved"] | None:
    if "apiKey" in fixed:
        return "environment"
    return "saved" if entry.sealed_key else None
