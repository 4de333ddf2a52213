"""Strict mocks of GitHub and GitLab on loopback, each serving one bare repository over git and its API.

They are written from the vendors' references. A request that those do not describe fails the test when the
mock is closed. Git itself is served by dulwich, in version 0 of the protocol.
"""

import hashlib
import hmac
import json
import re
import secrets
import threading
import time
from base64 import b64encode
from dataclasses import dataclass
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from typing import NamedTuple
from urllib.parse import parse_qsl

import jwt
from dulwich.protocol import ReceivableProtocol
from dulwich.repo import Repo
from dulwich.server import DictBackend, ReceivePackHandler, UploadPackHandler

from tests.support.repositories import BareRepository

NO_COMMIT = "0" * 40


class HttpRequest(NamedTuple):
    method: str
    path: str
    query: dict
    headers: object
    body: bytes


class HttpAnswer(NamedTuple):
    """`body` is bytes, or an iterable of them to stream."""

    status: int
    body: object = b""
    headers: dict | None = None


def json_answer(status, value):
    return HttpAnswer(status, json.dumps(value).encode(), {"Content-Type": "application/json"})


class LoopbackServer:
    """Answers each request with `answer(request)`, and keeps it in `requests`. `tls` is an SSLContext."""

    def __init__(self, answer, tls=None):
        self.requests = []
        self.complaints = []
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                path, _, query = self.path.partition("?")
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                request = HttpRequest(self.command, path, dict(parse_qsl(query)), self.headers, body)
                outer.requests.append(request)
                try:
                    reply = answer(request)
                except Exception as error:
                    outer.complaints.append(f"{self.command} {self.path}: {error!r}")
                    reply = HttpAnswer(400)
                self.send_response(reply.status)
                for name, value in (reply.headers or {}).items():
                    self.send_header(name, value)
                self.end_headers()
                try:
                    for chunk in [reply.body] if isinstance(reply.body, bytes) else reply.body:
                        self.wfile.write(chunk)
                except ConnectionError:
                    pass  # The client has seen enough.

            do_POST = do_PUT = do_PATCH = do_DELETE = do_GET  # noqa: N815

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.origin = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        assert not self.complaints, self.complaints


@dataclass
class MockPull:
    number: int
    branch: str
    base: str
    title: str
    body: str
    state: str = "open"
    is_from_fork: bool = False


