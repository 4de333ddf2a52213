"""Access tokens: HS256 JWTs signed with the site's secret."""

import time

import jwt

from copydesk.access import ROLES, Role, User, highest
from copydesk.errors import Forbidden, Unauthenticated
from copydesk.keyring import Keyring
from copydesk.wire import Json, JsonObject

DEFAULT_LIFE_SEC = 12 * 3600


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
    subject, email = claims["sub"], claims.get("email")
    if not (subject and subject.isprintable() and len(subject.encode()) <= 500):
        raise Unauthenticated("The token's `sub` must name the user, in at most 500 bytes.")
    held = [role for role in ROLES if role in (roles if isinstance(roles, list) else [roles])]
    if not held:
        raise Forbidden(f"Your account has none of the roles {', '.join(ROLES)}. Ask an admin for one.")
    return User(
        subject,
        email[:320] if isinstance(email, str) and email.isprintable() and email else subject,
        highest(*held),
    )
