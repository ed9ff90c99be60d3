"""Decides which documents match a query, and in what order."""

import math
from typing import NamedTuple

from crawler.index.query import Query
from crawler.index.reader import Document, Occurrences, Reader

# Okapi BM25's usual constants: how soon repeats stop counting, and how much length counts against.
_K1, _B = 1.2, 0.75


class Match(NamedTuple):
    id: int
    document: Document
    rating: float
    occurrences: int
    position: int
    telling_position: int  # where the rarest of the query's terms first occurs


def ranked_matches(reader: Reader, query: Query, need_all: bool, bm25: bool) -> list[Match]:
    """By rating, then earliest position, then location ignoring case."""
    found = _occurrences(reader, query, need_all)
    if not found:
        return []
    ids = set(found[0]).intersection(*found) if need_all else set().union(*found)
    documents = reader.documents(sorted(ids))
    scores = _bm25(reader, query, found, documents) if bm25 and documents else None
    matches = [
        Match(id_, documents[id_], scores[id_] if scores else count, count, first, telling)
        for id_, (count, first, telling) in _totals(found, ids).items()
    ]
    return sorted(matches, key=_order)


def _order(match: Match) -> tuple[float, int, str, str]:
    location = match.document.location
    return -match.rating, match.position, location.lower(), location


def _occurrences(reader: Reader, query: Query, need_all: bool) -> list[Occurrences]:
    """The occurrences of each term, rarest first; nothing once a needed term is missing."""
    found = []
    for term in query.terms:
        found.append(reader.occurrences(term, query))
        if need_all and not found[-1]:
            return []
    return sorted(found, key=len)


def _totals(found: list[Occurrences], ids: set[int]) -> dict[int, tuple[int, int, int]]:
    totals: dict[int, tuple[int, int, int]] = {}
    for occurrences in found:
        for document in ids.intersection(occurrences):
            count, first = occurrences[document]
            total, earliest, telling = totals.get(document, (0, first, first))
            totals[document] = (total + count, min(earliest, first), telling)
    return totals


def _bm25(
    reader: Reader, query: Query, found: list[Occurrences], documents: dict[int, Document]
) -> dict[int, float]:
    """Scored here because FTS5's own bm25() would rate passages, and count ignored words."""
    size, words = reader.size()
    ignored = reader.ignored_counts(query.ignored)
    average_length = max(words - ignored.total(), 1) / size
    scores = dict.fromkeys(documents, 0.0)
    for occurrences in found:
        rarity = math.log(1 + (size - len(occurrences) + 0.5) / (len(occurrences) + 0.5))
        for document in documents.keys() & occurrences.keys():
            count = occurrences[document][0]
            length = max(documents[document].length - ignored[document], 1)
            damping = _K1 * (1 - _B + _B * length / average_length)
            scores[document] += rarity * count * (_K1 + 1) / (count + damping)
    return scores
