"""The id that a heading gets when it states none. Each generator makes it in its own way."""

import re
import unicodedata

_LATIN_ACCENTS = re.compile("[\u0300-\u036f]")
_VITEPRESS_SEPARATORS = re.compile(r"""[\s~`!@#$%^&*()\-_+=\[\]{}|\\;:"'“”‘’<>,.?/]+""")


def heading_slugs(visible_text: str) -> list[str]:
    """One for each way, always in this order. A generator numbers the repeats within a page."""
    text = unicodedata.normalize("NFC", visible_text).strip().lower()
    hyphenated = text.replace(" ", "-")
    github = "".join(filter(_is_kept_by_github, hyphenated))
    return [
        github,  # also Docusaurus, Astro and Jekyll
        re.sub(r"[^\w-]", "", hyphenated),  # Hugo, which drops combining marks
        re.sub("-+", "-", github).strip("-"),  # where a run of spaces and signs is one hyphen
        re.sub(r"[\W_]+", "-", text).strip("-"),  # Zola, and Hugo's older renderer
        re.sub(r"^[^a-z]+", "", github) if github.isascii() else github,  # kramdown's own dialect
        hyphenated,  # markdown-it-anchor, as Eleventy sites use it
    ]


def vitepress_slug(visible_text: str) -> str:
    text = _LATIN_ACCENTS.sub("", unicodedata.normalize("NFKD", visible_text))
    slug = _VITEPRESS_SEPARATORS.sub("-", text).strip("-").lower()
    return f"_{slug}" if re.match("[0-9]", slug) else slug


def mkdocs_slug(visible_text: str) -> str:
    """Python-Markdown's, which keeps only ASCII. It is empty for a heading in another script."""
    text = unicodedata.normalize("NFKD", visible_text).encode("ascii", "ignore").decode()
    words = re.sub(r"[^\w\s-]", "", text).strip().lower()
    return re.sub(r"[-\s]+", "-", words)


def _is_kept_by_github(character: str) -> bool:
    """Letters, combining marks, numbers, hyphens and underscores."""
    return character in "-_" or unicodedata.category(character)[0] in "LMN"
