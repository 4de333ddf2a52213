"""Lining up the items of three versions of a list, in the order that the merged list has them."""

import json
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from typing import NamedTuple

from copydesk.changes.merge.clashes import Sides, landmarks
from copydesk.changes.merge.likeness import text_likeness
from copydesk.changes.merge.order import Origins, merged_order, without_moves
from copydesk.changes.merge.pairing import gaps_between, paired, unique_pairs
from copydesk.content.values import leaves
from copydesk.wire import Json

# Stands for a key or an item that a version does not have, since null is a value.
ABSENT: Json = object()


class Lineup(NamedTuple):
    """One item as each version has it. `is_swapped` says that a side has an unrelated item in its place."""

    identity: str
    sides: Sides[Json]
    is_swapped: bool = False


class ListMerge:
    """Blocks go by their ids. Other items go by their text, by a value that only they have, or by place."""

    def __init__(self, lists: Sides[list[Json]], *, by_id: bool) -> None:
        self._lists = lists
        self._by_id = by_id and all(map(_has_ids, lists))
        self._keys = lists.each(lambda items: [self._key(item) for item in items])
        self._swapped: set[int] = set()
        self._ours = self._origins(lists.ours, self._keys.ours)
        self._theirs = self._origins(lists.theirs, self._keys.theirs)
        self._order = merged_order(len(lists.base), self._ours, self._theirs)

    @property
    def is_order_disputed(self) -> bool:
        return bool(self._order.tangled)

    def orders(self) -> Sides[list[Json]]:
        """The base's items in each version's order, which is all that a clash over the order is about."""
        base = self._lists.base
        kept = set(self._ours) & set(self._theirs)
        all_origins: Sides[Origins] = Sides(list(range(len(base))), self._ours, self._theirs)
        return all_origins.each(lambda origins: [base[at] for at in origins if at is not None and at in kept])

    def lineups(self, *, in_our_order: bool) -> Iterator[Lineup]:
        """A new item follows the item that it follows on its side, or stays last. Theirs come first."""
        base, ours, theirs = self._lists
        order = merged_order(len(base), self._theirs, self._ours) if in_our_order else self._order
        our_items = dict(zip(self._ours, ours, strict=True))
        their_items = dict(zip(self._theirs, theirs, strict=True))
        identities = landmarks(self._keys.base)
        additions = self._additions()
        yield from additions[-1]
        for origin in order.indexes:
            sides = Sides(base[origin], our_items.get(origin, ABSENT), their_items.get(origin, ABSENT))
            yield Lineup(identities[origin], sides, origin in self._swapped)
            yield from additions[origin]
        yield from additions[len(base)]

    def _key(self, item: Json) -> str:
        if self._by_id:
            return str(item["id"])
        return json.dumps([value for _, value in sorted(leaves(item))], ensure_ascii=False)

    def _additions(self) -> dict[int, list[Lineup]]:
        """The new items, by the base item that they follow. One that both sides added is there once."""
        ours = list(self._new_items(self._ours))
        unmatched: dict[str, deque[int]] = defaultdict(deque)
        for _, index in ours:
            unmatched[self._keys.ours[index]].append(index)
        additions: dict[int, list[Lineup]] = defaultdict(list)
        matched = set()
        for above, index in self._new_items(self._theirs):
            key = self._keys.theirs[index]
            our_item = ABSENT
            if unmatched[key]:
                matched.add(unmatched[key][0])
                our_item = self._lists.ours[unmatched[key].popleft()]
            additions[above].append(Lineup(key, Sides(ABSENT, our_item, self._lists.theirs[index])))
        for above, index in ours:
            if index not in matched:
                sides = Sides(ABSENT, self._lists.ours[index], ABSENT)
                additions[above].append(Lineup(self._keys.ours[index], sides))
        return additions

    def _new_items(self, origins: Origins) -> Iterator[tuple[int, int]]:
        last_kept = max((index for index, origin in enumerate(origins) if origin is not None), default=-1)
        above = -1
        for index, origin in enumerate(origins):
            if origin is not None:
                above = origin
            else:
                yield (len(self._lists.base) if index > last_kept else above), index

    def _origins(self, items: list[Json], keys: list[str]) -> Origins:
        if self._by_id:
            return unique_pairs(self._keys.base, keys)
        origins, doubtful = paired(self._keys.base, keys)
        self._pair_by_own_values(items, keys, origins)
        taken = set(origins)
        for gap in list(gaps_between(without_moves(origins), len(self._lists.base))):
            olds = [origin for origin in gap.old if origin not in taken]
            news = [index for index in gap.new if origins[index] is None]
            if len(olds) != len(news):
                continue
            for origin, index in zip(olds, news, strict=True):
                origins[index] = origin
                shares_a_value = not _values(items[index]).isdisjoint(_values(self._lists.base[origin]))
                if origin in doubtful or not shares_a_value:
                    self._swapped.add(origin)
        return origins

    def _pair_by_own_values(self, items: list[Json], keys: list[str], origins: Origins) -> None:
        """An item that was moved and edited is known by a value that no other has, such as its link."""
        taken = set(origins)
        owners = _sole_owners(self._lists.base)
        for value, index in _sole_owners(items).items():
            origin = owners.get(value)
            if origin is None or origin in taken or origins[index] is not None:
                continue
            if text_likeness(self._keys.base[origin], keys[index]).is_close:
                origins[index] = origin
                taken.add(origin)


def _has_ids(items: list[Json]) -> bool:
    ids = [item.get("id") if isinstance(item, dict) else None for item in items]
    return all(isinstance(each, str) for each in ids) and len(set(ids)) == len(ids)


def _values(item: Json) -> set[tuple[str, str]]:
    return {(path, value) for path, value in leaves(item) if isinstance(value, str) and value}


def _sole_owners(items: list[Json]) -> dict[tuple[str, str], int]:
    counts = Counter[tuple[str, str]]()
    owners = {}
    for index, item in enumerate(items):
        for value in sorted(_values(item)):
            counts[value] += 1
            owners[value] = index
    return {value: index for value, index in owners.items() if counts[value] == 1}
