# A batch of input rows, read in place. reader.py says what each function does.
# The layouts are those of https://arrow.apache.org/docs/format/Columnar.html

from cpython.pycapsule cimport PyCapsule_GetPointer

# The start of the struct in https://arrow.apache.org/docs/format/CDataInterface.html
cdef struct ExportedArray:
    int64_t length
    int64_t null_count
    int64_t offset
    int64_t n_buffers
    int64_t n_children
    Bytes* buffers

# Each Arrow layout goes by the width of its entries.
cdef enum Layout:
    OBJECT_LIST = 0
    NARROW_OFFSETS = 4
    WIDE_OFFSETS = 8
    STRING_VIEWS = 16

# `skip_row` scans up to this many bytes at once. Among views, it looks this many rows on.
cdef enum:
    ROWS_AHEAD = 48
    BYTES_AHEAD = 16384

cdef enum:
    PREFETCH_DISTANCE = 12


@cython.final
cdef class Rows:
    cdef Layout layout
    cdef readonly Index count

    cdef list values
    cdef Flag has_bytes
    cdef ByteVector encoded  # The UTF-8 of the last row read that is a `str` and not ASCII.
    cdef Index encoded_row

    cdef object array  # What keeps the memory alive.
    cdef Flag is_binary
    cdef Index first  # Where the rows start in the array's buffers.
    cdef Bytes validity
    cdef Bytes entries  # Offsets or views.
    cdef Bytes data  # What offsets point into.
    cdef Index data_size
    cdef Bytes* buffers  # What views point into.
    cdef Bytes buffer_sizes
    cdef Index buffer_count

    # The addresses at which `skip_row` last started, stopped, and would have had to end.
    cdef ByteSet scan_set
    cdef size_t scan_start
    cdef size_t scan_stop
    cdef size_t scan_end


@cython.final
cdef class ArrowChunk:
    cdef Rows whole
    cdef Index count

    def __init__(self, array, Layout width, Flag is_binary):
        cdef Rows rows = Rows.__new__(Rows)
        rows.layout, rows.is_binary = width, is_binary
        rows.data = view(b"")
        if width == STRING_VIEWS:
            open_views(rows, array)
        else:
            open_offsets(rows, array)
        self.count = 0 if rows.entries == NULL else len(array)
        self.whole = rows

    def rows(self, Index first, Index count):
        cdef Rows whole = self.whole, rows = Rows.__new__(Rows)
        if not 0 <= first <= first + count <= self.count:
            raise IndexError("the rows lie outside the array")
        rows.layout, rows.array, rows.is_binary = whole.layout, whole.array, whole.is_binary
        rows.buffers, rows.buffer_sizes = whole.buffers, whole.buffer_sizes
        rows.buffer_count = whole.buffer_count
        rows.validity, rows.entries = whole.validity, whole.entries
        rows.data, rows.data_size = whole.data, whole.data_size
        rows.first, rows.count, rows.encoded_row = whole.first + first, count, -1
        return rows


cdef int open_offsets(Rows rows, array) except -1:
    rows.array, rows.first = array, array.offset
    validity, entries, data = array.buffers()
    if validity is not None:
        rows.validity = memory_of(validity, PyBUF_SIMPLE)
    if entries is not None:
        rows.entries = memory_of(entries, PyBUF_SIMPLE)
    if data is not None and data.size:
        rows.data, rows.data_size = memory_of(data, PyBUF_SIMPLE), data.size
    return 0


cdef int open_views(Rows rows, array) except -1:
    # Each slice of an array has all of its thousands of buffers. `array.buffers()` would make a
    # Python object for every one, and the C interface does not.
    rows.array = array.__arrow_c_array__()[1]
    cdef ExportedArray* exported = <ExportedArray*>PyCapsule_GetPointer(rows.array, "arrow_array")
    rows.first = exported.offset
    rows.validity, rows.entries = exported.buffers[0], exported.buffers[1]
    rows.buffers, rows.buffer_count = exported.buffers + 2, exported.n_buffers - 3
    rows.buffer_sizes = exported.buffers[exported.n_buffers - 1]
    return 0


