# The primitives for markup, compiled. markup.py says what each does.

from cpython.mem cimport PyMem_RawCalloc

cdef extern from "simd_markup.h" nogil:
    ctypedef struct markup_stops:
        pass
    ctypedef const markup_stops* Stops "const markup_stops *"

    void markup_stop_at_name(markup_stops*, const char*)
    void markup_stop_at_attribute(markup_stops*, const char*)
    Index skip_markup "markup_skip" (Bytes, Index, Index, Stops)
    Index skip_attributes "markup_skip_attributes" (Bytes, Index, Index)
    Word mark_bits "markup_mark_bits" (Bytes, Index)
    Index skip_spaces "markup_skip_spaces" (Bytes, Index)
    Index skip_spaces_back "markup_skip_spaces_back" (Bytes, Index)
    Index find_far "markup_find_far" (Bytes, Index, Index, Byte)
    Index count_lines "markup_count_lines" (Bytes, Index, Index)

cdef enum:
    VOCABULARY_BITS = 10

ctypedef struct VocabularySlot:
    Word head
    Word tail
    Index meaning
    int length
    int crowded  # Some word that belongs here lies further on.

ctypedef const VocabularySlot* Vocabulary


cdef void* allocate_constant(size_t size) except NULL:
    cdef void* memory = PyMem_RawCalloc(1, size)
    if memory == NULL:
        raise MemoryError
    return memory


cdef Stops stops_at(bytes names, bytes attributes) except NULL:
    cdef markup_stops* stops = <markup_stops*>allocate_constant(sizeof(markup_stops))
    for name in [b"!--", *names.split()]:
        markup_stop_at_name(stops, name)
    for name in attributes.split():
        markup_stop_at_attribute(stops, name)
    return stops


cdef inline Word folded_word(Bytes data, Index i, Index stop, Index end) noexcept nogil:
    """Up to eight bytes of `data[i:stop]`, in lower case. No other byte turns into a letter."""
    cdef Word word = 0
    if i >= stop:
        return 0
    if end - i >= 8:
        word = load_word(data, i, 8) & (~(<Word>0) >> 8 * (8 - min(stop - i, 8)))
    else:
        while stop > i:
            stop -= 1
            word = word << 8 | data[stop]
    return word | (word & <Word>0x4040404040404040) >> 1


cdef inline Word word_tail(Bytes data, Index i, Index stop, Index end) noexcept nogil:
    return folded_word(data, i + 8, stop, end) ^ folded_word(data, i + 16, stop, end)


cdef inline Index word_slot(Word head) noexcept nogil:
    # With this factor, no two of the names in names.py share a slot, which saves time.
    return <Index>(head * <Word>0xC1AFB50DBBE3E963 >> (64 - VOCABULARY_BITS))


cdef Vocabulary vocabulary(dict meanings) except NULL:
    cdef VocabularySlot* slots = <VocabularySlot*>allocate_constant(
        sizeof(VocabularySlot) * ((1 << VOCABULARY_BITS) + len(meanings))
    )
    cdef VocabularySlot slot = VocabularySlot(0, 0, 0, 0, False)
    for word, meaning in meanings.items():
        slot.length = len(word)
        slot.head = folded_word(view(word), 0, slot.length, slot.length)
        slot.tail = word_tail(view(word), 0, slot.length, slot.length)
        slot.meaning = meaning
        at = word_slot(slot.head)
        while slots[at].length:
            slots[at].crowded = True
            at += 1
        slots[at] = slot
    return slots


cdef inline Index look_up(
    Vocabulary slots, Bytes data, Index i, Index stop, Index end
) noexcept nogil:
    """It does not branch on whether the word is known, which the processor could not predict."""
    cdef Word head = folded_word(data, i, stop, end)
    cdef Word tail = word_tail(data, i, stop, end)
    cdef Vocabulary slot = slots + word_slot(head)
    cdef Word differs
    while True:
        differs = (slot.head ^ head) | (slot.tail ^ tail) | <Word>(slot.length ^ (stop - i))
        if not (slot.crowded and differs):
            return slot.meaning & -<Index>(differs == 0)
        slot += 1


cdef (Index, Index) read_any_word(
    Vocabulary slots, Bytes data, Index i, Index end, ByteSet inside
) noexcept nogil:
    cdef Index stop = skip(data, i, end, inside)
    return stop, look_up(slots, data, i, stop, end)


cdef inline (Index, Index) read_word(
    Vocabulary slots, Bytes data, Index i, Index end, ByteSet inside
) noexcept nogil:
    """A word of under eight letters takes no loop."""
    if end - i < 8:
        return read_any_word(slots, data, i, end, inside)
    cdef Word head = load_word(data, i, 8)
    cdef Word stops = ~head & <Word>0x4040404040404040 | <Word>1 << 62
    cdef Index stop = i + (lowest_bit(stops) >> 3)
    head = (head | <Word>0x2020202020202020) & (stops ^ (stops - 1)) >> 7
    cdef Vocabulary slot = slots + word_slot(head)
    if has(inside, data[stop]) or (slot.crowded and slot.head != head):
        return read_any_word(slots, data, i, end, inside)
    return stop, slot.meaning & -<Index>(slot.head == head)
