"""A URL or relative reference as it is written: the base of the `URL` class."""

from urlcore._coerce import shown
from urlcore._errors import InvalidURL
from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.memory import ascii_view, is_ascii_text
    from urlcore._kernels.base.padded import DOUBLE, find_padded
    from urlcore._kernels.base.spans import Bytes, Flag, Index, skip, starts_with, view
    from urlcore._kernels.base.strings import utf8_text
    from urlcore._kernels.bridge.inputs import parse_value, refusal, set_base
    from urlcore._kernels.bridge.parser_pool import borrow_parser, release_parser
    from urlcore._kernels.url.canonical import NOT_TAB_OR_NEWLINE, trim
    from urlcore._kernels.url.path import dot_segment, is_slash
    from urlcore._kernels.url.rules import BROWSER_RULES
    from urlcore._kernels.url.scheme import HTTP, HTTPS, OTHER, find_scheme_colon
    from urlcore._kernels.url.split import find_authority, split_authority

# Parsing a reference against this base judges its host and port, and nothing else.
ANY_BASE = cython.declare(str, "/")


@cython.cclass
class Written:
    """The text is checked at once, and split when a part is first asked for."""

    __slots__ = (
        "_authority",
        "_colon",
        "_end",
        "_fragment",
        "_host",
        "_host_end",
        "_kind",
        "_path",
        "_query",
        "_source",
        "_start",
        "_text",
    )
    _text: str
    _kind: Index
    _source: bytes | None  # The text in UTF-8, less tabs and newlines, if that is not the text.
    # Offsets in that. `_end` is -1 until the text is split.
    _start: Index
    _colon: Index
    _authority: Index
    _host: Index
    _host_end: Index
    _path: Index
    _query: Index
    _fragment: Index
    _end: Index

    def __init__(self, text: object) -> None:
        if type(text) is str:
            self._text = text
        elif isinstance(text, (str, Written)):
            self._text = shown(text)
        else:
            raise TypeError(f"URL takes a str, not {type(text).__name__}")
        self._source, self._end = None, -1
        parser = borrow_parser(BROWSER_RULES)
        set_base(parser, ANY_BASE)
        if not parse_value(parser, self._text):
            raise refusal(parser, text, None, "")
        self._kind = parser.kind
        may_lack_slashes: Flag = parser.changed and self._kind in (HTTP, HTTPS)
        release_parser(parser)
        if may_lack_slashes:
            source = split_written(self)
            if not starts_with(source, self._colon + 1, self._end, b"//"):
                reason = "no '//' follows the scheme; canonicalize() repairs that"
                raise InvalidURL(self._text, reason, None, "no-slashes")

    def __str__(self) -> str:
        return self._text

    def __hash__(self) -> int:
        return hash(self._text)

    def __eq__(self, other: object) -> bool:
        return self._text == str(other) if isinstance(other, Written) else NotImplemented

    def __lt__(self, other: object) -> bool:
        return self._text < str(other) if isinstance(other, Written) else NotImplemented

    def __le__(self, other: object) -> bool:
        return self._text <= str(other) if isinstance(other, Written) else NotImplemented

    @property
    def scheme(self) -> str:
        source = split_written(self)
        return written_part(source, self._start, self._colon).lower()

    @property
    def host(self) -> str:
        source = split_written(self)
        return written_part(source, self._host, self._host_end)

    @property
    def port(self) -> int | None:
        source = split_written(self)
        # Any digits before the last five are zeros.
        digits = written_part(source, max(self._host_end + 1, self._path - 5), self._path)
        return int(digits) if digits else None

    @property
    def path(self) -> str:
        source = split_written(self)
        return written_part(source, self._path, self._query)

    @property
    def query(self) -> str:
        source = split_written(self)
        return written_part(source, self._query + 1, self._fragment)

    @property
    def fragment(self) -> str:
        source = split_written(self)
        return written_part(source, self._fragment + 1, self._end)

    @property
    def _is_special(self) -> bool:
        return self._kind != OTHER

    @property
    def _has_authority(self) -> bool:
        split_written(self)
        return self._authority >= 0

    @property
    def _has_dot_segment(self) -> bool:
        source = split_written(self)
        if self._kind == OTHER and not starts_with(source, self._path, self._end, b"/"):
            return False
        return has_dot_segment(source, self._path, self._query, self._kind)


@cython.cfunc
@cython.inline
def written_part(source: Bytes, i: Index, end: Index) -> str:
    return utf8_text(source, i, end) if i < end else ""


@cython.cfunc
@cython.inline
def split_written(url: Written) -> Bytes:
    """The bytes that the offsets count in."""
    if url._end < 0:
        find_written_parts(url)
    return ascii_view(url._text) if url._source is None else view(url._source)


@cython.cfunc
def find_written_parts(url: Written) -> Flag:
    data: Bytes
    size: Index = len(url._text)
    if (
        is_ascii_text(url._text)
        and skip(ascii_view(url._text), 0, size, NOT_TAB_OR_NEWLINE) == size
    ):
        data = ascii_view(url._text)
    else:
        source: bytes = url._text.encode("utf-8").translate(None, b"\t\n\r")
        url._source, data, size = source, view(source), len(source)
    parser = borrow_parser(BROWSER_RULES)
    parser.padded.size = 0
    if not parser.padded.append(data, 0, size):
        raise MemoryError
    data = parser.padded.data
    start, end = trim(data, 0, size)
    colon = find_scheme_colon(data, start, end)
    host = host_end = path = max(colon + 1, start)
    authority = find_authority(data, path, end, url._kind, False)
    if authority >= 0:
        host, host_end, path = split_authority(data, authority, end, url._kind)
    fragment = find_padded(data, path, end, ord("#"), DOUBLE)
    url._query = find_padded(data, path, fragment, ord("?"), DOUBLE)
    url._start, url._colon, url._authority = start, colon, authority
    url._host, url._host_end, url._path, url._fragment = host, host_end, path, fragment
    url._end = end  # Last, since another thread takes it to mean that the rest are set.
    release_parser(parser)
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def has_dot_segment(data: Bytes, i: Index, end: Index, kind: Index) -> Flag:
    for place in range(i, end):
        starts_segment: Flag = place == i or is_slash(data[place - 1], kind)
        if starts_segment and dot_segment(data, place, end, kind)[0]:
            return True
    return False
