"""What a link's target means, in the spelling of any of the usual generators."""

import re
from typing import Literal, NamedTuple, TypeAlias
from urllib.parse import unquote

TargetForm: TypeAlias = Literal[
    "url",  # an address
    "file",  # a source file, as seen from the linking file
    "ref",  # a source file, which is also looked for in the whole site
    "template",  # whatever a template makes of it
]

MARKDOWN_FILE = re.compile(r"\.(?:md|markdown|mdx)$", re.IGNORECASE)
_LONGEST = 2_000

_ARGUMENT = re.compile(
    r"""
    (?: (\w++) \s*+ = \s*+ )?                                   # its name, if it has one
    (?: "([^"]*+)" | '([^']*+)' | `([^`]*+)` | ([^\s"'`,]++) )  # its value, in one of four spellings
    """,
    re.VERBOSE,
)
# {{< relref "about.md" >}}
_HUGO_REF = re.compile(r"\{\{[<%] \s*+ (?:rel)?ref \s (?P<arguments>[^{}]*?) /? [>%]\}\}", re.VERBOSE)
# {% link about.md %} and {% post_url 2020-01-01-name %}
_JEKYLL_LINK = re.compile(
    r"""\{%-? \s*+ (?P<tag>link|post_url) \s++ ["']? (?P<path>[^{}%"']+?) ["']? \s*+ -?%\}""", re.VERBOSE
)
# {{ site.baseurl }}, and its kin
_SITE_ROOT = re.compile(
    r"(?: \{\{-? \s*+ (?: site\.(?:github\.)?(?:base_?)?url | config\.base_url ) \s*+ -?\}\} )+", re.VERBOSE
)
# {{ "/about" | relative_url }}
_FILTERED_PATH = re.compile(
    r"""
    \{\{-? \s*+ ["'] (?P<path>[^"']*+) ["'] \s*+
    (?: \| \s*+ (?: relative_url | absolute_url | url | prepend:\s*+site\.(?:base)?url ) \s*+ )+
    -?\}\}
    """,
    re.VERBOSE,
)
# {{ get_url(path="@/about.md") }}
_ZOLA_URL = re.compile(
    r"""\{\{ \s*+ get_url\( \s*+ path \s*+ = \s*+ ["'] (?P<path>[^"']*+) ["'] \s*+ \) [^{}]*+ \}\}""",
    re.VERBOSE,
)
_ELSEWHERE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*+:|//")
_ORIGIN = re.compile(r"(?:https?:)?//(?:www\.)?(?P<host>[^/?#]*+)", re.IGNORECASE)


class LinkTarget(NamedTuple):
    """Where an internal link says that it leads. `path` is empty in a link within the page."""

    written: str
    form: TargetForm
    path: str = ""
    fragment: str = ""
    locale: str | None = None


def read_target(written: str, base_url: str | None) -> LinkTarget | None:
    """None for a link that leaves the site."""
    text = written.strip()
    if base_url:
        text = _as_path_on_site(text, base_url)
    if _ELSEWHERE.match(text):
        return None
    if len(text) > _LONGEST:
        return LinkTarget(written, "template")
    if text.startswith("{"):
        return _templated(written, _without_site_root(text))
    return _plain(written, text)


def arguments_of(tag: str) -> dict[str, str]:
    """A shortcode's arguments by name. The first one without a name is under the empty name."""
    arguments: dict[str, str] = {}
    for name, *spellings in _ARGUMENT.findall(tag[:_LONGEST]):
        arguments.setdefault(name, "".join(spellings))
    return arguments


def base_path(base_url: str | None) -> str:
    """The path under which the site is served, which is empty at a host's root."""
    return _ORIGIN.sub("", base_url or "", count=1).rstrip("/")


def _as_path_on_site(address: str, base_url: str) -> str:
    """An address under the site's own base URL becomes a path, and any other stays as it is."""
    site = _ORIGIN.match(base_url)
    link = _ORIGIN.match(address)
    if not site or not link or site["host"].lower() != link["host"].lower():
        return address
    path = "/" + address[link.end() :].lstrip("/")
    is_under_base = re.match(rf"{re.escape(base_path(base_url))}(?:[/?#]|$)", path)
    return path if is_under_base else address


def _without_site_root(text: str) -> str:
    root = _SITE_ROOT.match(text)
    if not root:
        return text
    rest = text[root.end() :]
    return rest if rest.startswith(("/", "{")) else f"/{rest}"


def _templated(written: str, text: str) -> LinkTarget | None:
    if tag := _HUGO_REF.match(text):
        given = arguments_of(tag["arguments"])
        path = given.get("path", given.get("", ""))
        target = _split(written, "ref", path + text[tag.end() :])
        return target._replace(locale=given.get("lang"))
    if tag := _JEKYLL_LINK.match(text):
        path = tag["path"]
        if tag["tag"] == "post_url":
            path = path.rpartition("/")[2] + ".md"
        return _split(written, "ref", path + text[tag.end() :])
    if tag := _FILTERED_PATH.match(text) or _ZOLA_URL.match(text):
        path = tag["path"]
        if _ELSEWHERE.match(path):
            return None
        if not path.startswith(("/", "@/")):
            path = f"/{path}"
        return _plain(written, path + text[tag.end() :])
    return _plain(written, text)


def _plain(written: str, text: str) -> LinkTarget:
    if text.startswith(("@/", "@site/")):  # Zola's and Docusaurus's names for the root
        return _split(written, "ref", text[text.index("/") :])
    target = _split(written, "url", text)
    if MARKDOWN_FILE.search(target.path):
        return target._replace(form="file")
    return target


def _split(written: str, form: TargetForm, text: str) -> LinkTarget:
    if "{" in text:
        return LinkTarget(written, "template")
    address, _, fragment = text.partition("#")
    path, _, _query = address.partition("?")
    anchor, _, _highlighted_text = fragment.partition(":~:")
    return LinkTarget(written, form, unquote(path), unquote(anchor))
