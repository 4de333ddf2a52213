"""Connecting a repository in Setup: entering it, having it tested, switching it on, and disconnecting.

Setup cannot open the token that it saves, so the publisher runs the test, in `answer_setup`.
"""

from pathlib import PurePath
from typing import Annotated, Literal

from pydantic import SecretStr, StringConstraints

from copydesk.access import User
from copydesk.errors import Conflict, Fault, Forbidden, Invalid
from copydesk.files.git.errors import GitError
from copydesk.files.git.host import repository_url
from copydesk.reviews.submitting import take_back_submitted
from copydesk.settings import RepositoryPath, is_on_lambda
from copydesk.store.changes import new_change_id
from copydesk.store.git import GitConnection, SavedConnection
from copydesk.store.git_setup import ConnectionTest, GitSetup
from copydesk.store.site import Site
from copydesk.sync.sealing import host_of, seal_for_publisher, share_public_key
from copydesk.wire import Shape

NEEDS_THE_OPERATOR = (
    "This site requires approvals, and a repository changes pages without them. So only the deployment's "
    "settings can change what is connected, and which files are written."
)
_SET_BY_THE_OPERATOR = "The deployment's settings name the repository, so it can only be changed there."
# A GitHub App's key is about 1,700 characters.
_LONGEST_SECRET = 20_000

_Line = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000)]


class ConnectionWanted(Shape):
    """Give `token`, or a GitHub App's `appId` and `appKey`.

    A secret that is left out is kept while the host stays the same. An empty one is removed.
    """

    url: _Line
    branch: Annotated[_Line, StringConstraints(min_length=1)] = "main"
    folder: RepositoryPath = ""
    mode: Literal["commit", "pull-request"] = "commit"
    forge: Literal["github", "gitlab", "gitea"] | None = None
    token: SecretStr | None = None
    app_id: _Line | None = None
    app_key: SecretStr | None = None


def why_read_only(site: Site) -> str | None:
    if site.settings.git.url:
        return _SET_BY_THE_OPERATOR
    if site.settings.review.approvals:
        return NEEDS_THE_OPERATOR
    return None


def enter_connection(site: Site, user: User, wanted: ConnectionWanted) -> None:
    """Saves it as the candidate, and asks for its test. A repository that is connected goes on syncing."""
    _require_changeable(site, user)
    _check(wanted)
    setup = site.store.git_setup.get()
    candidate = SavedConnection(
        url=wanted.url,
        branch=wanted.branch,
        folder=wanted.folder,
        mode=wanted.mode,
        forge=wanted.forge,
        app_id=wanted.app_id or None,
        sealed_secret=_sealed_secret(site, wanted, setup.candidate or site.store.git.saved_connection()),
    )
    _ask_for_test(site, setup.but(candidate=candidate))


def ask_for_test(site: Site, user: User) -> None:
    user.require("admin")
    setup = site.store.git_setup.get()
    if connection_to_test(site, setup) is None:
        raise Invalid("There is no repository to test. Enter one first.")
    _ask_for_test(site, setup)


def switch_on(site: Site, user: User, test_id: str) -> None:
    """`test_id` is the test that the admin saw pass, so a colleague's later entry is not connected unseen."""
    _require_changeable(site, user)
    setup = site.store.git_setup.get()
    test = finished_test(site, setup)
    if setup.candidate is None or test is None or test.id != test_id or test.problem:
        raise Conflict("Only a repository that has just passed its test can be connected. Test it first.")
    earlier = site.store.git.saved_connection()
    site.store.git.save_connection(setup.candidate)
    site.store.git_setup.put(setup.but(candidate=None, test_id=None))
    if earlier and _pull_requests_go_to(earlier) != _pull_requests_go_to(setup.candidate):
        take_back_submitted(site)
    site.wake_publisher()


def discard_candidate(site: Site, user: User) -> None:
    user.require("admin")
    site.store.git_setup.put(site.store.git_setup.get().but(candidate=None, test_id=None))


def disconnect(site: Site, user: User) -> None:
    """Forgets the repository, its secrets and the generated files' names. Every document stays."""
    _require_changeable(site, user)
    site.store.git.disconnect()
    site.store.git_setup.put(GitSetup())
    take_back_submitted(site)


def answer_setup(site: Site, _deadline: float) -> None:
    """The publisher's part: it gives Setup the key to seal a token to, and runs the test that waits."""
    records = site.store.git_setup
    setup = records.get()
    connection = connection_to_test(site, setup) if setup.test_id else None
    if setup.test_id and connection and finished_test(site, setup) is None:
        # Imported here because it loads dulwich, which neither a request nor an idle run needs.
        from copydesk.sync.connection_test import try_connection

        # If the sealing secret has changed, this test asks for the token again, and Setup needs the new key.
        share_public_key(site)
        records.record_test(try_connection(site, connection, setup.test_id))
    elif records.public_key() is None:
        share_public_key(site)


def connection_to_test(site: Site, setup: GitSetup) -> GitConnection | None:
    if setup.candidate and why_read_only(site) is None:
        return setup.candidate
    return site.git_connection()


def finished_test(site: Site, setup: GitSetup) -> ConnectionTest | None:
    """The result of the test that was last asked for, unless the settings have changed under it."""
    test = site.store.git_setup.last_test()
    connection = connection_to_test(site, setup)
    if test and connection and test.id == setup.test_id and test.tested == connection.fingerprint:
        return test
    return None


def _require_changeable(site: Site, user: User) -> None:
    user.require("admin")
    reason = why_read_only(site)
    if reason:
        raise Forbidden(reason)


def _ask_for_test(site: Site, setup: GitSetup) -> None:
    site.store.git_setup.put(setup.but(test_id=new_change_id()))
    site.wake_publisher()


def _check(wanted: ConnectionWanted) -> None:
    faults = []
    is_path = PurePath(wanted.url).is_absolute() and wanted.url.isprintable()
    if is_on_lambda() or not is_path:
        try:
            repository_url(wanted.url)
        except GitError as error:
            faults.append(Fault("url", error.message.removeprefix("The repository's address ")))
    if wanted.token and wanted.app_id:
        faults.append(Fault("token", "must be left out when a GitHub App's id is given"))
    if wanted.app_key and not wanted.app_id:
        faults.append(Fault("appId", "is required with a GitHub App's key"))
    for path, secret in (("token", wanted.token), ("appKey", wanted.app_key)):
        if secret and len(secret) > _LONGEST_SECRET:
            faults.append(Fault(path, f"must be at most {_LONGEST_SECRET:,} characters"))
    if faults:
        raise Invalid.listing("The repository was not saved", faults)


def _sealed_secret(site: Site, wanted: ConnectionWanted, earlier: SavedConnection | None) -> str | None:
    given = wanted.app_key if wanted.app_id else wanted.token
    sealed = None
    if given is not None:
        secret = given.get_secret_value().strip()
        if secret:
            sealed = seal_for_publisher(site, secret, wanted.url)
    elif earlier and host_of(earlier.url) == host_of(wanted.url):
        is_same_kind = bool(earlier.app_id) == bool(wanted.app_id)
        sealed = earlier.sealed_secret if is_same_kind else None
    if wanted.app_id and sealed is None:
        fault = Fault("appKey", "is required with a GitHub App's id")
        raise Invalid.listing("The repository was not saved", [fault])
    return sealed


def _pull_requests_go_to(connection: GitConnection) -> str | None:
    return connection.identity if connection.mode == "pull-request" else None
