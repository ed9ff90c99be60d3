"""Cuts a short stretch out of a document's original text, and marks the query's words in it."""

from typing import NamedTuple

from crawler.index.query import Query
from crawler.index.words import Span, fold, word_spans

WORDS_BEFORE, WORDS_AFTER = 8, 24
_CHARACTERS_BEFORE, _CHARACTERS_AFTER = 100, 300


class Snippet(NamedTuple):
    text: str
    highlights: tuple[Span, ...]


class Excerpt(NamedTuple):
    """The passages around one match: all that a snippet needs, with no further look-up."""

    text: bytes
    match: int  # how many of the text's words come before it
    query: Query

    def snippet(self) -> Snippet:
        text = " ".join(self.text.decode().split())
        spans = word_spans(text)
        start, end = _window(text, spans, min(self.match, len(spans) - 1))
        shown = [span for span in spans if start <= span[0] < end]
        found = _occurrences(text, shown, self.query)
        highlights = tuple((left - start, min(right, end) - start) for left, right in found)
        return Snippet(text[start:end], highlights)


def _window(text: str, spans: list[Span], match: int) -> Span:
    first, last = match - WORDS_BEFORE, match + WORDS_AFTER
    start = spans[first][0] if first > 0 else 0
    end = spans[last][1] if last < len(spans) - 1 else len(text)
    middle = spans[match][0]
    if start < middle - _CHARACTERS_BEFORE:
        start = next(left for left, _ in spans if left >= middle - _CHARACTERS_BEFORE)
    return start, min(end, middle + _CHARACTERS_AFTER)


def _occurrences(text: str, spans: list[Span], query: Query) -> list[Span]:
    """Where the query's terms occur among these words, in order, with overlaps merged."""
    words = tuple(fold(text[start:end]) for start, end in spans)
    found: list[Span] = []
    for first, (start, _) in enumerate(spans):
        for term in query.terms:
            if query.matches(term, words[first : first + len(term)]):
                end = spans[first + len(term) - 1][1]
                if found and start < found[-1][1]:
                    found[-1] = (found[-1][0], max(found[-1][1], end))
                else:
                    found.append((start, end))
    return found
