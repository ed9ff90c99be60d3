"""Chooses a hit's snippet: the sentence that holds most of the query, rather than a menu."""

import math
import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from crawler.index.hits import Excerpt, Snippet
from crawler.index.search.forms import EXACT, INFLECTED, Forms
from crawler.index.search.lookup import Ids, Lookup
from crawler.index.search.matches import Matches
from crawler.index.search.query import STOP_WORDS, Query
from crawler.index.search.snippets import WORDS_AFTER, Highlighter, collapsed
from crawler.index.tables import POSITION_BITS
from crawler.index.words import Span, word_spans, words_in

_BLOCK_END, _LINE_END = re.compile(rb"(\n\s*\n)"), re.compile(rb"(\n)")
# A dot after a digit, a dot or a space more likely belongs to a section number or to code.
_SENTENCE_END = re.compile(r"\.(?<![0-9. ]\.)(?!\S)|!(?!\S)|\?(?!\S)|。|！|？|।|؟".encode())
_FEWEST_WORDS = 4
_MOST_AFTER = 300  # characters after the sentence
# Factors on a rating. Text that is not a sentence still reads like one if it has stop words.
_CUT = 0.9  # for a sentence whose start is in the passage before
_NOT_PROSE, _EACH_STOP_WORD, _MOST_STOP_WORDS = 0.4, 0.1, 3
_BEST_NOT_PROSE = _NOT_PROSE + _EACH_STOP_WORD * _MOST_STOP_WORDS
# Text that this many other pages also have is a menu, a banner or a footer.
_SHARED_BY, _SHARED = 2, 0.2


def best_sentences(
    lookup: Lookup,
    documents: Ids,
    samples: Ids,
    query: Query,
    terms: list[tuple[Matches, float]],
    verbatim: list[Ids],
) -> dict[int, Excerpt]:
    """For each document with any text, a few passages and the means to choose its snippet.

    `samples` are other documents that match. Text that several of them have is avoided.
    """
    ids = lookup.passages_of(np.union1d(documents, samples).tolist() if len(documents) else [])
    if not len(ids):
        return {}
    # A passage ends where the next one starts, or else with its document.
    limits = ((ids >> POSITION_BITS) + 1) << POSITION_BITS
    ends = np.minimum(np.append(ids[1:], limits[-1]), limits)
    held = np.zeros(len(ids))
    for each, share in terms:
        for word_ids in each.word_ids, each.word_ids[each.weights >= INFLECTED]:
            held += share * (word_ids.searchsorted(ids) < word_ids.searchsorted(ends))
    for passages in verbatim:
        held += 2 * np.isin(ids, passages)
    texts: dict[int, list[bytes]] = {}
    for id_, text in lookup.texts(_promising(ids, held)):
        text.decode()  # damage must show now, since a snippet is made outside the transaction
        texts.setdefault(id_ >> POSITION_BITS, []).append(text)
    chooser = _Chooser(query, terms, [texts[id_] for id_ in samples.tolist() if id_ in texts])
    return {document: partial(chooser.snippet, some) for document, some in texts.items()}


