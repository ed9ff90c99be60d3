"""A hash table from short byte strings to numbers. It is built once, and read without the GIL.

A name that is hashed or looked up lies in padded text.
"""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.memory import words_view
    from urlcore._kernels.base.padded import PADDING
    from urlcore._kernels.base.spans import (
        Bytes,
        Flag,
        Index,
        Word,
        Words,
        compare,
        high_product,
        highest_bit,
        load_word,
        view,
        wrap,
    )
    from urlcore._kernels.base.xxh64 import PRIME_1, PRIME_2, PRIME_3, PRIME_4, PRIME_5

NOT_FOUND = cython.declare(cython.const[Index], -1)
SHORT_NAME = cython.declare(cython.const[Index], 24)  # Its three `name_words` hold all of it.
# An entry has the three `name_words`, then where the name lies in `text`, and its number.
START_WORD = cython.declare(cython.const[Index], 3)
SIZE_WORD = cython.declare(cython.const[Index], 4)
NUMBER_WORD = cython.declare(cython.const[Index], 5)
ENTRY_WORDS = cython.declare(cython.const[Index], 6)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def name_words(data: Bytes, i: Index, end: Index) -> tuple[Word, Word, Word]:
    """A name's first, middle and last eight bytes. Each is the whole of a shorter name."""
    extra = max(end - i - 8, 0)
    half_unused = 4 * max(8 - (end - i), 0)  # C cannot shift by all 64 bits at once.
    used = wrap(~cython.cast(Word, 0)) >> half_unused >> half_unused
    return (
        load_word(data, i, 8) & used,
        load_word(data, i + (extra >> 1), 8) & used,
        load_word(data, i + extra, 8) & used,
    )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def fold_words(a: Word, b: Word) -> Word:
    return wrap(a * b) ^ high_product(a, b)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def hash_name(data: Bytes, i: Index, end: Index, seed: Word) -> Word:
    """A 64-bit hash that has no branch on the length of a name of up to 24 bytes.

    A pickled `Blocklist` holds these hashes, so they must not change.
    """
    seed = wrap(seed + cython.cast(Word, end - i) * PRIME_3)
    if end - i > SHORT_NAME:
        for place in range(i + 8, end - 8, 8):
            seed = fold_words(load_word(data, place, 8) ^ PRIME_1, seed ^ PRIME_2)
    head, middle, tail = name_words(data, i, end)
    front = fold_words(head ^ PRIME_1, seed ^ PRIME_2)
    return fold_words(front ^ PRIME_2, fold_words(middle ^ PRIME_4, tail ^ PRIME_5) ^ PRIME_1)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def table_hash(data: Bytes, i: Index, end: Index) -> Word:
    """Quicker than `hash_name`, but only its upper half is well mixed."""
    if end - i > SHORT_NAME:
        return hash_name(data, i, end, 0)
    head, middle, tail = name_words(data, i, end)
    return wrap(head * PRIME_1 + middle * PRIME_2 + tail * PRIME_4)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def filter_bits(hashed: Word) -> Word:
    one: Word = 1
    return one << (hashed >> 32 & 63) | one << (hashed >> 38 & 63)


@cython.final
@cython.cclass
class NameTable:
    """`numbers` gives each name's number, which is 0 or more."""

    owners: tuple[object, ...]  # What the pointers below point into.
    text: Bytes
    entries: Words
    slots: Bytes  # Four bytes each: 0, or where an entry ends in `entries`.
    last_slot: Index
    shift: Index  # From a hash to its first slot.
    # A Bloom filter with a word for 32 slots. Unlike them, it stays in the processor's cache.
    filter: Words

    def __init__(self, numbers: dict[bytes, int]) -> None:
        # Few slots are taken, so that the first one tried nearly always settles a lookup.
        self.last_slot = (8 << len(numbers).bit_length() if len(numbers) > 64 else 1024) - 1
        self.shift = 63 - highest_bit(self.last_slot)
        text: bytes = b"".join(numbers) + bytes(PADDING)
        entries = bytearray(8 * ENTRY_WORDS * (len(numbers) + 1))
        slots = bytearray(4 * (self.last_slot + 1))
        bloom = bytearray((self.last_slot + 1) // 4)
        self.text, self.entries, self.filter = view(text), words_view(entries), words_view(bloom)
        words = self.entries
        entry: Index = 0
        start: Index = 0
        for name, number in numbers.items():
            end: Index = start + len(name)
            words[entry], words[entry + 1], words[entry + 2] = name_words(self.text, start, end)
            words[entry + START_WORD] = start
            words[entry + SIZE_WORD] = end - start
            words[entry + NUMBER_WORD] = number
            entry += ENTRY_WORDS
            hashed = table_hash(self.text, start, end)
            slot: Index = hashed >> self.shift
            self.filter[slot >> 5] |= filter_bits(hashed)
            while slots[4 * slot : 4 * slot + 4] != b"\0\0\0\0":
                slot = (slot + 1) & self.last_slot
            slots[4 * slot : 4 * slot + 4] = int.to_bytes(entry, 4, "little")
            start = end
        filled: bytes = bytes(slots)
        self.slots = view(filled)
        self.owners = text, entries, filled, bloom


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def look_up_name(table: NameTable, data: Bytes, i: Index, end: Index) -> Index:
    """The number of the name `data[i:end]`, or NOT_FOUND."""
    hashed = table_hash(data, i, end)
    slot: Index = hashed >> table.shift
    if filter_bits(hashed) & ~table.filter[slot >> 5]:
        return NOT_FOUND
    entry: Index = load_word(table.slots, 4 * slot, 4)
    while entry:
        if is_entry_for(table, entry - ENTRY_WORDS, data, i, end):
            return table.entries[entry - ENTRY_WORDS + NUMBER_WORD]
        slot = (slot + 1) & table.last_slot
        entry = load_word(table.slots, 4 * slot, 4)
    return NOT_FOUND


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_entry_for(table: NameTable, entry: Index, data: Bytes, i: Index, end: Index) -> Flag:
    head, middle, tail = name_words(data, i, end)
    words = table.entries
    if (words[entry] ^ head) | (words[entry + 1] ^ middle) | (words[entry + 2] ^ tail):
        return False
    start: Index = words[entry + START_WORD]
    size: Index = words[entry + SIZE_WORD]
    return size == end - i and (
        size <= SHORT_NAME or compare(table.text, start, start + size, data, i, end) == 0
    )
