"""A cell for each row of a result, and the Arrow offsets, views and validity made from them."""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.spans import Buffer, Bytes, Flag, Index, copy, store_word
    from urlcore._kernels.base.vectors import IndexVector

# A row's cell holds its size, and above that a bit if it is null or lies in `Texts.text`. With
# neither, it is the input row as given, which has not been copied.
SIZE_BITS = cython.declare(cython.const[Index], 0xFF_FFFF_FFFF)
IN_TEXT = cython.declare(cython.const[Index], 0x100_0000_0000)
NULL_CELL = cython.declare(cython.const[Index], 0x200_0000_0000)
NULL_PLACE = cython.declare(cython.const[Index], 41)
# A view's offset has 31 bits, so a longer run of memory is seen through a window at each GiB.
VIEW_WINDOW_BITS = 30
WINDOW_BITS = cython.declare(Index, VIEW_WINDOW_BITS)


@cython.cfunc
def null_cells(count: Index) -> IndexVector:
    cells = IndexVector()
    if not cells.reserve(count):
        raise MemoryError
    cells.size = count
    data = cells.data
    for row in range(count):
        data[row] = NULL_CELL
    return cells


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def write_offsets(
    cells: IndexVector, out: Buffer, width: Index, first: Index, position: Index
) -> Index:
    """The cells are rows `first` and on of an array, and start at `position` in its data."""
    if width == 8:
        return write_offsets_of(cells, out, 8, first, position)
    return write_offsets_of(cells, out, 4, first, position)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def write_offsets_of(
    cells: IndexVector, out: Buffer, width: Index, first: Index, position: Index
) -> Index:
    """Compiled once for each width."""
    sizes, row_count = cells.data, cells.size
    if first == 0:
        store_word(out, 0, width, 0)
    for row in range(row_count):
        position += sizes[row] & SIZE_BITS
        store_word(out, width * (first + row + 1), width, position)
    return position


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def write_views(
    cells: IndexVector, out: Buffer, first: Index, data: Bytes, position: Index
) -> Index:
    sizes, row_count = cells.data, cells.size
    for row in range(row_count):
        at, size = 16 * (first + row), sizes[row] & SIZE_BITS
        store_word(out, at, 4, size)
        if size <= 12:
            store_word(out, at + 4, 4, 0)
            store_word(out, at + 8, 8, 0)
            copy(out, at + 4, data, position, position + size)
        else:
            copy(out, at + 4, data, position, position + 4)
            store_word(out, at + 8, 4, position >> WINDOW_BITS)
            store_word(out, at + 12, 4, position & ((1 << WINDOW_BITS) - 1))
        position += size
    return position


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def write_validity(cells: IndexVector, bits: Buffer, first: Index, has_nulls: Flag) -> Index:
    """Write each byte of the bitmap whose eight rows are all among these."""
    data = cells.data
    for place in range((first + 7) >> 3, (first + cells.size) >> 3):
        nulls: Index = 0
        if has_nulls:
            for bit in range(8):
                nulls |= data[8 * place + bit - first] >> NULL_PLACE << bit
        bits[place] = nulls ^ 255
    return 0


@cython.cfunc
def write_validity_edges(cells: IndexVector, bits: Buffer, first: Index) -> Flag:
    """Write the other rows' bits. They share bytes with other batches, so this needs the GIL."""
    end = first + cells.size
    head_end = min((first + 7) & -8, end)
    for row in range(first, head_end):
        write_validity_bit(bits, row, cells.data[row - first])
    for row in range(max(end & -8, head_end), end):
        write_validity_bit(bits, row, cells.data[row - first])
    return True


@cython.cfunc
@cython.inline
def write_validity_bit(bits: Buffer, row: Index, cell: Index) -> Flag:
    if cell == NULL_CELL:
        bits[row >> 3] &= 255 ^ (1 << (row & 7))
    else:
        bits[row >> 3] |= 1 << (row & 7)
    return True
