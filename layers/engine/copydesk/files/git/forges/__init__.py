"""Opens and follows pull requests on GitHub, GitLab and Gitea. A new forge is one file, and a line here."""

from copydesk.files.git.errors import GitError
from copydesk.files.git.forges.forge import Forge, PullRequest
from copydesk.files.git.forges.gitea import Gitea
from copydesk.files.git.forges.github import GitHub, github_app_token
from copydesk.files.git.forges.gitlab import GitLab
from copydesk.files.git.host import repository_url

__all__ = ["FORGES", "Forge", "PullRequest", "forge_for", "github_app_token"]

FORGES: dict[str, type[Forge]] = {"github": GitHub, "gitlab": GitLab, "gitea": Gitea}


def forge_for(url: str, kind: str | None, token: str | None) -> Forge:
    """The forge of the repository that is cloned from `url`. Without a `kind`, the host's name must tell."""
    address = repository_url(url)
    for name, forge in FORGES.items():
        if kind == name or (kind is None and forge.is_at(address.host)):
            return forge(address, token)
    raise GitError(
        f"Copydesk cannot tell how to open a pull request on {address.host}. Say which forge it runs: "
        f"{', '.join(FORGES)}.",
        code="git_address",
    )
