"""A first look at a query field's name, which settles most fields without finding its end.

Two bytes rule out most names that are not wanted. For the rest, a few more bytes pick the one
listed name that is likely, and two words are compared with it. Any other field needs a full lookup.
"""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.memory import words_view
    from urlcore._kernels.base.spans import Bytes, Index, Word, Words, load_word, view, wrap
    from urlcore._kernels.base.xxh64 import PRIME_1

# What `guess_name` gives in place of a name's number.
NOT_LISTED = cython.declare(cython.const[Index], -1)
MAY_BE_LISTED = cython.declare(cython.const[Index], -2)
# A guess is two words of text, a mask for each, the text's size and the name's number.
GUESS_WORDS = cython.declare(cython.const[Index], 8)
GUESS_COUNT = cython.declare(cython.const[Index], 256)


@cython.final
@cython.cclass
class NameGuide:
    """`numbers` has how each wanted field starts: a decoded name and `=`, or a prefix."""

    owners: tuple[object, ...]  # What the pointers below point into.
    key_sizes: Bytes  # For each two ASCII bytes: 0, or how many bytes pick the guess.
    guesses: Words

    def __init__(self, numbers: dict[bytes, int]) -> None:
        sizes: bytes = list_key_sizes(list(numbers))
        guesses = bytearray(8 * GUESS_WORDS * GUESS_COUNT)
        self.key_sizes, self.guesses = view(sizes), words_view(guesses)
        self.owners = sizes, guesses
        for start, number in numbers.items():
            # With these bytes, a name is not the same when it is spelled and when it is decoded.
            is_literal = len(start.translate(None, b"%+&")) == len(start)
            if is_literal and 0 < len(start) <= 16 and b"=" not in start[: len(start) - 1]:
                add_guess(self, start, number)


@cython.cfunc
def list_key_sizes(starts: list[bytes]) -> bytes:
    """Where several names start with the same two bytes, the shortest sets the size."""
    sizes = bytearray([b"" in starts]) * 0x8000
    for start in [b"%", b"+", *sorted(filter(None, starts), key=len, reverse=True)]:
        size = min(len(start), 8)
        # The second byte may be escaped. After a name of one byte, the field may end.
        if len(start.removesuffix(b"=")) <= 1:
            sizes[start[0] :: 256] = bytearray([size]) * 128
        else:
            for second in (start[1] & 0x7F, ord("%"), ord("+")):
                sizes[second << 8 | start[0]] = size
    return bytes(sizes)


@cython.cfunc
def add_guess(guide: NameGuide, start: bytes, number: Index) -> Index:
    text: bytes = start.ljust(16, b"\0") + (b"\xff" * len(start)).ljust(16, b"\0")
    head = load_word(view(text), 0, 8)
    guess = guess_place(head, max(guide.key_sizes[head & 0x7F7F], 1))
    for place in range(4):
        guide.guesses[guess + place] = load_word(view(text), 8 * place, 8)
    guide.guesses[guess + 4] = len(start)
    guide.guesses[guess + 5] = number
    return guess


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def guess_place(head: Word, key_size: Index) -> Index:
    key = wrap(head << (64 - 8 * key_size))
    return GUESS_WORDS * (wrap(key * PRIME_1) >> 56)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def guess_name(guide: NameGuide, text: Bytes, i: Index, end: Index) -> tuple[Index, Index]:
    """For the field in padded, canonical `text[i:end]`: its number, and where its start ends."""
    head = load_word(text, i, 8)
    key_size = guide.key_sizes[head & 0x7F7F]
    if not key_size:
        return NOT_LISTED, i
    words, guess = guide.guesses, guess_place(head, key_size)
    differences = (head ^ words[guess]) & words[guess + 2]
    differences |= (load_word(text, i + 8, 8) ^ words[guess + 1]) & words[guess + 3]
    size: Index = words[guess + 4]
    if differences or not 0 < size <= end - i:
        return MAY_BE_LISTED, i
    return cython.cast(Index, words[guess + 5]), i + size