class MockForge(LoopbackServer):
    """Give `url`, `kind` and `token` to Copydesk, and act as a developer through `repository`.

    To make trouble: set `is_down`, change `token`, add a branch to `protected`, or set `before_push` or
    `after_push` to a function. If `after_push` returns an answer, that is sent in place of the real one.
    """

    def __init__(self, folder, files=None):
        self.repository = BareRepository(folder, files)
        self.token = f"token-{secrets.token_hex(12)}"
        self.read_only_token = f"token-{secrets.token_hex(12)}"
        self.pulls = []
        self.protected = set()
        self.is_down = False
        self.before_push = self.after_push = lambda: None
        self._lock = threading.Lock()
        super().__init__(self._answer)
        self.url = f"{self.origin}/{self.project}.git"

    def merge(self, number, squash=False):
        """Merges a pull request, and deletes its branch."""
        pull = self.pulls[number - 1]
        assert pull.state == "open"
        self.repository.merge(pull.branch, pull.base, squash)
        self.repository.set_branch(pull.branch, None)
        pull.state = "merged"

    def close(self, number):
        self.pulls[number - 1].state = "closed"

    def add_pull(self, branch, base="main", title="", body="", is_from_fork=False):
        self.pulls.append(MockPull(len(self.pulls) + 1, branch, base, title, body, is_from_fork=is_from_fork))
        return self.pulls[-1]

    def _answer(self, request):
        if self.is_down:
            return HttpAnswer(503, b"<h1>Unavailable</h1>", {"Content-Type": "text/html"})
        with self._lock:
            if request.path.startswith("/api/"):
                return self._api(request)
            return self._git(request)

    def _token_in(self, request, username=None):
        for token in (self.token, self.read_only_token):
            basic = "Basic " + b64encode(f"{username}:{token}".encode()).decode()
            if request.headers["Authorization"] == (basic if username else f"Bearer {token}"):
                return token
        return None

    def _git(self, request):
        token = self._token_in(request, "x-access-token") or self._token_in(request, "oauth2")
        if token is None:
            return HttpAnswer(401, b"Invalid username or token.", {"Content-Type": "text/plain"})
        tail = request.path.removeprefix(f"/{self.project}.git/")
        if tail == request.path:
            return HttpAnswer(404, b"Repository not found.", {"Content-Type": "text/plain"})
        is_greeting = (request.method, tail) == ("GET", "info/refs")
        service = request.query["service"] if is_greeting else tail
        assert is_greeting or request.headers["Content-Type"] == f"application/x-{service}-request"
        if service == "git-receive-pack" and token != self.token:
            return HttpAnswer(403, b"Write access to repository not granted.", {"Content-Type": "text/plain"})
        is_push = service == "git-receive-pack" and not is_greeting
        if is_push:
            self.before_push()
        answer = self._serve(service, request.body, is_greeting)
        return (self.after_push() or answer) if is_push else answer

    def _serve(self, service, body, is_greeting):
        forge = self

        class Receiver(ReceivePackHandler):
            # dulwich's own handler answers "ok" when the branch is not where the client thought.
            def _on_update(self, ref, old, new):
                branch = ref.decode().removeprefix("refs/heads/")
                if branch in forge.protected:
                    return b"protected branch hook declined"
                if old.decode() != (forge.repository.head(branch) or NO_COMMIT):
                    return b"failed to update ref"
                return None

        output = BytesIO()
        protocol = ReceivableProtocol(BytesIO(body).read, output.write)
        if is_greeting:
            protocol.write_pkt_line(f"# service={service}\n".encode())
            protocol.write_pkt_line(None)
        handler = {"git-upload-pack": UploadPackHandler, "git-receive-pack": Receiver}[service]
        with Repo(self.repository.path) as repo:
            backend = DictBackend({"/": repo})
            handler(backend, ["/"], protocol, stateless_rpc=True, advertise_refs=is_greeting).handle()
        content_type = f"application/x-{service}-{'advertisement' if is_greeting else 'result'}"
        return HttpAnswer(200, output.getvalue(), {"Content-Type": content_type})

    def _pulls_api(self, request, collection, edit_method):
        token = self._token_in(request)
        if token is None:
            return json_answer(401, {"message": "Bad credentials"})
        route = re.fullmatch(rf"{re.escape(collection)}(?:/(\d+))?", request.path)
        if route is None or int(route[1] or 0) > len(self.pulls):
            return json_answer(404, {"message": "Not Found"})
        if request.method != "GET" and token != self.token:
            return json_answer(403, {"message": "Resource not accessible by this token"})
        if route[1] is None and request.method == "GET":
            return json_answer(200, [self._shown(pull) for pull in self._listed(**request.query)])
        if route[1] is None:
            assert request.method == "POST"
            return self._create(**self._json(request))
        pull = self.pulls[int(route[1]) - 1]
        if request.method != "GET":
            assert request.method == edit_method
            assert self._json(request) == self.closing
            assert pull.state == "open"
            pull.state = "closed"
        return json_answer(200, self._shown(pull))

    def _json(self, request):
        assert request.headers["Content-Type"] == "application/json"
        return json.loads(request.body)

    def _is_open(self, branch):
        return any(
            (pull.branch, pull.state, pull.is_from_fork) == (branch, "open", False) for pull in self.pulls
        )

    def _push_event(self):
        event = {"ref": f"refs/heads/{self.repository.branch}", "after": self.repository.head()}
        return json.dumps(event).encode()


