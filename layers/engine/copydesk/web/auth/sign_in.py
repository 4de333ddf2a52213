"""Finds out who sent a request."""

from fastapi import Request

from copydesk.access import LOCAL_ADMIN, User
from copydesk.errors import Unauthenticated
from copydesk.store.site import Site
from copydesk.web.auth.cross_site import refuse_borrowed_cookie
from copydesk.web.auth.oidc import Issuer
from copydesk.web.auth.tokens import token_user

MAX_ACCESS_TOKEN_CHARS = 16_000


class SignIn:
    """Reads a request's bearer token or cookie, and checks it as the site's `auth.mode` says."""

    def __init__(self, site: Site) -> None:
        self._auth = site.settings.auth
        self._keyring = site.keyring
        self.issuer = Issuer(self._auth.oidc) if self._auth.mode == "oidc" else None

    def user(self, request: Request) -> User:
        if self._auth.mode == "none":
            return LOCAL_ADMIN
        token = self._token(request)
        if self.issuer:
            return self.issuer.user(token)
        return token_user(self._keyring, token)

    def _token(self, request: Request) -> str:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            token = request.cookies.get(f"{self._auth.cookie_prefix}_access", "")
            if token:
                refuse_borrowed_cookie(request, self._auth)
        if not token.strip() or len(token) > MAX_ACCESS_TOKEN_CHARS:
            raise Unauthenticated("Sign in first: send an access token as Authorization: Bearer.")
        return token.strip()
