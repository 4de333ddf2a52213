"""The checks of `copydesk doctor`: what can go wrong between the functions, and in front of them."""

import time
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Literal, NamedTuple

import httpx

from copydesk.cli.client import Client
from copydesk.cli.context import is_this_machine
from copydesk.errors import BadRequest, CopydeskError
from copydesk.web.routes.probe import TICK_SEC, TICKS
from copydesk.wording import counted

_START_THE_PUBLISHER = (
    "On AWS, see the publisher function's schedule and log. "
    "Elsewhere, run `copydesk publish-due` each minute."
)


class CheckupResult(NamedTuple):
    """How one check of a deployment ended."""

    subject: str
    status: Literal["passed", "failed", "skipped"]
    message: str


class _Failed(CopydeskError):
    """A check found a fault."""


class _Skipped(Exception):
    """A check does not apply to this deployment."""


class _Probe(NamedTuple):
    """What the chat function's test stream gave: when each event came, and a signed, expired proposal."""

    arrivals: list[float]
    proposal: str
    buffered: bool


def check_deployment(url: str, token: str | None) -> Iterator[CheckupResult]:
    """Each check in turn. Without the first, or without a sign-in, the rest could only repeat its fault."""
    try:
        http = httpx.Client(base_url=url, timeout=httpx.Timeout(60, connect=10))
    except httpx.InvalidURL as error:
        raise BadRequest(f"--url is not an address ({error}).") from None
    with http:
        checkup = _Checkup(http, url, token)
        for subject, check, essential in (
            ("API", checkup.api, True),
            ("Studio", checkup.studio, False),
            ("Browser access", checkup.cross_origin, False),
            ("Sign-in", checkup.sign_in, True),
            ("Store", checkup.store, False),
            ("Publisher", checkup.publisher, False),
            ("Streaming", checkup.streaming, False),
            ("Confirm", checkup.confirm, False),
            ("Provider", checkup.provider, False),
        ):
            result = _run(subject, check)
            yield result
            if essential and result.status == "failed":
                return


def _run(subject: str, check: Callable[[], str]) -> CheckupResult:
    try:
        return CheckupResult(subject, "passed", check())
    except _Skipped as reason:
        return CheckupResult(subject, "skipped", str(reason))
    except CopydeskError as error:
        return CheckupResult(subject, "failed", error.message)
    except httpx.RequestError as error:
        return CheckupResult(
            subject, "failed", f"{error.request.url} cannot be reached ({type(error).__name__})."
        )


