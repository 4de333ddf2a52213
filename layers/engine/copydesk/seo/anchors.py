"""The ids that a page has. Each generator makes a heading's id its own way, so every usual way counts."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from copydesk.content.measure import unicode_pattern, visible_text
from copydesk.markdown.parsed import Parsed
from copydesk.seo.targets import arguments_of

_CODE = ("template", "mdx")
_TOP = ("top", "_top")  # HTML's own, and Starlight's
_FOOTNOTE = re.compile(r"(?:user-content-)?(?:fn|fnref\d*|footnote|fr)[:-].+|fn(?:ref)?\d+|footnotes")
_OF_A_LAYOUT = re.compile(r"content|main(?:-content)?|header|footer|comments|disqus_thread|toc|search|[/!].*")
_TAG_NAME = re.compile(r"(?:\{\{[<%]|\{%-?|\{\{-?(?=\s*+\w++\())\s*+(?P<closes>/\s*+|end)?(?P<name>[\w/.-]+)")
# Tags whose output has no ids of its own.
_PLAIN_TAG = re.compile(
    r"(?:rel)?ref|link|post_url|get_url|figure|image|img|icon|button|badge|param|youtube|vimeo|gist|tweet|x"
    r"|instagram|highlight|raw|comment|assign|else|elsif|elif|when|break|continue|set"
)
_IMPORTS_TEXT = re.compile(r"""from\s*+["'][^"']*\.mdx?["']""")


@dataclass(frozen=True)
class Anchors:
    """`named` are ids given to shortcodes, which may add a prefix. An `open_ended` page can have more."""

    headings: Sequence[str]
    stated: frozenset[str]
    named: tuple[str, ...]
    open_ended: bool

    @classmethod
    def of(cls, views: Sequence[Parsed], ids: Iterable[str], *, has_items: bool) -> "Anchors":
        headings = [heading for view in views for heading in view.headings]
        stated = {*ids, *(anchor for view in views for anchor in view.anchors)}
        stated |= {heading.id for heading in headings if heading.id}
        tags = [view.source[start:end] for view in views for kind, start, end in view.spans if kind in _CODE]
        given = (arguments_of(tag) for tag in tags if "=" in tag)
        named = [each[key] for each in given for key in ("id", "name", "anchor") if each.get(key)]
        texts = [heading.text for heading in headings if not heading.id]
        is_computed = any("{{" in text or "{%" in text for text in (*texts, *stated))
        open_ended = has_items or is_computed or _bring_in_text(tags)
        return cls(texts, frozenset(stated), tuple(f"-{name}" for name in named), open_ended)

    def has(self, fragment: str) -> bool:
        if fragment in self.stated or fragment.lower() in _TOP or _FOOTNOTE.fullmatch(fragment):
            return True
        return unicodedata.normalize("NFC", fragment) in self._made or f"-{fragment}".endswith(self.named)

    def may_have(self, fragment: str) -> bool:
        """A template could supply it."""
        return self.open_ended or _OF_A_LAYOUT.fullmatch(fragment) is not None

    def nearly(self, fragment: str) -> str | None:
        """An id that differs in case, accents or punctuation alone."""
        return self._by_letters.get(_letters(fragment))

    @property
    def has_foreign_headings(self) -> bool:
        return not all(_letters(text).isascii() for text in self.headings)

    @cached_property
    def _made(self) -> dict[str, None]:
        made: dict[str, None] = {}
        seen: Counter[tuple[int, str]] = Counter()
        for text in self.headings:
            for way, slug in enumerate(_slugs(visible_text(f"# {text}", "markdown"))):
                repeats = seen[way, slug]
                seen[way, slug] += 1
                made |= dict.fromkeys([f"{slug}-{repeats}", f"{slug}_{repeats}"] if repeats else [slug])
        return made

    @cached_property
    def _by_letters(self) -> dict[str, str]:
        return {
            key: name for name in reversed([*self._made, *sorted(self.stated)]) if (key := _letters(name))
        }


def _slugs(heading: str) -> Iterator[str]:
    text = unicodedata.normalize("NFC", heading).strip().lower()
    github = unicode_pattern(r"[^\p{L}\p{M}\p{N}_ -]").sub("", text).replace(" ", "-")
    yield github  # also Docusaurus, Astro and Jekyll
    yield re.sub(r"[^\w -]", "", text).replace(" ", "-")  # Hugo, which drops combining marks
    yield re.sub("-+", "-", github).strip("-")  # where a run of spaces and signs is one hyphen
    yield re.sub(r"[\W_]+", "-", text).strip("-")  # Zola, and Hugo's older renderer
    yield re.sub(r"^[^a-z]+", "", github) if github.isascii() else github  # kramdown's own dialect
    yield text.replace(" ", "-")  # markdown-it-anchor, as Eleventy sites use it


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def _bring_in_text(tags: Sequence[str]) -> bool:
    """A pair of tags wraps text that we can read. One on its own, such as an include, may write anything."""
    opened, closed = set[str](), set[str]()
    for found in filter(None, map(_TAG_NAME.match, tags)):
        (closed if found["closes"] else opened).add(found["name"])
    return not all(map(_PLAIN_TAG.fullmatch, opened - closed)) or any(map(_IMPORTS_TEXT.search, tags))
