"""Finds the key that a provider's requests carry, and keeps each key to the address that it was set for."""

import re

from pydantic import SecretStr

from copydesk.errors import Unavailable
from copydesk.keyring import Keyring
from copydesk.providers.registry import ProviderListing
from copydesk.providers.saved import SavedProvider, Vault
from copydesk.settings import LlmSettings, variable_name

# Printable ASCII without spaces. Nothing else can go into a header.
KEY_PATTERN = re.compile(r"[!-~]+")


class ProviderKey:
    """One provider's key, from the deployment's settings or else from Setup."""

    def __init__(self, name: str, listing: ProviderListing, deployed: LlmSettings, keyring: Keyring) -> None:
        self._name = name
        self._keyring = keyring
        self._deployed_address = deployed.base_url
        if listing.needs == "oauth_token":
            self._deployed_secret = deployed.oauth_token
            self.variable = variable_name(f"llm.{name}.oauthToken")
        else:
            self._deployed_secret = deployed.api_key
            self.variable = variable_name(f"llm.{name}.apiKey")

    def read(self, entry: SavedProvider) -> str | None:
        """The key for this entry's address, or None if none is set. One that cannot be used is an error."""
        # The deployment's key goes only to the deployment's address, never to one typed into Setup.
        if self._deployed_secret and entry.base_url == self._deployed_address:
            return self._revealed(self._deployed_secret)
        if entry.sealed_key:
            return self._unsealed(entry.sealed_key, entry.base_url)
        if self._deployed_secret:
            address_variable = variable_name(f"llm.{self._name}.baseUrl")
            raise no_credential(
                f"{self.variable} is not sent to a base URL that was entered in Setup › AI provider. "
                f"Clear that address, or set it as {address_variable}."
            )
        return None

    def _revealed(self, secret: SecretStr) -> str:
        try:
            key = self._keyring.reveal(secret).strip()
        except Unavailable as error:
            raise no_credential(f"{self.variable} cannot be used. {error.message}") from error
        if key.startswith("arn:"):  # Sent on, it would show the account's number to the vendor.
            raise no_credential(f"{self.variable} is an ARN, but not that of a Secrets Manager secret.")
        if not KEY_PATTERN.fullmatch(key):
            raise no_credential(f"{self.variable} has a space or another character that no key has.")
        return key

    def _unsealed(self, sealed: str, base_url: str | None) -> str:
        if key := Vault(self._keyring).unseal(sealed, self._name, base_url):
            return key
        raise no_credential(
            f"The key saved for {self._name} was set for another base URL, or under another secret. "
            "Enter it again in Setup › AI provider."
        )


def no_credential(message: str) -> Unavailable:
    return Unavailable(message, code="llm_credential_missing")
