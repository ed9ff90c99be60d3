"""The indexed words that count as a query word: its spellings, inflections and continuations.

The index holds words as they were written, so that counting stays exact. Inflections are therefore
found at query time, by stemming the few indexed words that begin like the query word.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, product
from typing import NamedTuple

from snowballstemmer import stemmer

from crawler.index.search.lookup import Lookup
from crawler.index.search.query import Query, Term

#: The weight of a word as it was typed, in another inflection, and as the start of a longer word.
EXACT, INFLECTED, PREFIXED = 1.0, 0.75, 0.25

_LIGATURES = {"oe": "œ", "ae": "æ"}
_SPELLED_OUT = str.maketrans({ligature: pair for pair, ligature in _LIGATURES.items()})
_PAIR = re.compile(f"({'|'.join(_LIGATURES)})")
_MOST_SPELLINGS = 16
_SHORTEST_ROOT = 2


class Forms(NamedTuple):
    """A term, and the words and phrases that count as it."""

    term: Term
    weights: dict[str, float]  # of each word
    prefixes: Sequence[str] = ()  # what the words of weight `PREFIXED` start with
    phrases: Sequence[Term] = ()

    def weights_in(self, words: list[str]) -> list[float]:
        """The weight of each of these neighbouring words as a match, or 0."""
        weights = [self.weights.get(word, 0) for word in words]
        for phrase in self.phrases:
            for at in range(len(words)):
                if words[at] == phrase[0] and tuple(words[at : at + len(phrase)]) == phrase:
                    weights[at : at + len(phrase)] = [EXACT] * len(phrase)
        return weights

    def of_weight(self, *weights: float) -> list[str]:
        return [word for word, weight in self.weights.items() if weight in weights]


def first_words(terms: Iterable[Forms]) -> set[str]:
    """The words that a match of any of these terms can start with."""
    words = ((*forms.weights, *(phrase[0] for phrase in forms.phrases)) for forms in terms)
    return set(chain.from_iterable(words))


def forms_of(lookup: Lookup, term: Term, query: Query) -> Forms:
    if len(term) > 1:
        return Forms(term, {}, phrases=[term])
    own = list(term) if query.by_count else _spellings(term[0])
    prefixes = own if query.partial else []
    weights = dict.fromkeys(chain.from_iterable(map(lookup.words_starting, prefixes)), PREFIXED)
    if not query.by_count:
        weights |= dict.fromkeys(_inflections(lookup, term[0]), INFLECTED)
        weights |= {a + b: INFLECTED for a, b in query.hyphenated if term[0] in (a, b)}
    if not (query.by_count and query.partial):
        weights |= dict.fromkeys(own, EXACT)
    weights = {word: weight for word, weight in weights.items() if (word,) not in query.ignored}
    return Forms(term, weights, prefixes)


def _spellings(text: str) -> list[str]:
    """`text` itself, and `text` with `œ` or `æ` spelled out or written as one letter."""
    pieces = _PAIR.split(text.translate(_SPELLED_OUT))
    choices = [(piece, _LIGATURES[piece]) if piece in _LIGATURES else (piece,) for piece in pieces]
    return list(dict.fromkeys([text, *map("".join, islice(product(*choices), _MOST_SPELLINGS))]))


def _inflections(lookup: Lookup, word: str) -> Iterator[str]:
    """The indexed words with the same stem as `word`."""
    english = stemmer("english")  # a new one each time, as it is not thread-safe
    english.maxCacheSize = 0  # PyStemmer's cache only costs time here.
    stem_of = english.stemWord
    stem = stem_of(word.translate(_SPELLED_OUT))
    # The stemmer may write a stem's last letter itself: hoping, copy and ability give hope, copi
    # and abil. Every form starts with the rest.
    root = stem[:-1] if stem.endswith(("e", "i", "l", "y")) else stem
    for start in _spellings(root) if len(root) >= _SHORTEST_ROOT else ():
        for other in lookup.words_starting(start):
            if stem_of(other.translate(_SPELLED_OUT)) == stem:
                yield other