cpdef Rows object_rows(list values, Index start=0, Index end=-1):
    cdef Rows rows = Rows.__new__(Rows)
    cdef Index row, longest = 0
    cdef PyObject* value
    cdef Flag are_ascii = True
    rows.values = []  # Filled while each row is in the cache anyway. No Python code runs meanwhile.
    for row in range(start, len(values) if end < 0 else min(end, len(values))):
        value = item_at(values, row)
        are_ascii &= is_exact_text(value) and is_compact_ascii(value)
        rows.values.append(<object>value)
    rows.count, rows.encoded_row = len(rows.values), -1
    for row in range(0 if are_ascii else rows.count):
        value = item_at(rows.values, row)
        if not is_exact_text(value):
            rows.values[row] = prepared_value(rows.values[row])
            value = item_at(rows.values, row)
            rows.has_bytes |= is_exact_bytes(value)
        if is_exact_text(value) and not is_compact_ascii(value):
            longest = max(longest, text_length(value), 1)
    if longest:  # With room made now, reading a row cannot fail.
        rows.encoded = ByteVector()
        if not rows.encoded.reserve(4 * longest):
            raise MemoryError
    return rows


cdef Rows packed_rows(ByteVector text, IndexVector offsets, ByteVector validity):
    cdef Rows rows = Rows.__new__(Rows)
    rows.layout = WIDE_OFFSETS if sizeof(Index) == 8 else NARROW_OFFSETS
    rows.array, rows.count, rows.encoded_row = (text, offsets, validity), offsets.size - 1, -1
    rows.validity, rows.entries = validity.data, <Bytes>offsets.data
    rows.data, rows.data_size, rows.is_binary = text.data, text.size, True
    return rows


cdef (Bytes, Index) encoded_text(Rows rows, Index row, PyObject* value) noexcept nogil:
    if row != rows.encoded_row:
        encode_object(rows.encoded, value, 0, text_length(value), False)
        rows.encoded_row = row
        rows.scan_stop = 0  # What was scanned at this address is gone.
    return rows.encoded.data, rows.encoded.size


cdef inline (Bytes, Index) object_text(Rows rows, Index row) noexcept nogil:
    cdef PyObject* value = list_item(<PyObject*>rows.values, row)
    if is_exact_text(value):
        if is_compact_ascii(value):
            return <Bytes>text_data(value), text_length(value)
        return encoded_text(rows, row, value)
    if is_exact_bytes(value):
        return <Bytes>bytes_data(value), bytes_length(value)
    return <Bytes>NULL, (ABSENT if value == <PyObject*>None else NOT_TEXT)


cdef inline Flag may_hold_surrogates(Rows rows, Index row) noexcept nogil:
    return row == rows.encoded_row


cdef inline Index narrow_entry(Bytes entries, Index place) noexcept nogil:
    cdef int32_t entry
    memcpy(&entry, entries + 4 * place, 4)
    return entry


cdef inline Index wide_entry(Bytes entries, Index place) noexcept nogil:
    cdef int64_t entry
    memcpy(&entry, entries + 8 * place, 8)
    return entry


cdef inline Index offset_entry(Bytes entries, Index place, Layout layout) noexcept nogil:
    return wide_entry(entries, place) if layout == WIDE_OFFSETS else narrow_entry(entries, place)


cdef inline Flag is_null_entry(Bytes validity, Index place) noexcept nogil:
    return not (validity[place >> 3] >> (place & 7)) & 1


cdef inline (Bytes, Index) checked_text(
    Bytes data, Index size, Index start, Index end
) noexcept nogil:
    # Arrow does not check offsets when it reads a file or takes an array from another library.
    if 0 <= start <= end <= size:
        return data + start, end - start
    return data, NOT_TEXT


