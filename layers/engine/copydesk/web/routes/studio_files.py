"""Studio's files, under a Content-Security-Policy that lets a page reach this site's own origins alone."""

import hashlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from copydesk.errors import CopydeskError, NotFound
from copydesk.web.dependencies import Services, TheServices

router = APIRouter(include_in_schema=False)

_FOLDER = Path(__file__).parents[2] / "studio"
_MEDIA_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
    ".woff2": "font/woff2",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)


@router.get("/")
@router.get("/studio")
def to_studio() -> Response:
    return RedirectResponse("/studio/")


@router.get("/studio/")
def page(services: TheServices) -> Response:
    text = (_FOLDER / "index.html").read_text("utf-8").replace("{build}", f"/studio/{_build()}")
    policy = f"{_POLICY}; connect-src {' '.join(_reachable(services))}"
    headers = {"content-security-policy": policy, "referrer-policy": "same-origin"}
    return Response(text, media_type="text/html", headers=headers)


@router.get("/studio/{build}/{name:path}")
def file(build: str, name: str) -> Response:
    """The address names the build, so a browser keeps each file and does not run a function for it again."""
    if name not in _files():
        raise NotFound("Studio has no such file.")
    keeping = "public, max-age=31536000, immutable" if build == _build() else "no-store"
    return Response(
        _files()[name], media_type=_MEDIA_TYPES[Path(name).suffix], headers={"cache-control": keeping}
    )


def _reachable(services: Services) -> list[str]:
    urls, issuer = services.site.settings.urls, services.sign_in.issuer
    addresses = [urls.chat, urls.confirm]
    # While the issuer is down the page is served all the same, and says so when it asks how to sign in.
    with suppress(CopydeskError):
        addresses.append(issuer.discovery.token_endpoint if issuer else None)
    origins = (f"{each.scheme}://{each.netloc}" for each in map(urlsplit, filter(None, addresses)))
    return ["'self'", *dict.fromkeys(origins)]


@cache
def _files() -> dict[str, bytes]:
    paths = (path for path in sorted(_FOLDER.rglob("*")) if path.suffix in _MEDIA_TYPES)
    return {path.relative_to(_FOLDER).as_posix(): path.read_bytes() for path in paths}


@cache
def _build() -> str:
    return hashlib.sha256(b"".join(_files().values())).hexdigest()[:12]
