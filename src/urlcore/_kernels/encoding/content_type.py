"""Reads what a caller passes as `encoding`: a label, or a whole `Content-Type`.

https://mimesniff.spec.whatwg.org/#parsing-a-mime-type
"""

from urlcore._coerce import is_null
from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.appending import append_span, lower_from
    from urlcore._kernels.base.byte_classes import all_but
    from urlcore._kernels.base.memory import ascii_view, is_ascii_text
    from urlcore._kernels.base.spans import (
        Buffer,
        Bytes,
        ByteSet,
        Flag,
        Index,
        byte_set,
        compare,
        equal,
        find,
        has,
        skip,
        view,
    )
    from urlcore._kernels.base.vectors import ByteVector
    from urlcore._kernels.bridge.inputs import utf8_of
    from urlcore._kernels.encoding.charsets import (
        LABEL_SPACE,
        NO_CHARSET,
        charset_of_label,
        charset_of_python_name,
        load_charsets,
    )

LABEL_BYTES = cython.declare(ByteSet, byte_set(all_but(b"/;=")))
# A comma ends a field too, since a header that was sent twice is joined with one.
FIELD_BYTES = cython.declare(ByteSet, byte_set(all_but(b";,")))
PARAMETER_NAME_BYTES = cython.declare(ByteSet, byte_set(all_but(b";,=")))


@cython.final
@cython.no_gc
@cython.cclass
class Transport:
    """What was known about a page before its first byte. For one thread at a time."""

    charset: Index
    is_xml: Flag
    given: ByteVector  # What those two were read from. A column often repeats it.
    lowered: ByteVector
    label: ByteVector

    def __init__(self) -> None:
        load_charsets()
        self.charset, self.is_xml = NO_CHARSET, False
        self.given, self.lowered, self.label = ByteVector(), ByteVector(), ByteVector()


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_xml_type(data: Bytes, end: Index) -> Flag:
    """`data` is in lower case."""
    end = skip(data, 0, end, FIELD_BYTES)
    i = skip(data, 0, end, LABEL_SPACE)
    while i < end and has(LABEL_SPACE, data[end - 1]):
        end -= 1
    if equal(data, i, end, b"text/xml") or equal(data, i, end, b"application/xml"):
        return True
    return find(data, i, end, ord("/")) < end - 4 and equal(data, end - 4, end, b"+xml")


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def unquote_parameter(data: Buffer, i: Index, end: Index) -> tuple[Index, Index]:
    """Rewrite the quoted string at `i` from there. Return its new end and its old one."""
    size, i = i, i + 1
    while i < end and data[i] != ord('"'):
        i += data[i] == ord("\\") and i + 1 < end
        data[size] = data[i]
        size, i = size + 1, i + 1
    return size, i


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def charset_parameter(label: ByteVector, data: Buffer, end: Index) -> Index:
    """What the first `charset` names. `data` is in lower case."""
    i: Index = 0
    while i < end:
        name = skip(data, i, end, LABEL_SPACE)
        value = i = skip(data, name, end, PARAMETER_NAME_BYTES)
        if i < end and data[i] == ord("="):
            value += 1
            value_end = i = skip(data, value, end, FIELD_BYTES)
            if value < end and data[value] == ord('"'):
                value_end, i = unquote_parameter(data, value, end)
            if equal(data, name, value, b"charset=") and i > value:
                return charset_of_label(label, data, value, value_end)
        i = skip(data, i, end, FIELD_BYTES) + 1
    return NO_CHARSET


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def read_transport(transport: Transport, data: Bytes, end: Index) -> Flag:
    if compare(data, 0, end, transport.given.data, 0, transport.given.size) == 0:
        return True
    transport.charset, transport.is_xml = NO_CHARSET, False
    transport.given.size = transport.lowered.size = 0
    if skip(data, 0, end, LABEL_BYTES) == end:
        charset = charset_of_label(transport.label, data, 0, end)
        if transport.label.size and not charset:
            charset = charset_of_python_name(transport.label)
    else:
        append_span(transport.lowered, data, 0, end)
        lower_from(transport.lowered, 0)
        charset = charset_parameter(transport.label, transport.lowered.data, end)
    append_span(transport.given, data, 0, end)
    transport.charset = charset
    transport.is_xml = is_xml_type(transport.lowered.data, transport.lowered.size)
    return True


@cython.cfunc
def encoding_source(encoding: object) -> bytes:
    source = b"" if is_null(encoding) else utf8_of(encoding)
    if source is None:
        raise TypeError(
            "encoding is a label such as 'utf-8', a Content-Type or None, "
            f"not {type(encoding).__name__}"
        )
    return source


@cython.cfunc
def take_transport(transport: Transport, encoding: object) -> Flag:
    """`encoding` is one value."""
    if is_ascii_text(encoding):
        return read_transport(transport, ascii_view(encoding), len(cython.cast(str, encoding)))
    source = b"" if encoding is None else encoding_source(encoding)
    return read_transport(transport, view(source), len(source))
