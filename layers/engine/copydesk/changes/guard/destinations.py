"""Everywhere that a text could send a visitor, read more generously than any one renderer would."""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator

from copydesk.changes.phones import dialled, phone_numbers
from copydesk.markdown.inline import is_email, unescaped
from copydesk.markdown.splices import Splice, spliced

_CONTROLS = "".join(map(chr, range(33)))
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*+:")
# An address ends at a quote or at Chinese and Japanese punctuation, unless a browser would read on:
# it takes 。 in a host for a dot, and all before an @ for a user name.
_STOPS = r'"`\u2018-\u201f\u3000-\u303f\uff01-\uff0f\uff1a-\uff20'
_REST = rf"(?:(?!\][(\[])[^\s<>{_STOPS}]|[。．](?=[a-z0-9])|[{_STOPS}](?=[^\s<>/@]{{0,200}}+@))"
# Many renderers link a bare domain. These endings are seldom a file's, as .md, .py, .sh and .zip are.
_ENDINGS = (
    "com|org|net|edu|gov|info|biz|io|co|ai|app|dev|me|tv|xyz|top|site|online|shop|store|link|click|cloud"
    "|tech|club|live|ly|gg|tk|eu|uk|us|de|fr|nl|ch|es|it|se|ru|cn|jp|br|au|ca|example|test|invalid"
)
_WRITTEN = re.compile(
    rf"""
      (?<![a-z0-9])(?P<url>
        (?: [a-z][a-z0-9+]{{1,30}}+:[/\\]{{2}}
          | (?:https?|mailto|tel|sms|xmpp|javascript|vbscript):(?=[^\s*_])
          | data:(?=\w++/|[,;])
          | www\.
          | (?<![:/\\.])[/\\]{{2}}(?=[\w-]++[.:@]\w)
        ) {_REST}++ )
    | (?<![a-z0-9_.+%-])(?P<email> [\w.+%-]{{1,64}}+@[\w-]++(?:\.[\w-]++)++ )
    | (?<![a-z0-9-])(?<![a-z0-9-]\.)(?<!/)(?P<domain>
        (?:[a-z0-9-]++\.)+? (?:(?:{_ENDINGS})(?![a-z0-9-]|\.[a-z0-9])|[a-z]{{2,24}}+(?=/[a-z0-9]))
        (?:[/:?\#]{_REST}*+)? )
    """,
    re.VERBOSE | re.IGNORECASE,
)
# What follows these may be a target, even where our parser sees no link.
_MARKDOWN_TARGET = re.compile(r"\][(:][\s>]*+(?:<(?=([^<>\n]*+))|((?:(?!\]\()[^\s<>])++))")
_AUTOLINK = re.compile(r"<([A-Za-z][A-Za-z0-9+.-]{1,31}:[^\s<>]*+)>")
_ATTRIBUTE = re.compile(
    r"""\b(href|src|srcset|poster|action|cite)\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s>]++)""", re.IGNORECASE
)
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufeff]")
_FORMATTING = re.compile(r"[*_]|</?(?:b|i|u|em|strong|span)\b[^<>]*+>")


def destination(target: str) -> str | None:
    """One spelling for a target that a browser would take off the site; None for a relative one."""
    target = re.sub(r"[\t\r\n]", "", target).strip(_CONTROLS)
    scheme = found[0].lower() if (found := _SCHEME.match(target)) else ""
    rest = target[len(scheme) :]
    if scheme in ("http:", "https:") or target.replace("\\", "/").startswith("//"):
        address = rest.replace("\\", "/").lstrip("/")
        host = re.split("[/?#]", address, maxsplit=1)[0]
        path = address.removeprefix(host)
        return f"//{host.lower()}{'' if path == '/' else path}"
    if scheme == "tel:":
        return scheme + dialled(rest)
    return scheme + (rest.lower() if scheme == "mailto:" else rest) if scheme else None


def outside(targets: Iterable[str]) -> dict[str, str]:
    """Each destination in its one spelling, and as it is written."""
    return {key: target for target in targets if (key := destination(target))}


def targeted(text: str) -> dict[str, str]:
    """Whatever stands where Markdown or HTML takes a target."""
    return outside(_possible_targets(text))


def mentioned(text: str) -> dict[str, str]:
    """Addresses and phone numbers that stand in the text itself."""
    plain = _INVISIBLE.sub("", unescaped(text))
    found, addresses, position = {}, [], 0
    while address := _WRITTEN.search(plain, position):
        written = _trimmed(address)
        position = address.start() + len(written)
        addresses.append(Splice(address.start(), position, "\0"))
        if key := destination(_as_target(written, address.lastgroup)):
            found[key] = written
    rest = _FORMATTING.sub("", unicodedata.normalize("NFKC", spliced(plain, addresses)))
    return found | {f"tel:{dialled(phone[0])}": phone[0] for phone in phone_numbers(rest)}


def _possible_targets(text: str) -> Iterator[str]:
    for angled, plain in _MARKDOWN_TARGET.findall(text):
        target = angled or _up_to_the_closing_bracket(plain)
        if not target.endswith(":"):  # as in a footnote that starts with "Note:"
            yield unescaped(target)
            yield target if target.startswith("\\\\") else ""
    for name, value in _ATTRIBUTE.findall(text):
        target = html.unescape(value[1:-1] if value[0] in "\"'" else value)
        yield from target.replace(",", " ").split() if name.lower() == "srcset" else [target]
    yield from _AUTOLINK.findall(text)


def _as_target(written: str, form: str | None) -> str:
    if form == "email":
        return f"mailto:{written.lstrip('_')}" if is_email(written) else ""
    return f"//{written}" if form == "domain" or written.lower().startswith("www.") else written


def _up_to_the_closing_bracket(address: str) -> str:
    depth = 0
    for bracket in re.finditer(r"(?<!\\)[()]", address):
        depth += 1 if bracket[0] == "(" else -1
        if depth < 0:
            return address[: bracket.start()]
    return address


def _trimmed(found: re.Match[str]) -> str:
    """Without the punctuation around it. `https://a.com)@b.com` leads to b.com, so that stays whole."""
    address = found[0]
    inside = _up_to_the_closing_bracket(address)
    if not re.match(r"[^/\[]*?(?:@|\.\w)", address[len(inside) :]):
        address = inside
    return address.rstrip(".,:;!?*_~'|\\]}")
