"""Turns plain text into search terms. Nothing in a query is syntax."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, pairwise, takewhile
from typing import NamedTuple

from crawler.index.words import (
    ALONE,
    GAP,
    LETTER,
    MARK,
    composed,
    fold,
    has_accent,
    kinds_of,
    split_words,
    word_spans,
)

#: One word, or a run of Han and kana characters that must stand together.
Term = tuple[str, ...]

# English words that say little about a page's subject. A page need not hold them.
_STOP_WORDS = """a about am an and are as at be by can could did do does for from how i in into is
    it me my of on or s should that the there this to was we were what when where which who why will
    with would you your"""
STOP_WORDS = frozenset(_STOP_WORDS.split())
_QUESTION_WORDS = {"how", "what", "when", "where", "which", "who", "why", "can", "should"}
#: A longer query is not looked for as a phrase. FTS5 takes quadratic time over repeated words.
LONGEST_PHRASE = 12

_CHUNK = re.compile(r'["“]([^"“”]+)["”]|(\S+)')


class Verbatim(NamedTuple):
    """A part of the query whose spelling matters: `dry-run`, `C++`, `thé` or a quotation."""

    text: str  # as `_comparable` gives it
    words: Term

    def is_in(self, utf8: bytes) -> bool:
        if utf8.isascii() and not self.text.isascii():
            return False
        text = _comparable(utf8.decode(errors="replace"))
        if " " in self.text:
            text = " ".join(text.split())
        at = text.find(self.text)
        while at >= 0 and (_splits_a_word(text, at) or _splits_a_word(text, at + len(self.text))):
            at = text.find(self.text, at + 1)
        return at >= 0


class Query(NamedTuple):
    terms: tuple[Term, ...]  # what a page must hold
    partial: bool
    ignored: frozenset[Term]
    #: Whether hits are ranked by count. Each term then matches only as it is, and only in the text.
    by_count: bool
    words: Term = ()  # every word in order, stop words too, but for an opening such as "how do I"
    verbatim: tuple[Verbatim, ...] = ()
    hyphenated: tuple[Term, ...] = ()  # each two words with a hyphen between them


def parse_query(text: str, partial: bool, ignore: Iterable[str], by_count: bool) -> Query:
    ignored = _ignored_terms(ignore if isinstance(ignore, str) else " ".join(ignore))
    terms = [term for term in _terms_of(text) if term not in ignored]
    distinct = tuple(dict.fromkeys(terms))
    if by_count:
        return Query(distinct, partial, ignored, by_count)
    accented = _accented_words(text)
    stop_words = {(word,) for word in STOP_WORDS} - {each.words for each in accented}
    needed = tuple(term for term in distinct if term not in stop_words) or distinct
    opening = list(takewhile(stop_words.__contains__, terms))
    if 1 < len(opening) < len(terms) and opening[0][0] in _QUESTION_WORDS:
        del terms[: len(opening)]
    words = tuple(chain.from_iterable(terms))
    parts = [*filter(None, (_punctuated(*each.groups()) for each in _CHUNK.finditer(text)))]
    verbatim = [part for part in dict.fromkeys(parts + accented) if set(part.words) & set(words)]
    pairs = tuple(
        (fold(text[a:b]), fold(text[c:d]))
        for (a, b), (c, d) in pairwise(word_spans(text))
        if plain_hyphens(text[b:c]) == "-"
    )
    return Query(needed, partial, ignored, by_count, words, tuple(verbatim[:LONGEST_PHRASE]), pairs)


def plain_hyphens(text: str) -> str:
    return text.replace("\N{HYPHEN}", "-").replace("\N{NON-BREAKING HYPHEN}", "-")


def _terms_of(text: str) -> list[Term]:
    kinds = kinds_of(text)
    terms: list[list[str]] = []
    phrase_end = None
    for start, end in word_spans(text):
        alone = kinds[start] == ALONE
        if not (alone and start == phrase_end):
            terms.append([])
        terms[-1].append(fold(text[start:end]))
        phrase_end = end if alone else None
    return list(map(tuple, terms))


@lru_cache(maxsize=8)
def _ignored_terms(text: str) -> frozenset[Term]:
    return frozenset(_terms_of(text))


def _accented_words(text: str) -> list[Verbatim]:
    words = (text[start:end] for start, end in word_spans(text))
    return [Verbatim(_comparable(word), (fold(word),)) for word in words if has_accent(word)]


def _punctuated(quoted: str | None, bare: str) -> Verbatim | None:
    # The punctuation of a sentence is not part of a name. `open()` becomes `open(`.
    text = " ".join(quoted.split()) if quoted else bare.lstrip('"“(¿¡').rstrip('"”).,;:?!*。、？！')
    words = tuple(split_words(text))
    has_punctuation = GAP in kinds_of(text.replace("'", "").replace("’", ""))
    if words and len(words) <= LONGEST_PHRASE and (quoted or has_punctuation):
        return Verbatim(_comparable(text), words)
    return None


def _comparable(text: str) -> str:
    """In lower case, and with each accent joined to its letter."""
    return composed(text.lower())


def _splits_a_word(text: str, at: int) -> bool:
    return at > 0 and kinds_of(text[at - 1 : at + 1]) in (LETTER + LETTER, LETTER + MARK)
