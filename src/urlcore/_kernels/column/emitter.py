"""The one loop over a column's rows: parse a row, and hand it to an emitter.

Each public function has an `Emitter`, which says what to keep of a parsed URL. The loop does the
rest, without the GIL.
"""

from typing import Any

from urlcore._kernels import _cython as cython
from urlcore._parts import Shape

if not cython.compiled:
    from urlcore._kernels.base.memory import buffer_view, words_view
    from urlcore._kernels.base.spans import Flag, Index
    from urlcore._kernels.base.vectors import ByteVector, IndexVector
    from urlcore._kernels.bridge.inputs import forget_base, set_base
    from urlcore._kernels.bridge.parser_pool import release_parser
    from urlcore._kernels.column.batch import BAD_ROW, GOOD_ROW, Batch, batch_error, parse_row
    from urlcore._kernels.column.lists import Lists
    from urlcore._kernels.column.reader import Rows, prefetch_row
    from urlcore._kernels.column.sizes import is_long_row
    from urlcore._kernels.column.writer import Texts
    from urlcore._kernels.url.state import run_out_of_memory

# After this many rows that the shortcut did not take, the gaps between tries double.
SHORTCUT_TRIES = cython.declare(cython.const[Index], 4)


@cython.cclass
class Emitter:
    """Does not change once it is made, so threads share it. Most override only `put`."""

    result_shape: Any
    record: Any  # The shape's, at hand for single calls.
    types: tuple[Any, ...]  # The type of each column that it gives, unless it gives numbers.
    width: Index  # How many those are.
    cuts_by_bytes: Flag  # The first input's rows may be of any size, as pages are.
    needs_query: Flag
    gives_ascii: Flag
    made_by: Any  # A function and its arguments. A pickled Polars query makes it again with them.

    def __init__(self, shape: Shape, needs_query: Flag) -> None:
        self.result_shape = shape
        self.record = shape.record
        self.types = shape.column_types()
        self.width = len(self.types)
        self.cuts_by_bytes = False
        self.needs_query = needs_query
        self.gives_ascii = True
        self.made_by = type(self), (shape, needs_query)

    def __reduce__(self) -> Any:
        return self.made_by

    def shape(self) -> Shape:
        return self.result_shape  # type: ignore[no-any-return]

    def column_types(self) -> tuple[Any, ...]:
        return self.types

    def has_long_rows(self) -> bool:
        return self.cuts_by_bytes

    def texts(self, batch: Batch) -> list[Any]:
        """`Texts` or `Lists` for each column of the result."""
        self.take_inputs(batch)
        batch.columns = [new_column(self, batch, kind) for kind in self.types]
        if isinstance(batch.columns[0], Texts):
            batch.column = batch.columns[0]
        self.take_columns(batch)
        run_batch(self, batch)
        return batch.columns

    def write_numbers(self, batch: Batch, values: object, missing: object) -> None:
        """Fill the batch's rows of a whole column's array, and clear those rows in `missing`."""
        self.take_inputs(batch)
        if self.result_shape.numbers == "bool":
            batch.flags = buffer_view(values)
        else:
            batch.words = words_view(values)
        batch.missing = buffer_view(missing)
        batch.pending = IndexVector()
        if not batch.pending.reserve(batch.count):
            raise MemoryError
        run_batch(self, batch)

    @cython.cfunc
    def take_inputs(self, batch: Batch) -> Flag:
        batch.rows, base = batch.inputs
        if isinstance(base, Rows):
            batch.bases = base
            batch.last_base = ByteVector()
            batch.has_bases = forget_base(batch.parser)
            return True
        return set_base(batch.parser, base)

    @cython.cfunc
    def take_columns(self, batch: Batch) -> Flag:
        """Called when `batch.columns` has been made."""
        return True

    @cython.cfunc
    def error(self, batch: Batch, row: Index) -> Any:
        """The exception for the row that stopped the batch."""
        return batch_error(batch, row)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-2)
    def read(self, batch: Batch, row: Index) -> Index:
        return parse_row(batch, row)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def put(self, batch: Batch, row: Index) -> Flag:
        """Keep what is wanted of a good row. False means that memory ran out."""
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def put_bad(self, batch: Batch, row: Index) -> Flag:
        """False stops the batch with an error."""
        return not batch.parser.rules.raises

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def put_plain_rows(self, batch: Batch, row: Index) -> Index:
        """A shortcut: put the rows from `row` on that need no parsing, and return the next."""
        return row

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def finish(self, batch: Batch) -> Flag:
        return True


@cython.cfunc
def new_column(emitter: Emitter, batch: Batch, kind: Any) -> Any:
    if isinstance(kind, str):
        return Texts(batch.rows, emitter.gives_ascii)
    return Lists(batch.count, 1 if kind.record is None else len(kind.record._fields))


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def run_rows(emitter: Emitter, batch: Batch) -> Index:
    """Return the row that stopped the batch, or else the number of rows."""
    row: Index = 0
    misses: Index = 0
    while row < batch.count:
        # Where the shortcut takes no rows, trying it on each would only add to their cost.
        if misses < SHORTCUT_TRIES or misses & (misses - 1) == 0:
            start = row
            row = emitter.put_plain_rows(batch, row)
            misses = 0 if row > start else misses
            if row == batch.count:
                break
        prefetch_row(batch.rows, row)
        status = emitter.read(batch, row)
        if status == GOOD_ROW and not emitter.put(batch, row):
            run_out_of_memory(batch.parser)
            return row
        if status == BAD_ROW and (batch.parser.fatal or not emitter.put_bad(batch, row)):
            return row
        if status != GOOD_ROW and batch.notes_missing:
            batch.missing[batch.first + row] = True
        misses += 1
        row += 1
    emitter.finish(batch)
    return row


@cython.cfunc
def run_batch(emitter: Emitter, batch: Batch) -> Flag:
    batch.parser.needs_query |= emitter.needs_query
    if batch.count == 1 and not (emitter.cuts_by_bytes and is_long_row(batch.rows)):
        row = run_rows(emitter, batch)
    else:
        with cython.nogil:
            row = run_rows(emitter, batch)
    if row < batch.count:
        raise emitter.error(batch, row)
    release_parser(batch.parser)
    return True
