"""What a person is told when the repository cannot be used, and that the token stays secret."""

import logging
import ssl
import time
from base64 import b64encode
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from dulwich.protocol import pkt_line
from dulwich.repo import Repo

from copydesk.files.git import host
from copydesk.files.git.remote import BranchMoved, GitError, Remote
from tests.files.git.conftest import SITE, message
from tests.support.forges import HttpAnswer, LoopbackServer, MockGitLab

TOKEN = "token-that-must-not-show"
ENCODED = b64encode(f"x-access-token:{TOKEN}".encode()).decode()
TEXT = {"Content-Type": "text/plain"}
GREETING = {"Content-Type": "application/x-git-upload-pack-advertisement"}
REPORT = {"Content-Type": "application/x-git-receive-pack-result"}


@pytest.fixture
def forge(tmp_path):
    with MockGitLab(tmp_path / "site.git", SITE) as forge:
        yield forge


def everything_in(error):
    return f"{error!r} {vars(error)} {everything_in(error.__context__)}" if error else ""


def failure_of(url):
    with pytest.raises(GitError) as caught:
        Remote(url, TOKEN).fetch("main")
    assert TOKEN not in everything_in(caught.value)
    assert ENCODED not in everything_in(caught.value)
    return caught.value


def publish(forge, token=None):
    remote = Remote(forge.url, token or forge.token)
    base = remote.fetch("main")
    remote.push(base.committed({"a.md": b"A"}, message()), "main", expected=base.commit)


@pytest.mark.parametrize(
    ("address", "words"),
    [
        (f"https://name:{TOKEN}@127.0.0.1/a/b.git", "give the token separately"),
        (f"https://{TOKEN}@127.0.0.1/a/b.git", "give the token separately"),
        (f"https://127.0.0.1/a/b.git?token={TOKEN}", "must end with"),
        (f"https://name:{TOKEN}/a/b.git", "must start with https"),
        ("http://git.example/a/b.git", "plain HTTP"),
        ("http://127.0.0.1.example/a/b.git", "plain HTTP"),
        ("git@git.example:a/b.git", "SSH is not supported"),
        ("ssh://git.example/a/b.git", "SSH is not supported"),
        ("", "must start with https"),
    ],
)
def test_a_bad_address_is_refused_before_any_request(address, words):
    with pytest.raises(GitError, match=words) as caught:
        Remote(address, TOKEN)
    assert TOKEN not in everything_in(caught.value)


def test_a_folder_must_be_a_bare_repository_off_lambda(repository, tmp_path, monkeypatch):
    assert failure_of(str(tmp_path / "missing")).code == "git_no_repository"
    Repo.init(tmp_path / "copy", mkdir=True).close()
    for path in ("copy", "copy/.git"):
        assert "working copy" in failure_of(str(tmp_path / path)).message
    monkeypatch.setenv("AWS_LAMBDA_FUNCTION_NAME", "publisher")
    assert failure_of(repository.url).code == "git_address"


@pytest.mark.parametrize(
    "branch", ["", "a b", "a\nb", "../HEAD", "a//b", "/a", "a.lock", "a\0b", "a\udcff"], ids=ascii
)
def test_a_bad_branch_name_is_refused(repository, branch):
    remote = Remote(repository.url)
    with pytest.raises(GitError, match="cannot name a branch"):
        remote.push(remote.fetch("main"), branch, expected=None)


def test_a_pasted_token_works_with_its_line_break(forge):
    assert Remote(f" {forge.url}\n", f"{forge.token}\r\n").head("main") == forge.repository.head()
    with pytest.raises(GitError, match="Copy it again"):
        Remote(forge.url, "two\nlines")


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (HttpAnswer(401, f"Bad token {TOKEN} in {ENCODED}".encode(), TEXT), "git_token"),
        (HttpAnswer(403), "git_token"),
        (HttpAnswer(403, b"API rate limit exceeded", TEXT), "git_outage"),
        (HttpAnswer(404), "git_no_repository"),
        (HttpAnswer(413), "git_too_large"),
        (HttpAnswer(429), "git_outage"),
        (HttpAnswer(502), "git_outage"),
        (HttpAnswer(200, b"<h1>Sign in</h1>", {"Content-Type": "text/html"}), "git_bad_answer"),
        (HttpAnswer(200, b"", GREETING), "git_bad_answer"),
        (HttpAnswer(200, b"nonsense", GREETING), "git_bad_answer"),
        (HttpAnswer(200, pkt_line(f"ERR {TOKEN}".encode()) + b"0000", GREETING), "git_bad_answer"),
        (HttpAnswer(200, pkt_line(b"xyz refs/heads/main") + b"0000", GREETING), "git_bad_answer"),
        (HttpAnswer(200, b"00", GREETING | {"Content-Length": "100"}), "git_outage"),
        (HttpAnswer(302, b"", {"Location": "/again"}), "git_address"),
    ],
)
def test_each_failure_has_its_own_cause(answer, code, caplog):
    caplog.set_level(logging.DEBUG)
    with LoopbackServer(lambda _: answer) as server:
        assert failure_of(f"{server.origin}/a/b.git").code == code
    assert TOKEN not in caplog.text
    assert ENCODED not in caplog.text


