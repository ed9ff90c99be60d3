"""Finds where each term of a query occurs: in the text of pages, and in the links to them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from crawler.index.search.forms import EXACT, INFLECTED, PREFIXED, Forms, forms_of
from crawler.index.search.lookup import Ids, Lookup
from crawler.index.search.phrases import hyphenated, unbroken
from crawler.index.search.query import LONGEST_PHRASE, Query, Term, Verbatim
from crawler.index.tables import LAST_POSITION, POSITION_BITS

NO_POSITION = LAST_POSITION + 1


@dataclass(frozen=True)
class Matches:
    """Where one term occurs."""

    forms: Forms
    word_ids: Ids  # sorted
    weights: np.ndarray  # one for each word id
    links: dict[int, int]  # for each document, how many pages link to it with the term
    prefix_links: dict[int, int]  # the same, with a word that starts with it

    @cached_property
    def documents(self) -> Ids:
        linked = np.fromiter([*self.links, *self.prefix_links], np.int64)
        ids = np.sort(np.append(self.word_ids >> POSITION_BITS, linked), kind="stable")
        return np.compress(np.diff(ids, prepend=-1), ids)

    def first_positions(self, documents: Ids) -> Ids:
        """The position of the first match in each document, or `NO_POSITION`."""
        starts = documents << POSITION_BITS
        padded = np.append(self.word_ids, np.iinfo(np.int64).max)
        return np.asarray(np.minimum(padded[padded.searchsorted(starts)] - starts, NO_POSITION))


def find_matches(lookup: Lookup, term: Term, query: Query) -> Matches:
    forms = forms_of(lookup, term, query)
    found = [(lookup.occurrences(forms.of_weight(w)), w) for w in (EXACT, INFLECTED)]
    for prefix in forms.prefixes:
        others = [*forms.of_weight(EXACT, INFLECTED), *(t[0] for t in query.ignored if len(t) == 1)]
        found.append((lookup.occurrences_starting(prefix, but=others), PREFIXED))
    if len(term) > 1:
        starts = lookup.phrase_starts(term)
        found.append((starts if query.by_count else unbroken(lookup, term, starts), EXACT))
    elif not query.by_count:
        halves = hyphenated(lookup, term[0], query.partial)
        found.append((np.fromiter(halves, np.int64), INFLECTED))
        forms = forms._replace(phrases=sorted(set(halves.values())))
    word_ids = np.concatenate([some for some, _ in found])
    weights = np.repeat([weight for _, weight in found], [len(some) for some, _ in found])
    order = np.argsort(word_ids, kind="stable")
    if query.by_count:
        return Matches(forms, word_ids[order], weights[order], {}, {})
    phrases = [phrase for phrase in forms.phrases if len(phrase) <= LONGEST_PHRASE]
    links = lookup.linking_pages([*phrases, *((w,) for w in forms.of_weight(EXACT, INFLECTED))])
    prefix_links = lookup.linking_pages([(word,) for word in forms.of_weight(PREFIXED)])
    return Matches(forms, word_ids[order], weights[order], links, prefix_links)


def count_in(documents: Ids, word_ids: Ids, weights: np.ndarray | None = None) -> np.ndarray:
    """How many of these sorted word ids each document has, or their total weight."""
    starts = word_ids.searchsorted(documents << POSITION_BITS)
    ends = word_ids.searchsorted((documents + 1) << POSITION_BITS)
    if weights is None:
        return ends - starts
    totals = np.append(0, weights.cumsum())
    return np.asarray(totals[ends] - totals[starts])


def passages_holding(lookup: Lookup, part: Verbatim, documents: Ids) -> Ids:
    """The passages of these documents that hold the text just as it was typed."""
    likely = lookup.passages_matching([part.words])
    likely = likely[np.isin(likely >> POSITION_BITS, documents)]
    found = [id_ for id_, text in lookup.texts(likely.tolist()) if part.is_in(text)]
    return np.array(found, np.int64)
