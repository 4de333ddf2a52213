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
_WRAPPED = re.compile(r"""["“„«「][^"“”„«»「」]*["”“»」]|'[^']*'""")
_MARKUP = re.compile(
    r"""
      </?[A-Za-z!] | \{[{%]     # a tag, of HTML or of a template
    | \]\( | \*\* | `           # a link, bold text or code
    | https?://
    | \A (?: \#+ | [-*>] ) [ ]  # a heading, a list or a quotation
    | \A [{\[]                  # JSON
    """,
    re.VERBOSE,
)
_ENGLISH = {"the", "and", "with", "your", "our", "this", "that", "how", "what", "about", "from", "learn"}
_COMMONEST_ENGLISH = {"of", "to", "we", "is"}
# Chinese and Japanese share most of their characters; kana tells them apart.
_SCRIPTS = {"HIRAGANA": "KANA", "KATAKANA": "KANA", "KATAKANA-HIRAGANA": "KANA", "FULLWIDTH": "LATIN"}
_NOTABLE_SHARE = 0.2
_SAMPLED_CHARACTERS = 20_000
_WORDS_TO_TELL_A_LANGUAGE = 20


def description_field(collection: Collection) -> tuple[str, Field] | None:
    """The path and the field for a description. One meant for search engines comes before an excerpt."""
    places = {}
    for group in collection.fields:
        if plain_name(group.name) in ("seo", "meta") and group.type == "group" and group.editable:
            for field in group.fields or ():
                places[f"{group.name}.{field.name}"] = field
    for field in collection.fields:
        places[field.name] = field
    return text_field(places, DESCRIPTIONS_BY_RANK)


def is_described(content: Content, collection: Collection) -> bool:
    """An answer summary is too long to serve as the description, where that has a field of its own."""
    description = description_of(content)
    place = description_field(collection)
    has_own_field = place is not None and plain_name(place[1].name) != "summary"
    if has_own_field and DESCRIPTION.excess(description):
        others = {name: value for name, value in content.fields.items() if plain_name(name) != "summary"}
        description = description_of(Content(others))
    return not is_empty(description)


def text_field(places: dict[str, Field], names: Sequence[str]) -> tuple[str, Field] | None:
    """The open text field with the earliest of these plain names."""
    for name in names:
        for path, field in places.items():
            if field.editable and field.type in _TEXT_TYPES and plain_name(field.name) == name:
                return path, field
    return None


def unwrapped(answer: str) -> str:
    """The answer without the quotation marks that a model may put around it."""
    answer = answer.strip()
    if _WRAPPED.fullmatch(answer):
        return answer[1:-1].strip()
    return answer


def fault_in(description: str, page: str, limit: int | None) -> str | None:
    """Why the text cannot be the page's description, if it cannot. `limit` is the field's own."""
    if reason := model_talk(description):
        return reason
    if len(description.splitlines()) > 1:
        return "it has more than one line"
    if _MARKUP.search(description):
        return "it holds markup or an address"
    if word_count(description) < 2:
        return "it is empty, or a single word"
    room = min(DESCRIPTION.for_text(description), limit or DESCRIPTION.narrow)
    length = visible_length(description, "text")
    if length > room:
        return f"it has {length} characters, and the most is {room}"
    if _differs_in_script(page, description) or _slips_into_english(page, description):
        return "it is not in the page's language"
    return None


def _differs_in_script(page: str, description: str) -> bool:
    of_page = _scripts(page[:_SAMPLED_CHARACTERS])
    of_description = _scripts(description)
    missing = _notable(of_page) - of_description.keys()
    foreign = _notable(of_description) - of_page.keys()
    return bool(missing or foreign)


def _notable(shares: dict[str, float]) -> set[str]:
    """Latin letters never count, since names and code put them in any language."""
    return {script for script, share in shares.items() if share > _NOTABLE_SHARE} - {"LATIN"}


def _slips_into_english(page: str, description: str) -> bool:
    page_words = set(re.findall(r"\w+", page.lower()))
    if len(page_words) <= _WORDS_TO_TELL_A_LANGUAGE:
        return False
    if len(page_words & _ENGLISH) >= 2 or page_words & _COMMONEST_ENGLISH:
        return False
    new_words = set(re.findall(r"\w+", description.lower())) - page_words
    return len(new_words & _ENGLISH) >= 2


def _scripts(text: str) -> dict[str, float]:
    """Each script's share of the letters."""
    letters = Counter(filter(str.isalpha, text))
    total = letters.total()
    shares: dict[str, float] = {}
    for letter, count in letters.items():
        script = unicodedata.name(letter, "").partition(" ")[0]
        script = _SCRIPTS.get(script, script)
        shares[script] = shares.get(script, 0) + count / total
    return shares
