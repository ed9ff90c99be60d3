"""Finds where each term of a query occurs: in the text of pages, and in the links to them."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from crawler.index.search.forms import EXACT, INFLECTED, PREFIXED, Forms, forms_of
from crawler.index.search.lookup import Ids, Lookup
from crawler.index.search.query import LONGEST_PHRASE, Query, Term, Verbatim
from crawler.index.tables import LAST_POSITION, POSITION_BITS
from crawler.index.words import word_spans

#: Han text may be spaced or wrapped inside a word. Punctuation or an empty line ends a phrase.
PHRASE_BREAK = re.compile(r"\S|\n\s*\n")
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
        in_text = self.word_ids >> POSITION_BITS
        return np.union1d(in_text[np.diff(in_text, prepend=-1) != 0], linked)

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
    whole: list[Term] = [(word,) for word in forms.of_weight(EXACT, INFLECTED)]
    if len(term) > 1:
        starts = lookup.phrase_starts(term)
        found.append((starts if query.by_count else _unbroken(lookup, term, starts), EXACT))
        whole += [term] if len(term) <= LONGEST_PHRASE else []
    word_ids = np.concatenate([some for some, _ in found])
    weights = np.repeat([weight for _, weight in found], [len(some) for some, _ in found])
    order = np.argsort(word_ids, kind="stable")
    if query.by_count:
        return Matches(forms, word_ids[order], weights[order], {}, {})
    links = lookup.linking_pages(whole)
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
    likely = lookup.passages_matching(part.words)
    likely = likely[np.isin(likely >> POSITION_BITS, documents)]
    found = [id_ for id_, text in lookup.texts(likely.tolist()) if part.is_in(text)]
    return np.array(found, np.int64)


def _unbroken(lookup: Lookup, term: Term, starts: Ids) -> Ids:
    """The occurrences of a Han phrase that have no break inside them.

    The index does not record punctuation, so this reads the passages.
    """
    if not len(starts):
        return starts
    ids = lookup.passages_of(np.unique(starts >> POSITION_BITS).tolist())
    firsts, lasts = (ids.searchsorted(starts + n, "right") - 1 for n in (0, len(term) - 1))
    written, breaks = "".join(term).encode(), []
    # Each group is the occurrences that start in one passage.
    edges = [0, *(np.flatnonzero(np.diff(firsts)) + 1).tolist(), len(starts)]
    groups = [(firsts[i], lasts[j - 1] + 1, j - i) for i, j in pairwise(edges)]
    texts = dict(lookup.texts({id_ for i, j, _ in groups for id_ in ids[i:j].tolist()}))
    for first, end, count in groups:
        if end == first + 1 and texts[ids[first]].count(written) == count:
            continue
        text = b"".join(texts[id_] for id_ in ids[first:end]).decode()
        for word_id, (left, right) in enumerate(pairwise(word_spans(text)), int(ids[first]) + 1):
            if left[1] < right[0] and PHRASE_BREAK.search(text[left[1] : right[0]]):
                breaks.append(word_id)
    ordered = np.unique(np.array(breaks, np.int64))
    inside = ordered.searchsorted(starts + len(term)) - ordered.searchsorted(starts, "right")
    return np.compress(inside == 0, starts)
