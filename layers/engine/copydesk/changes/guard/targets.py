"""Where a link's target leads.

A renderer decodes a target, encodes it again, and hands it to a browser, and renderers differ at each
step. So only a plainly written host is believed. Any other address equals nothing but its own spelling.
"""

import html
import re

from copydesk.changes.phones import dialled
from copydesk.markdown.escapes import unescaped

_SPACE_AND_CONTROLS = r"[\s\x00-\x20\x7f\ufeff]"
_NOT_RELATIVE = re.compile(rf"{_SPACE_AND_CONTROLS}*+(?:[A-Za-z][A-Za-z0-9+.-]*+:|[/\\]{{2}})")
_PLAIN_WEB_ADDRESS = re.compile(
    r"(?i:https?:)?//(?P<host>[\w.-]++(?::[0-9]++)?)(?P<path>[/?#].*)?", re.DOTALL
)
_LEADING_ZEROS = re.compile(r"(?<=&#)0++(?=\d)")
_LONG_NUMBER = re.compile(r"&#\d{8,}+")
_PARENT_FOLDER = re.compile(r"[/\\](?:\.|%2e){2}", re.IGNORECASE)


def destination(target: str) -> str | None:
    """One spelling for a target that could lead off the site. None if it is relative under every reader."""
    target = target.strip(" \t\n")
    if not any(_NOT_RELATIVE.match(spelling) for spelling in _spellings(target)):
        return None
    if web := _PLAIN_WEB_ADDRESS.fullmatch(target):
        path = unescaped(web["path"] or "")
        return "//" + web["host"].lower() + ("" if path == "/" else path)
    scheme, _, rest = target.partition(":")
    if scheme.lower() == "tel":
        return f"tel:{dialled(rest)}"
    if scheme.lower() == "mailto":
        return target.lower()
    return f"as written: {target}"


def is_on_site(place: str, site_url: str | None) -> bool:
    """Whether a `destination` is the site's address, or lies below it."""
    site = destination(site_url or "")
    if not site or _PARENT_FOLDER.search(without_entities(_without_breaks(place))):
        return False
    site = site.rstrip("/")
    return place == site or place.startswith((f"{site}/", f"{site}?", f"{site}#"))


def without_entities(text: str) -> str:
    """As a browser reads an attribute, where an entity needs no semicolon and may have any length."""
    shortened = _LONG_NUMBER.sub("\ufffd", _LEADING_ZEROS.sub("", text))
    return html.unescape(shortened)


def _spellings(target: str) -> list[str]:
    """marked leaves entities for the browser, so a target may be decoded once, twice or not at all."""
    spellings = [target]
    if "\\" in target or "&" in target:
        spellings += [unescaped(target), target.replace("\\", "")]
        spellings += [without_entities(spelling) for spelling in spellings]
    return [_without_breaks(spelling) for spelling in spellings]


def _without_breaks(target: str) -> str:
    """A browser drops these from anywhere in an address."""
    return re.sub(r"[\t\r\n]", "", target)
