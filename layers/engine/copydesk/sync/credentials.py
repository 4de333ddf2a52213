"""The repository's token. Only a process that syncs, or tests the connection, ever asks for it."""

from copydesk.files.git.forges import github_app_token
from copydesk.store.git import GitConnection, SavedConnection
from copydesk.store.site import Site
from copydesk.sync.sealing import unseal_as_publisher


def git_token(site: Site, connection: GitConnection) -> str | None:
    """None where there is none, as for a repository on this machine.

    The operator's token goes only to the operator's address, never to one that was entered in Setup.
    """
    if isinstance(connection, SavedConnection):
        return _saved_token(site, connection)
    settings = site.settings.git
    if settings.app_id and settings.app_key:
        return github_app_token(connection.url, settings.app_id, site.keyring.reveal(settings.app_key))
    return site.keyring.reveal(settings.token) if settings.token else None


def _saved_token(site: Site, connection: SavedConnection) -> str | None:
    if connection.sealed_secret is None:
        return None
    secret = unseal_as_publisher(site, connection.sealed_secret, connection.url)
    if connection.app_id:
        return github_app_token(connection.url, connection.app_id, secret)
    return secret