def _promising(ids: Ids, held: np.ndarray) -> Iterator[int]:
    """Of each document's passages that hold the most, the first three and the middle one.

    The start of a page says best what it is about, but a long menu may fill all of it.
    """
    starts = np.flatnonzero(np.diff(ids >> POSITION_BITS, prepend=-1))
    most = np.repeat(np.maximum.reduceat(held, starts), np.diff(starts, append=len(ids)))
    best: dict[int, list[int]] = {}
    for id_ in ids[held == most].tolist():
        best.setdefault(id_ >> POSITION_BITS, []).append(id_)
    for some in best.values():
        yield from some[:3]
        if len(some) > 3:
            yield some[max(len(some) // 2, 3)]


class _Sentence(NamedTuple):
    text: bytes
    after: bytes  # what a snippet may go on into
    block: bytes = b""
    is_finished: bool = False
    is_cut: bool = False


class _Chooser:
    """Makes the snippets of one search."""

    def __init__(
        self, query: Query, terms: list[tuple[Matches, float]], samples: list[list[bytes]]
    ) -> None:
        self._verbatim, self._samples = query.verbatim, samples
        self._terms = [(each.forms, share) for each, share in terms]
        self._highlighter = Highlighter([each.forms for each, _ in terms], runs_may_break=False)
        self._first_words = self._highlighter.first_words

    def snippet(self, texts: list[bytes]) -> Snippet:
        best = self._best_sentence(texts)
        size = len(collapsed(best.text))
        text = collapsed(best.text + best.after)[: size + _MOST_AFTER]
        spans = word_spans(text)
        match = self._best_start(text, [span for span in spans if span[0] < size])
        return self._highlighter.snippet(text, spans, match)

    def _best_sentence(self, texts: list[bytes]) -> _Sentence:
        best, most = _Sentence(b"", texts[0]), 0.0
        for sentence in self._sentences(texts):
            if not sentence.is_finished and most >= _BEST_NOT_PROSE:
                break
            rating = self._rate(sentence) * (_CUT if sentence.is_cut else 1)
            if rating > most and self._is_shared(sentence.block.strip(), texts):
                rating *= _SHARED
            if rating > most:
                best, most = sentence, rating
                if math.isclose(most, 1):
                    break
        return best

    def _sentences(self, texts: list[bytes]) -> Iterator[_Sentence]:
        """Those of the blocks that may match: first the finished ones, then the other lines."""
        unfinished = []
        for text in texts:
            parts = _blocks(text)
            for number in range(0, len(parts), 2):
                if self._first_words.isdisjoint(words_in(block := parts[number])):
                    continue
                start = 0
                for found in _SENTENCE_END.finditer(block):
                    end, is_cut = found.end(), number + start == 0 and text.startswith(b" ")
                    yield _Sentence(block[start:end], block[end:], block, True, is_cut)
                    start = end
                if block[start:].strip():
                    unfinished.append((block[start:], parts, number))
        for line, parts, number in unfinished:
            yield _Sentence(line, b"".join(parts[number + 1 :]), parts[number])

    def _rate(self, sentence: _Sentence) -> float:
        """From 0 to 1. Text that does not read like a sentence is marked down."""
        words = words_in(sentence.text)
        held = 0.0
        if candidates := self._first_words.intersection(words):
            for forms, share in self._terms:
                held += share * _weight(forms, words, candidates)
        if held and self._verbatim:
            parts_held = sum(part.is_in(sentence.text) for part in self._verbatim)
            held *= (1 + 3 * parts_held / len(self._verbatim)) / 4
        if not held or (sentence.is_finished and len(words) >= _FEWEST_WORDS):
            return held
        stop_words = min(len(STOP_WORDS.intersection(words)), _MOST_STOP_WORDS)
        return held * (_NOT_PROSE + _EACH_STOP_WORD * stop_words)

    def _is_shared(self, block: bytes, own: list[bytes]) -> bool:
        others = (texts for texts in self._samples if texts is not own)
        return sum(any(block in text for text in texts) for texts in others) >= _SHARED_BY

    def _best_start(self, text: str, spans: list[Span]) -> int:
        """The first match after which a snippet has room for the largest share of the query."""
        matches = list(self._highlighter.find(text, spans))

        def share(row: int) -> float:
            end = matches[row][0] + WORDS_AFTER
            near = {number for at, _, number in matches[row : row + WORDS_AFTER] if at <= end}
            return sum(self._terms[number][1] for number in sorted(near))

        return matches[max(range(len(matches)), key=share)][0] if matches else 0


def _weight(forms: Forms, words: list[str], candidates: set[str]) -> float:
    """Of the term's best match among `words`. In a snippet, an inflection is as good as any."""
    best = max(forms.weights_in(words)) if forms.phrases else 0.0
    for word in forms.weights.keys() & candidates:
        best = max(best, forms.weights[word])
    return EXACT if best == INFLECTED else best


def _blocks(text: bytes) -> list[bytes]:
    """Each paragraph, and what parts it from the next. With no empty line, each line is one."""
    parts = _BLOCK_END.split(text)
    return parts if len(parts) > 1 else _LINE_END.split(text)
