"""What a model may name a new document. A slug becomes a file's name and a part of every link to the page."""

import regex

from copydesk.changes.flags import Flag, shortened
from copydesk.changes.guard.invisible import invisible_runs
from copydesk.changes.guard.verdict import reasons_to_confirm
from copydesk.content.document import Content
from copydesk.errors import Invalid

# Persian and the Indic scripts spell some words with a joiner.
_PLAIN = regex.compile(r"[\p{Letter}\p{Mark}\p{Number}\u200c\u200d_./-]+")


def check_model_slug(slug: str) -> None:
    """Refuses a slug that a template, a link or a shell could read as more than a name."""
    has_option = any(name.startswith("-") for name in slug.split("/"))
    if has_option or not _PLAIN.fullmatch(slug) or any(invisible_runs(slug)):
        raise Invalid(
            "A slug holds only letters and digits, joined by - _ . or /, such as docs/getting-started."
        )


def slug_flags(slug: str, *, typed: str = "", site_url: str | None = None) -> list[Flag]:
    """Why a plain slug still needs a confirm: it spells an address, or names a generator's own file."""
    flags = reasons_to_confirm(Content(), Content({"the slug": slug}), (), typed=typed, site_url=site_url)
    if any(name.startswith((".", "_")) for name in slug.split("/")):
        message = (
            f"The slug {shortened(slug)} has a name that starts with a dot or an underscore. "
            "A site's generator may take such a file for one of its own."
        )
        flags.append(Flag("doubtful_markup", message))
    return flags
