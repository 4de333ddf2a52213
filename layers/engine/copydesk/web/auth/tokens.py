"""Issues and checks access tokens, which are HS256 JWTs signed with the site's secret."""

import time

import jwt

from copydesk.access import ROLES, Role, User, highest
from copydesk.errors import Forbidden, Unauthenticated
from copydesk.keyring import Keyring
from copydesk.wire import Json, JsonObject

DEFAULT_LIFE_SEC = 12 * 3600
_MAX_SUBJECT_BYTES = 500
_MAX_EMAIL_CHARS = 320


def issue_token(keyring: Keyring, email: str, role: Role, seconds: int = DEFAULT_LIFE_SEC) -> str:
    claims = {"sub": email, "email": email, "roles": [role], "exp": int(time.time()) + seconds}
    return jwt.encode(claims, keyring.signing_secrets()[0], "HS256")


def token_user(keyring: Keyring, token: str) -> User:
    for secret in keyring.accepted_secrets():
        try:
            claims = jwt.decode(
                token, secret, ["HS256"], options={"require": ["exp", "sub"], "verify_iat": False}
            )
        except jwt.InvalidSignatureError:
            continue
        except jwt.ExpiredSignatureError:
            raise Unauthenticated("Your sign-in has expired. Sign in again.") from None
        except jwt.InvalidTokenError:
            break
        return user_of(claims, claims.get("roles"))
    raise Unauthenticated("That is not an access token of this site. Sign in again.")


def user_of(claims: JsonObject, roles: Json) -> User:
    """`claims` have been verified. The highest of the roles that we know counts."""
    subject = claims["sub"]
    if not subject or not subject.isprintable() or len(subject.encode()) > _MAX_SUBJECT_BYTES:
        raise Unauthenticated(f"The token's `sub` must name the user, in at most {_MAX_SUBJECT_BYTES} bytes.")

    claimed = roles if isinstance(roles, list) else [roles]
    held = [role for role in ROLES if role in claimed]
    if not held:
        raise Forbidden(f"Your account has none of the roles {', '.join(ROLES)}. Ask an admin for one.")

    email = claims.get("email")
    if email and isinstance(email, str) and email.isprintable():
        return User(subject, email[:_MAX_EMAIL_CHARS], highest(*held))
    return User(subject, subject, highest(*held))
