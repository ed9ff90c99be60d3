"""The state of one parse: its buffers, its result, and where the result's parts lie."""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.spans import Bytes, Flag, Index, Message, compare
    from urlcore._kernels.base.vectors import ByteVector, IndexVector
    from urlcore._kernels.idna.mapper import HostMapper
    from urlcore._kernels.url.rules import Rules

FAILED = cython.declare(cython.const[Index], -1)


@cython.cclass
class Serialised:
    """A URL in `text[start:end]`, and where its parts lie:

        https://user@example.com:8080/a/b?c=d#e
        |     |      |          |    |   |   | end
        start |      host  host_end  |   |   fragment
              scheme_end          path   query

    A part that is absent is empty, and `host` is -1 with no authority. `authority_end` differs
    from `path` only by the `/.` that keeps a path such as `//x` from being read as a host.
    """

    text: Bytes
    start: Index
    scheme_end: Index
    host: Index
    host_end: Index
    authority_end: Index
    path: Index
    query: Index
    fragment: Index
    end: Index
    kind: Index


@cython.final
@cython.cclass
class Parser(Serialised):
    """One thread's working state, reused from URL to URL, and its latest result.

    That result's `text` is the input itself or one of the buffers.
    """

    rules: Rules
    changed: Flag  # If this is not set, the result is the input. If it is, it may still equal it.
    is_padded: Flag  # Whether the input is. Only the fast path reads one that is not.
    # Unless this is set, a result's `query` and `fragment` may be left at its `end`.
    needs_query: Flag
    saves_query: Flag  # Copy the query, with its `?`, to `whole_query` before any option edits it.
    whole_query: ByteVector
    source: bytes  # Keeps alive an input that had to be converted.
    encoded: ByteVector  # An input that was not ASCII, or that was put together from pieces.

    has_base: Flag
    base: Serialised
    base_text: ByteVector
    base_value: object  # The string that `base` came from, so that a loop parses it once.
    base_slashes: IndexVector  # Those of the base's path, found when first needed.
    reading_base: Flag
    inherited: Index  # How many of the base's segments go before the path being written.

    # Where `split_host` found the parts of the host's name, in `name_text`. An absent one is at -1.
    name_text: Bytes
    subdomain: Index
    domain: Index
    suffix: Index
    name_end: Index

    odd_escape: Index  # Where the output may first have a `%` that is not normal, or `room`.
    suspect: Flag  # The input may hold a tab, a newline or invalid UTF-8.
    ipv4_parts: Index
    lost_www: Index  # The bytes of `www.` that `merge` took off the result's host.
    room: Index
    padded: ByteVector  # A copy of an input that was not.
    cleaned: ByteVector
    out: ByteVector
    edited: ByteVector
    decoded: ByteVector
    numbers: IndexVector
    notes: IndexVector  # For a column to use.
    hosts: HostMapper

    reason: Message
    fatal: Flag  # The failure was no fault of the URL's: memory ran out, or `error` was raised.
    error: object

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.needs_query = rules.needs_query
        self.has_base = self.reading_base = self.changed = self.is_padded = self.fatal = False
        self.saves_query = False
        self.whole_query = ByteVector()
        self.inherited = 0
        self.base_value = self.error = None
        self.base = Serialised()
        self.base_text = ByteVector()
        self.base_slashes = IndexVector()
        self.encoded = ByteVector()
        self.padded = ByteVector()
        self.cleaned = ByteVector()
        self.decoded = ByteVector()
        self.out = ByteVector()
        self.edited = ByteVector()
        self.numbers = IndexVector()
        self.notes = IndexVector()
        self.hosts = HostMapper()
        self.reason = b""


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def fail(parser: Parser, reason: Message) -> Index:
    """Kernels that write return the output's new size, or this.

    A reason starts with its code and a colon. Users store the codes, so they must not change.
    """
    parser.reason = reason
    return FAILED


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def run_out_of_memory(parser: Parser) -> Index:
    parser.fatal = True
    return FAILED


@cython.cfunc
def raise_fatal(parser: Parser) -> object:
    error = parser.error
    parser.error = None
    parser.fatal = False
    raise error if isinstance(error, BaseException) else MemoryError()


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def place_parts(url: Serialised, source: Serialised, shift: Index) -> Index:
    """Give `url` the offsets of `source` from the host on, `shift` bytes further along."""
    url.host = source.host + shift
    url.host_end = source.host_end + shift
    url.authority_end = source.authority_end + shift
    url.path = source.path + shift
    url.query = source.query + shift
    url.fragment = source.fragment + shift
    url.end = source.end + shift
    return url.end


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def move_to_front(url: Serialised, start: Index) -> Index:
    """Make the offsets count from `start`, for a copy that starts there. Return the new end."""
    url.scheme_end -= start
    return place_parts(url, url, -start)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_unchanged(parser: Parser, data: Bytes, size: Index) -> Flag:
    """Whether the result equals its input, `data[:size]`."""
    return not parser.changed or (
        size == parser.end - parser.start
        and compare(parser.text, parser.start, parser.end, data, 0, size) == 0
    )
