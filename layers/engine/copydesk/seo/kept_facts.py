"""The facts of every current document, kept so that an audit neither reads nor parses a body."""

import json
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import TypeAlias
from weakref import WeakKeyDictionary

from copydesk.batches import batched
from copydesk.content.document import Document, Ref
from copydesk.errors import Unavailable
from copydesk.seo.page_facts import PageFacts, Standing
from copydesk.seo.rules import Rules
from copydesk.store.derived import AT_REF, Arrival, Derived
from copydesk.store.site import Site, Store
from copydesk.wire import Json

_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)
_DOCUMENTS_AT_ONCE = 50
# At a millisecond or two each, more would not be read within a function's time.
_MOST_READ_IN_A_HURRY = 10_000

# A `map` over batches of documents. A command has one that uses every core.
Spread: TypeAlias = Callable[
    [Callable[[Sequence[Document]], list[str]], Sequence[Sequence[Document]]], Iterable[list[str]]
]


class KeptFacts(Derived):
    """Under one set of rules. A document is parsed when its content is new, and its row is decoded once.

    With `is_hurried`, a large site is not read from the start, since a request would time out first.
    """

    name = "facts"
    _TABLES = """
    CREATE TABLE facts (
        collection, slug, locale, version, is_live, has_unpublished_changes, data,
        UNIQUE (collection, slug, locale)
    );
    """

    def __init__(self, store: Store, rules: Rules, spread: Spread = map, *, is_hurried: bool = False) -> None:
        self.rules_fingerprint = rules.fingerprint()
        super().__init__(store.table, store.snapshots, self.rules_fingerprint)
        self._rules = rules
        self._spread = spread
        self._is_hurried = is_hurried
        self._decoded: dict[Ref, PageFacts] = {}

    def pages(self) -> list[PageFacts]:
        """In the order of refs."""
        with self._current():
            rows = self._db.execute(
                "SELECT rowid, collection, slug, locale, version FROM facts ORDER BY 2, 3, 4"
            )
            pages = [self._page(row, Ref(*ref), version) for row, *ref, version in rows]
            self._decoded = {page.ref: page for page in pages}
        return pages

    def _page(self, row: int, ref: Ref, version: int) -> PageFacts:
        page = self._decoded.get(ref)
        if page and page.version == version:
            return page
        selected = "SELECT is_live, has_unpublished_changes, data FROM facts WHERE rowid = ?"
        is_live, has_unpublished_changes, data = self._db.execute(selected, [row]).fetchone()
        standing = Standing(version, bool(is_live), bool(has_unpublished_changes))
        return PageFacts.from_json(ref, standing, json.loads(data), self._rules.conventions.heading_id)

    def _refresh(self, versions: dict[Ref, int]) -> None:
        is_too_many = self._is_hurried and len(versions) > _MOST_READ_IN_A_HURRY
        if is_too_many and not self._db.execute("SELECT 1 FROM versions LIMIT 1").fetchone():
            self.close()  # so that the next request looks for a snapshot again
            raise Unavailable("The site's pages and links are being read afresh. Try again in a few minutes.")
        super()._refresh(versions)

    def _source_of(self, document: Document) -> Json:
        return [document.content.to_json(), document.origin]

    def _carry_over(self, documents: Sequence[Document]) -> None:
        rows = [(*Standing.of(document), *document.ref) for document in documents]
        self._db.executemany(
            f"UPDATE facts SET version = ?, is_live = ?, has_unpublished_changes = ? WHERE {AT_REF}", rows
        )

    def _add(self, arrivals: Sequence[Arrival]) -> None:
        # A collection that is newer than the rules gives the next request other rules.
        documents = [each for each, _ in arrivals if each.ref.collection in self._rules.collections]
        # A copy of the rules has nothing cached, so it can be sent to another process.
        read = partial(_facts_as_json, rules=replace(self._rules))
        facts = chain.from_iterable(self._spread(read, list(batched(documents, _DOCUMENTS_AT_ONCE))))
        for document, data in zip(documents, facts, strict=True):
            row = (*document.ref, *Standing.of(document), data)
            self._db.execute("INSERT INTO facts VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def _remove(self, refs: Sequence[Ref]) -> None:
        self._db.executemany(f"DELETE FROM facts WHERE {AT_REF}", refs)


def _facts_as_json(documents: Sequence[Document], rules: Rules) -> list[str]:
    from copydesk.seo.fact_finding import facts_of  # late, since often nothing has changed

    return [_ENCODER.encode(page.to_json()) for page in facts_of(documents, rules)]


_IN_USE: WeakKeyDictionary[Site, KeptFacts] = WeakKeyDictionary()
_TURN = threading.Lock()


def kept_facts(site: Site, rules: Rules, spread: Spread | None = None) -> KeptFacts:
    """This instance's own, which last until the rules change. A command gives `spread`, and can wait."""
    with _TURN:
        kept = _IN_USE.get(site)
        if kept is None or kept.rules_fingerprint != rules.fingerprint():
            is_hurried = bool(site.settings.bucket) and spread is None
            kept = KeptFacts(site.store, rules, spread or map, is_hurried=is_hurried)
            _IN_USE[site] = kept
        return kept
