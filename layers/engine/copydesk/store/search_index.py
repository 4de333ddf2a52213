"""The site's text index, in SQLite's FTS5. It holds no text, so each hit is read from the table."""

import heapq
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cache
from itertools import chain, islice
from typing import NamedTuple, TypeAlias

from copydesk.batches import batched
from copydesk.content.document import Document, Ref
from copydesk.content.page import title_of
from copydesk.search.folding import folded, searched_text
from copydesk.search.query import Hit, Query, Scope
from copydesk.search.ranks import TermsHolding, ranks
from copydesk.search.terms import in_the_title, is_word, labels, short_pairs_in, signs_in, words_in
from copydesk.store.derived import AT_REF, Arrival, Derived
from copydesk.store.documents import Documents
from copydesk.store.snapshots import Snapshots
from copydesk.store.table import Table
from copydesk.wire import Json

# Raise the number when a text is folded, or cut into terms, in another way. Python's own version
# is left out, so that a command on a laptop can use a deployment's snapshot.
_FINGERPRINT = "4"
_MOST_TERMS_FOR_A_PIECE = 2_000
_TERMS_A_ROW = 500
_MOST_READ_AT_ONCE = 500
_OUT_OF_ORDER_WHEN_WORN = 2_000

_ROWS = "SELECT collection, slug, locale, version"
_IN_SCOPE = """
collection = coalesce(:collection, collection) AND locale = coalesce(:locale, locale)
AND status = coalesce(:status, status)
"""
_BY_REF = "ORDER BY collection, slug, locale"
_MATCHING = f"""
{_ROWS} FROM terms CROSS JOIN documents ON id = terms.rowid WHERE terms MATCH :expression AND {_IN_SCOPE}
"""

# A document's collection, slug, locale and version.
_Row: TypeAlias = tuple[str, str, str, int]


class Titled(NamedTuple):
    """A document's version and its folded title."""

    ref: Ref
    version: int
    title: str


