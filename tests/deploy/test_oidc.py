"""Sign-in against a real OpenID provider. tests/studio/test_oidc.py runs the browser's half."""

import socket
import time
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import httpx
import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from fastapi import FastAPI

from copydesk.cli.serving import served
from copydesk.errors import BadSettings
from tests.support.desk import settings_for

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


@pytest.fixture
def signing_in(open_desk):
    def opened(issuer, **more):
        usual = {"AUTH_MODE": "oidc", "AUTH_OIDC_ISSUER": issuer, "AUTH_OIDC_CLIENT_ID": "studio"}
        return open_desk(embedded=True, **usual | more)

    return opened


def me(desk, token):
    return desk.http.get("/api/me", headers={"authorization": f"Bearer {token}"})


def test_the_code_flow_with_the_advertised_endpoints_signs_a_user_in(signing_in, monkeypatch):
    from oidc_provider_mock import User, run_server_in_thread

    monkeypatch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
    user = User(
        sub="u1", claims={"email": "editor@example.com", "cognito:groups": ["staff", "viewer", "editor"]}
    )
    with run_server_in_thread(user_claims=[user]) as server:
        desk = signing_in(f"http://localhost:{server.server_port}", AUTH_OIDC_ROLES_CLAIM="cognito:groups")
        oidc = desk.ok("GET", "/api/capabilities", role=None)["oidc"]

        def id_token(client):
            back = {"client_id": client, "redirect_uri": "http://127.0.0.1/studio/"}
            asked = back | {"response_type": "code", "scope": oidc["scopes"]}
            consent = httpx.post(oidc["authorizationEndpoint"], params=asked, data={"sub": "u1"})
            grant = {"code": parse_qs(urlsplit(consent.headers["location"]).query)["code"][0]}
            grant |= {"grant_type": "authorization_code", "client_secret": "any"}
            return httpx.post(oidc["tokenEndpoint"], data=back | grant).json()["id_token"]

        signed_in = me(desk, id_token(oidc["clientId"])).json()
        assert (signed_in["email"], signed_in["role"]) == ("editor@example.com", "editor")
        assert me(desk, id_token("another-app")).status_code == 401
        assert desk.send("GET", "/api/me").status_code == 401  # one from `copydesk token`


class OwnIssuer:
    """For tokens and documents that a real provider would not give."""

    def __init__(self):
        self.keys = {name: rsa.generate_private_key(65537, 2048) for name in ("one", "two")}
        self.app = FastAPI()
        self.app.get("/.well-known/openid-configuration")(lambda: self.discovery)
        self.app.get("/keys")(self._key_set)

    def reset(self, url):
        self.url = url
        self.published = ["one"]
        self.reads = 0
        self.discovery = {"issuer": url, "jwks_uri": f"{url}/keys"}
        self.discovery |= {"authorization_endpoint": f"{url}/a", "token_endpoint": f"{url}/t"}
        return self

    def token(self, key="one", headers=None, **claims):
        usual = {"iss": self.url, "aud": "studio", "sub": "u1", "exp": time.time() + 60, "roles": ["admin"]}
        present = {name: value for name, value in (usual | claims).items() if value is not None}
        return jwt.encode(present, self.keys[key], "RS256", {"kid": key} if headers is None else headers)

    def _key_set(self):
        self.reads += 1
        to_jwk = jwt.algorithms.RSAAlgorithm.to_jwk
        return {
            "keys": [to_jwk(self.keys[each].public_key(), True) | {"kid": each} for each in self.published]
        }


@pytest.fixture(scope="module")
def own_server():
    issuer = OwnIssuer()
    with served(issuer.app) as url:
        yield issuer, url


@pytest.fixture
def issuer(own_server):
    return own_server[0].reset(own_server[1])


