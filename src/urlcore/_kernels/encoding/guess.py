"""Chooses between UTF-8 and windows-1252 for text that declares no encoding."""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.appending import append_byte, append_span
    from urlcore._kernels.base.spans import Bytes, Flag, Index, skip_many
    from urlcore._kernels.base.utf8 import ASCII_BYTES, utf8_step
    from urlcore._kernels.base.vectors import ByteVector
    from urlcore._kernels.encoding.charsets import UTF_8, WINDOWS_1252
    from urlcore._kernels.encoding.decode import valid_utf8_end
    from urlcore._kernels.encoding.utf8_runs import count_leads


@cython.final
@cython.no_gc
@cython.cclass
class Utf8Tally:
    """Counts the valid and the invalid UTF-8 outside ASCII, in chunks that are cut anywhere."""

    valid: Index
    invalid: Index
    unfinished: ByteVector  # The start of a character that the last chunk cut in two.

    def __init__(self) -> None:
        self.unfinished = ByteVector()
        clear_tally(self)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def clear_tally(tally: Utf8Tally) -> Flag:
    tally.valid = tally.invalid = tally.unfinished.size = 0
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def tally_run(tally: Utf8Tally, data: Bytes, i: Index, end: Index) -> Index:
    """Count from the byte outside ASCII at `i`. Stay there if the chunk ends in its character."""
    stop = valid_utf8_end(data, i, end)
    if stop > i:
        tally.valid += count_leads(data, i, stop)
        return stop
    stop = i - utf8_step(data, i, end)
    if stop == end and 0xC2 <= data[i] <= 0xF4:
        return i
    tally.invalid += 1
    return stop


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def tally_chunk(tally: Utf8Tally, data: Bytes, i: Index, end: Index) -> Flag:
    while tally.unfinished.size and i < end:
        append_byte(tally.unfinished, data[i])
        stop = tally_run(tally, tally.unfinished.data, 0, tally.unfinished.size)
        i += stop != tally.unfinished.size - 1  # A byte that does not fit starts afresh.
        if stop:
            tally.unfinished.size = 0
    i = skip_many(data, i, end, ASCII_BYTES)
    while i < end:
        stop = tally_run(tally, data, i, end)
        if stop == i:
            return append_span(tally.unfinished, data, i, end)
        i = skip_many(data, stop, end, ASCII_BYTES)
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def guessed_charset(tally: Utf8Tally, is_final: Flag) -> Index:
    """UTF-8 if it is all valid, or is more often valid than not. A cut-off end is not counted."""
    all_valid: Flag = not (tally.invalid or (is_final and tally.unfinished.size))
    return UTF_8 if all_valid or tally.valid > tally.invalid else WINDOWS_1252