cdef inline (Bytes, Index) viewed_text(Rows rows, Bytes entry) noexcept nogil:
    cdef Index size = narrow_entry(entry, 0)
    if size <= 12:
        return checked_text(entry + 4, 12, 0, size)
    cdef Index place = narrow_entry(entry, 2)
    cdef Index start = narrow_entry(entry, 3)
    if not 0 <= place < rows.buffer_count:
        return entry, NOT_TEXT
    return checked_text(
        rows.buffers[place], wide_entry(rows.buffer_sizes, place), start, start + size
    )


cdef inline (Bytes, Index) row_text(Rows rows, Index row) noexcept nogil:
    cdef Index start, end
    if rows.layout == OBJECT_LIST:
        return object_text(rows, row)
    row += rows.first
    if rows.validity != NULL and is_null_entry(rows.validity, row):
        return rows.data, ABSENT
    if rows.layout == STRING_VIEWS:
        return viewed_text(rows, rows.entries + 16 * row)
    start = offset_entry(rows.entries, row, rows.layout)
    end = offset_entry(rows.entries, row + 1, rows.layout)
    return checked_text(rows.data, rows.data_size, start, end)


cdef inline Flag holds_objects(Rows rows) noexcept nogil:
    return rows.layout == OBJECT_LIST


cdef inline Flag is_binary_row(Rows rows, Index row) noexcept nogil:
    if rows.layout == OBJECT_LIST:
        return is_exact_bytes(item_at(rows.values, row))
    return rows.is_binary


cdef inline Index stored_size(ArrowChunk chunk, Index row) noexcept:
    cdef Bytes entries = chunk.whole.entries
    cdef Layout layout = chunk.whole.layout
    row += chunk.whole.first
    if layout == STRING_VIEWS:
        return narrow_entry(entries, 4 * row)
    return <size_t>offset_entry(entries, row + 1, layout) - offset_entry(entries, row, layout)


cdef inline Flag is_padded_row(Rows rows, Index row, Bytes data, Index size) noexcept nogil:
    cdef Bytes entry
    cdef Index place
    if rows.layout == OBJECT_LIST:
        return row == rows.encoded_row
    if rows.layout != STRING_VIEWS:
        return rows.data + rows.data_size - data >= size + PADDING
    if size <= 12:
        return False
    entry = rows.entries + 16 * (rows.first + row)
    place = narrow_entry(entry, 2)
    return 0 <= place < rows.buffer_count and (
        <size_t>data >= <size_t>rows.buffers[place]
        and <size_t>data + size + PADDING
        <= <size_t>rows.buffers[place] + wide_entry(rows.buffer_sizes, place)
    )


cdef void prefetch_scattered_row(Rows rows, Index row) noexcept nogil:
    if rows.layout == OBJECT_LIST:
        prefetch_text(<Bytes>item_at(rows.values, row))
    else:
        prefetch_text(viewed_text(rows, rows.entries + 16 * (rows.first + row))[0])


cdef inline void prefetch_row(Rows rows, Index row) noexcept nogil:
    if rows.layout == OBJECT_LIST or rows.layout == STRING_VIEWS:
        prefetch_scattered_row(rows, min(row + PREFETCH_DISTANCE, rows.count - 1))


cdef inline Flag share_a_buffer(Rows rows, Index row, Index other) noexcept nogil:
    cdef Bytes a = rows.entries + 16 * (rows.first + row)
    cdef Bytes b = rows.entries + 16 * (rows.first + other)
    cdef Flag are_long = min(narrow_entry(a, 0), narrow_entry(b, 0)) > 12
    return are_long and narrow_entry(a, 2) == narrow_entry(b, 2)