def test_a_redirect_to_another_server_is_not_followed():
    with LoopbackServer(lambda _: HttpAnswer(404)) as other:
        moved = HttpAnswer(301, b"", {"Location": f"{other.origin}/a/b.git/info/refs"})
        with LoopbackServer(lambda _: moved) as server:
            assert f"redirects to {other.origin}" in failure_of(f"{server.origin}/a/b.git").message
    assert other.requests == []


@pytest.mark.parametrize("pause", [0.02, 0.5], ids=["a trickle", "silence"])
def test_a_slow_server_is_given_up_on(monkeypatch, pause):
    monkeypatch.setattr(host, "SILENT_SECONDS", 0.2)
    monkeypatch.setattr(host, "ANSWER_SECONDS", 0.2)

    def slowly():
        for _ in range(500):
            time.sleep(pause)
            yield b"0005a"

    with LoopbackServer(lambda _: HttpAnswer(200, slowly(), GREETING)) as server:
        error = failure_of(f"{server.origin}/a/b.git")
    assert (error.code, error.__context__) == ("git_timeout", None)


def test_no_git_configuration_or_proxy_redirects_the_token(forge, tmp_path, monkeypatch):
    with LoopbackServer(lambda _: HttpAnswer(404)) as other:
        settings = f'[http]\nproxy = {other.origin}\n[url "{other.origin}"]\ninsteadOf = {forge.origin}\n'
        (tmp_path / ".gitconfig").write_text(settings)
        monkeypatch.setenv("HOME", str(tmp_path))
        monkeypatch.setenv("http_proxy", other.origin)
        monkeypatch.setenv("no_proxy", "")
        host._client.cache_clear()
        publish(forge)
    assert other.requests == []


@pytest.fixture
def certificate(tmp_path):
    """A file with a self-signed certificate for 127.0.0.1, and its key."""
    key = Ed25519PrivateKey.generate()
    name = x509.Name.from_rfc4514_string("CN=Test")
    now = datetime.now(UTC)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(days=1))
    hosts = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    signed = builder.add_extension(hosts, critical=False).sign(key, None)
    private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    (tmp_path / "server.pem").write_bytes(signed.public_bytes(Encoding.PEM) + private)
    host._client.cache_clear()
    yield tmp_path / "server.pem"
    host._client.cache_clear()


def test_the_token_goes_only_to_a_server_with_a_trusted_certificate(certificate, monkeypatch):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)
    refs = pkt_line(b"a" * 40 + b" refs/heads/main\0shallow\n") + b"0000"
    with LoopbackServer(lambda _: HttpAnswer(200, refs, GREETING), tls) as server:
        assert "certificate" in failure_of(f"{server.origin}/a/b.git").message
        assert server.requests == []
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        host._client.cache_clear()
        assert Remote(f"{server.origin}/a/b.git", TOKEN).head("main") == "a" * 40
    assert server.requests[0].headers["Authorization"] == f"Basic {ENCODED}"


def test_a_reader_cannot_push(forge):
    with pytest.raises(GitError, match="write to the repository"):
        Remote(forge.url, forge.read_only_token).check_push("main")
    with pytest.raises(GitError, match="write to the repository"):
        publish(forge, forge.read_only_token)


def test_a_protected_branch_points_to_pull_requests(forge):
    forge.protected.add("main")
    with pytest.raises(GitError, match=r"protected branch hook declined.*pull requests"):
        publish(forge)
    with pytest.raises(GitError, match="protected"):
        Remote(forge.url, forge.token).check_push("main")


def test_a_race_lost_at_the_last_moment_is_a_moved_branch(forge):
    forge.before_push = lambda: forge.repository.commit({"b.md": "Theirs"}, "Theirs")
    with pytest.raises(BranchMoved):
        publish(forge)
    assert forge.repository.log()[0].title == "Theirs"


@pytest.mark.parametrize(
    "report", [b"", b"0000", pkt_line(b"\x01" + pkt_line(b"unpack ok\n") + b"0000") + b"0000"]
)
def test_a_push_without_a_whole_report_is_not_called_done(forge, report):
    forge.after_push = lambda: HttpAnswer(200, report, REPORT)
    with pytest.raises(GitError):
        publish(forge)
