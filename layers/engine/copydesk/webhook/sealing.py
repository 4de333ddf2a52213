"""Keeps the webhook's address and secret encrypted, as provider keys are."""

from copydesk.keyring import Keyring
from copydesk.providers.saved import Vault
from copydesk.settings import AuthSettings
from copydesk.store.site import Site
from copydesk.store.webhook import SavedWebhook
from copydesk.webhook.receiver import Receiver, Undelivered

# What each value is sealed for. No provider can have such a name, so neither opens as a provider's key.
_ADDRESS = "webhook address"
_SECRET = "webhook secret"


def seal(site: Site, receiver: Receiver) -> tuple[str, str]:
    """The sealed address and the sealed secret."""
    vault = _vault(site)
    return vault.seal(receiver.address, _ADDRESS, None), vault.seal(receiver.secret, _SECRET, None)


def unseal(site: Site, webhook: SavedWebhook) -> Receiver:
    vault = _vault(site)
    address = vault.unseal(webhook.sealed_address, _ADDRESS, None)
    secret = vault.unseal(webhook.sealed_secret, _SECRET, None)
    if address is None or secret is None:
        raise Undelivered("The address was saved under another encryption secret. Enter it again.")
    return Receiver(address, secret)


def _vault(site: Site) -> Vault:
    """With a secret of its own, the publisher needs none that opens a model's key or signs anyone in."""
    own = site.settings.publisher.encryption_secret
    if own is None:
        return Vault(site.keyring)
    return Vault(Keyring(AuthSettings(jwt_secret=own, encryption_secret=own)))
