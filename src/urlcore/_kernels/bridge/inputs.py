"""Hands Python values to the parser, and turns its refusals into exceptions."""

from urlcore._coerce import exact_text, is_null, shown, url_bytes
from urlcore._errors import InvalidURL
from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.memory import ascii_view, is_ascii_text
    from urlcore._kernels.base.spans import Flag, Index, ascii_text, view
    from urlcore._kernels.base.strings import encode_text
    from urlcore._kernels.url.canonical import MAX_URL_SIZE, canonical, parse_base
    from urlcore._kernels.url.state import Parser, raise_fatal

# In place of a row's size: it is null, or it is something other than text.
ABSENT = cython.declare(cython.const[Index], -1)
NOT_TEXT = cython.declare(cython.const[Index], -2)


@cython.cfunc
def utf8_of(value: object) -> bytes | None:
    if type(value) is bytes:
        return value
    if type(value) is str:
        try:
            return value.encode("utf-8")
        except UnicodeEncodeError:
            pass
    return url_bytes(value)


@cython.cfunc
def url_source(value: object, role: str) -> bytes:
    source = utf8_of(value)
    if source is None:
        raise TypeError(f"{role} is str or bytes, not {type(value).__name__}")
    return source


@cython.cfunc
def prepared_value(value: object) -> object:
    """A text as a plain `str` or `bytes`, a null as None, and anything else as it is."""
    if value is None or (type(value) is float and value != value):
        return None
    if isinstance(value, str):
        return exact_text(value)
    if (encoded := utf8_of(value)) is not None:
        return encoded
    return None if is_null(value) else value


@cython.cfunc
@cython.inline
def parse_value(parser: Parser, value: object) -> Flag:
    """Canonicalise one URL. The result may point into `value`."""
    if is_ascii_text(value):
        return canonical(parser, ascii_view(value), 0, len(cython.cast(str, value)))
    if type(value) is str and len(value) <= MAX_URL_SIZE:
        if not encode_text(parser.encoded, value, 0, len(value), False):
            raise MemoryError
        return canonical(parser, parser.encoded.data, 0, parser.encoded.size)
    parser.source = url_source(value, "a URL")
    return canonical(parser, view(parser.source), 0, len(parser.source))


@cython.cfunc
def result_text(parser: Parser) -> str:
    return ascii_text(parser.text, parser.start, parser.end)


@cython.cfunc
def refusal(parser: Parser, value: object, row: int | None, context: str) -> InvalidURL:
    """The error for the value that the parser has just refused."""
    if parser.fatal:
        raise_fatal(parser)
    reason: bytes = parser.reason
    code, _, cause = reason.decode("ascii").partition(": ")
    if context:  # The advice after the semicolon is for a URL, not for its base.
        code, cause = "bad-base", context + cause.partition(";")[0]
    if not isinstance(value, str) and utf8_of(value) is None:
        cause += f", but of type {type(value).__name__}"
    return InvalidURL(shown(value), cause, row, code)


@cython.cfunc
def forget_base(parser: Parser) -> Flag:
    """Get ready for another base."""
    if parser.rules.default_scheme_size:
        raise ValueError("default_scheme cannot go with base, which gives the scheme itself")
    parser.base_value = None
    return True


@cython.cfunc
def set_base(parser: Parser, base: object) -> Flag:
    """Resolve against `base` from now on, or against nothing if it is None."""
    parser.has_base = base is not None
    if base is None:
        return True
    if base is not parser.base_value:
        forget_base(parser)
        source = url_source(base, "a single base")
        if not parse_base(parser, view(source), len(source)):
            raise refusal(parser, base, None, "as a base, ")
        if not isinstance(base, (bytearray, memoryview)):
            parser.base_value = base
    return True
