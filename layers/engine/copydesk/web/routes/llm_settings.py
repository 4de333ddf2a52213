"""Setup's AI providers. A key goes in here and never comes out."""

import time

import anyio
from fastapi import APIRouter

from copydesk.errors import Unavailable
from copydesk.providers.base import ProviderError
from copydesk.providers.model import Model
from copydesk.providers.probe import probe
from copydesk.providers.setup import Setup, SetupEdit
from copydesk.web.dependencies import Admin, Services, TheServices
from copydesk.wire import JsonObject, Shape

router = APIRouter(prefix="/api/settings/llm", tags=["settings"])


class Trial(Shape):
    provider: str | None = None


@router.get("")
def read_providers(_: Admin, services: TheServices) -> JsonObject:
    """Each provider's settings, whether it is on, and if not, why."""
    return _setup(services).view()


@router.put("")
def save_providers(_: Admin, services: TheServices, edit: SetupEdit) -> JsonObject:
    """What is left out is kept. Changing a base URL drops the saved key, unless it is given again."""
    return _save(services, _setup(services).edited(edit))


@router.delete("")
def forget_providers(_: Admin, services: TheServices, provider: str | None = None) -> JsonObject:
    """Forget what is saved for one provider, or for all."""
    return _save(services, {} if provider is None else _setup(services).without(provider))


@router.post("/test")
async def try_provider(_: Admin, services: TheServices, trial: Trial | None = None) -> JsonObject:
    """Make two small model calls around a tool call, with the saved settings."""
    tried: JsonObject = {}
    try:
        model = await anyio.to_thread.run_sync(_model, services, trial.provider if trial else None)
        tried, start = {"provider": model.provider.name, "model": model.config.model}, time.monotonic()
        message = await probe(model)
    except (Unavailable, ProviderError) as error:
        return {"ok": False, "message": error.message, "code": error.code, **tried}
    return {"ok": True, "message": message, "milliseconds": round((time.monotonic() - start) * 1000), **tried}


def _setup(services: Services) -> Setup:
    return Setup(services.catalogue, services.site.store.preferences.get("llm"))


def _model(services: Services, provider: str | None) -> Model:
    return _setup(services).model(provider)


def _save(services: Services, stored: JsonObject) -> JsonObject:
    services.site.store.preferences.put("llm", stored)
    return Setup(services.catalogue, stored).view()
