import base64
import hashlib
import re
import threading
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

pytestmark = [pytest.mark.long, pytest.mark.filterwarnings("ignore::DeprecationWarning")]


@pytest.fixture
def issuer(pages, monkeypatch):
    """A real OpenID provider, made to take a browser's public client and to load nothing from a CDN."""
    import oidc_provider_mock
    from oidc_provider_mock._app import AuthorizationCodeGrant
    from werkzeug.serving import make_server

    monkeypatch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
    monkeypatch.setattr(AuthorizationCodeGrant, "TOKEN_ENDPOINT_AUTH_METHODS", ["none"])
    user = oidc_provider_mock.User(sub="editor", claims={"email": "editor@example.com", "roles": ["editor"]})
    app = oidc_provider_mock.app(user_claims=[user])

    @app.after_request
    def for_a_browser(response):
        response.headers["access-control-allow-origin"] = "*"
        response.data = re.sub(rb"<link[^>]*>", b"", response.data)
        return response

    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    yield f"http://127.0.0.1:{server.port}"
    server.shutdown()


def test_signing_in_with_pkce_returns_to_the_screen_that_was_asked_for(open_stage, issuer):
    stage = open_stage(AUTH_MODE="oidc", AUTH_OIDC_ISSUER=issuer, AUTH_OIDC_CLIENT_ID="studio")
    tab = stage.open("content/pages/pricing", role=None)
    tab.press("Sign in")
    tab.press("Deny")
    expect(tab.page.get_by_role("alert")).to_contain_text("The identity provider did not sign you in")

    tab.press("Sign in")
    tab.press("editor")
    expect(tab.heading).to_have_text("Prices for repairs and servicing")
    assert tab.page.url == f"{stage.address}#/content/pages/pricing"
    tab.ask("Who am I?")
    expect(tab.reply).to_contain_text("Done.")

    asked = dict(parse_qsl(urlsplit(tab.sent_to("/oauth2/authorize")[-1].url).query))
    verifier = tab.sent_to("/oauth2/token")[0].post_data_json["code_verifier"]
    challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).decode().rstrip("=")
    assert (asked["code_challenge_method"], asked["code_challenge"]) == ("S256", challenge)

    tab.page.goto(f"{stage.address}?code=planted&state=planted")
    expect(tab.page.get_by_role("alert")).to_contain_text("not started in this tab")
    assert len(tab.sent_to("/oauth2/token")) == 1
