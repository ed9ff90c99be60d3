"""Turns plain text into search terms. Nothing in a query is syntax."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, takewhile
from typing import NamedTuple

from crawler.index.words import ALONE, GAP, fold, kinds_of, split_words, word_spans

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
    """A part of the query whose punctuation matters, such as `dry-run`, `C++` or a quotation."""

    text: str  # in lower case
    words: Term

    def is_in(self, utf8: bytes) -> bool:
        lower = (
            utf8.lower() if self.text.isascii() else utf8.decode(errors="replace").lower().encode()
        )
        if " " in self.text:
            lower = b" ".join(lower.split())
        wanted = self.text.encode(errors="replace")
        at = lower.find(wanted)
        while at >= 0:
            end = at + len(wanted)
            if not (_splits_a_word(lower, at) or _splits_a_word(lower, end)):
                return True
            at = lower.find(wanted, at + 1)
        return False


class Query(NamedTuple):
    terms: tuple[Term, ...]  # what a page must hold
    partial: bool
    ignored: frozenset[Term]
    #: Whether hits are ranked by count. Each term then matches only as it is, and only in the text.
    by_count: bool
    words: Term = ()  # every word in order, stop words too, but for an opening such as "how do I"
    verbatim: tuple[Verbatim, ...] = ()


def parse_query(text: str, partial: bool, ignore: Iterable[str], by_count: bool) -> Query:
    ignored = _ignored_terms(ignore if isinstance(ignore, str) else " ".join(ignore))
    terms = [term for term in _terms_of(text) if term not in ignored]
    distinct = tuple(dict.fromkeys(terms))
    if by_count:
        return Query(distinct, partial, ignored, by_count)
    needed = tuple(term for term in distinct if term[0] not in STOP_WORDS) or distinct
    opening = list(takewhile(lambda term: term[0] in STOP_WORDS, terms))
    if 1 < len(opening) < len(terms) and opening[0][0] in _QUESTION_WORDS:
        del terms[: len(opening)]
    words = tuple(chain.from_iterable(terms))
    parts = filter(None, (_verbatim(*found.groups()) for found in _CHUNK.finditer(text)))
    kept = [part for part in dict.fromkeys(parts) if not set(part.words).isdisjoint(words)]
    return Query(needed, partial, ignored, by_count, words, tuple(kept[:LONGEST_PHRASE]))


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


def _verbatim(quoted: str | None, bare: str) -> Verbatim | None:
    # The punctuation of a sentence is not part of a name. `open()` becomes `open(`.
    text = " ".join(quoted.split()) if quoted else bare.lstrip('"“(¿¡').rstrip('"”).,;:?!*。、？！')
    words = tuple(split_words(text))
    has_punctuation = GAP in kinds_of(text.replace("'", "").replace("’", ""))
    if words and len(words) <= LONGEST_PHRASE and (quoted or has_punctuation):
        return Verbatim(text.lower(), words)
    return None


def _splits_a_word(utf8: bytes, at: int) -> bool:
    return 0 < at < len(utf8) and utf8[at - 1 : at + 1].isalnum()
