"""The `merge` option, for http and https. Each edit leaves a URL that a second pass keeps.

The result that is edited is padded.
"""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.byte_classes import all_but, to_lower
    from urlcore._kernels.base.padded import (
        DOUBLE,
        NARROW,
        WIDE,
        copy_lower,
        copy_padded,
        find_padded,
    )
    from urlcore._kernels.base.spans import (
        Buffer,
        Bytes,
        ByteSet,
        Flag,
        Index,
        Message,
        Word,
        byte_set,
        copy,
        equal,
        find,
        find_last,
        has,
        load_word,
        message_size,
        skip,
    )
    from urlcore._kernels.url.edits import (
        reserve_spare,
        spare_buffer,
    )
    from urlcore._kernels.url.escapes import escaped_byte
    from urlcore._kernels.url.ipv4 import ends_in_number
    from urlcore._kernels.url.rules import (
        MERGE_CASE,
        MERGE_INDEX,
        MERGE_SCHEME,
        MERGE_TRAILING_SLASH,
        MERGE_WWW,
    )
    from urlcore._kernels.url.scheme import HTTP, HTTPS, SECURE_START
    from urlcore._kernels.url.state import Parser, run_out_of_memory

WWW_LABEL = cython.declare(cython.const[Word], 0x2E777777)  # "www.", read as a word.
TWO_WWW_LABELS = cython.declare(cython.const[Word], 0x2E7777772E777777)
NOT_PERCENT = cython.declare(ByteSet, byte_set(all_but(b"%")))
INSIDE_PATH_PARAMETER = cython.declare(ByteSet, byte_set(all_but(b"/;")))
SESSION_INITIALS = cython.declare(ByteSet, byte_set(b"acjpACJP"))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def merges(parser: Parser, difference: Index) -> Flag:
    return parser.rules.merge & difference != 0 and parser.kind in (HTTP, HTTPS)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def skip_folded(data: Bytes, i: Index, end: Index, word: Message) -> Index:
    """Where a lower-case word that stands at `i` in any letter case ends, or -1."""
    size = message_size(word)
    for place in range(size):
        if i + place == end or to_lower(data[i + place]) != word[place]:
            return -1
    return i + size


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_field_named(data: Bytes, i: Index, end: Index, name: Message) -> Flag:
    stop = skip_folded(data, i, end, name)
    return stop == end or (stop >= 0 and data[stop] == ord("="))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_session_field(data: Bytes, i: Index, end: Index) -> Flag:
    return has(SESSION_INITIALS, data[i]) and (
        is_field_named(data, i, end, b"jsessionid")
        or is_field_named(data, i, end, b"phpsessid")
        or is_field_named(data, i, end, b"cfid")
        or is_field_named(data, i, end, b"cftoken")
        or skip_folded(data, i, end, b"aspsessionid") >= 0
    )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def find_path_session(text: Bytes, i: Index, end: Index) -> Index:
    i = find_padded(text, i, end, ord(";"), WIDE)
    while i < end and skip_folded(text, i, end, b";jsessionid=") < 0:
        i = find(text, i + 1, end, ord(";"))
    return i


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def write_without_path_sessions(parser: Parser) -> Index:
    """Write the result, less each `;jsessionid=`, to `edited`, which has room."""
    text, out, end = parser.text, parser.edited.data, parser.query
    size = copy(out, 0, text, parser.start, parser.path)
    i = parser.path
    while i < end:
        stop = find_path_session(text, i, end)
        size = copy(out, size, text, i, stop)
        i = skip(text, min(stop + 1, end), end, INSIDE_PATH_PARAMETER)
    return copy(out, size, text, end, parser.end)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def has_two_labels(text: Bytes, i: Index, end: Index) -> Flag:
    dot = find_padded(text, min(i, end), end, ord("."), NARROW)
    return (i < dot) & (dot < end)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def find_bare_host(text: Bytes, host: Index, end: Index) -> tuple[Index, Index]:
    """A host less its final dots, and less each leading `www.` while two labels remain."""
    stop = end
    while stop > host and text[stop - 1] == ord("."):
        stop -= 1
    if stop < end and (stop == host or ends_in_number(text, host, stop)):
        return host, end  # What is left of `..` or `a.1..` would be no host.
    while load_word(text, host, 8) == TWO_WWW_LABELS and has_two_labels(text, host + 4, stop):
        host += 4
    # Half of all hosts have `www.`, so no branch depends on that alone.
    has_www: Flag = load_word(text, host, 4) == WWW_LABEL
    if has_www & (not has_two_labels(text, host + 4, stop)):
        return host, stop
    return host + 4 * has_www, stop


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def ends_with(text: Bytes, end: Index, word: Message) -> Flag:
    size = message_size(word)
    return end >= size and equal(text, end - size, end, word)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def ends_in_index_page(text: Bytes, end: Index) -> Flag:
    return (
        ends_with(text, end, b"/index.html")
        or ends_with(text, end, b"/index.htm")
        or ends_with(text, end, b"/index.php")
        or ends_with(text, end, b"/default.asp")
        or ends_with(text, end, b"/default.aspx")
    )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def find_kept_path_end(parser: Parser, text: Bytes, root: Index, end: Index) -> Index:
    """Taking off an index page may uncover a slash, and taking that off another index page."""
    while True:
        if parser.rules.merge & MERGE_TRAILING_SLASH:
            end -= (end > root) & (text[end - 1] == ord("/"))  # The usual case, with no branch.
            while (end > root) & (text[end - 1] == ord("/")):
                end -= 1
        if not (parser.rules.merge & MERGE_INDEX and ends_in_index_page(text, end)):
            return end
        end = find_last(text, root, end, ord("/")) + 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def write_lower_path(out: Buffer, size: Index, text: Bytes, i: Index, end: Index) -> Index:
    """The letters in escapes stay as they are."""
    while True:
        stop = copy_lower(out, size, text, i, end, NOT_PERCENT, WIDE)
        size += stop - i
        if stop == end:
            return size
        i = stop + (3 if escaped_byte(text, stop, end) >= 0 else 1)
        size = copy_padded(out, size, text, stop, i, NARROW)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def write_merged_scheme(parser: Parser, out: Buffer) -> Index:
    """Write all that comes before the host."""
    if parser.rules.merge & MERGE_SCHEME:
        parser.kind = HTTPS
    size: Index = 7 + (parser.kind == HTTPS)
    copy(out, 0, SECURE_START, 0, 8)
    copy(out, size - 3, SECURE_START, 5, 8)
    userinfo = parser.scheme_end + 2
    parser.scheme_end = size - 2
    return copy(out, size, parser.text, userinfo, parser.host) if userinfo < parser.host else size


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def merge_origin_and_path(parser: Parser) -> Index:
    """Write the result anew. That costs less than finding out first which edits it needs."""
    if not reserve_spare(parser, parser.end - parser.start + 1):
        return run_out_of_memory(parser)
    text, out = parser.text, spare_buffer(parser)
    host, host_end, rest = parser.host, parser.host_end, parser.host_end
    size = write_merged_scheme(parser, out)
    if parser.rules.merge & MERGE_WWW:
        host, host_end = find_bare_host(text, host, host_end)
        parser.lost_www = host - parser.host
    if parser.kind == HTTPS and equal(text, rest, parser.path, b":443"):
        rest = parser.path
    parser.host, parser.host_end = size, size + host_end - host
    shift = parser.host_end - rest
    if host_end < rest:  # Usually nothing is left out there, and one copy takes the host too.
        copy_padded(out, size, text, host, host_end, NARROW)
        host = rest
    path, query = parser.path, parser.query
    parser.authority_end = parser.path = path + shift
    if parser.rules.merge & (MERGE_CASE | MERGE_INDEX | MERGE_TRAILING_SLASH):
        if parser.rules.merge & MERGE_CASE:
            size = copy_padded(out, host + shift, text, host, path, NARROW)
            size = write_lower_path(out, size, text, path, query)
        else:
            size = copy_padded(out, host + shift, text, host, query, WIDE)
        shift = find_kept_path_end(parser, out, parser.path + 1, size) - query
        host = query
    parser.end = copy_padded(out, host + shift, text, host, parser.end, DOUBLE)
    parser.query += shift
    parser.fragment += shift
    parser.text, parser.start, parser.changed = out, 0, True
    return parser.end