cdef Index scan_ahead(Rows rows, Index row, Bytes data, Index size, ByteSet plain) noexcept nogil:
    """Scan the row, and on into later rows if they lie close behind it in the same buffer."""
    cdef Index last = min(row + ROWS_AHEAD, rows.count - 1), end = size, stop, last_size
    cdef Bytes last_data
    if rows.layout == STRING_VIEWS:
        last_data, last_size = row_text(rows, last)
        if last_size > 0 and share_a_buffer(rows, row, last):
            if <size_t>last_data - <size_t>data < BYTES_AHEAD:
                end = max(end, last_data - data)
    elif rows.layout != OBJECT_LIST:
        end = max(end, min(rows.data + rows.data_size - data, <Index>BYTES_AHEAD))
    stop = skip_far(data, 2, end, plain)
    rows.scan_start, rows.scan_stop = <size_t>data, <size_t>data + stop
    rows.scan_end, rows.scan_set = <size_t>data + end, plain
    return min(stop, size)


cdef inline Index skip_row(
    Rows rows, Index row, Bytes data, Index size, ByteSet plain
) noexcept nogil:
    cdef Flag is_scanned = rows.scan_set == plain and <size_t>data + size <= rows.scan_end
    if is_scanned and rows.scan_start <= <size_t>data < rows.scan_stop:
        return min(<Index>(rows.scan_stop - <size_t>data), size)
    return scan_ahead(rows, row, data, size, plain)


cdef inline Index skip_plain_offsets(
    Rows rows, Index row, ByteSet plain, Indexes sizes, Layout layout
) noexcept nogil:
    """`skip_plain_rows` for rows that follow each other in one buffer, as far as it easily goes."""
    cdef Bytes data = rows.data, entries = rows.entries + layout * (rows.first + 1)
    cdef Bytes validity = rows.validity
    cdef Index count = rows.count, first = rows.first, stop, end
    cdef Index start = offset_entry(entries, row - 1, layout)
    if not 0 <= start <= rows.data_size - PADDING:
        return row
    skip_row(rows, row, data + start, 2, plain)
    # No row gets past `stop`, so none is too long, and each is padded.
    stop = min(<Index>(rows.scan_stop - <size_t>data), start + BYTES_AHEAD)
    stop = min(stop, rows.data_size - PADDING)
    while row < count:
        end = offset_entry(entries, row, layout)
        if not start <= end <= stop or (validity != NULL and is_null_entry(validity, first + row)):
            break
        if not has_plain_origin(data + start, end - start, True):
            break
        sizes[row] = end - start
        start = end
        row += 1
    return row


cdef Index skip_plain_rows(Rows rows, Index row, ByteSet plain, Indexes sizes) noexcept nogil:
    cdef Bytes data
    cdef Index size
    while True:
        if rows.layout == NARROW_OFFSETS:
            row = skip_plain_offsets(rows, row, plain, sizes, NARROW_OFFSETS)
        elif rows.layout == WIDE_OFFSETS:
            row = skip_plain_offsets(rows, row, plain, sizes, WIDE_OFFSETS)
        if row == rows.count:
            return row
        prefetch_row(rows, row)
        data, size = row_text(rows, row)
        if size > MAX_URL_SIZE:
            return row
        if rows.layout == OBJECT_LIST:
            if not is_plain_url(data, size, plain):
                return row
        elif not has_plain_origin(data, size, False):
            return row
        elif skip_row(rows, row, data, size, plain) < size:
            return row
        sizes[row] = size
        row += 1


cdef Index copy_rows(
    Buffer out, Index position, Index size, Rows rows, Index row, Index end
) noexcept nogil:
    # Bounded by both buffers, in case the caller has changed the array since it was parsed.
    cdef Index stop = position + size
    cdef Bytes data
    while row < end and position < stop:
        data, size = row_text(rows, row)
        if size > 0 and rows.layout in (NARROW_OFFSETS, WIDE_OFFSETS):
            size = rows.data + rows.data_size - data  # The other rows follow this one.
        if size > 0:
            position = copy(out, position, data, 0, min(size, stop - position))
        row += 1
    return stop
