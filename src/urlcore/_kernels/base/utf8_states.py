"""Checks UTF-8 a byte at a time, with no branch. https://encoding.spec.whatwg.org/#utf-8-decoder

Each byte has a word with six bits for each state, which hold the next state. A state is the place
of its own six bits. The state 0 means that the text is not valid, and nothing leads out of it.
"""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.memory import words_view
    from urlcore._kernels.base.spans import Index, Word, Words

BETWEEN_CHARACTERS = cython.declare(cython.const[Word], 6)


@cython.cfunc
def utf8_transitions() -> bytearray:
    between, one_left, two_left, three_left, after_e0, after_ed, after_f0, after_f4 = range(
        6, 54, 6
    )
    table = bytearray(8 * 256)
    words = words_view(table)
    for state, lowest, highest, following in [
        (between, 0x00, 0x7F, between),
        (between, 0xC2, 0xDF, one_left),
        (between, 0xE0, 0xE0, after_e0),
        (between, 0xE1, 0xEC, two_left),
        (between, 0xED, 0xED, after_ed),
        (between, 0xEE, 0xEF, two_left),
        (between, 0xF0, 0xF0, after_f0),
        (between, 0xF1, 0xF3, three_left),
        (between, 0xF4, 0xF4, after_f4),
        (one_left, 0x80, 0xBF, between),
        (two_left, 0x80, 0xBF, one_left),
        (three_left, 0x80, 0xBF, two_left),
        (after_e0, 0xA0, 0xBF, one_left),
        (after_ed, 0x80, 0x9F, one_left),
        (after_f0, 0x90, 0xBF, two_left),
        (after_f4, 0x80, 0x8F, two_left),
    ]:
        bits: Word = following << state
        for byte in range(lowest, highest + 1):
            words[byte] |= bits
    return table


UTF8_TABLE = utf8_transitions()
UTF8_TRANSITIONS = cython.declare(Words, words_view(UTF8_TABLE))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def next_utf8_state(state: Word, byte: Index) -> Word:
    return UTF8_TRANSITIONS[byte] >> state & 63
