"""The directives of a page's `<meta name="robots">` elements."""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.appending import append_span, append_word, require_memory
    from urlcore._kernels.base.byte_classes import all_but, is_letter
    from urlcore._kernels.base.spans import (
        Bytes,
        ByteSet,
        Flag,
        Index,
        Message,
        byte_set,
        compare,
        equal,
        message_bytes,
        message_size,
        skip,
        starts_with,
    )
    from urlcore._kernels.base.vectors import ByteVector, Indexes, IndexVector
    from urlcore._kernels.column.lists import Strings, clear_strings, string_start
    from urlcore._kernels.html.names import ATTR_NAME
    from urlcore._kernels.html.state import NO_ROW, Tokenizer
    from urlcore._kernels.page.metadata import next_meta
    from urlcore._kernels.page.values import end_string, holds, row_in, take_keyword

DIRECTIVE_SEPARATORS = cython.declare(ByteSet, byte_set(b" ,;"))
DIRECTIVE_BYTES = cython.declare(ByteSet, byte_set(all_but(b" ,;")))
DATE_SEPARATORS = cython.declare(ByteSet, byte_set(b" ,"))
# How the words in a date start. No directive does.
DATE_STEMS = cython.declare(
    Message, b"jan feb mar apr may jun jul aug sep oct nov dec mon tue wed thu fri sat sun gmt utc "
)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_date_part(data: Bytes, i: Index, end: Index) -> Flag:
    """Whether a word is a number, a month, a day, `am`, `pm`, or a time zone such as `pst`."""
    if not is_letter(data[i]) or end - i <= 2 or (end - i <= 4 and data[end - 1] == ord("t")):
        return True
    stems = message_bytes(DATE_STEMS)
    size: Index = message_size(DATE_STEMS)
    stem: Index = 0
    while stem < size and compare(data, i, i + 3, stems, stem, stem + 3):
        stem += 4
    return stem < size


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def date_end(data: Bytes, stop: Index, end: Index) -> Index:
    """A date may hold spaces and commas, so it goes on for as long as its words fit one."""
    while True:
        i = skip(data, stop, end, DATE_SEPARATORS)
        word_end = skip(data, i, end, DIRECTIVE_BYTES)
        if i == word_end or not is_date_part(data, i, word_end):
            return stop
        stop = word_end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def close_up_colons(content: ByteVector) -> Index:
    """Drop the spaces beside each colon of this single-spaced text."""
    data = content.data
    size: Index = 0
    for i in range(content.size):
        if data[i] != ord(" ") or not (data[size - 1] == ord(":") or data[i + 1] == ord(":")):
            data[size] = data[i]
            size += 1
    content.size = size
    return size


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def split_directives(found: Strings, content: ByteVector) -> Flag:
    data, end = content.data, close_up_colons(content)
    i = skip(data, 0, end, DIRECTIVE_SEPARATORS)
    while i < end:
        stop = skip(data, i, end, DIRECTIVE_BYTES)
        if starts_with(data, i, stop, b"unavailable_after:"):
            stop = date_end(data, stop, end)
        append_span(found.text, data, i, stop)
        end_string(found)
        if equal(data, i, stop, b"none"):
            append_word(found.text, b"noindex")
            end_string(found)
            append_word(found.text, b"nofollow")
            end_string(found)
        i = skip(data, stop, end, DIRECTIVE_SEPARATORS)
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def compare_strings(strings: Strings, a: Index, b: Index) -> Index:
    data, ends = strings.text.data, strings.ends.data
    return compare(data, string_start(strings, a), ends[a], data, string_start(strings, b), ends[b])


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def sift_down(heap: Indexes, size: Index, top: Index, strings: Strings) -> Index:
    """Restore a heap of strings' numbers, which has the least string first."""
    while 2 * top + 1 < size:
        child: Index = 2 * top + 1
        child += child + 1 < size and compare_strings(strings, heap[child + 1], heap[child]) < 0
        if compare_strings(strings, heap[top], heap[child]) <= 0:
            break
        heap[top], heap[child] = heap[child], heap[top]
        top = child
    return top


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def add_sorted_set(out: Strings, strings: Strings, order: IndexVector) -> Flag:
    size = strings.ends.size
    require_memory(order.reserve(size))
    heap = order.data
    for number in range(size - 1, -1, -1):
        heap[number] = number
        sift_down(heap, size, number, strings)
    last: Index = -1
    while size:
        least = heap[0]
        if last < 0 or compare_strings(strings, last, least):
            start = string_start(strings, least)
            append_span(out.text, strings.text.data, start, strings.ends.data[least])
            end_string(out)
        last = least
        size -= 1
        heap[0] = heap[size]
        sift_down(heap, size, 0, strings)
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def list_robots(
    out: Strings, tok: Tokenizer, value: ByteVector, found: Strings, order: IndexVector
) -> Flag:
    """Add the directives, sorted and each once. The last three arguments are overwritten.

    A directive with a value, such as `max-snippet:20`, is one item. `none` adds two more.
    """
    clear_strings(found)
    element, content = next_meta(tok, 0)
    while element != NO_ROW:
        if take_keyword(value, tok, row_in(tok, element, ATTR_NAME)) and holds(value, b"robots"):
            take_keyword(value, tok, content)
            split_directives(found, value)
        element, content = next_meta(tok, content)
    return add_sorted_set(out, found, order)
