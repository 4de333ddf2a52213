"""The routes behind Setup's list of AI providers."""

from fastapi import APIRouter

from copydesk.operations import providers
from copydesk.providers.setup import SetupView
from copydesk.providers.setup_edits import SetupEdit
from copydesk.providers.trial import TrialResult
from copydesk.web.dependencies import Admin, TheServices
from copydesk.wire import Shape

router = APIRouter(prefix="/api/settings/llm", tags=["settings"])


class TrialRequest(Shape):
    """Names the provider to test. Without one, the assistant's is tested."""

    provider: str | None = None


@router.get("")
def read_providers(user: Admin, services: TheServices) -> SetupView:
    """Each provider's settings, whether it is on, and if not, why."""
    return providers.read_providers(services.site, services.catalogue, user)


@router.put("")
def save_providers(user: Admin, services: TheServices, edit: SetupEdit) -> SetupView:
    """What is left out is kept. Changing a base URL drops the saved key, unless it is given again."""
    return providers.save_providers(services.site, services.catalogue, user, edit)


@router.delete("")
def forget_providers(user: Admin, services: TheServices, provider: str | None = None) -> SetupView:
    """Forget what is saved for one provider, or for all."""
    return providers.forget_providers(services.site, services.catalogue, user, provider)


@router.post("/test")
async def try_provider(user: Admin, services: TheServices, trial: TrialRequest | None = None) -> TrialResult:
    """Make two small model calls around a tool call, with the saved settings, and keep the result."""
    name = trial.provider if trial else None
    return await providers.try_provider(services.site, services.catalogue, user, name)
