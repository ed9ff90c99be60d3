"""From one input to its canonical form: clean it, parse it, apply the options."""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.byte_classes import all_but
    from urlcore._kernels.base.padded import DOUBLE, copy_padded
    from urlcore._kernels.base.spans import (
        Bytes,
        ByteSet,
        Flag,
        Index,
        Message,
        byte_set,
        copy,
        skip,
    )
    from urlcore._kernels.base.utf8 import is_utf8
    from urlcore._kernels.url.edits import drop_userinfo, pad_result
    from urlcore._kernels.url.fast_path import skip_plain_origin, skip_plain_rest
    from urlcore._kernels.url.merge import (
        find_path_session,
        merge_origin_and_path,
        merges,
        write_without_path_sessions,
    )
    from urlcore._kernels.url.names import is_listed
    from urlcore._kernels.url.parse import write_from_inside_path, write_url
    from urlcore._kernels.url.query import edit_query
    from urlcore._kernels.url.rules import MERGE_SESSION
    from urlcore._kernels.url.scheme import OTHER
    from urlcore._kernels.url.state import (
        FAILED,
        Parser,
        fail,
        move_to_front,
        place_parts,
        run_out_of_memory,
    )

MAX_URL_SIZE = cython.declare(cython.const[Index], 2 * 1024 * 1024)
LONG_INPUT_REASON = cython.declare(Message, b"too-long: it is over the limit of 2 MiB")
TOO_LONG_REASON = cython.declare(
    Message, b"too-long: its canonical form is over the limit of 2 MiB"
)
# Beyond three bytes for each of the input's: a default scheme, slashes, a longer IP address.
SPARE_ROOM = cython.declare(cython.const[Index], 64)
LONG_BASE = cython.declare(cython.const[Index], 4096)
NOT_TAB_OR_NEWLINE = cython.declare(ByteSet, byte_set(all_but(b"\t\n\r")))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def trim(data: Bytes, i: Index, end: Index) -> tuple[Index, Index]:
    """Leave out the spaces and control codes at both ends."""
    while i < end and data[i] <= ord(" "):
        i += 1
    while i < end and data[end - 1] <= ord(" "):
        end -= 1
    return i, end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def write_checked(parser: Parser, data: Bytes, i: Index, end: Index, size: Index) -> Index:
    """Settle a parse that gave `size` and met something suspect.

    Tabs, newlines and invalid UTF-8 are rare, and each of them either makes the parse fail or is
    noticed as it is escaped. So the input is searched for them only now.
    """
    if not is_utf8(data, i, end):
        return fail(parser, b"bad-utf8: it holds invalid UTF-8 or a lone surrogate")
    if skip(data, i, end, NOT_TAB_OR_NEWLINE) == end:
        return size
    if not parser.cleaned.reserve(end - i):
        return run_out_of_memory(parser)
    size = 0
    while i < end:
        stop = skip(data, i, end, NOT_TAB_OR_NEWLINE)
        size = copy(parser.cleaned.data, size, data, i, stop)
        i = stop + 1
    parser.odd_escape = parser.room
    return write_url(parser, parser.cleaned.data, 0, size)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def reset_output(parser: Parser, size: Index) -> Flag:
    """Get the output ready for an input of that size. False means that memory ran out."""
    parser.room = 3 * size + SPARE_ROOM + (parser.base.end if parser.has_base else 0)
    parser.odd_escape = parser.room
    parser.suspect = False
    return parser.out.reserve(parser.room) and (parser.is_padded or parser.padded.reserve(size))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def write_from_start(parser: Parser, data: Bytes, i: Index, end: Index) -> Index:
    # A first try on input that is not clean might copy much of a long base for nothing.
    long_base: Flag = parser.has_base and parser.base.end > LONG_BASE
    if long_base and not (is_utf8(data, i, end) and skip(data, i, end, NOT_TAB_OR_NEWLINE) == end):
        return FAILED  # `write_checked` cleans it first, or gives the reason.
    return write_url(parser, data, i, end)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def write_resumed(parser: Parser, data: Bytes, i: Index, end: Index, done: Index) -> Index:
    """Go on from the fast path, which has passed `done` bytes and reached the path."""
    size = copy_padded(parser.out.data, 0, data, i, i + done, DOUBLE)
    return write_from_inside_path(parser, size, data, i + done, end)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def write_input(parser: Parser, data: Bytes, start: Index, end: Index, plain: Index) -> Index:
    """The input is known to be canonical up to `plain`, in its path, unless that is -1."""
    i, end = trim(data, start, end)
    if not reset_output(parser, end - i):
        return run_out_of_memory(parser)
    if not parser.is_padded:
        end = copy(parser.padded.data, 0, data, i, end)
        data, i = parser.padded.data, 0
    if plain < 0:
        size = write_from_start(parser, data, i, end)
    else:
        move_to_front(parser, start)
        size = write_resumed(parser, data, i, end, plain - start)
    if (parser.suspect or size < 0) and not parser.fatal:
        return write_checked(parser, data, i, end, size)
    return size


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def parse(parser: Parser, data: Bytes, start: Index, end: Index, plain: Index) -> Index:
    size = write_input(parser, data, start, end, plain)
    if size < 0:
        return FAILED
    if size > MAX_URL_SIZE:
        return fail(parser, TOO_LONG_REASON)
    parser.text = parser.out.data
    parser.start = 0
    parser.end = size
    parser.changed = True
    return size


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def add_final_slash(parser: Parser, data: Bytes, start: Index, end: Index) -> Flag:
    """Finish a URL that is canonical but has no path."""
    if end - start == MAX_URL_SIZE:
        return parse(parser, data, start, end, -1) >= 0
    if not parser.out.reserve(end - start + 1):
        return run_out_of_memory(parser) >= 0
    parser.out.data[copy(parser.out.data, 0, data, start, end)] = ord("/")
    parser.text, parser.start, parser.changed = parser.out.data, 0, True
    parser.query = parser.fragment = parser.end = move_to_front(parser, start) + 1
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def parse_any(parser: Parser, data: Bytes, start: Index, end: Index, is_padded: Flag) -> Flag:
    parser.is_padded = is_padded
    if end - start > MAX_URL_SIZE:
        return fail(parser, LONG_INPUT_REASON) >= 0
    plain = skip_plain_origin(parser, data, start, end, is_padded)
    if plain == end:
        return add_final_slash(parser, data, start, end)
    if plain >= 0:
        plain = skip_plain_rest(parser, data, end, is_padded)
    if plain != end:
        return parse(parser, data, start, end, plain) >= 0
    parser.text = data
    parser.start = start
    parser.changed = False
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def drop_path_sessions(parser: Parser) -> Index:
    """What is left is parsed again, since it may be a dot segment, as in `/..;jsessionid=1`."""
    while find_path_session(parser.text, parser.path, parser.query) < parser.query:
        if not parser.edited.reserve(parser.end - parser.start):
            return run_out_of_memory(parser)
        if parse(parser, parser.edited.data, 0, write_without_path_sessions(parser), -1) < 0:
            return FAILED
    return parser.end


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def drop_fields(parser: Parser) -> Index:
    if parser.query < parser.fragment and (
        parser.rules.tidies_query or merges(parser, MERGE_SESSION)
    ):
        return edit_query(parser) if pad_result(parser) else FAILED
    return parser.end


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def apply_edits(parser: Parser) -> Index:
    if parser.rules.schemes.count and not (parser.rules.special_kinds >> parser.kind) & 1:
        colon = max(parser.scheme_end - 1, parser.start)
        if parser.kind != OTHER or not is_listed(
            parser.rules.schemes, parser.text, parser.start, colon
        ):
            return fail(parser, b"bad-scheme: its scheme is not one of those allowed by schemes=")
    if parser.saves_query:
        parser.whole_query.size = 0
        if not parser.whole_query.append(parser.text, parser.query, parser.fragment):
            return run_out_of_memory(parser)
    if parser.rules.drop_fragment:
        parser.changed |= parser.fragment < parser.end
        parser.end = parser.fragment
    if not merges(parser, ~0):
        drop_userinfo(parser)
        return drop_fields(parser)  # It never makes a URL longer.
    if not pad_result(parser) or (merges(parser, MERGE_SESSION) and drop_path_sessions(parser) < 0):
        return FAILED
    drop_userinfo(parser)
    if drop_fields(parser) < 0:
        return FAILED
    if merges(parser, ~MERGE_SESSION) and merge_origin_and_path(parser) < 0:
        return FAILED
    if parser.end - parser.start > MAX_URL_SIZE:
        return fail(parser, TOO_LONG_REASON)
    return parser.end


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def canonical_padded(parser: Parser, data: Bytes, size: Index) -> Flag:
    """`canonical` for padded input. The result is padded too."""
    return parse_any(parser, data, 0, size, True) and (
        not parser.rules.edits or apply_edits(parser) >= 0
    )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def canonical(parser: Parser, data: Bytes, start: Index, end: Index) -> Flag:
    """Leave the canonical form of `data[start:end]` in the parser, or else the reason why not."""
    return parse_any(parser, data, start, end, False) and (
        not parser.rules.edits or apply_edits(parser) >= 0
    )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def parse_base(parser: Parser, data: Bytes, size: Index) -> Flag:
    """Resolve against `data[:size]` from now on."""
    needs_query = parser.needs_query
    parser.has_base = False
    parser.base_text.size = parser.base_slashes.size = 0
    parser.needs_query = parser.reading_base = True
    valid = parse_any(parser, data, 0, size, False)
    parser.needs_query, parser.reading_base = needs_query, False
    if not valid:
        return False
    # What the options drop from the base is dropped once here, and not again for each reference.
    drop_userinfo(parser)
    if not parser.saves_query and drop_fields(parser) < 0:
        return False
    if not parser.base_text.append(parser.text, parser.start, parser.end):
        return run_out_of_memory(parser) >= 0
    parser.base.text = parser.base_text.data
    parser.base.kind = parser.kind
    parser.base.scheme_end = parser.scheme_end - parser.start
    place_parts(parser.base, parser, -parser.start)
    parser.has_base = True
    return True