class SearchIndex(Derived):
    """`terms` can only be added to. New terms get a new id, and the document's old one leads nowhere.

    The ids up to `in_order` follow the order of refs, so among them a search can stop at a full page.
    """

    name = "search"
    _TABLES = """
    CREATE TABLE documents (
        id INTEGER PRIMARY KEY AUTOINCREMENT, collection, slug, locale, version, status, title,
        UNIQUE (collection, slug, locale)
    );
    CREATE VIRTUAL TABLE terms USING fts5 (text, content = '', columnsize = 0, tokenize = 'ascii');
    CREATE TABLE vocabulary (are_words, terms);
    CREATE TABLE in_order AS SELECT 0 AS last_id;
    """

    def __init__(self, table: Table, snapshots: Snapshots) -> None:
        super().__init__(table, snapshots, _FINGERPRINT)
        # Spares the vocabulary most repeats, which do no other harm.
        self._in_vocabulary: set[str] = set()

    def search(
        self, query: Query, scope: Scope, *, offset: int, limit: int, staged: Mapping[Ref, Document]
    ) -> list[Hit]:
        """`staged` documents take the place of the stored ones, and a deletion among them hides one."""
        found = self._found(query, scope, staged, at_once=offset + limit)
        with self._current(), self._including(staged), closing(found):
            documents = list(islice(found, offset, offset + limit))
        return [query.hit(document) for document in documents]

    def titles(self, scope: Scope) -> list[Titled]:
        with self._current():
            rows = self._db.execute(f"{_ROWS}, title FROM documents WHERE {_IN_SCOPE}", _values(scope))
            titled = (Titled(Ref(*ref), version, title) for *ref, version, title in rows)
            return [each for each in titled if scope.includes(each.ref)]

    def _found(
        self, query: Query, scope: Scope, staged: Mapping[Ref, Document], at_once: int
    ) -> Generator[Document, None, None]:
        """The index only says where to look. A document is a match if its own text says so."""
        pages_found: set[tuple[str, ...]] = set()

        def is_new(ref: Ref) -> bool:
            return scope.page_of(ref) not in pages_found

        candidates = ((ref, version) for ref, version in self._candidates(query, scope) if is_new(ref))
        while versions := dict(islice(candidates, min(at_once, _MOST_READ_AT_ONCE))):
            stored = Documents(self._table).versions(
                pair for pair in versions.items() if pair[0] not in staged
            )
            documents = {**{document.ref: document for document in stored}, **staged}
            for ref in versions:
                if is_new(ref) and ref in documents and query.matches(documents[ref]):
                    pages_found.add(scope.page_of(ref))
                    yield documents[ref]
            at_once *= 2

    def _candidates(self, query: Query, scope: Scope) -> Iterator[tuple[Ref, int]]:
        """Best first, and each once."""
        preferred = [each for each in dict.fromkeys(scope.languages) if scope.locale in (None, each)]
        scopes = [*(replace(scope, locale=language) for language in preferred), scope]
        terms_holding = cache(self._terms_holding)
        rows = chain.from_iterable(self._ranked(query, each, terms_holding) for each in scopes)
        seen = set()
        for collection, slug, locale, version in rows:
            ref = Ref(collection, slug, locale)
            if ref not in seen and scope.includes(ref):
                seen.add(ref)
                yield ref, version

    def _ranked(self, query: Query, scope: Scope, terms_holding: TermsHolding) -> Iterator[_Row]:
        yield from self._by_title(query, scope)
        for expression in ranks(query, scope, terms_holding):
            if expression is None:
                yield from self._db.execute(
                    f"{_ROWS} FROM documents WHERE {_IN_SCOPE} {_BY_REF}", _values(scope)
                )
            else:
                yield from self._matching(expression, scope)

    def _by_title(self, query: Query, scope: Scope) -> Iterator[_Row]:
        """Those whose title holds every word."""
        words = {f"word{number}": word for number, word in enumerate(set(query.words))}
        holds_all = " AND ".join(f"instr(title, :{name})" for name in words)
        best_first = "ORDER BY title != :phrase, NOT instr(title, :phrase), collection, slug, locale"
        statement = f"{_ROWS} FROM documents WHERE {holds_all} AND {_IN_SCOPE} {best_first}"
        return self._db.execute(statement, _values(scope, phrase=query.phrase, **words))

    def _matching(self, expression: str, scope: Scope) -> Iterator[_Row]:
        """In the order of refs."""
        values = _values(scope, expression=expression)
        last_id = "(SELECT last_id FROM in_order)"
        in_order = self._db.execute(f"{_MATCHING} AND terms.rowid <= {last_id} ORDER BY terms.rowid", values)
        added_since = self._db.execute(f"{_MATCHING} AND terms.rowid > {last_id} {_BY_REF}", values)
        return heapq.merge(in_order, added_since)

    def _terms_holding(self, piece: str) -> list[str] | None:
        found: set[str] = set()
        of_its_kind = "SELECT terms FROM vocabulary WHERE are_words = ? AND instr(terms, ?)"
        for (terms,) in self._db.execute(of_its_kind, [is_word(piece), piece]):
            found.update(term for term in terms.split(" ") if piece in term)
            if len(found) > _MOST_TERMS_FOR_A_PIECE:
                return None
        return sorted(found)

    @contextmanager
    def _including(self, staged: Mapping[Ref, Document]) -> Iterator[None]:
        try:
            self._remove(list(staged))
            self._index([each for each in staged.values() if not each.deleted and not each.ref.is_site_part])
            yield
        finally:
            self._db.rollback()
            self._in_vocabulary.clear()

    def _source_of(self, document: Document) -> Json:
        # The status is among the terms, so that a search for drafts passes over the rest quickly.
        return [document.content.to_json(), document.status]

    def _carry_over(self, documents: Sequence[Document]) -> None:
        rows = [(document.version, *document.ref) for document in documents]
        self._db.executemany(f"UPDATE documents SET version = ? WHERE {AT_REF}", rows)

    def _add(self, arrivals: Sequence[Arrival]) -> None:
        self._index([arrival.document for arrival in arrivals])

    def _index(self, documents: Iterable[Document]) -> None:
        rows = []
        vocabulary: set[str] = set()
        for document in documents:
            ref = document.ref
            text = searched_text(document)
            title = folded(title_of(document.content))
            words = words_in(text)
            terms = [*words, *signs_in(text)]
            vocabulary.update(terms)
            terms += short_pairs_in(words)
            terms += map(in_the_title, words_in(title))
            terms += labels(collection=ref.collection, locale=ref.locale, status=document.status)
            values = (*ref, document.version, document.status, title)
            added = self._db.execute("INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?)", values)
            rows.append((added.lastrowid, " ".join(terms)))
        self._db.executemany("INSERT INTO terms (rowid, text) VALUES (?, ?)", rows)
        self._add_to_vocabulary(vocabulary - self._in_vocabulary)

    def _add_to_vocabulary(self, terms: set[str]) -> None:
        """In rows of many terms, which SQLite looks through far sooner than a row for each."""
        words = set(filter(is_word, terms))
        for are_words, of_one_kind in ((True, words), (False, terms - words)):
            for row in batched(sorted(of_one_kind), _TERMS_A_ROW):
                self._db.execute("INSERT INTO vocabulary VALUES (?, ?)", [are_words, " ".join(row)])
        self._in_vocabulary |= terms

    def _remove(self, refs: Sequence[Ref]) -> None:
        self._db.executemany(f"DELETE FROM documents WHERE {AT_REF}", refs)

    def _finish_building(self) -> None:
        self._db.execute("INSERT INTO terms (terms) VALUES ('optimize')")
        self._db.execute("UPDATE in_order SET last_id = (SELECT coalesce(max(id), 0) FROM documents)")

    def _is_worn(self) -> bool:
        [added_since] = self._db.execute("SELECT max(id) - last_id FROM documents, in_order").fetchone()
        return bool(added_since and added_since > _OUT_OF_ORDER_WHEN_WORN)

    def close(self) -> None:
        super().close()
        self._in_vocabulary.clear()


def _values(scope: Scope, **others: str) -> dict[str, str | None]:
    return {"collection": scope.collection, "locale": scope.locale, "status": scope.status, **others}
