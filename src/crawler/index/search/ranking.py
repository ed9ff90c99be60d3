"""Finds the documents that match a query, and orders them by count or by relevance."""

from functools import partial, reduce
from operator import neg

import numpy as np

from crawler.index.entry import page_name
from crawler.index.hits import Hit, Hits
from crawler.index.search.best_sentence import best_sentences
from crawler.index.search.lookup import Document, Ids, Lookup
from crawler.index.search.matches import (
    NO_POSITION,
    Matches,
    count_in,
    find_matches,
    passages_holding,
)
from crawler.index.search.phrases import pieces
from crawler.index.search.query import Query
from crawler.index.search.relevance import Relevance
from crawler.index.search.snippets import around_rarest_term

_SAMPLES = 4


def search(lookup: Lookup, query: Query, need_all: bool, wanted: slice, snippets: bool) -> Hits:
    """The `wanted` hits, by rating, then earliest position, then location ignoring case."""
    found, ids = _matching(lookup, query, need_all)
    if not len(ids):
        return Hits()
    # From here on, each list and array has one row for each of `ids`.
    documents = lookup.documents(ids.tolist())
    counts = np.sum([count_in(ids, each.word_ids) for each in found], axis=0).tolist()
    earliest = reduce(np.minimum, (each.first_positions(ids) for each in found))
    positions = np.where(earliest == NO_POSITION, 0, earliest).tolist()
    if query.by_count:
        ranked = [(row, counts[row]) for row in _order(counts, positions, documents)]
        shown = ids[[row for row, _ in ranked[wanted] if snippets]]
        excerpts = around_rarest_term(lookup, shown, found)
    else:
        verbatim = [passages_holding(lookup, part, ids) for part in query.verbatim]
        relevance = Relevance(lookup, query, found, ids, documents)
        ratings = relevance.ratings(verbatim, positions)
        pages = _merge_copies(lookup, ids, documents, _order(ratings, positions, documents))
        ranked = [(row, ratings[best]) for row, best in pages]
        shown = ids[[row for row, _ in ranked[wanted] if snippets]]
        # If the site's menu holds the query, the worst hits are those that have it only there.
        worst = ids[[row for row, _ in ranked[-_SAMPLES:]]]
        excerpts = best_sentences(lookup, shown, worst, query, relevance.terms, verbatim)
    hits = Hits(total=len(ranked))
    for row, rating in ranked[wanted]:
        (location, title, _), excerpt = documents[row], excerpts.get(ids[row])
        hits.append(Hit(location, title, counts[row], positions[row], rating, excerpt))
    return hits


def _matching(lookup: Lookup, query: Query, need_all: bool) -> tuple[list[Matches], Ids]:
    """The matches of each term that has any, and the sorted ids of the documents to rank."""
    found = []
    for term in query.terms:
        matches = find_matches(lookup, term, query)
        if len(matches.documents):
            found.append(matches)
        elif len(term) > 1 and not query.by_count and (cut := pieces(lookup, term)):
            found += (find_matches(lookup, piece, query) for piece in cut)
        elif need_all:
            found.clear()
            break
    ids = [each.documents for each in found] or [np.empty(0, np.int64)]
    if need_all:
        return found, reduce(partial(np.intersect1d, assume_unique=True), ids)
    return found, np.unique(np.concatenate(ids))


def _order(ratings: list[float], positions: list[int], documents: list[Document]) -> list[int]:
    locations = [each.location for each in documents]
    keys = map(neg, ratings), positions, map(str.lower, locations), locations, range(len(ratings))
    return [key[-1] for key in sorted(zip(*keys, strict=True))]


def _merge_copies(
    lookup: Lookup, id_array: Ids, documents: list[Document], rows: list[int]
) -> list[tuple[int, int]]:
    """For each canonical URL, the row to show and the best row, which gives the rating.

    The canonical page is shown if it matches, in its shortest spelling, or else its best copy.
    """
    ids = id_array.tolist()
    canonical = lookup.canonical_names(ids)
    if not canonical:
        return [(row, row) for row in rows]
    names = set(canonical.values())
    copies: dict[object, list[int]] = {}
    for row in rows:
        name = canonical.get(ids[row]) or page_name(documents[row].location)
        # Many sites wrongly call their home page canonical on every page, so compare titles too.
        page = name if b"/" in name else (name, documents[row].title)
        copies.setdefault(page if name in names else row, []).append(row)

    def shown(rows: list[int]) -> int:
        own = [row for row in rows if page_name(documents[row].location) in names]
        return min(own, key=lambda row: len(documents[row].location), default=rows[0])

    return [(rows[0] if len(rows) == 1 else shown(rows), rows[0]) for rows in copies.values()]
