"""Cuts a short stretch out of a document's original text, and marks the query's words in it."""

from collections.abc import Iterator
from functools import partial
from itertools import compress, count, pairwise

from crawler.index.hits import Excerpt, Snippet
from crawler.index.search.forms import Forms, first_words
from crawler.index.search.lookup import Ids, Lookup
from crawler.index.search.matches import NO_POSITION, Matches
from crawler.index.search.phrases import PHRASE_BREAK
from crawler.index.tables import POSITION_BITS
from crawler.index.words import Span, word_spans, words_in

_WORDS_BEFORE, WORDS_AFTER = 8, 24
_CHARACTERS_BEFORE, _CHARACTERS_AFTER = 100, 300


class Highlighter:
    def __init__(self, terms: list[Forms], runs_may_break: bool) -> None:
        """With `runs_may_break`, a run of Han and kana matches across punctuation too."""
        self.terms, self.runs_may_break = terms, runs_may_break
        self.first_words = first_words(terms)

    def find(self, text: str, spans: list[Span]) -> Iterator[tuple[int, int, int]]:
        """For each match among the words at `spans`: its first and last word, and its term."""
        stretch = text[spans[0][0] : spans[-1][1]] if spans else ""
        words = tuple(words_in(stretch.encode()))
        for first in compress(count(), map(self.first_words.__contains__, words)):
            word = words[first]
            for number, forms in enumerate(self.terms):
                if word in forms.weights:
                    yield first, first, number
                for phrase in forms.phrases:
                    end = first + len(phrase)
                    if word == phrase[0] and words[first:end] == phrase:
                        gaps = (text[a[1] : b[0]] for a, b in pairwise(spans[first:end]))
                        is_run = len(forms.term) > 1 and not self.runs_may_break
                        if not (is_run and any(map(PHRASE_BREAK.search, gaps))):
                            yield first, end - 1, number

    def snippet(self, text: str, spans: list[Span], match: int) -> Snippet:
        """The text around word number `match`. `spans` are all the words of `text`."""
        if not spans:
            return "", ()
        start, end = _window(text, spans, max(min(match, len(spans) - 1), 0))
        spans = [span for span in spans if start <= span[0] < end]
        highlights: list[Span] = []
        for first, last, _ in self.find(text, spans):
            left, right = spans[first][0] - start, min(spans[last][1], end) - start
            if highlights and left < highlights[-1][1]:
                left, earlier = highlights.pop()
                right = max(right, earlier)
            highlights.append((left, right))
        return text[start:end], tuple(highlights)


def around_rarest_term(lookup: Lookup, documents: Ids, found: list[Matches]) -> dict[int, Excerpt]:
    """For each document, the text around the first match of the rarest term that it holds."""
    if not len(documents):
        return {}
    highlighter = Highlighter([each.forms for each in found], runs_may_break=True)
    excerpts: dict[int, Excerpt] = {}
    for each in sorted(found, key=lambda each: len(each.documents)):
        positions = each.first_positions(documents).tolist()
        for id_, at in zip(documents.tolist(), positions, strict=True):
            if at != NO_POSITION and id_ not in excerpts:
                base = id_ << POSITION_BITS
                first, last = base + max(at - _WORDS_BEFORE, 1), base + at + WORDS_AFTER
                start, text = lookup.text_between(first, last)
                excerpts[id_] = partial(_around, highlighter, text, base + at - start)
    return excerpts


def collapsed(utf8: bytes) -> str:
    """The text with each run of white space as one space."""
    return " ".join(utf8.decode(errors="replace").split())


def _around(highlighter: Highlighter, utf8: bytes, match: int) -> Snippet:
    text = collapsed(utf8)
    return highlighter.snippet(text, word_spans(text), match)


def _window(text: str, spans: list[Span], match: int) -> Span:
    first, last = match - _WORDS_BEFORE, match + WORDS_AFTER
    start = spans[first][0] if first > 0 else 0
    end = spans[last][1] if last < len(spans) - 1 else len(text)
    middle = spans[match][0]
    if start < middle - _CHARACTERS_BEFORE:
        start = next(left for left, _ in spans if left >= middle - _CHARACTERS_BEFORE)
    return start, min(end, middle + _CHARACTERS_AFTER)
