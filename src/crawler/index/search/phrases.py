"""Finds words that must stand together: a run of Han and kana, or the halves of `co-working`.

The index does not record punctuation, so this reads the passages that may match.
"""

import re
from collections.abc import Iterator
from functools import cache, reduce
from itertools import combinations, pairwise

import numpy as np

from crawler.index.search.lookup import Ids, Lookup
from crawler.index.search.query import Term, plain_hyphens
from crawler.index.tables import POSITION_BITS
from crawler.index.words import GAP, fold, kinds_of, word_spans, words_in

#: Han text may be spaced or wrapped inside a word. Punctuation or an empty line ends a phrase.
PHRASE_BREAK = re.compile(r"\S|\n\s*\n")

_HYPHEN_AND_WORD = re.compile(r"-([^\W_]+)")
_LONGEST_SPLIT, _MOST_CUTS = 30, 3
_SHORTEST_PREFIX = 2
# Kana spell sounds, and any short stretch of them is on most pages. So they are cut only between
# stretches that are long enough to be words.
_HIRAGANA, _KATAKANA = "[ぁ-ゖ]", "[ァ-ヺー]"
_INSIDE_KANA = re.compile(
    "|".join(f"(?<={k})(?={k})(?!(?<={k}{{3}}){k}{{3}})" for k in (_HIRAGANA, _KATAKANA))
)


def hyphenated(lookup: Lookup, word: str, partial: bool) -> dict[int, Term]:
    """Where a text spells `word` with a hyphen inside: the word id, and the two halves."""
    splits = [(word[:at], word[at:]) for at in range(1, min(len(word), _LONGEST_SPLIT))]
    as_prefix = [split for split in splits if partial and len(split[1]) > _SHORTEST_PREFIX]
    beginnings = tuple(rest for _, rest in as_prefix)
    found: dict[int, Term] = {}
    for id_, utf8 in lookup.texts(lookup.passages_matching(splits, as_prefix).tolist()):
        for match in _HYPHEN_AND_WORD.finditer(text := plain_hyphens(utf8.decode())):
            second, at = fold(match[1]), match.start()
            may_fit = word.endswith(second) or second.startswith(beginnings)
            if may_fit and kinds_of(text[at - 1 : at]).strip(GAP):
                *earlier, first = words_in(text[:at].encode()) or [""]
                is_begun = (first, word[len(first) :]) in as_prefix
                if (first, second) in splits or (is_begun and (first + second).startswith(word)):
                    found[id_ + len(earlier)] = first, second
    return found


def pieces(lookup: Lookup, run: Term) -> list[Term]:
    """Cut a run of Han and kana into the fewest pieces that some page has all of, or give none."""

    @cache
    def documents(piece: Term) -> Ids:
        if len(piece) > 2 and not len(documents(piece[:-1])):
            return documents(piece[:-1])
        return np.unique(lookup.passages_matching([piece]) >> POSITION_BITS)

    def merit(pieces: list[Term]) -> tuple[int, int]:
        pages = len(reduce(np.intersect1d, map(documents, pieces)))
        return pages and min(map(len, pieces)), pages

    for cuts in range(1, _MOST_CUTS + 1) if len(run) <= _LONGEST_SPLIT else ():
        ways = (way for way in _ways_to_cut(run, cuts) if all(len(documents(p)) for p in way))
        if (best := max(ways, key=merit, default=None)) and any(merit(best)):
            return best
    return []


def _ways_to_cut(run: Term, cuts: int) -> Iterator[list[Term]]:
    """Each has a piece of two characters or more. A lone hiragana is a particle, and is dropped."""
    inside = {found.start() for found in _INSIDE_KANA.finditer("".join(w[0] for w in run))}
    for edges in combinations([at for at in range(1, len(run)) if at not in inside], cuts):
        way = [run[start:end] for start, end in pairwise((0, *edges, len(run)))]
        if max(map(len, way)) > 1:
            yield [piece for piece in way if not re.fullmatch(_HIRAGANA, "".join(piece))]


def unbroken(lookup: Lookup, term: Term, starts: Ids) -> Ids:
    """The occurrences of a Han phrase that have no break inside them."""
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
