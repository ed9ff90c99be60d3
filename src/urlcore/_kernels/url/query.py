"""Drops and sorts the fields of a query. Fields are moved whole, never re-encoded.

The result that is edited is padded.
"""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.padded import DOUBLE, NARROW, WIDE, copy_padded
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
    from urlcore._kernels.url.name_guide import MAY_BE_LISTED, guess_name
    from urlcore._kernels.url.names import Names, is_listed
    from urlcore._kernels.url.rules import MERGE_SESSION, Rules
    from urlcore._kernels.url.state import FAILED, Parser, move_to_front, run_out_of_memory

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
def is_field_listed(parser: Parser, names: Names, text: Bytes, i: Index, end: Index) -> Flag:
    number = guess_name(names.guide, text, i, end)[0]
    return number >= 0 or (number == MAY_BE_LISTED and has_listed_name(parser, names, i, end))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_dropped(parser: Parser, rules: Rules, text: Bytes, i: Index, end: Index) -> Flag:
    if i == end:
        return rules.tidies_query
    if is_field_listed(parser, rules.drop_params, text, i, end):
        return True
    if merges(parser, MERGE_SESSION) and is_session_field(text, i, end):
        return True
    return rules.has_keep_params and not is_field_listed(parser, rules.keep_params, text, i, end)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def list_kept_fields(parser: Parser, rules: Rules) -> Index:
    """Fill `parser.numbers`. If they are the query's first fields, in order, return their end.

    Otherwise return 0, or FAILED.
    """
    text, end = parser.text, parser.fragment
    parser.numbers.size = 0
    intact = parser.query
    i = parser.query + 1
    window = i - WIDE
    ampersands: Word = 0
    while i <= end:
        stop, window, ampersands = next_field_end(text, end, window, ampersands)
        if not is_dropped(parser, rules, text, i, stop):
            if not parser.numbers.reserve(parser.numbers.size + 2):
                return run_out_of_memory(parser)
            has_moved = insert_field(parser, i, stop)
            intact = stop if (i == intact + 1) & (not has_moved) else 0
        i = stop + 1
    return FAILED if parser.fatal else intact


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def write_fields(parser: Parser, first: Index) -> Index:
    """Make the result a copy of itself whose query is the fields listed from `first` on."""
    text, out, fields = parser.text, spare_buffer(parser), parser.numbers.data
    size = copy_padded(out, 0, text, parser.start, parser.query, DOUBLE)
    for field in range(first, first + parser.numbers.size, 2):
        out[size] = ord("?") if field == first else ord("&")
        size = copy_padded(out, size + 1, text, fields[field], fields[field + 1], WIDE)
    end = copy_padded(out, size, text, parser.fragment, parser.end, NARROW)
    move_to_front(parser, parser.start)
    parser.fragment = size
    parser.end = end
    parser.text, parser.start, parser.changed = out, 0, True
    return end


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def edit_query(parser: Parser) -> Index:
    """Tracking fields usually come last, and then the result is only cut short."""
    intact = list_kept_fields(parser, parser.rules)
    size = parser.numbers.size
    merging: Flag = parser.rules.sort_query and size > FIRST_RUN
    if intact < 0:
        return FAILED
    if intact and not merging and (parser.fragment == parser.end or intact == parser.fragment):
        parser.changed |= intact < parser.fragment
        parser.end -= parser.fragment - intact
        parser.fragment = intact
        return parser.end
    if not (reserve_spare(parser, parser.end - parser.start) and parser.numbers.reserve(2 * size)):
        return run_out_of_memory(parser)
    first = sort_fields(parser.text, parser.numbers.data, size) if merging else 0
    return write_fields(parser, first)
