"""Reading, saving and testing the site's AI providers. A key goes in here and never comes out."""

import anyio

from copydesk.access import User
from copydesk.errors import Unavailable
from copydesk.providers import setup_edits
from copydesk.providers.model import Model
from copydesk.providers.saved import SavedSetup
from copydesk.providers.selection import Catalogue
from copydesk.providers.setup import Setup, SetupView
from copydesk.providers.setup_edits import SetupEdit
from copydesk.providers.trial import SavedTrial, SavedTrials, TrialResult, run_trial
from copydesk.store.site import Site


def read_providers(site: Site, catalogue: Catalogue, user: User) -> SetupView:
    """Each provider's settings, whether it is on, and how its last test went."""
    user.require("admin")
    return _setup(site, catalogue).view(_trials(site))


def save_providers(site: Site, catalogue: Catalogue, user: User, edit: SetupEdit) -> SetupView:
    """Change the settings of some providers, or the site's choice among them."""
    user.require("admin")
    edited = setup_edits.edited(_setup(site, catalogue), edit)
    return _store(site, catalogue, edited)


def forget_providers(site: Site, catalogue: Catalogue, user: User, name: str | None = None) -> SetupView:
    """Forget what is saved for one provider, or for all."""
    user.require("admin")
    if name is None:
        return _store(site, catalogue, SavedSetup())
    remaining = setup_edits.without(_setup(site, catalogue).saved, name)
    return _store(site, catalogue, remaining)


async def try_provider(site: Site, catalogue: Catalogue, user: User, name: str | None = None) -> TrialResult:
    """Test one provider, or the assistant's, with the saved settings, and keep the result."""
    user.require("admin")
    setup = await anyio.to_thread.run_sync(_setup, site, catalogue)
    try:
        model = await anyio.to_thread.run_sync(setup.model, name)
    except Unavailable as error:
        return TrialResult(ok=False, message=error.message, code=error.code)
    result = await run_trial(model, site.settings.assistant.limits.max_tokens)
    await anyio.to_thread.run_sync(_keep_result, site, setup, model, result)
    return result


def _setup(site: Site, catalogue: Catalogue) -> Setup:
    return Setup(catalogue, site.store.preferences.get("llm"))


def _trials(site: Site) -> SavedTrials:
    return SavedTrials.model_validate(site.store.preferences.get("llm-tests"))


def _store(site: Site, catalogue: Catalogue, saved: SavedSetup) -> SetupView:
    stored = saved.to_json()
    site.store.preferences.put("llm", stored)

    setup = Setup(catalogue, stored)
    trials = _trials(site)
    valid = setup.still_valid(trials)
    if valid != trials:
        site.store.preferences.put("llm-tests", valid.to_json())
    return setup.view(valid)


def _keep_result(site: Site, setup: Setup, model: Model, result: TrialResult) -> None:
    """Results are stored apart from the settings, so that a slow test cannot undo a save made meanwhile."""
    trial = SavedTrial(fingerprint=setup.fingerprint(model), result=result)
    trials = SavedTrials(providers=_trials(site).providers | {model.provider.name: trial})
    site.store.preferences.put("llm-tests", trials.to_json())
