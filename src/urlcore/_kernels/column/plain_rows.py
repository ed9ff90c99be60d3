"""The rows of an Arrow column that are canonical already, for emitters that need their parts.

One scan of the buffer clears many rows of suspect bytes. A tight loop then finds each row's host
and query, and only after that are the rows edited and put. Apart, the searches of several rows
overlap in the processor. In one loop, every mispredicted branch would wait for them.
"""

from urlcore._kernels import _cython as cython
from urlcore._parts import Shape

if not cython.compiled:
    from urlcore._kernels.base.padded import DOUBLE, find_padded
    from urlcore._kernels.base.spans import ByteSet, Flag, Index, url_byte_set
    from urlcore._kernels.base.vectors import Indexes
    from urlcore._kernels.column.batch import Batch
    from urlcore._kernels.column.emitter import Emitter
    from urlcore._kernels.column.reader import Rows, is_padded_row, prefetch_row, row_text, skip_row
    from urlcore._kernels.url.canonical import MAX_URL_SIZE, apply_edits
    from urlcore._kernels.url.escapes import UNRESERVED
    from urlcore._kernels.url.fast_path import (
        find_plain_origin,
        is_plain_fragment,
        place_plain_url,
        plain_bytes,
    )
    from urlcore._kernels.url.state import Parser, run_out_of_memory

ANY_ASCII = cython.declare(ByteSet, url_byte_set(bytes(range(0x80)), UNRESERVED, b""))
NOTED_ROWS = cython.declare(cython.const[Index], 64)


@cython.cclass
class URLEmitter(Emitter):
    """An emitter whose first input is URLs, which it reads in the usual way."""

    reads_only_origin: Flag

    def __init__(self, shape: Shape, needs_query: Flag) -> None:
        Emitter.__init__(self, shape, needs_query)
        self.reads_only_origin = False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def put_plain_rows(self, batch: Batch, row: Index) -> Index:
        return put_located_rows(self, batch, batch.parser, row)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def locate_rows(rows: Rows, row: Index, notes: Indexes, plain: ByteSet, finds_query: Flag) -> Index:
    """Note where each plain row's host, path, query and fragment start. Return the next row."""
    last = min(row + NOTED_ROWS, rows.count)
    note: Index = 0
    while row < last:
        prefetch_row(rows, row)
        data, size = row_text(rows, row)
        # Escaping can triple a row that has only been checked to be ASCII.
        if not (2 <= size <= MAX_URL_SIZE >> 2 and is_padded_row(rows, row, data, size)):
            break
        host, path = find_plain_origin(data, 0, size, True)
        if (path < 0) | ((path == size) & (plain is not ANY_ASCII)):
            break
        fragment = skip_row(rows, row, data, size, plain)
        if fragment < size and not is_plain_fragment(data, fragment, size):
            break
        notes[note], notes[note + 1], notes[note + 3] = host, path, fragment
        notes[note + 2] = find_padded(data, 8, fragment, ord("?"), DOUBLE) if finds_query else size
        note += 4
        row += 1
    return row


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def put_located_rows(emitter: URLEmitter, batch: Batch, parser: Parser, row: Index) -> Index:
    """Put the plain rows from `row` on, and return the next row."""
    if batch.has_bases or not parser.notes.reserve(4 * NOTED_ROWS):
        return row
    # Whatever ASCII follows a canonical origin, the URL is good.
    ignores_rest: Flag = emitter.reads_only_origin and parser.rules.keeps_origin
    edits: Flag = parser.rules.edits and not ignores_rest
    notes = parser.notes.data
    while True:
        first = row
        if ignores_rest:
            end = locate_rows(batch.rows, first, notes, ANY_ASCII, False)
        else:
            end = locate_rows(batch.rows, first, notes, plain_bytes(parser), parser.needs_query)
        for row in range(first, end):
            data, size = row_text(batch.rows, row)
            note = 4 * (row - first)
            if size < notes[note + 3]:  # Another thread has changed the array.
                return row
            parser.text, parser.start, parser.changed, parser.is_padded = data, 0, False, True
            place_plain_url(parser, 0, notes[note], notes[note + 1], size)
            parser.query, parser.fragment = notes[note + 2], notes[note + 3]
            if edits and apply_edits(parser) < 0:
                return row
            if not emitter.put(batch, row):
                run_out_of_memory(parser)
                return row
        row = end
        if end - first < NOTED_ROWS:
            return row
