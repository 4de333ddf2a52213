"""Stores what each translation was made from, and the states that were last worked out."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Literal, NamedTuple, TypeAlias

from copydesk.batches import batched
from copydesk.content.document import Ref
from copydesk.store.items import ItemKind, name_of, pack, ref_named, unpack
from copydesk.store.table import (
    MAX_TRANSACTION_ACTIONS,
    Absent,
    Condition,
    ConditionFailed,
    Equals,
    Key,
    Put,
    Table,
)
from copydesk.wire import Record

TranslationState: TypeAlias = Literal["missing", "stub", "stale", "current", "unknown"]

_BASELINE = ItemKind(format=1)
_MEMORY = ItemKind(format=1)
_STATE = ItemKind(format=1)
_MARKS_AT_ONCE = MAX_TRANSACTION_ACTIONS // 2


class VersionName(NamedTuple):
    """One version of one document."""

    ref: Ref
    version: int


class Baseline(Record):
    """Says that a translation is up to date with one version of its source.

    A person's mark names the version of the translation that they saw. A job's baseline counts only from the
    version that its review made, and so not at all while that review is unpublished.
    """

    source: VersionName
    created_at: str
    marked: VersionName | None = None
    job_id: str | None = None
    # The digest of the content that the job wrote.
    digest: str | None = None
    # The fingerprints of the passages that the job could not translate.
    unfinished: tuple[str, ...] = ()


class RememberedPassage(Record):
    """What stood for one passage of the source. `text` is None where that could not be told."""

    # The fingerprint of the source's passage.
    source: str
    text: str | None = None
    # The fingerprint of `text`.
    fingerprint: str = ""
    by_model: bool = False
    # The model gave no usable answer, so `text` is the source's own, or translates `old_source`.
    is_unfinished: bool = False
    old_source: str | None = None


class TranslationMemory(Record):
    """A translation's passages in the order of its source's. `extras` are those that only it has."""

    passages: tuple[RememberedPassage, ...]
    extras: tuple[str, ...] = ()


class SavedState(NamedTuple):
    """A state, which holds for as long as both documents are at these versions."""

    state: TranslationState
    version: int
    source_version: int
    # Differs after each mark, so that a state that was worked out before a mark cannot overwrite it.
    stamp: str = ""


class Translations:
    """Baselines and memory are kept under the source's slug, with the translation's locale."""

    def __init__(self, table: Table) -> None:
        self._table = table

    def baselines(self, ref: Ref) -> list[Baseline]:
        items = self._table.query(_partition(ref), prefix="baseline#")
        return [Baseline.model_validate(_BASELINE.data_of(item)) for item in items]

    def memory(self, ref: Ref, job_id: str) -> TranslationMemory | None:
        item = self._table.get(_memory_key(ref, job_id))
        if item is None:
            return None
        _MEMORY.data_of(item)  # refuses a newer format
        return TranslationMemory.model_validate(unpack(item))

    def mark(self, baselines: Iterable[Baseline]) -> None:
        """Each mark is stored together with the state that it gives."""
        pairs = [_mark_actions(each.marked, each) for each in baselines if each.marked]
        for batch in batched(pairs, _MARKS_AT_ONCE):
            self._table.transact([action for pair in batch for action in pair])

    def saved_states(self, collection: str, locale: str | None) -> dict[Ref, SavedState]:
        items = self._table.query(f"translations#{collection}", prefix=f"{locale}#" if locale else "")
        return {ref_named(f"{collection}#{item['sk']}"): _saved_state(_STATE.data_of(item)) for item in items}

    def saved_states_at(self, refs: Iterable[Ref]) -> dict[Ref, SavedState]:
        ref_at = {_state_key(ref): ref for ref in refs}
        items = self._table.get_many(list(ref_at))
        return {ref_at[Key(item["pk"], item["sk"])]: _saved_state(_STATE.data_of(item)) for item in items}

    def save_states(self, states: Mapping[Ref, SavedState]) -> None:
        """Saving only spares work. A batch that meets a mark is dropped, and worked out again next time."""
        puts = [_put_state(ref, saved, unless_marked=True) for ref, saved in states.items()]
        for batch in batched(puts, MAX_TRANSACTION_ACTIONS):
            with suppress(ConditionFailed):
                self._table.transact(batch)


def remember(locale: str, job_id: str, baseline: Baseline, memory: TranslationMemory) -> list[Put]:
    """The actions that store what a job made of one page."""
    ref = baseline.source.ref._replace(locale=locale)
    return [
        _BASELINE.put(Key(_partition(ref), f"baseline#job#{job_id}"), baseline.to_json()),
        _MEMORY.put(_memory_key(ref, job_id), {}, (), **pack(memory.to_json())),
    ]


def _mark_actions(marked: VersionName, baseline: Baseline) -> list[Put]:
    partition = _partition(baseline.source.ref._replace(locale=marked.ref.locale))
    saved = SavedState("current", marked.version, baseline.source.version, stamp=baseline.created_at)
    return [
        _BASELINE.put(Key(partition, f"baseline#mark#{marked.version:010}"), baseline.to_json()),
        _put_state(marked.ref, saved, unless_marked=False),
    ]


def _put_state(ref: Ref, saved: SavedState, *, unless_marked: bool) -> Put:
    when: list[Condition] = [Absent(), Equals("stamp", saved.stamp)] if unless_marked else []
    return _STATE.put(_state_key(ref), saved._asdict(), when, stamp=saved.stamp)


def _saved_state(data: Mapping[str, object]) -> SavedState:
    return SavedState._make(data[name] for name in SavedState._fields)


def _partition(ref: Ref) -> str:
    return f"translation#{name_of(ref)}"


def _memory_key(ref: Ref, job_id: str) -> Key:
    return Key(_partition(ref), f"memory#{job_id}")


def _state_key(ref: Ref) -> Key:
    return Key(f"translations#{ref.collection}", f"{ref.locale}#{ref.slug}")
