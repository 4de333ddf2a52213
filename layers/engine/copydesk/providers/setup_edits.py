"""Checks what an admin entered in Setup, and works out what to save."""

import re
from collections.abc import Iterator
from typing import Annotated, TypeAlias

from pydantic import BeforeValidator, Field, HttpUrl

from copydesk.errors import Fault, Invalid
from copydesk.providers.keys import KEY_PATTERN
from copydesk.providers.saved import SavedProvider, SavedSetup
from copydesk.providers.setup import Setup
from copydesk.wire import Json, Shape

_MODEL_ID = re.compile(r"[!-~]+")
_AWS_REGION = re.compile(r"[a-z]+(-[a-z]+)+-\d+")
_BASE_URL = re.compile(
    r"""
    https?://
    [^\s/@?\#\\]+    # a host and port, with no user or password
    (/[^\s?\#]*)?    # a path, with no query or fragment
    """,
    re.VERBOSE,
)


def _blank_as_none(value: Json) -> Json:
    if isinstance(value, str):
        return value.strip() or None
    return value


_Text: TypeAlias = Annotated[str, Field(max_length=4096)]
_Size: TypeAlias = Annotated[int, Field(gt=0)]
_EnteredText: TypeAlias = Annotated[_Text | None, BeforeValidator(_blank_as_none)]
_EnteredSize: TypeAlias = Annotated[_Size | None, BeforeValidator(_blank_as_none)]


class ProviderEdit(Shape):
    """A change to one provider's settings. What is left out is kept, and null or blank clears."""

    enabled: bool = True
    api_key: _EnteredText = Field(default=None, repr=False)
    model: _EnteredText = None
    base_url: _EnteredText = None
    region: _EnteredText = None
    context_size: _EnteredSize = None


class SetupEdit(Shape):
    """A change to the site's choice of provider, to the settings of some providers, or to both."""

    provider: _EnteredText = None
    providers: dict[str, ProviderEdit] = Field(default_factory=dict)


def edited(setup: Setup, edit: SetupEdit) -> SavedSetup:
    """What is saved once this edit is made. Any fault refuses the whole edit."""
    if faults := list(_faults(setup, edit)):
        raise Invalid.listing("Nothing was saved", faults)
    chosen = edit.provider if "provider" in edit.model_fields_set else setup.saved.provider
    entries = {name: _entry(setup, name, each) for name, each in edit.providers.items()}
    return SavedSetup(provider=chosen, providers=setup.saved.providers | entries)


def without(saved: SavedSetup, name: str) -> SavedSetup:
    """What is saved once this provider is forgotten."""
    chosen = None if saved.provider == name else saved.provider
    kept = {other: entry for other, entry in saved.providers.items() if other != name}
    return SavedSetup(provider=chosen, providers=kept)


def _faults(setup: Setup, edit: SetupEdit) -> Iterator[Fault]:
    registry = setup.catalogue.registry
    choices = [name for name in registry.names() if not registry.listing(name).only_when_named]
    if edit.provider and edit.provider not in choices:
        yield Fault("provider", f"must be one of {', '.join(choices)}")
    for name, provider_edit in edit.providers.items():
        if name not in registry:
            yield Fault(f"providers.{name}", f"is not one of {', '.join(choices)}")
            continue
        entered = provider_edit.model_dump(by_alias=True, exclude_none=True, exclude={"enabled"})
        for key, value in entered.items():
            if reason := _refusal(setup, name, key, value):
                yield Fault(f"providers.{name}.{key}", reason)


def _refusal(setup: Setup, name: str, key: str, value: Json) -> str | None:
    if key not in setup.catalogue.registry.listing(name).editable:
        return "cannot be saved for this provider"
    if key in setup.fixed(name):
        return "is decided by the deployment's settings; change it there"
    if key == "apiKey" and not KEY_PATTERN.fullmatch(value):
        return "has a space or a character that no key has; copy it again"
    if key == "model" and not _MODEL_ID.fullmatch(value):
        return "must be a model's id, with no spaces"
    if key == "baseUrl" and not _is_base_url(value):
        return "must be an address that starts with http:// or https://, with no @, ? or #"
    if key == "region" and not _AWS_REGION.fullmatch(value):
        return "must be an AWS region, such as eu-west-1"
    return None


def _is_base_url(entered: str) -> bool:
    try:
        port = HttpUrl(entered).port
    except ValueError:
        return False
    return port != 0 and _BASE_URL.fullmatch(entered) is not None


def _entry(setup: Setup, name: str, edit: ProviderEdit) -> SavedProvider:
    catalogue = setup.catalogue
    before = setup.saved.of(name)
    changes = edit.model_dump(exclude_unset=True, exclude={"api_key"})
    if edit.base_url:
        # Entering the usual address, or adding a slash to it, changes nothing and so keeps the key.
        address = edit.base_url.rstrip("/")
        is_usual = address == catalogue.registry.default_base_url(name)
        changes["base_url"] = None if is_usual else address
    after = before.model_copy(update=changes)

    if "api_key" not in edit.model_fields_set and after.base_url == before.base_url:
        return after
    sealed = None
    if edit.api_key:
        destination = catalogue.deployed(name).base_url or after.base_url
        sealed = catalogue.vault.seal(edit.api_key, name, destination)
    return after.model_copy(update={"sealed_key": sealed})
