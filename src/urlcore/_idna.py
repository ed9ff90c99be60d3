"""What Unicode says about the characters of a host. The kernels ask once for each character.

The mapping comes from the `idna` package, and all else from `unicodedata2`. The interpreter's own
Unicode tables differ between Python versions, so no answer may depend on them.
"""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import idna
import unicodedata2

# Hosts follow Unicode 17, as the URL standard's tests do. These ranges hold what `unicodedata2` 18
# assigns and 17 does not. (17 cannot be used itself: it has no wheel for some Pythons.)
AFTER_UNICODE_17 = """
    558 58B-58C 5C8-5C9 B53-B54 1ADE-1ADF 1AEC-1AF0 208F 209D-209F 20C2-20C4 2E60-2E63 A7DD-A7E2
    AB6C-AB6D 107BB-107BF 10EC9-10ECF 10ED9-10EF9 11B0A 11DF0-11DF1 1246F 12475-1247F 12550-12686
    18CD6-18CDA 18D1F-18D20 18E00-191D2 1B123-1B128 1B168 1CED2-1CEDF 1CEF1-1CEFD 1D127-1D128
    1D1EB-1D1FF 1D250-1D281 1D6A6 1DB00-1DB1C 1DF1F-1DF24 1DF2B-1DFFF 1F1AE 1F6D9 1F7DA-1F7DB
    1F7F1-1F7FF 1FA8B-1FA8D 1FACC 1FADD 1FAEB 1FAF9-1FAFA 2B81E 3D000-3FC3F
"""
TOO_NEW = {
    code
    for bounds in (span.split("-") for span in AFTER_UNICODE_17.split())
    for code in range(int(bounds[0], 16), int(bounds[-1], 16) + 1)
}
# Unicode 18 changed the direction of these Balinese vowel signs, and nothing else that hosts use.
DIRECTIONS_IN_UNICODE_17 = dict.fromkeys("\u1b3a\u1b3c\u1b42", "NSM")

# Hangul composes by arithmetic, so its pairs are not in Unicode's tables.
HANGUL_INITIALS = range(0x1100, 0x1113)
HANGUL_VOWELS_AND_FINALS = [*range(0x1161, 0x1176), *range(0x11A8, 0x11C3)]
# No character from here on is made of two others.
END_OF_COMPOSITES = 0x20000

NON_JOINER = "\u200c"
JOINS_BOTH_WAYS = "\N{ARABIC LETTER BEH}"
TRANSPARENT_MARK = "\N{ARABIC FATHA}"


class Properties(NamedTuple):
    direction: str  # The bidirectional class, such as "L" or "AL".
    combining_class: int
    is_mark: bool
    may_compose_with_next: bool
    may_compose_with_previous: bool


class Joining(NamedTuple):
    """How a character joins its neighbours in a cursive script, such as Arabic."""

    with_next: bool
    with_previous: bool
    is_transparent: bool


def mapping(character: str) -> str | None:
    """What UTS #46 maps a character to, in NFC, or None if no host may hold it."""
    if ord(character) in TOO_NEW or unicodedata2.category(character) == "Cn":
        return None  # Unassigned, whatever a later `idna` says.
    try:
        # `idna` normalises with the interpreter's tables, which may be older and do less.
        return compose(idna.uts46_remap(character, std3_rules=False))
    except idna.IDNAError:
        return None


def compose(text: str) -> str:
    composed: str = unicodedata2.normalize("NFC", text)
    return composed


def properties(character: str) -> Properties:
    starts, continuations = _pieces_of_composites()
    first = unicodedata2.normalize("NFD", character)[0]
    return Properties(
        DIRECTIONS_IN_UNICODE_17.get(character) or unicodedata2.bidirectional(character),
        unicodedata2.combining(character),
        unicodedata2.category(character).startswith("M"),
        first in starts,
        first in continuations,
    )


@cache
def _pieces_of_composites() -> tuple[set[str], set[str]]:
    """The characters that can start a sequence which NFC composes, and those that continue one."""
    starts = set(map(chr, HANGUL_INITIALS))
    continuations = set(map(chr, HANGUL_VOWELS_AND_FINALS))
    for character in filter(unicodedata2.decomposition, map(chr, range(END_OF_COMPOSITES))):
        pieces = unicodedata2.normalize("NFD", character)
        if len(pieces) > 1 and compose(pieces) == character:
            starts.add(pieces[0])
            continuations.update(pieces[1:])
    return starts, continuations


def joining(character: str) -> Joining:
    """`idna` does not publish joining types, so they are read from where it allows a non-joiner."""

    def allows_non_joiner(before: str, after: str) -> bool:
        # `idna` looks the character before it up in the interpreter's tables. All know the mark.
        return idna.valid_contextj(before + TRANSPARENT_MARK + NON_JOINER + after, len(before) + 1)

    with_next = allows_non_joiner(character, JOINS_BOTH_WAYS)
    return Joining(
        with_next,
        allows_non_joiner(JOINS_BOTH_WAYS, character),
        not with_next and allows_non_joiner(JOINS_BOTH_WAYS + character, JOINS_BOTH_WAYS),
    )
