"""Default model ids and the quirks of models. They ship in profiles.toml, and an operator can add to them."""

import tomllib
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from copydesk.errors import BadSettings, Fault
from copydesk.settings import Positive
from copydesk.wire import JsonObject, Shape


class Profile(Shape):
    """What is special about the models that match. docs/providers.md explains each key."""

    providers: tuple[str, ...] = ("*",)
    models: tuple[str, ...] = ("*",)
    cache: bool | None = None
    family: Literal["claude"] | None = None
    max_tokens: Positive | None = None
    max_tokens_key: str | None = None
    needs_reasoning_content: bool | None = None
    body: JsonObject | None = None


class Profiles:
    """The shipped profiles, followed by the operator's own, which are given as a JSON list."""

    def __init__(self, own: str | None = None) -> None:
        self._profiles: list[JsonObject] = list(_shipped()["profiles"])
        if own:
            self._profiles += _checked(own)

    def default_model(self, provider: str, region: str | None = None) -> str:
        """The model to use when none is set, or "" if there is no such default."""
        default: str | dict[str, str] = _shipped()["defaults"].get(provider, "")
        if isinstance(default, str):
            return default
        for regions, model in default.items():
            if fnmatchcase(region or "", regions):
                return model
        return ""

    def options(self, provider: str, model: str) -> JsonObject:
        """The keys of every profile that matches. A later profile wins."""
        options: JsonObject = {}
        for profile in self._profiles:
            settings = dict(profile)
            providers = settings.pop("providers", ["*"])
            models = settings.pop("models", ["*"])
            if _matches(provider, providers) and _matches(model, models):
                options |= settings
        return options


def _matches(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


@cache
def _shipped() -> JsonObject:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def _checked(own: str) -> list[JsonObject]:
    try:
        profiles = TypeAdapter(list[Profile]).validate_json(own)
    except ValidationError as error:
        lead = "modelProfiles (COPYDESK_MODEL_PROFILES) must be a JSON list of profiles"
        raise BadSettings.listing(lead, map(Fault.from_pydantic, error.errors())) from None
    return [profile.to_json() for profile in profiles]