def test_only_a_current_token_of_this_issuer_for_this_site_is_taken(signing_in, issuer):
    desk = signing_in(issuer.url, AUTH_OIDC_AUDIENCE="api://site")
    claims = jwt.decode(issuer.token(), options={"verify_signature": False})
    taken = [issuer.token(), issuer.token(aud=["api://site", "other"]), issuer.token(headers={})]
    refused = [
        issuer.token(iss="https://elsewhere.example"),
        issuer.token(aud="other"),
        issuer.token(exp=time.time() - 60),
        issuer.token(nbf=time.time() + 600),
        issuer.token(sub=7),
        *(issuer.token(**{name: None}) for name in ("iss", "aud", "sub", "exp")),
        issuer.token("two"),
        issuer.token("two", {"kid": "one"}),
        jwt.encode(claims, None, "none", {"kid": "one"}),
        jwt.encode(claims, "k" * 32, "HS256", {"kid": "one"}),
        "not.a.token",
    ]
    assert [me(desk, token).status_code for token in taken] == [200] * len(taken)
    assert [me(desk, token).status_code for token in refused] == [401] * len(refused)
    assert me(desk, issuer.token(roles=["owner"])).status_code == 403


@pytest.mark.parametrize(
    ("name", "claims"),
    [
        ("role", {"role": "editor"}),
        ("realm_access.roles", {"realm_access": {"roles": ["editor"]}}),
        ("https://example.com/roles", {"https://example.com/roles": ["editor"]}),
    ],
)
def test_roles_come_from_the_named_claim_alone(signing_in, issuer, name, claims):
    desk = signing_in(issuer.url, AUTH_OIDC_ROLES_CLAIM=name)
    assert me(desk, issuer.token(**claims)).json()["role"] == "editor"
    assert me(desk, issuer.token(realm_access="admin")).status_code == 403


def test_a_new_key_is_fetched_but_unknown_ones_cannot_flood_the_issuer(signing_in, issuer, monkeypatch):
    desk = signing_in(issuer.url)
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr("jwt.jwks_client.time", clock)
    assert [me(desk, issuer.token("two")).status_code for _ in range(3)] == [401] * 3
    assert issuer.reads == 1
    issuer.published.append("two")
    clock.monotonic = lambda: 6
    assert me(desk, issuer.token("two")).status_code == 200


@pytest.mark.parametrize("ending", ["/", "/.well-known/openid-configuration"])
def test_the_issuer_may_be_given_as_people_paste_it(signing_in, issuer, ending):
    assert me(signing_in(issuer.url + ending), issuer.token()).status_code == 200


@pytest.mark.parametrize(
    "wrong",
    [{"issuer": "https://elsewhere.example"}, {"token_endpoint": "https://a; script-src *"}, {"jwks_uri": 1}],
)
def test_a_wrong_discovery_document_signs_nobody_in_until_it_is_put_right(signing_in, issuer, wrong):
    desk = signing_in(issuer.url)
    right = dict(issuer.discovery)
    issuer.discovery |= wrong
    assert me(desk, issuer.token()).json()["code"] == "bad_settings"
    issuer.discovery = right
    assert me(desk, issuer.token()).status_code == 200


def test_while_the_issuer_is_down_sign_in_says_so_and_visitors_are_served(signing_in, issuer):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        desk = signing_in(f"http://127.0.0.1:{closed.getsockname()[1]}")
        assert me(desk, issuer.token()).json()["code"] == "unavailable"
        assert [desk.http.get(path).status_code for path in ("/llms.txt", "/studio/")] == [200, 200]


@pytest.mark.parametrize(
    ("variables", "named"),
    [({}, "AUTH_OIDC_CLIENT_ID"), ({"AUTH_OIDC_ISSUER": "http://localhost.example.com"}, "https://")],
)
def test_an_incomplete_or_unencrypted_issuer_stops_start_up(variables, named):
    with pytest.raises(BadSettings, match=named):
        settings_for(AUTH_MODE="oidc", **variables)