class MockGitHub(MockForge):
    """An Enterprise Server, whose API is under /api/v3. `install_app` lets an App get tokens."""

    kind = "github"
    project = "acme/site"
    closing = {"state": "closed"}  # noqa: RUF012
    app = None

    def install_app(self, app_id, public_key, is_installed=True):
        self.app = (str(app_id), public_key, is_installed)

    def webhook(self, secret):
        """The headers and body of a delivery about the main branch's head."""
        body = self._push_event()
        signature = hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()
        headers = {"X-GitHub-Event": "push", "X-Hub-Signature-256": f"sha256={signature}"}
        return headers | {"Content-Type": "application/json"}, body

    def _api(self, request):
        assert request.headers["User-Agent"]
        assert request.headers["Accept"] == "application/vnd.github+json"
        assert request.headers["X-GitHub-Api-Version"] == "2022-11-28"
        if "/installation" in request.path:
            return self._app_api(request)
        return self._pulls_api(request, f"/api/v3/repos/{self.project}/pulls", "PATCH")

    def _app_api(self, request):
        app_id, public_key, is_installed = self.app
        signature = request.headers["Authorization"].removeprefix("Bearer ")
        try:
            options = {"verify_iat": False, "verify_exp": False}
            claims = jwt.decode(signature, public_key, ["RS256"], options, issuer=app_id)
        except jwt.PyJWTError:
            return json_answer(401, {"message": "A JSON web token could not be decoded"})
        assert claims["iat"] <= time.time() < claims["exp"] <= time.time() + 600
        if (request.method, request.path) == ("GET", f"/api/v3/repos/{self.project}/installation"):
            return (
                json_answer(200, {"id": 77}) if is_installed else json_answer(404, {"message": "Not Found"})
            )
        assert (request.method, request.path) == ("POST", "/api/v3/app/installations/77/access_tokens")
        assert self._json(request) == {"repositories": ["site"]}
        self.token = f"ghs_{secrets.token_hex(18)}"
        expiry = datetime.fromtimestamp(time.time() + 3600, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        return json_answer(201, {"token": self.token, "expires_at": expiry})

    def _listed(self, head="", state="open", sort="created", direction="desc"):
        assert (sort, direction) == ("created", "desc")
        pulls = [pull for pull in reversed(self.pulls) if state in ("all", pull.state)]
        # Without an owner, the filter is ignored.
        if ":" in head:
            pulls = [pull for pull in pulls if head == f"acme:{pull.branch}" and not pull.is_from_fork]
        return pulls[:30]

    def _create(self, head, base, title, body=""):
        assert 0 < len(title) <= 256
        assert len(body) <= 65_536
        if not self.repository.head(head) or not self.repository.head(base):
            problem = {"resource": "PullRequest", "field": "head", "code": "invalid"}
        elif self._is_open(head):
            problem = {"code": "custom", "message": f"A pull request already exists for acme:{head}."}
        elif self.repository.head(head) == self.repository.head(base):
            problem = {"code": "custom", "message": f"No commits between {base} and {head}"}
        else:
            return json_answer(201, self._shown(self.add_pull(head, base, title, body)))
        return json_answer(422, {"message": "Validation Failed", "errors": [problem]})

    def _shown(self, pull):
        return {
            "id": 9000 + pull.number,
            "number": pull.number,
            "url": f"{self.origin}/api/v3/repos/{self.project}/pulls/{pull.number}",
            "html_url": f"{self.origin}/{self.project}/pull/{pull.number}",
            "state": "open" if pull.state == "open" else "closed",
            "merged_at": "2026-01-01T00:00:00Z" if pull.state == "merged" else None,
            "head": {"ref": pull.branch, "repo": {"id": 2 if pull.is_from_fork else 1}},
            "base": {"ref": pull.base, "repo": {"id": 1}},
        }


class MockGitLab(MockForge):
    """A project in a subgroup."""

    kind = "gitlab"
    project = "acme/web/site"
    closing = {"state_event": "close"}  # noqa: RUF012

    def webhook(self, secret):
        """The headers and body of a delivery about the main branch's head."""
        headers = {"X-Gitlab-Event": "Push Hook", "X-Gitlab-Token": secret}
        return headers | {"Content-Type": "application/json"}, self._push_event()

    def _api(self, request):
        return self._pulls_api(request, "/api/v4/projects/acme%2Fweb%2Fsite/merge_requests", "PUT")

    def _listed(self, source_branch=None, state="all", order_by="created_at", sort="desc"):
        assert (state, order_by, sort) == ("all", "created_at", "desc")
        return [pull for pull in reversed(self.pulls) if source_branch in (None, pull.branch)][:20]

    def _create(self, source_branch, target_branch, title, description=""):
        assert 0 < len(title) <= 255
        if not self.repository.head(source_branch):
            return json_answer(400, {"message": {"source_branch": ["does not exist"]}})
        if self._is_open(source_branch):
            message = "Another open merge request already exists for this source branch"
            return json_answer(409, {"message": [message]})
        return json_answer(201, self._shown(self.add_pull(source_branch, target_branch, title, description)))

    def _shown(self, pull):
        return {
            "id": 9000 + pull.number,
            "iid": pull.number,
            "web_url": f"{self.origin}/{self.project}/-/merge_requests/{pull.number}",
            "state": "opened" if pull.state == "open" else pull.state,
            "source_branch": pull.branch,
            "target_branch": pull.base,
            "source_project_id": 2 if pull.is_from_fork else 1,
            "target_project_id": 1,
        }
