"""Rates documents: BM25 on the text, plus what the title, the links and the word order say."""

import math
import re
from itertools import pairwise

import numpy as np

from crawler.index.entry import EDGE
from crawler.index.search.forms import EXACT, INFLECTED, PREFIXED, first_words
from crawler.index.search.lookup import Document, Ids, Lookup
from crawler.index.search.matches import Matches, count_in
from crawler.index.search.query import LONGEST_PHRASE, STOP_WORDS, Query
from crawler.index.tables import POSITION_BITS
from crawler.index.words import words_in

# Okapi BM25's usual constants: how soon repeats stop counting, and how much length counts against.
_K1, _B = 1.2, 0.75
# The most that each other signal can add. On this scale the text can give 2.2, which is _K1 + 1.
_IN_TITLE = 1.5  # the title holds the query's words
_IS_TITLE = 2.5  # a part of the title holds nothing else
_IN_LINKS = 1.5  # links to the page hold the query's words
_IS_LINK = 2.0  # links to the page hold nothing else
_NEAR = 0.75  # neighbours in the query are close together in the text
_IN_ORDER = 0.5  # the text holds the whole query, word for word
_HALF_AT = 2  # this many linking pages, or matches in the text, earn half of the most
_NEAR_WORDS = 3
_DECIMALS = 9  # so that rounding errors decide no tie, and ratings are the same on any machine

# What stands between a page's own name, its description and the site's name.
_TITLE_SEPARATOR = re.compile(r"\s[-–—|·•»›/:]+\s|:\s|[｜：]")
_LONGEST_TITLE = 300
_PREFIXED_IN_TITLE = INFLECTED


class Relevance:
    """Rates the matching documents. Each array has one value for each of their sorted `ids`."""

    def __init__(
        self,
        lookup: Lookup,
        query: Query,
        found: list[Matches],
        ids: Ids,
        documents: list[Document],
    ) -> None:
        self._lookup, self._query, self._ids, self._documents = lookup, query, ids, documents
        self._size, self._all_words = lookup.size
        counts = [len(each.documents) for each in found]
        rarities = [math.log(1 + (self._size - count + 0.5) / (count + 0.5)) for count in counts]
        self._rarity = sum(rarities)
        self._first_words = first_words(each.forms for each in found)
        #: Each term's matches, and its share of the query. Rare terms have more.
        self.terms = [(m, r / self._rarity) for m, r in zip(found, rarities, strict=True)]

    def ratings(self, verbatim: list[Ids], positions: list[int]) -> list[float]:
        """`verbatim` has the passages that hold each of the query's verbatim parts."""
        length_factor = self._length_factor()
        score, is_linked = np.zeros(len(self._ids)), np.zeros(len(self._ids))
        is_whole = np.zeros((len(self.terms), len(self._ids)), bool)
        for number, (each, share) in enumerate(self.terms):
            count = count_in(self._ids, each.word_ids, each.weights)
            links, prefix_links = self._as_array(each.links), self._as_array(each.prefix_links)
            in_links = np.maximum(_saturated(links), PREFIXED * _saturated(prefix_links))
            score += share * (count * (_K1 + 1) / (count + length_factor) + _IN_LINKS * in_links)
            is_linked += in_links
            is_whole[number] = links + count_in(self._ids, each.word_ids[each.weights > PREFIXED])
        # Few titles need reading, because each is indexed as a link. An index of format 1 has no
        # links, but there a page's text starts with its title.
        if not self._lookup.has_links:
            is_linked = np.less_equal(positions, [len(each.title) for each in self._documents])
        for row in np.flatnonzero(is_linked).tolist():
            title = self._documents[row].title[:_LONGEST_TITLE]
            if not self._first_words.isdisjoint(words_in(title.encode())):
                held, closeness = self._title_match(title)
                score[row] += _IN_TITLE * sum(held) + _IS_TITLE * closeness
                # The start of a word in the title is as good as the whole word in the text.
                is_whole[:, row] |= np.array(held, bool)
        tiers = sum(count_in(self._ids, passages) > 0 for passages in verbatim)
        tiers += is_whole.sum(axis=0) * self._query.partial
        score = self._rarity * (score + self._word_order_score())
        return list(_stacked(score, tiers).round(_DECIMALS).tolist())

    def _length_factor(self) -> np.ndarray:
        """BM25's allowance for length. FTS5's own bm25() would rate passages, not documents."""
        ignored = self._lookup.ignored_words(self._query.ignored)
        average = max(self._all_words - len(ignored), 1) / self._size
        lengths = np.array([each.length for each in self._documents]) - count_in(self._ids, ignored)
        return np.asarray(_K1 * (1 - _B + _B * np.maximum(lengths, 1) / average))

    def _title_match(self, title: str) -> tuple[list[float], float]:
        """The share that each term earns in the title, and how nearly one part is the query."""
        held = [0.0] * len(self.terms)
        closeness = 0.0
        for part in _TITLE_SEPARATOR.split(title):
            words = words_in(part.encode())
            matched = [EXACT if word in self._query.words else 0 for word in words]
            share_held = 0.0
            for number, (each, share) in enumerate(self.terms):
                weights = [w and max(w, _PREFIXED_IN_TITLE) for w in each.forms.weights_in(words)]
                if best := max(weights, default=0):
                    matched = list(map(max, matched, weights))
                    held[number] = max(held[number], share * best)
                    share_held += share * best
            if share_held:
                size = sum(map(_size_in_title, words, matched))
                closeness = max(closeness, share_held * sum(matched) / size)
        return held, closeness

    def _word_order_score(self) -> np.ndarray:
        score, words = np.zeros(len(self._ids)), self._query.words
        for (left, _), (right, _) in pairwise(self.terms):
            reach = _NEAR_WORDS + len(left.forms.term) - 1
            first = right.word_ids.searchsorted(left.word_ids - _NEAR_WORDS)
            is_near = first < right.word_ids.searchsorted(left.word_ids + reach, "right")
            near = count_in(self._ids, left.word_ids[is_near])
            score += _NEAR * _saturated(near) / (len(self.terms) - 1)
        if len(words) <= LONGEST_PHRASE:
            whole_links = self._lookup.linking_pages([(EDGE, *words, EDGE)])
            score += _IS_LINK * _saturated(self._as_array(whole_links))
        if 1 < len(words) <= LONGEST_PHRASE:
            passages = self._lookup.passages_matching([words])
            score += _IN_ORDER * _saturated(count_in(self._ids, passages))
        return score

    def _as_array(self, counts: dict[int, int]) -> np.ndarray:
        """The count of each document, or 0."""
        ids, values = (np.fromiter(each, np.int64) for each in (counts, counts.values()))
        order = ids.argsort()
        return count_in(self._ids, ids[order] << POSITION_BITS, values[order])


def _size_in_title(word: str, weight: float) -> float:
    """Of the words that the query lacks, a stop word counts half, and a section number nothing."""
    if weight:
        return 1
    if word.isdigit():
        return 0
    return 0.5 if word in STOP_WORDS else 1


def _saturated(counts: np.ndarray) -> np.ndarray:
    """From 0 toward 1. The first counts for much, and a hundred still count for more than ten."""
    roots = np.sqrt(counts / _HALF_AT)
    return np.asarray(roots / (roots + 1))


def _stacked(score: np.ndarray, tiers: np.ndarray) -> np.ndarray:
    """Raise each tier's scores above all those of the tiers below it."""
    floor = 0.0
    for tier in sorted(set(tiers.tolist())):
        score[tiers == tier] += floor
        floor = score[tiers == tier].max()
    return score
