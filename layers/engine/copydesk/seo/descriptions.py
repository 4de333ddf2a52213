"""Where a meta description goes, and whether a model's answer is fit to be one."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from copydesk.content.document import Content
from copydesk.content.fields import Collection, Field
from copydesk.content.measure import visible_length, word_count
from copydesk.content.model_talk import model_talk
from copydesk.content.page import DESCRIPTIONS_BY_RANK, description_of, plain_name
from copydesk.content.values import is_empty
from copydesk.seo.lengths import DESCRIPTION

_TEXT_TYPES = ("text", "textarea", "markdown", "richtext")
_WRAPPED = re.compile(r"""["“„«「]([^"“”„«»「」]*)["”“»」]|'([^']*)'""")
_MARKUP = re.compile(r"</?[A-Za-z!]|\{[{%]|\]\(|\*\*|`|https?://|\A(?:#+|[-*>]) |\A[{\[]")
_ENGLISH = {"the", "and", "with", "your", "our", "this", "that", "how", "what", "about", "from", "learn"}
# Chinese and Japanese share most of their characters; kana tells them apart.
_SCRIPTS = {"HIRAGANA": "KANA", "KATAKANA": "KANA", "KATAKANA-HIRAGANA": "KANA", "FULLWIDTH": "LATIN"}
_NOTABLE_SHARE = 0.2


def description_field(collection: Collection) -> tuple[str, Field] | None:
    """With its path. A field meant for search engines comes before an excerpt or a summary."""
    groups = (field for field in collection.fields if plain_name(field.name) in ("seo", "meta"))
    nested = {
        f"{group.name}.{field.name}": field
        for group in groups
        if group.type == "group" and group.editable
        for field in group.fields or ()
    }
    return text_field(nested | {field.name: field for field in collection.fields}, DESCRIPTIONS_BY_RANK)


def is_described(content: Content, collection: Collection) -> bool:
    """An answer summary is too long to serve as the description, where that has a field of its own."""
    description, place = description_of(content), description_field(collection)
    has_own_field = place is not None and plain_name(place[1].name) != "summary"
    others = {name: value for name, value in content.fields.items() if plain_name(name) != "summary"}
    if has_own_field and DESCRIPTION.excess(description):
        description = description_of(Content(others))
    return not is_empty(description)


def text_field(places: dict[str, Field], names: Sequence[str]) -> tuple[str, Field] | None:
    """The open text field with the earliest of these plain names."""
    usable = [(path, field) for path, field in places.items() if field.type in _TEXT_TYPES and field.editable]
    return next((place for name in names for place in usable if plain_name(place[1].name) == name), None)


def unwrapped(answer: str) -> str:
    quoted = _WRAPPED.fullmatch(answer.strip())
    return ((quoted[1] or quoted[2] or "") if quoted else answer).strip()


def fault_in(description: str, page: str, limit: int | None) -> str | None:
    """`limit` is the field's own."""
    if reason := model_talk(description):
        return reason
    if len(description.splitlines()) > 1:
        return "it has more than one line"
    if _MARKUP.search(description):
        return "it holds markup or an address"
    if word_count(description) < 2:
        return "it is empty, or a single word"
    room = min(DESCRIPTION.for_text(description), limit or DESCRIPTION.narrow)
    if (length := visible_length(description, "text")) > room:
        return f"it has {length} characters, and the most is {room}"
    return None if _is_in_the_language_of(page, description) else "it is not in the page's language"


def _is_in_the_language_of(page: str, description: str) -> bool:
    """By script, and for the usual slip: English, for a page that is not."""
    theirs, ours = _scripts(page[:20_000]), _scripts(description)
    notable = {script for script, share in theirs.items() if share > _NOTABLE_SHARE} - {"LATIN"}
    foreign = {script for script, share in ours.items() if share > _NOTABLE_SHARE} - {"LATIN", *theirs}
    if foreign or not notable <= set(ours):
        return False
    words, said = (set(re.findall(r"\w+", text.lower())) for text in (page, description))
    is_not_english = len(words) > 20 and len(words & _ENGLISH) < 2 and not words & {"of", "to", "we", "is"}
    return not (is_not_english and len((said - words) & _ENGLISH) >= 2)


def _scripts(text: str) -> dict[str, float]:
    letters = Counter(filter(str.isalpha, text))
    shares: dict[str, float] = {}
    for letter, count in letters.items():
        script = unicodedata.name(letter, "").partition(" ")[0]
        script = _SCRIPTS.get(script, script)
        shares[script] = shares.get(script, 0) + count / letters.total()
    return shares
