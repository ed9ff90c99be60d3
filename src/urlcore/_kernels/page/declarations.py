"""Finds the encoding that a page declares in a `meta` element or an XML declaration.

https://html.spec.whatwg.org/multipage/parsing.html#determining-the-character-encoding
"""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.appending import lower_from
    from urlcore._kernels.base.byte_classes import all_but, printable_but
    from urlcore._kernels.base.spans import (
        Bytes,
        ByteSet,
        Flag,
        Index,
        Message,
        byte_set,
        compare,
        find,
        find_pair,
        message_size,
        skip,
        starts_with,
    )
    from urlcore._kernels.base.vectors import ByteVector
    from urlcore._kernels.encoding.charsets import (
        NO_CHARSET,
        UTF_8,
        UTF_16BE,
        UTF_16LE,
        WINDOWS_1252,
        X_USER_DEFINED,
        charset_of_label,
    )
    from urlcore._kernels.html.names import ATTR_CHARSET, ATTR_CONTENT, ATTR_HTTP_EQUIV
    from urlcore._kernels.html.scan import tokenize
    from urlcore._kernels.html.state import KEEP_CHARSET, PRESCAN, Tokenizer, restart
    from urlcore._kernels.page.values import (
        BLANK_BYTES,
        BLANKS,
        element_end,
        holds,
        row_in,
        take_value,
    )

# Browsers search this far with no regard for raw text, and after that heed only real elements.
PRESCAN_SIZE = cython.declare(cython.const[Index], 1024)
DECLARATION_SIZE = cython.declare(cython.const[Index], 64 * 1024)
DECLARATION_REACH = DECLARATION_SIZE
BARE_LABEL_BYTES = cython.declare(ByteSet, byte_set(all_but(BLANKS + b";")))
XML_IN_UTF_16 = cython.declare(Bytes, b"\0<\0?\0x\0")
XML_SPACE = cython.declare(ByteSet, byte_set(bytes(range(ord(" ") + 1))))
XML_LABEL_BYTES = cython.declare(ByteSet, byte_set(printable_but(b" \"'>")))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def corrected(charset: Index) -> Index:
    """The declaration was readable as ASCII, so the page cannot really be in some encodings."""
    if UTF_16LE <= charset <= UTF_16BE:
        return UTF_8
    return WINDOWS_1252 if charset == X_USER_DEFINED else charset


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def find_setting(data: Bytes, i: Index, end: Index, name: Message, space: ByteSet) -> Index:
    """Where the value starts after the first `name=`, or `end`."""
    while i < end:
        i = find(data, i, end, name[0])
        if starts_with(data, i, end, name):
            stop = skip(data, i + message_size(name), end, space)
            if starts_with(data, stop, end, b"="):
                return skip(data, stop + 1, end, space)
        i += 1
    return end


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def charset_of_xml(label: ByteVector, data: Bytes, end: Index) -> Index:
    if not starts_with(data, 0, end, b"<?xml"):
        if end >= 6 and compare(data, 0, 6, XML_IN_UTF_16, 1, 7) == 0:
            return UTF_16LE
        return (
            UTF_16BE if end >= 6 and compare(data, 0, 6, XML_IN_UTF_16, 0, 6) == 0 else NO_CHARSET
        )
    end = find(data, 0, min(end, PRESCAN_SIZE), ord(">"))
    i = find_setting(data, 0, end, b"encoding", XML_SPACE)
    stop = skip(data, min(i + 1, end), end, XML_LABEL_BYTES)
    if stop == end or data[i] not in b"\"'" or data[stop] != data[i]:
        return NO_CHARSET
    return corrected(charset_of_label(label, data, i + 1, stop))


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def charset_in_content(label: ByteVector, content: ByteVector) -> Index:
    data, end = content.data, lower_from(content, 0)
    i = find_setting(data, 0, end, b"charset", BLANK_BYTES)
    if i < end and data[i] in b"\"'":
        stop = find(data, i + 1, end, data[i])
        return charset_of_label(label, data, i + 1, stop) if stop < end else NO_CHARSET
    return charset_of_label(label, data, i, skip(data, i, end, BARE_LABEL_BYTES))


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def charset_of_meta(tok: Tokenizer, element: Index, value: ByteVector, label: ByteVector) -> Index:
    take_value(value, tok, row_in(tok, element, ATTR_CHARSET))
    charset = charset_of_label(label, value.data, 0, value.size)
    if not charset and take_value(value, tok, row_in(tok, element, ATTR_HTTP_EQUIV)):
        lower_from(value, 0)
        if holds(value, b"content-type"):
            take_value(value, tok, row_in(tok, element, ATTR_CONTENT))
            charset = charset_in_content(label, value)
    return corrected(charset)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def first_declaration(
    tok: Tokenizer, value: ByteVector, label: ByteVector, data: Bytes, end: Index, options: Index
) -> Index:
    """Reads in growing steps, since most declarations come at the very start."""
    restart(tok, options)
    tok.charset = UTF_8
    size: Index = 0
    element: Index = 0
    while size < end:
        stop = min(end, 4 * size + 256)
        tokenize(tok, data, size, stop)
        size = stop
        while element < tok.kept_rows:
            charset = charset_of_meta(tok, element, value, label)
            if charset:
                return charset
            element = element_end(tok, element)
    return NO_CHARSET


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def declared_charset(
    tok: Tokenizer, value: ByteVector, label: ByteVector, data: Bytes, end: Index, is_xml: Flag
) -> Index:
    """A `meta` wins, except in XML. `tok`, `value` and `label` are overwritten."""
    end = min(end, DECLARATION_SIZE)
    charset: Index = NO_CHARSET
    if not is_xml and (
        find_pair(data, 0, end, ord("<"), ord("m")) < end
        or find_pair(data, 0, end, ord("<"), ord("M")) < end
    ):
        early = min(end, PRESCAN_SIZE)
        charset = first_declaration(tok, value, label, data, early, KEEP_CHARSET | PRESCAN)
        charset = charset or first_declaration(tok, value, label, data, end, KEEP_CHARSET)
    return charset or charset_of_xml(label, data, end)
