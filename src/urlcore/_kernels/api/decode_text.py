"""`decode_text`."""

from urlcore._encodings.labels import known_charset
from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.appending import append_span
    from urlcore._kernels.base.spans import skip, view
    from urlcore._kernels.base.strings import utf8_text
    from urlcore._kernels.base.utf8 import ASCII_BYTES
    from urlcore._kernels.base.vectors import ByteVector
    from urlcore._kernels.encoding.charsets import (
        CHARSETS,
        UTF_8,
        needs_transcoding,
        read_byte_order_mark,
    )
    from urlcore._kernels.encoding.content_type import Transport, take_transport
    from urlcore._kernels.encoding.decode import decode_run
    from urlcore._kernels.encoding.guess import Utf8Tally, guessed_charset, tally_chunk
    from urlcore._kernels.page.document import SLICE_SIZE


def decode_text(data: object, encoding: object = None) -> str:
    """Decode a file that is not HTML, such as plain text or CSS, with a browser's decoders.

    A byte order mark decides, then `encoding`, which is a label or a `Content-Type`. Without
    either, the file is UTF-8 if most of it that is not ASCII is valid, and otherwise windows-1252.
    """
    if not isinstance(data, (bytes, bytearray)):
        raise TypeError(f"decode_text takes bytes, not {type(data).__name__}")
    source: bytes = bytes(data)
    text, end = view(source), len(source)
    transport = Transport()
    take_transport(transport, encoding)
    charset, i = read_byte_order_mark(text, end)
    charset = charset or transport.charset
    if not charset:
        tally = Utf8Tally()
        tally_chunk(tally, text, i, end)
        charset = guessed_charset(tally, True)
    if charset == UTF_8:
        return source[i:].decode("utf-8", "replace")
    if needs_transcoding(charset):
        decode = known_charset(CHARSETS.names[charset]).stream()
        starts = range(i, end, SLICE_SIZE)
        return "".join([decode(source[k : k + SLICE_SIZE], k + SLICE_SIZE >= end) for k in starts])
    out = ByteVector()
    while i < end:
        stop = skip(text, i, end, ASCII_BYTES)
        append_span(out, text, i, stop)
        i = decode_run(out, charset, text, stop, end)
    return utf8_text(out.data, 0, out.size)
