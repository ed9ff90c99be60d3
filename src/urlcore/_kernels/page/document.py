"""Settles a page's encoding, and feeds the page to a tokenizer."""

from collections.abc import Callable

from urlcore._coerce import byte_buffer
from urlcore._encodings.labels import known_charset
from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.appending import require_memory
    from urlcore._kernels.base.memory import ascii_view, is_ascii_text
    from urlcore._kernels.base.spans import Bytes, Flag, Index, starts_with, to_bytes, view
    from urlcore._kernels.base.strings import encode_text
    from urlcore._kernels.base.vectors import ByteVector
    from urlcore._kernels.encoding.charsets import (
        CHARSETS,
        NO_CHARSET,
        UTF_8,
        load_charsets,
        needs_transcoding,
        read_byte_order_mark,
    )
    from urlcore._kernels.encoding.guess import Utf8Tally, clear_tally, guessed_charset, tally_chunk
    from urlcore._kernels.html.scan import close_tokenizer, tokenize
    from urlcore._kernels.html.state import AS_XML, Tokenizer, restart
    from urlcore._kernels.page.declarations import declared_charset
    from urlcore._kernels.page.references import load_entities

# Converting a large chunk in slices of this size keeps the copies small, and in the cache.
SLICE_SIZE = cython.declare(cython.const[Index], 64 * 1024)
# Below this size, handing the GIL over costs more than the scan.
WORTH_RELEASING_GIL = cython.declare(cython.const[Index], 2048)


@cython.final
@cython.cclass
class Document:
    """One page at a time, fed by one thread. Between feeds, several threads may read it."""

    tok: Tokenizer
    charset: Index  # The page's encoding. That of the bytes that were kept is `tok.charset`.
    is_text: Flag  # It came as a `str`.
    is_guessed: Flag
    tally: Utf8Tally
    transcoder: Callable[[bytes, bool], str] | None  # Set if the encoding `needs_transcoding`.
    scratch: ByteVector

    def __init__(self) -> None:
        load_charsets()
        load_entities()
        self.tok = Tokenizer()
        self.tally = Utf8Tally()
        self.scratch = ByteVector()
        self.transcoder = None


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def begin_text(doc: Document, options: Index, label: Index) -> Flag:
    """Get ready for a page that is decoded already. `label` then only says how to write queries."""
    restart(doc.tok, options)
    doc.is_text, doc.is_guessed = True, False
    doc.charset, doc.tok.charset = label or UTF_8, NO_CHARSET
    return True


@cython.cfunc
def make_transcoder(doc: Document) -> Flag:
    doc.transcoder = known_charset(CHARSETS.names[doc.charset]).stream()
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def begin_bytes(doc: Document, options: Index, label: Index, head: Bytes, end: Index) -> Index:
    """Get ready for a page of bytes, and return the size of its byte order mark.

    `head` is the whole page, or enough of it to show its encoding.
    """
    charset, mark_size = read_byte_order_mark(head, end)
    charset = charset or label
    if not charset:
        is_xml: Flag = options & AS_XML != 0
        charset = declared_charset(doc.tok, doc.scratch, doc.tally.unfinished, head, end, is_xml)
    restart(doc.tok, options)
    clear_tally(doc.tally)
    doc.is_text, doc.is_guessed = False, not charset
    doc.charset = doc.tok.charset = charset or UTF_8
    if needs_transcoding(charset):
        doc.tok.charset = UTF_8
        with cython.gil:
            make_transcoder(doc)
    return mark_size


@cython.cfunc
def feed_span(tok: Tokenizer, data: Bytes, end: Index) -> Flag:
    if end < WORTH_RELEASING_GIL:
        return tokenize(tok, data, 0, end)
    with cython.nogil:
        return tokenize(tok, data, 0, end)


@cython.cfunc
def feed_text(doc: Document, text: str, i: Index) -> Flag:
    end: Index = len(text)
    if is_ascii_text(text):
        return feed_span(doc.tok, ascii_view(text), end)
    while i < end:
        require_memory(encode_text(doc.scratch, text, i, min(end, i + SLICE_SIZE), True))
        feed_span(doc.tok, doc.scratch.data, doc.scratch.size)
        i += SLICE_SIZE
    return True


@cython.cfunc
def transcode(doc: Document, data: Bytes, i: Index, end: Index, is_final: Flag) -> Flag:
    assert doc.transcoder is not None
    while end - i > SLICE_SIZE:
        feed_text(doc, doc.transcoder(to_bytes(data, i, i + SLICE_SIZE), False), 0)
        i += SLICE_SIZE
    return feed_text(doc, doc.transcoder(to_bytes(data, i, end), is_final), 0)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def feed_bytes(doc: Document, data: Bytes, i: Index, end: Index, is_final: Flag) -> Flag:
    """Read the next chunk. For a page that is text, it is in UTF-8."""
    if needs_transcoding(doc.charset) and not doc.is_text:
        with cython.gil:
            transcode(doc, data, i, end, is_final)
    else:
        tokenize(doc.tok, data, i, end)
    if doc.is_guessed:
        tally_chunk(doc.tally, data, i, end)
        doc.charset = doc.tok.charset = guessed_charset(doc.tally, is_final)
    return is_final and close_tokenizer(doc.tok)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def read_document(
    doc: Document, options: Index, label: Index, data: Bytes, end: Index, is_text: Flag
) -> Flag:
    """Read a whole page."""
    if is_text:
        begin_text(doc, options, label)
        start: Index = 3 if starts_with(data, 0, end, b"\xef\xbb\xbf") else 0
    else:
        start = begin_bytes(doc, options, label, data, end)
    return feed_bytes(doc, data, start, end, True)


@cython.ccall
def as_chunk(html: object) -> bytes | str:
    """An exact `str` or `bytes`, which cannot change during the scan."""
    if type(html) is bytes or type(html) is str:
        return html
    if isinstance(html, str):
        return str.__str__(html)
    if isinstance(html, bytearray):  # A view of it would keep other threads from resizing it.
        return bytes(html)
    memory = byte_buffer(html)
    if memory is None:
        raise TypeError(f"HTML is bytes or str, not {type(html).__name__}")
    return bytes(memory)


@cython.cfunc
def feed_chunk(doc: Document, chunk: bytes, i: Index, is_final: Flag) -> Flag:
    data, end = view(chunk), len(chunk)
    if end < WORTH_RELEASING_GIL:
        return feed_bytes(doc, data, i, end, is_final)
    with cython.nogil:
        return feed_bytes(doc, data, i, end, is_final)


@cython.cfunc
def begin_document(doc: Document, options: Index, label: Index, head: bytes | str) -> Flag:
    """Start on a page that is a Python object, and read `head`, its first chunk."""
    if isinstance(head, str):
        begin_text(doc, options, label)
        return feed_text(doc, head, 1 if head.startswith("\ufeff") else 0)
    return feed_chunk(doc, head, begin_bytes(doc, options, label, view(head), len(head)), False)


@cython.cfunc
def end_document(doc: Document) -> Flag:
    return feed_chunk(doc, b"", 0, True)
