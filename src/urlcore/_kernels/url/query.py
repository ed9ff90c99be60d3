"""Drops and sorts the fields of a query. Fields are moved whole, never re-encoded.

The result that is edited is padded.
"""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.padded import NARROW, WIDE, copy_padded
    from urlcore._kernels.base.spans import (
        Bytes,
        Flag,
        Index,
        Word,
    )
    from urlcore._kernels.base.vectors import Indexes
    from urlcore._kernels.url.decoding import decode_field_name, find_name_end, next_field_end
    from urlcore._kernels.url.edits import reserve_spare, spare_buffer
    from urlcore._kernels.url.merge import is_session_field, merges
    from urlcore._kernels.url.rules import MERGE_SESSION, Names, is_listed, may_be_listed
    from urlcore._kernels.url.state import FAILED, Parser, place_parts, run_out_of_memory

# `parser.numbers` holds each field's start and end. Runs of 16 fields are sorted by insertion.
FIRST_RUN = cython.declare(cython.const[Index], 2 * 16)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def sorts_before(text: Bytes, a: Index, a_end: Index, b: Index, b_end: Index) -> Flag:
    """Compare two fields, neither of them empty, by name."""
    if text[a] != text[b] and text[a] != ord("=") and text[b] != ord("="):
        return text[a] < text[b]
    while a < a_end and b < b_end and text[a] == text[b] and text[a] != ord("="):
        a += 1
        b += 1
    if b == b_end or text[b] == ord("="):
        return False
    return a == a_end or text[a] == ord("=") or text[a] < text[b]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def insert_field(parser: Parser, start: Index, end: Index) -> Flag:
    """Add a field, for which there is room, to the last run. Return whether it moved up."""
    fields = parser.numbers.data
    at = last = parser.numbers.size
    run = last & -FIRST_RUN if parser.rules.sort_query else last
    while at > run and sorts_before(parser.text, start, end, fields[at - 2], fields[at - 1]):
        fields[at], fields[at + 1] = fields[at - 2], fields[at - 1]
        at -= 2
    fields[at], fields[at + 1] = start, end
    parser.numbers.size += 2
    return at < last


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def merge_fields(
    text: Bytes, fields: Indexes, left: Index, middle: Index, end: Index, to: Index
) -> Index:
    """Merge two sorted runs of `fields` into its stretch at `to`. Ties keep their order."""
    right = middle
    while left < middle or right < end:
        if left == middle or (
            right < end
            and sorts_before(text, fields[right], fields[right + 1], fields[left], fields[left + 1])
        ):
            fields[to], fields[to + 1] = fields[right], fields[right + 1]
            right += 2
        else:
            fields[to], fields[to + 1] = fields[left], fields[left + 1]
            left += 2
        to += 2
    return to


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def sort_fields(text: Bytes, fields: Indexes, size: Index) -> Index:
    """Merge runs between `fields[:size]` and the stretch after it. Return where the result is."""
    source: Index = 0
    run = FIRST_RUN
    while run < size:
        left, end, to = source, source + size, size - source
        while left < end:
            stop = min(left + 2 * run, end)
            to = merge_fields(text, fields, left, min(left + run, end), stop, to)
            left = stop
        source = size - source
        run *= 2
    return source


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def has_listed_name(parser: Parser, names: Names, i: Index, end: Index) -> Flag:
    """A name matches as it is decoded, and also as the URL spells it."""
    end, is_encoded = find_name_end(parser.text, i, end)
    if is_listed(names, parser.text, i, end):
        return True
    if not is_encoded:
        return False
    if not decode_field_name(parser.decoded, parser.text, i, end):
        return run_out_of_memory(parser) >= 0
    return is_listed(names, parser.decoded.data, 0, parser.decoded.size)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_field_listed(parser: Parser, names: Names, i: Index, end: Index) -> Flag:
    return may_be_listed(names, parser.text[i]) and has_listed_name(parser, names, i, end)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_dropped(parser: Parser, i: Index, end: Index) -> Flag:
    if i == end:
        return parser.rules.tidies_query
    if merges(parser, MERGE_SESSION) and is_session_field(parser.text, i, end):
        return True
    if is_field_listed(parser, parser.rules.drop_params, i, end):
        return True
    return parser.rules.has_keep_params and not is_field_listed(
        parser, parser.rules.keep_params, i, end
    )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def list_kept_fields(parser: Parser) -> Index:
    """Fill `parser.numbers`. Return 1 if a field was dropped or moved, and 0 if none was."""
    text, end = parser.text, parser.fragment
    parser.numbers.size = 0
    edited: Index = 0
    i = parser.query + 1
    window = i - WIDE
    ampersands: Word = 0
    while i <= end:
        stop, window, ampersands = next_field_end(text, end, window, ampersands)
        if is_dropped(parser, i, stop):
            edited = 1
        elif parser.numbers.reserve(parser.numbers.size + 2):
            edited |= insert_field(parser, i, stop)
        else:
            return run_out_of_memory(parser)
        i = stop + 1
    return FAILED if parser.fatal else edited


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def write_fields(parser: Parser, first: Index) -> Index:
    """Make the result a copy of itself whose query is the fields listed from `first` on."""
    text, out, fields = parser.text, spare_buffer(parser), parser.numbers.data
    size = copy_padded(out, 0, text, parser.start, parser.query, WIDE)
    for field in range(first, first + parser.numbers.size, 2):
        out[size] = ord("?") if field == first else ord("&")
        size = copy_padded(out, size + 1, text, fields[field], fields[field + 1], WIDE)
    end = copy_padded(out, size, text, parser.fragment, parser.end, NARROW)
    place_parts(parser, parser, -parser.start)
    parser.scheme_end -= parser.start
    parser.fragment = size
    parser.end = end
    parser.text, parser.start, parser.changed = out, 0, True
    return end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def edit_query(parser: Parser) -> Index:
    edited = list_kept_fields(parser)
    size = parser.numbers.size
    merging: Flag = parser.rules.sort_query and size > FIRST_RUN
    if edited < 0 or not (edited or merging):
        return edited
    if not (reserve_spare(parser, parser.end - parser.start) and parser.numbers.reserve(2 * size)):
        return run_out_of_memory(parser)
    first = sort_fields(parser.text, parser.numbers.data, size) if merging else 0
    return write_fields(parser, first)
