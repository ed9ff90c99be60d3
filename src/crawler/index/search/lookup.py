"""The SQL behind a search. The caller provides the lock and the transaction."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crawler.index.search.query import Term
from crawler.index.tables import decode_location, rows_of_documents, stored_version

#: Word ids, as `tables.py` defines them, or document ids.
Ids = NDArray[np.int64]

_PHRASES_AT_ONCE = 100
_LONGEST_WORD = 32768  # in bytes; FTS5 cuts off the rest
# No UTF-8 holds the byte FF, so it sorts after every continuation of the prefix.
_HAS_PREFIX = "term >= CAST(?1 AS TEXT) AND term < CAST(?1 || x'FF' AS TEXT)"


class Document(NamedTuple):
    location: str
    title: str
    length: int


class Lookup:
    """Reads one state of the index. Make a new one when the index changes."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._ignored: tuple[frozenset[Term], Ids] = frozenset(), _parsed("")
        self.has_links = stored_version(db) > 1

    @cached_property
    def size(self) -> tuple[int, int]:
        """The number of documents, and of words in them."""
        sql = "SELECT count(*), coalesce(sum(length), 0) FROM search_documents"
        [(documents, words)] = self._db.execute(sql)
        return documents, words

    def documents(self, ids: list[int]) -> list[Document]:
        sql = """SELECT document.id, location, title, length FROM json_each(?) AS wanted
            CROSS JOIN search_documents AS document ON document.id = wanted.value"""
        found = {
            id_: Document(decode_location(location), title.decode(), length)
            for id_, location, title, length in self._db.execute(sql, (json.dumps(ids),))
        }
        return [found[id_] for id_ in ids]

    def words_starting(self, prefix: str) -> list[str]:
        tables = ["search_terms", "search_link_terms"] if self.has_links else ["search_terms"]
        sql = " UNION ".join(
            f"SELECT CAST(term AS BLOB) FROM {table} WHERE {_HAS_PREFIX}" for table in tables
        )
        rows = self._db.execute(sql, (_as_stored(prefix),))
        return [word.decode(errors="ignore") for (word,) in rows]

    def occurrences(self, words: Iterable[str]) -> Ids:
        """The id of each occurrence of these words, one word after another."""
        # One statement for each word, because on SQLite 3.26 a join with fts5vocab loses rows.
        sql = "SELECT group_concat(doc + offset) FROM search_instances WHERE term = CAST(? AS TEXT)"
        texts = (self._db.execute(sql, (_as_stored(word),)).fetchall()[0][0] for word in words)
        return _parsed(",".join(filter(None, texts)))

    def occurrences_starting(self, prefix: str, but: list[str]) -> Ids:
        """The same for all words that start with `prefix`, `but` for some. Far faster for many."""
        sql = f"""SELECT group_concat(doc + offset) FROM search_instances
            WHERE {_HAS_PREFIX} AND (?2 = '[]' OR term NOT IN (SELECT value FROM json_each(?2)))"""
        left_out = json.dumps([word for word in but if word.startswith(prefix)], ensure_ascii=False)
        return self._ids(sql, _as_stored(prefix), left_out)

    def phrase_starts(self, phrase: Term) -> Ids:
        """Where the phrase starts. FTS5's MATCH would miss one that spans two passages."""

        @cache  # A repetitive phrase has few distinct halves, so its length costs little.
        def starts(words: Term) -> Ids:
            if len(words) == 1:
                return self.occurrences(words)
            half = len(words) // 2
            left = starts(words[:half])
            return np.intersect1d(left, starts(words[half:]) - half, True) if len(left) else left

        return starts(phrase)

    def ignored_words(self, ignored: frozenset[Term]) -> Ids:
        """The sorted ids of the words that count for nothing."""
        if ignored != self._ignored[0]:
            found = [np.repeat(self.phrase_starts(term), len(term)) for term in ignored]
            self._ignored = ignored, np.sort(np.concatenate([_parsed(""), *found]))
        return self._ignored[1]

    def passages_matching(self, phrases: Sequence[Term], prefixes: Sequence[Term] = ()) -> Ids:
        """Those with any of the phrases. In `prefixes`, the last word may go on."""
        expression = " OR ".join([*map(_quoted, phrases), *(_quoted(p) + "*" for p in prefixes)])
        return self._ids("SELECT group_concat(rowid) FROM search_words(?)", expression or '""')

    def passages_of(self, documents: Iterable[int]) -> Ids:
        sql = f"SELECT group_concat(owned.id) FROM {rows_of_documents('search_passages')}"
        return np.sort(self._ids(sql, json.dumps(sorted(documents))))

    def texts(self, passages: Iterable[int]) -> Iterator[tuple[int, bytes]]:
        """Each of these passages, with its text."""
        sql = """SELECT passage.id, CAST(coalesce(text, '') AS BLOB) FROM json_each(?) AS wanted
            CROSS JOIN search_passages AS passage ON passage.id = wanted.value"""
        return self._db.execute(sql, (json.dumps(list(passages)),))

    def text_between(self, first: int, last: int) -> tuple[int, bytes]:
        """The passages that hold these word ids, joined, after the id of their first word."""
        sql = """SELECT id, text FROM search_passages WHERE id
            BETWEEN (SELECT max(id) FROM search_passages WHERE id <= ?) AND ? ORDER BY id"""
        ids, texts = zip(*self._db.execute(sql, (first, last)), strict=True)
        return ids[0], b"".join(texts)

    def linking_pages(self, phrases: list[Term]) -> Counter[int]:
        """For each document, how many pages link to it with one of these phrases."""
        sql = """SELECT page.id, count(*) FROM search_links(?) AS link
            CROSS JOIN search_pages AS page ON page.name = link.target GROUP BY 1"""
        pages: Counter[int] = Counter()
        for start in range(0, len(phrases) if self.has_links else 0, _PHRASES_AT_ONCE):
            expression = " OR ".join(map(_quoted, phrases[start : start + _PHRASES_AT_ONCE]))
            pages.update(dict(self._db.execute(sql, (expression,))))
        return pages

    def canonical_names(self, documents: list[int]) -> dict[int, bytes]:
        """For each of these documents that names a canonical page, that page's name."""
        sql = """SELECT page.id, canonical FROM json_each(?) AS wanted
            CROSS JOIN search_pages AS page ON page.id = wanted.value WHERE canonical NOTNULL"""
        return dict(self._db.execute(sql, (json.dumps(documents),))) if self.has_links else {}

    def _ids(self, sql: str, *values: object) -> Ids:
        [(text,)] = self._db.execute(sql, values)
        return _parsed(text or "")


def _as_stored(word: str) -> bytes:
    return word.encode()[:_LONGEST_WORD]


def _quoted(words: Term) -> str:
    """In FTS5's query syntax. No word holds a quote, so none needs escaping."""
    return f'"{" ".join(words)}"'


def _parsed(text: str) -> Ids:
    """One text of all the numbers is many times faster to fetch than a row for each."""
    return np.fromstring(text, np.int64, sep=",")
