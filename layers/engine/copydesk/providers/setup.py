"""What an admin sees of each provider in Setup, and how an edit there changes what is saved."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Annotated

from pydantic import BeforeValidator, Field, HttpUrl
from pydantic.alias_generators import to_camel

from copydesk.errors import Fault, Invalid, Unavailable
from copydesk.providers.model import Model
from copydesk.providers.saved import Saved, SavedProvider
from copydesk.providers.selection import KEY_PATTERN, SUBSCRIPTION, Catalogue
from copydesk.wire import Json, JsonObject, Shape


def _is_base_url(typed: str) -> bool:
    try:
        return HttpUrl(typed).port != 0 and bool(re.fullmatch(r"https?://[^\s/@?#\\]+(/[^\s?#]*)?", typed))
    except ValueError:
        return False


_RULES: dict[str, tuple[Callable[[str], object], str]] = {
    "apiKey": (
        re.compile(KEY_PATTERN).fullmatch,
        "has a space or a character that no key has; copy it again",
    ),
    "model": (re.compile(r"[!-~]+").fullmatch, "must be a model's id, with no spaces"),
    "baseUrl": (_is_base_url, "must be an address that starts with http:// or https://, with no @, ? or #"),
    "region": (re.compile(r"[a-z]+(-[a-z]+)+-\d+").fullmatch, "must be an AWS region, such as eu-west-1"),
}


def _blank_as_none(value: Json) -> Json:
    return value.strip() or None if isinstance(value, str) else value


Typed = Annotated[Annotated[str, Field(max_length=4096)] | None, BeforeValidator(_blank_as_none)]


class ProviderEdit(Shape):
    """What is left out is kept. Null or blank clears."""

    enabled: bool = True
    api_key: Typed = Field(default=None, repr=False)
    model: Typed = None
    base_url: Typed = None
    region: Typed = None
    context_size: Annotated[Annotated[int, Field(gt=0)] | None, BeforeValidator(_blank_as_none)] = None


class SetupEdit(Shape):
    provider: Typed = None
    providers: dict[str, ProviderEdit] = Field(default_factory=dict)


class Setup:
    def __init__(self, catalogue: Catalogue, stored: JsonObject) -> None:
        self._catalogue = catalogue
        self._stored = stored
        self._saved = Saved.model_validate(stored)

    def view(self) -> JsonObject:
        """Everything but the keys themselves."""
        on = {each.name for each in self._catalogue.available(self._stored)}
        registry = self._catalogue.registry
        names = [name for name in registry.names() if name in on or registry.listing(name).editable]
        return _present(
            provider=self._saved.provider,
            pinned=self._catalogue.settings.assistant.provider,
            assistant=self._assistant(),
            providers=[self._provider(name, on=name in on) for name in names],
        )

    def edited(self, edit: SetupEdit) -> JsonObject:
        """The document to save."""
        if faults := list(self._faults(edit)):
            raise Invalid.listing("Nothing was saved", faults)
        chosen = edit.provider if "provider" in edit.model_fields_set else self._saved.provider
        entries = {name: self._entry(name, each) for name, each in edit.providers.items()}
        return Saved(provider=chosen, providers=self._saved.providers | entries).to_json()

    def without(self, name: str) -> JsonObject:
        chosen = None if self._saved.provider == name else self._saved.provider
        kept = {each: entry for each, entry in self._saved.providers.items() if each != name}
        return Saved(provider=chosen, providers=kept).to_json()

    def model(self, name: str | None) -> Model:
        """The model to test: this provider's, on or off, or else the assistant's."""
        if name is None:
            return self._catalogue.for_assistant(self._stored)
        if name not in self._catalogue.registry:
            raise Invalid(f"The provider must be one of {', '.join(self._catalogue.registry.names())}.")
        with suppress(Unavailable):
            return self._catalogue.for_assistant(self._stored, name)
        if name == SUBSCRIPTION and name != self._catalogue.settings.assistant.provider:
            raise Invalid(f"{name} is used only when assistant.provider names it.")
        return self._catalogue.model(name, self._saved)

    def _assistant(self) -> JsonObject:
        try:
            model = self._catalogue.for_assistant(self._stored)
        except Unavailable as error:
            return {"error": error.message}
        return {"provider": model.provider.name, "model": model.config.model}

    def _provider(self, name: str, *, on: bool) -> JsonObject:
        listing, entry = self._catalogue.registry.listing(name), self._catalogue.effective(name, self._saved)
        fixed = self._fixed(name)
        return entry.model_dump(by_alias=True, exclude_none=True, exclude={"sealed_key"}) | _present(
            provider=name,
            on=on,
            problem=None if on else self._problem(name),
            needsKey=listing.needs == "api_key",
            key="environment" if "apiKey" in fixed else "saved" if entry.sealed_key else None,
            editable=[each for each in listing.editable if each not in fixed],
            fixed=[each for each in listing.editable if each in fixed],
            **self._described(name, entry),
        )

    def _described(self, name: str, entry: SavedProvider) -> JsonObject:
        try:
            provider = self._catalogue.registry.provider(name)
        except Unavailable:  # a package that is installed but broken
            return {"label": name}
        return {
            "label": provider.label,
            "defaultModel": self._catalogue.default_model(name, entry) or None,
            "defaultBaseUrl": getattr(provider, "default_base_url", "") or None,
        }

    def _problem(self, name: str) -> str:
        try:
            self._catalogue.model(name, self._saved)
        except Unavailable as error:
            return error.message
        return "It is switched off." if name in self._saved.providers else "Save it to switch it on."

    def _fixed(self, name: str) -> set[str]:
        """A key from the deployment also fixes the address, unless one was saved before that key was set."""
        deployed = self._catalogue.deployed(name)
        fixed = {to_camel(each) for each in deployed.model_dump(exclude_none=True)}
        if self._catalogue.effective(name, self._saved).base_url != deployed.base_url:
            return fixed - {"apiKey"}
        return fixed | {"baseUrl"} if deployed.api_key else fixed

    def _faults(self, edit: SetupEdit) -> Iterator[Fault]:
        known = [name for name in self._catalogue.registry.names() if name != SUBSCRIPTION]
        if edit.provider and edit.provider not in known:
            yield Fault("provider", f"must be one of {', '.join(known)}")
        for name, each in edit.providers.items():
            if name not in self._catalogue.registry:
                yield Fault(f"providers.{name}", f"is not one of {', '.join(known)}")
                continue
            for key, value in each.model_dump(by_alias=True, exclude_none=True, exclude={"enabled"}).items():
                if reason := self._refusal(name, key, value):
                    yield Fault(f"providers.{name}.{key}", reason)

    def _refusal(self, name: str, key: str, value: Json) -> str | None:
        if key not in self._catalogue.registry.listing(name).editable:
            return "cannot be saved for this provider"
        if key in self._fixed(name):
            return "is decided by the deployment's settings; change it there"
        return _RULES[key][1] if key in _RULES and not _RULES[key][0](value) else None

    def _entry(self, name: str, edit: ProviderEdit) -> SavedProvider:
        before = self._saved.providers.get(name, SavedProvider())
        changes = edit.model_dump(exclude_unset=True, exclude={"api_key"})
        if edit.base_url:
            changes["base_url"] = self._address(name, edit.base_url)
        after = before.model_copy(update=changes)
        if "api_key" not in edit.model_fields_set and after.base_url == before.base_url:
            return after
        address = self._catalogue.deployed(name).base_url or after.base_url
        sealed = edit.api_key and self._catalogue.vault.seal(edit.api_key, name, address)
        return after.model_copy(update={"sealed_key": sealed})

    def _address(self, name: str, typed: str) -> str | None:
        """Typing the usual address, or adding a slash to it, changes nothing and so keeps the key."""
        usual = getattr(self._catalogue.registry.provider(name), "default_base_url", None)
        return None if typed.rstrip("/") == usual else typed.rstrip("/")


def _present(**values: Json) -> JsonObject:
    return {key: value for key, value in values.items() if value is not None}
