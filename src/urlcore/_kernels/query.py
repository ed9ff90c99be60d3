"""The `drop_params` and `sort_query` options. Fields are moved whole, never re-encoded."""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.parser import Parser, place_parts, run_out_of_memory
    from urlcore._kernels.rules import is_listed
    from urlcore._kernels.spans import Bytes, Flag, Index, compare, copy, find
    from urlcore._kernels.vectors import Indexes

# `parser.numbers` holds three numbers a field: its start, its name's end and its end.


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def sorts_before(text: Bytes, fields: Indexes, a: Index, b: Index) -> Flag:
    return compare(text, fields[a], fields[a + 1], text, fields[b], fields[b + 1]) < 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def merge_fields(
    text: Bytes, fields: Indexes, left: Index, middle: Index, end: Index, to: Index
) -> Index:
    """Merge two sorted runs of `fields` into its stretch at `to`. Ties keep their order."""
    right = middle
    while left < middle or right < end:
        if left == middle or (right < end and sorts_before(text, fields, right, left)):
            taken = right
            right += 3
        else:
            taken = left
            left += 3
        for offset in range(3):
            fields[to + offset] = fields[taken + offset]
        to += 3
    return to


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def sort_fields(text: Bytes, fields: Indexes, size: Index) -> Index:
    """Merge sort between `fields[:size]` and the stretch after it. Return where the result is."""
    source: Index = 0
    run: Index = 3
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
def list_kept_fields(parser: Parser) -> Index:
    """Fill `parser.numbers`. Return how many bytes the fields take, each with one separator."""
    text, end = parser.text, parser.fragment
    parser.numbers.size = 0
    kept: Index = 0
    i = parser.query + 1
    while i < end:
        stop = find(text, i, end, ord("&"))
        name_end = find(text, i, stop, ord("="))
        if i < stop and not is_listed(parser.rules.drop_params, text, i, name_end):
            if not (
                parser.numbers.push(i)
                and parser.numbers.push(name_end)
                and parser.numbers.push(stop)
            ):
                return run_out_of_memory(parser)
            kept += stop - i + 1
        i = stop + 1
    return kept


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_in_order(text: Bytes, fields: Indexes, size: Index) -> Flag:
    field: Index = 3
    while field < size and not sorts_before(text, fields, field, field - 3):
        field += 3
    return field >= size


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def write_fields(parser: Parser, first: Index) -> Index:
    """Make the result a copy of itself whose query is the fields listed from `first` on."""
    text, out, fields = parser.text, parser.edited.data, parser.numbers.data
    size = copy(out, 0, text, parser.start, parser.query)
    for field in range(first, first + parser.numbers.size, 3):
        out[size] = ord("?") if field == first else ord("&")
        size = copy(out, size + 1, text, fields[field], fields[field + 2])
    end = copy(out, size, text, parser.fragment, parser.end)
    place_parts(parser, parser, -parser.start)
    parser.scheme_end -= parser.start
    parser.fragment = size
    parser.end = end
    parser.start = 0
    parser.text = out
    parser.changed = True
    return parser.end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def edit_query(parser: Parser) -> Index:
    kept = list_kept_fields(parser)
    if kept < 0:
        return kept
    size = parser.numbers.size
    unsorted: Flag = parser.rules.sort_query and not is_in_order(
        parser.text, parser.numbers.data, size
    )
    if kept == parser.fragment - parser.query and not unsorted:
        return parser.end
    if not (parser.edited.reserve(parser.end - parser.start) and parser.numbers.reserve(2 * size)):
        return run_out_of_memory(parser)
    first = sort_fields(parser.text, parser.numbers.data, size) if unsorted else 0
    return write_fields(parser, first)
