"""Decides which names are safe for a file in a repository, on any machine that checks it out."""

import re

LONGEST_PATH = 1024
_LONGEST_NAME_BYTES = 255
_FORBIDDEN = re.compile(r"[\x00-\x1f\x7f-\x9f\\/\ud800-\udfff]")
# macOS ignores these when it compares names.
_IGNORED_BY_HFS = re.compile("[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]")
_SPECIAL = re.compile(
    r"""
    (?: \.git | git~1 )?   # git's own folder, by its long or its short name; without it, "." and ".."
    [. ]*                  # Windows drops dots and spaces at the end
    (?: :.* )?             # and takes what follows a colon for a stream of the same file
    """,
    re.VERBOSE | re.IGNORECASE,
)


def is_safe_name(name: str) -> bool:
    if _FORBIDDEN.search(name) or len(name.encode()) > _LONGEST_NAME_BYTES:
        return False
    return not _SPECIAL.fullmatch(_IGNORED_BY_HFS.sub("", name))


def is_safe_path(path: str) -> bool:
    return len(path) <= LONGEST_PATH and all(map(is_safe_name, path.split("/")))
