"""Web and e-mail addresses that stand bare in a text, which GitHub's Markdown turns into links."""

import re

_LONGEST_MAILBOX = 64
_LONGEST_DOMAIN = 255
_IMAGE_ENDINGS = frozenset({"png", "jpg", "jpeg", "gif", "svg", "webp", "avif"})

# The package's one pattern for an e-mail address. It has no groups and carries its own flags, so its
# `.pattern` can stand inside another. It starts only at the start of a word, which keeps a search linear.
EMAIL = re.compile(rf"(?a:(?<![\w.+%-])[\w.+%-]{{1,{_LONGEST_MAILBOX}}}+@[\w-]++(?:\.[\w-]++)++)")

# An address ends at the punctuation of Chinese and Japanese, which put no space after it.
_URL_CHARACTER = r"""[^\s<>"`()\[\]\u2018-\u201f\u3000-\u303f\uff01-\uff0f\uff1a-\uff20]"""
_URL_OPENER = re.compile(r"(?<![A-Za-z0-9])(?i:https?://|ftp://|www\.)")
_URL_REST = re.compile(rf"(?:{_URL_CHARACTER}++|\({_URL_CHARACTER}*+\))++")
_CLOSING_PUNCTUATION = ".,:;!?*_~'|\\"


def is_email(address: str) -> bool:
    """Whether a match of `EMAIL` is an address, as jekyll@4.3 and logo@2x.png are not."""
    ending = address.rpartition(".")[2].lower()
    return ending[:1].isalpha() and ending not in _IMAGE_ENDINGS


def email_around(text: str, at_sign: int, start: int, end: int) -> tuple[int, int] | None:
    """The range of the address that has this @ in it, looking no further than `start` and `end`."""
    start = max(start, at_sign - _LONGEST_MAILBOX)
    end = min(end, at_sign + 1 + _LONGEST_DOMAIN)
    found = EMAIL.search(text, start, end)
    if found and found.start() < at_sign < found.end() and is_email(found[0]):
        return found.span()
    return None


def url_around(text: str, opener_end: int, start: int, end: int) -> tuple[int, int] | None:
    """The range of the address whose `://` or `www.` ends at `opener_end`."""
    opener = _URL_OPENER.search(text, max(start, opener_end - len("https://")), opener_end)
    if not opener or opener.end() != opener_end:
        return None
    rest = _URL_REST.match(text, opener_end, end)
    if not rest:
        return None
    address = text[opener.start() : rest.end()].rstrip(_CLOSING_PUNCTUATION)
    return opener.start(), opener.start() + len(address)
