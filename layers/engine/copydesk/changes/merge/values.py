"""Merging a document's values: objects by key, lists by item, prose as text, and anything else whole."""

import json
from collections import defaultdict
from collections.abc import Sequence

from copydesk.changes.merge.clashes import Choice, Referee, Sides, Whereabouts
from copydesk.changes.merge.lists import ABSENT, ListMerge
from copydesk.changes.merge.pieces import Markup
from copydesk.changes.merge.text import merged_prose
from copydesk.content.fields import Field
from copydesk.content.values import leaves
from copydesk.errors import Invalid
from copydesk.wire import Json, JsonObject, same, unfit

_MARKUP_OF_PROSE: dict[str, Markup] = {
    "text": "markdown",
    "textarea": "markdown",
    "markdown": "markdown",
    "richtext": "html",
}


class ValueMerge:
    """Walks three versions of a JSON tree. A value that the merged tree lacks comes back as ABSENT."""

    def __init__(self, referee: Referee) -> None:
        self._referee = referee

    def group(self, groups: Sides[JsonObject], fields: Sequence[Field], where: Whereabouts) -> JsonObject:
        if _is_untouched(groups.theirs, groups.base):
            return groups.ours
        described = {field.name: field for field in fields}
        merged = {}
        for key in _key_order(groups.ours, groups.theirs):
            sides = Sides(*(group.get(key, ABSENT) for group in groups))
            value = self.value(sides, described.get(key), where.inside(key))
            if value is not ABSENT:
                merged[key] = value
        return merged

    def seo(self, versions: Sides[JsonObject], where: Whereabouts) -> JsonObject:
        """A property's path is `seo.name`, as it is in a list of differences."""
        properties = versions.each(lambda seo: seo.get("properties") or {})
        merged = self.group(versions.each(_with_properties_emptied), (), where.near("type"))
        if merged_properties := self.group(properties, (), where):
            merged["properties"] = merged_properties
        return merged

    def value(self, sides: Sides[Json], field: Field | None, where: Whereabouts) -> Json:
        if same(sides.ours, sides.base) or same(sides.ours, sides.theirs):
            return sides.theirs
        if _is_untouched(sides.theirs, sides.base):
            return sides.ours
        kind = field.type if field else None
        if kind in ("group", None) and _all_are(dict, sides):
            children = field.fields if field else None
            return self.group(sides._replace(base=_or(sides.base, {})), children or (), where)
        if kind in ("list", "blocks", "stringlist", None) and _all_are(list, sides):
            return self._list(sides._replace(base=_or(sides.base, [])), field, where)
        if kind in _MARKUP_OF_PROSE and _all_are(str, sides) and all(_or(side, "") for side in sides):
            return merged_prose(sides, _MARKUP_OF_PROSE[kind], where, self._referee)
        return self._whole(sides, where)

    def _list(self, lists: Sides[list[Json]], field: Field | None, where: Whereabouts) -> Json:
        items = ListMerge(lists, by_id=bool(field and field.blocks))
        choice = "theirs"
        if items.is_order_disputed:
            choice = self._referee.decide(where.near("order"), items.orders().each(_shown), gone=False)
            if choice not in ("ours", "theirs"):
                return _own_value(choice, lists, where)
        merged: list[Json] = []
        for identity, sides, is_swapped in items.lineups(in_our_order=choice == "ours"):
            place = where.inside(str(len(merged)), identity)
            item = self._whole(sides, place) if is_swapped else self._item(sides, field, place)
            if item is not ABSENT:
                merged.append(item)
        return merged

    def _item(self, sides: Sides[Json], field: Field | None, where: Whereabouts) -> Json:
        if not _all_are(dict, sides):
            return self._whole(sides, where)
        groups = sides._replace(base=_or(sides.base, {}))
        if field and field.blocks and not same(groups.ours.get("type"), groups.theirs.get("type")):
            return self._whole(sides, where)
        children = field.item_fields(sides.theirs) if field else None
        return self.group(groups, children or (), where)

    def _whole(self, sides: Sides[Json], where: Whereabouts) -> Json:
        if same(sides.ours, sides.base) or same(sides.ours, sides.theirs):
            return sides.theirs
        if same(sides.theirs, sides.base):
            return sides.ours
        choice = self._referee.decide(where, sides.each(_shown), gone=_or(sides.theirs, "") == "")
        if choice == "ours":
            return sides.ours
        if choice == "theirs":
            return sides.theirs
        return _own_value(choice, sides, where)


def _with_properties_emptied(seo: JsonObject) -> JsonObject:
    return seo | {"properties": {}} if "properties" in seo else seo


def _is_untouched(theirs: Json, base: Json) -> bool:
    """Down to the order of keys, so that an undo can bring back even that."""
    return same(theirs, base) and list(leaves(theirs)) == list(leaves(base))


def _or(value: Json, empty: Json) -> Json:
    return empty if value is ABSENT or value is None else value


def _all_are(kind: type, sides: Sides[Json]) -> bool:
    """Both sides may have made what the base did not have."""
    return all(isinstance(side, kind) for side in (_or(sides.base, kind()), sides.ours, sides.theirs))


def _key_order(ours: JsonObject, theirs: JsonObject) -> list[str]:
    """Their keys, with each of the others after the key that it follows in ours."""
    followers: dict[str | None, list[str]] = defaultdict(list)
    above = None
    for key in ours:
        if key in theirs:
            above = key
        else:
            followers[above].append(key)
    order = followers[None]
    for key in theirs:
        order += [key, *followers[key]]
    return order


def _shown(value: Json) -> str:
    if value is ABSENT:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=2)


def _own_value(text: Choice, sides: Sides[Json], where: Whereabouts) -> Json:
    """A person's own text is read as the sides were shown: as it stands for text, or else as JSON."""
    if any(isinstance(side, str) for side in sides):
        return text
    if not text.strip():
        return ABSENT
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        raise Invalid(f"{where.path} is not text, so write its value as JSON, or choose a side.") from None
    if reason := unfit(value):
        raise Invalid(f"The value chosen for {where.path} {reason}.")
    return value
