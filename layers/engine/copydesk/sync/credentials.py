"""The repository's token. Only a process that syncs ever asks for it."""

from copydesk.files.git.forges import github_app_token
from copydesk.store.git import GitConnection
from copydesk.store.site import Site


def git_token(site: Site, connection: GitConnection) -> str | None:
    """None where there is none, as for a repository on this machine."""
    settings = site.settings.git
    if settings.app_id and settings.app_key:
        return github_app_token(connection.url, settings.app_id, site.keyring.reveal(settings.app_key))
    return site.keyring.reveal(settings.token) if settings.token else None
