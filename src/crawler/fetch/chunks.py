"""A body is read in chunks: decompressed, and up to a limit."""

import io
import zlib
from collections.abc import Iterator
from itertools import chain

from crawler import reasons
from crawler.records import UNVERIFIED

CHUNK_SIZE = 1 << 17
GZIP_MARK = b"\x1f\x8b"
WRONG_CODING = "the body is not in its stated content encoding"


class UnreadableBody(Exception):
    """The body cannot be read to its end. The message is the reason."""

    outcome: str = UNVERIFIED


def capped(chunks: Iterator[bytes], room: int) -> Iterator[bytes]:
    for chunk in chunks:
        room -= len(chunk)
        if room < 0:
            raise UnreadableBody(reasons.BODY_TOO_LARGE)
        yield chunk


def joined(chunks: Iterator[bytes]) -> bytes:
    """Unlike `b"".join`, this does not hold the body twice."""
    body = io.BytesIO()
    body.writelines(chunks)
    return body.getvalue()


def peek(chunks: Iterator[bytes], size: int) -> tuple[bytes, Iterator[bytes]]:
    """At least `size` bytes from the start, if there are that many, and all the chunks again."""
    pieces = []
    while size > 0 and (chunk := next(chunks, None)) is not None:
        pieces.append(chunk)
        size -= len(chunk)
    start = b"".join(pieces)
    return start, chain((start,), chunks)


def decompressed(chunks: Iterator[bytes], is_gzip: bool) -> Iterator[bytes]:
    """Undo gzip or deflate. Unlike urllib3's decoders, this notices data that stops early."""
    start, chunks = peek(chunks, 2)
    if not start:
        return
    # Some servers send deflate without its zlib header, whose two bytes are a multiple of 31.
    has_header = start[0] & 15 == zlib.DEFLATED and int.from_bytes(start[:2]) % 31 == 0
    bits = zlib.MAX_WBITS + 16 if is_gzip else zlib.MAX_WBITS * (1 if has_header else -1)
    stream, data = zlib.decompressobj(bits), b""
    for chunk in chunks:
        data += chunk
        while True:
            if stream.eof:
                if not (is_gzip and data.startswith(GZIP_MARK)):
                    break
                stream = zlib.decompressobj(bits)  # Another gzip member follows.
            try:
                piece = stream.decompress(data, CHUNK_SIZE)
            except zlib.error:
                raise UnreadableBody(WRONG_CODING) from None
            data = stream.unused_data if stream.eof else stream.unconsumed_tail
            if piece:
                yield piece
            elif not stream.eof:
                break
        if stream.eof and not GZIP_MARK.startswith(data):
            return  # Browsers ignore what follows the compressed data.
    if not stream.eof:
        raise UnreadableBody("the compressed body is cut short")