class _Checkup:
    """Each public method is one check. It returns what it found, or raises `_Failed` or `_Skipped`."""

    def __init__(self, http: httpx.Client, url: str, token: str | None) -> None:
        if token and not (token.isascii() and token.strip().isprintable()):
            raise BadRequest("--token has a character that no access token has. Copy it again.")
        self._http = http
        self._client = Client(url, token)
        self._signed = {"authorization": f"Bearer {token.strip()}"} if token else {}

    def api(self) -> str:
        capabilities = self._client.capabilities
        if not isinstance(capabilities, dict) or "authMode" not in capabilities:
            raise _Failed(f"{self._http.base_url} did not answer as Copydesk does. Check the address.")
        state = "on" if "chat" in self._urls else "off"
        return f"{self._http.base_url} answers, with the assistant {state}."

    def studio(self) -> str:
        answer = self._http.get("/studio/")
        if answer.status_code != 200 or "content-security-policy" not in answer.headers:
            raise _Failed(f"/studio/ answered {answer.status_code}, without Studio's page and its policy.")
        return "The page is served, under its Content-Security-Policy."

    def cross_origin(self) -> str:
        origin = _origin(self._http.base_url)
        asking = {
            "origin": origin,
            "access-control-request-method": "POST",
            "access-control-request-headers": "authorization,content-type",
        }
        for address in self._urls.values():
            if _origin(httpx.URL(address)) == origin:
                continue
            # A URL with CORS of its own answers a preflight well, and doubles the header on the rest.
            _require_readable_from(origin, address, self._http.options(address, headers=asking))
            _require_readable_from(origin, address, self._http.post(address, headers={"origin": origin}))
        return "Studio's page may call each function."

    def sign_in(self) -> str:
        mode = self._client.capabilities["authMode"]
        if self._http.get("/api/me").is_success:
            if is_this_machine(str(self._http.base_url)):
                raise _Skipped("There is none, so only this machine should reach the server.")
            raise _Failed("Every visitor is an admin. Set COPYDESK_AUTH_MODE to token or oidc.")
        if not self._signed:
            source = "an ID token from your issuer" if mode == "oidc" else "one from `copydesk token`"
            raise _Failed(f"The remaining checks need --token: {source}.")
        me = self._client.send("GET", "/api/me")
        return f"A visitor is refused, and {me['email']} is signed in as {me['role']}."

    def store(self) -> str:
        answer = self._client.send("GET", "/api/collections")
        names = [collection["name"] for collection in answer["collections"]]
        return f"The table can be read. Collections: {', '.join(names) or 'none yet'}."

    def publisher(self) -> str:
        health = self._client.send("GET", "/api/publisher")
        if health["state"] == "stopped":
            raise _Failed(f"It has not run since {health['lastRunAt']}. {_START_THE_PUBLISHER}")
        if health["state"] == "never_ran":
            if health["overdue"]:
                late = counted(health["overdue"], "review")
                raise _Failed(f"It has never run, and {late} should be live. {_START_THE_PUBLISHER}")
            raise _Skipped(f"It has not run yet, and schedules need it. {_START_THE_PUBLISHER}")
        if health["failed"]:
            raise _Failed(f"Its last run failed at: {', '.join(health['failed'])}. Its log has the cause.")
        return f"It last ran at {health['lastRunAt']}."

    def streaming(self) -> str:
        arrivals = self._probe.arrivals
        if self._probe.buffered:
            raise _Skipped("Chat is deployed buffered, so each answer arrives whole.")
        if len(arrivals) <= TICKS:
            raise _Failed(f"The stream broke off after {len(arrivals)} of its {TICKS + 1} events.")
        seconds = arrivals[-1] - arrivals[0]
        if seconds < TICK_SEC:
            raise _Failed(
                "Events arrive in a lump. The chat URL needs InvokeMode RESPONSE_STREAM, "
                "and nothing in front of it may compress or buffer."
            )
        return f"{len(arrivals)} events arrived over {seconds:.1f} s, not in a lump."

    def confirm(self) -> str:
        """The proposal has expired, and only one with a good signature is told so."""
        signed_by_chat = "chat" in self._urls
        try:
            self._client.confirm(self._probe.proposal if signed_by_chat else "unsigned")
        except CopydeskError as refusal:
            if refusal.code not in ("expired", "bad_token"):
                raise
            if not signed_by_chat:
                return "It answers, and refuses a proposal that is not signed."
            if refusal.code == "expired":
                return "It accepts the chat function's signature."
        raise _Failed("It does not know the chat function's signature. Give both one COPYDESK_JWT_SECRET.")

    def provider(self) -> str:
        self._require_assistant()
        question = {"role": "user", "content": "This is a connection test. Use no tool, and answer: OK"}
        started = time.monotonic()
        events = list(self._client.chat({"messages": [question]}))
        seconds = time.monotonic() - started
        if errors := [event["message"] for event in events if event["type"] == "error"]:
            raise _Failed(errors[0])
        if not any(event["type"] == "text" for event in events) or events[-1]["type"] != "done":
            raise _Failed("The model's answer was empty, or did not arrive whole.")
        status = self._client.send("GET", "/api/assistant")
        return f"{status.get('model')} at {status.get('provider')} answered in {seconds:.1f} s."

    @property
    def _urls(self) -> dict[str, str]:
        return dict(self._client.capabilities["urls"])

    @cached_property
    def _probe(self) -> _Probe:
        self._require_assistant()
        with self._http.stream("POST", f"{self._urls['chat']}/probe", headers=self._signed) as answer:
            if "x-probe-proposal" not in answer.headers:
                said = answer.read()[:300].decode(errors="replace")
                raise _Failed(f"The chat function answered {answer.status_code}: {said}")
            arrivals = [time.monotonic() for line in answer.iter_lines() if line.startswith("data:")]
        headers = answer.headers
        return _Probe(arrivals, headers["x-probe-proposal"], headers.get("x-probe-mode") == "buffered")

    def _require_assistant(self) -> None:
        if "chat" not in self._urls:
            raise _Skipped("The assistant is off.")


def _require_readable_from(origin: str, address: str, answer: httpx.Response) -> None:
    if answer.is_error and "x-request-id" not in answer.headers:
        raise _Failed(
            f"{address} answered {answer.status_code} before Copydesk saw the request. "
            "Its function may be failing to start, throttled or not public: see its log."
        )
    allowed = answer.headers.get("access-control-allow-origin")
    if allowed not in ("*", origin):
        raise _Failed(
            f"{address} answered {answer.status_code} with access-control-allow-origin: "
            f"{allowed or '(none)'}, which a browser refuses. Leave CORS to Copydesk."
        )


def _origin(url: httpx.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}"
