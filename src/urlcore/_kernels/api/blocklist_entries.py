"""Reads the domains and prefixes of a `Blocklist`, and refuses those that would match wrongly."""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.byte_classes import DIGITS, all_but
    from urlcore._kernels.base.spans import (
        Bytes,
        ByteSet,
        Flag,
        Index,
        byte_set,
        copy,
        find,
        find_last,
        find_pair,
        skip,
        starts_with,
    )
    from urlcore._kernels.bridge.inputs import NOT_TEXT
    from urlcore._kernels.column.batch import (
        BAD_ROW,
        GOOD_ROW,
        NOT_TEXT_REASON,
        NULL_ROW,
        Batch,
        refuse_row,
    )
    from urlcore._kernels.column.reader import row_text
    from urlcore._kernels.url.authority import read_port
    from urlcore._kernels.url.canonical import canonical, trim
    from urlcore._kernels.url.scheme import HTTP, SECURE_START, find_scheme_colon
    from urlcore._kernels.url.state import Parser, run_out_of_memory


INSIDE_DOMAIN_ENTRY = cython.declare(ByteSet, byte_set(all_but(b"/\\?#@")))
# The parser would drop these, and so join several entries into one that matches nothing.
INSIDE_ONE_ENTRY = cython.declare(ByteSet, byte_set(all_but(b"\t\n\r")))
# A host may hold these, but in an entry they come from a pattern or from a file that was not split.
INSIDE_ENTRY_HOST = cython.declare(ByteSet, byte_set(all_but(b"*,;\"'")))
IPV4_BYTES = cython.declare(ByteSet, byte_set(DIGITS + b"."))
IPV6_BYTES = cython.declare(ByteSet, byte_set(DIGITS + b"abcdefABCDEF.:[]"))
ENTRY_SCHEME_SIZE = cython.declare(cython.const[Index], 8)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def prefix_end(entry: Parser) -> Index:
    """An empty query does not count, nor do the slashes that end a path."""
    end = entry.fragment
    while end > entry.path and entry.text[end - 1] == (
        ord("/") if end <= entry.query else ord("?")
    ):
        end -= 1
    return end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_address_range(data: Bytes, i: Index, end: Index) -> Flag:
    """Whether an entry is like `192.0.2.0/24`, `192.0.2.0/255.255.255.0` or `192.0.2.0-99`."""
    stop = skip(data, i, end, IPV6_BYTES)
    if not i < stop < end - 1 or skip(data, stop + 1, end, IPV4_BYTES) < end:
        return False
    is_ipv4: Flag = skip(data, i, end, IPV4_BYTES) == stop
    is_ipv6: Flag = find(data, i, stop, ord(":")) < find_last(data, i, stop, ord(":"))
    if data[stop] == ord("-"):
        return is_ipv4 and find(data, i, stop, ord(".")) < stop
    is_mask: Flag = 0 <= read_port(data, stop + 1, end) <= 128 or starts_with(
        data, stop + 1, end, b"255."
    )
    return data[stop] == ord("/") and is_mask and (is_ipv4 or is_ipv6)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def parse_entry(batch: Batch, data: Bytes, i: Index, end: Index, scheme_size: Index) -> Index:
    """Parse the entry, with the first `scheme_size` bytes of `https://` before it."""
    if not batch.parser.encoded.reserve(scheme_size + end - i):
        run_out_of_memory(batch.parser)
        return BAD_ROW
    url = batch.parser.encoded.data
    size = copy(url, copy(url, 0, SECURE_START, 0, scheme_size), data, i, end)
    batch.parser.encoded.size = size
    if not canonical(batch.parser, url, 0, size):
        return refuse_row(batch, 0, batch.parser.reason)
    text, host, host_end = batch.parser.text, batch.parser.host, batch.parser.host_end
    if batch.parser.kind < HTTP or host > batch.parser.scheme_end + 2:
        return refuse_row(
            batch, 0, b"bad-prefix: a blocklist's prefix is a web host and a path, with no user"
        )
    if (
        skip(text, host, host_end, INSIDE_ENTRY_HOST) < host_end
        or text[host] == ord(".")
        or find_pair(text, host, host_end, ord("."), ord(".")) < host_end
    ):
        return refuse_row(
            batch,
            0,
            b"bad-host: an entry has one plain host, with no '*', quote, comma or empty label",
        )
    return GOOD_ROW


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def parse_domain_entry(batch: Batch, data: Bytes, i: Index, end: Index) -> Index:
    if data[i] == ord("."):  # Squid and others write `.example.com` for a name and those below it.
        i += 1
    has_port: Flag = find_last(data, i, end, ord(":")) > find_last(data, i, end, ord("]"))
    if has_port or skip(data, i, end, INSIDE_DOMAIN_ENTRY) < end:
        return refuse_row(
            batch,
            0,
            b"bad-host: a blocklist's domain is a bare host, which also covers the names below it; "
            b"an IPv6 address needs brackets, and a port or a path goes in prefixes",
        )
    return parse_entry(batch, data, i, end, ENTRY_SCHEME_SIZE)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def count_segments(entry: Parser) -> Index:
    segments: Index = 0
    for i in range(entry.path, prefix_end(entry)):
        segments += entry.text[i] == ord("/")
    return segments


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_widened(entry: Parser, as_written: Parser) -> Flag:
    """Whether the options took a prefix's whole query or its last segment, and so its limit."""
    if not entry.rules.edits or prefix_end(entry) > entry.query:
        return False
    if not canonical(as_written, entry.encoded.data, 0, entry.encoded.size):
        return True
    had_query: Flag = prefix_end(as_written) > as_written.query
    return had_query or count_segments(entry) < count_segments(as_written)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def parse_prefix_entry(
    batch: Batch, as_written: Parser, data: Bytes, i: Index, end: Index
) -> Index:
    colon = find_scheme_colon(data, i, end)
    has_scheme: Flag = colon >= 0 and starts_with(data, colon, end, b"://")
    if colon >= 0 and starts_with(data, colon, end, b":/") and not has_scheme:
        return refuse_row(batch, 0, b"bad-prefix: no '//' follows the scheme")
    if data[i] in b"/\\" and not starts_with(data, i, end, b"//"):
        return refuse_row(batch, 0, b"no-host: a blocklist's prefix starts with a host")
    if find(data, i, end, ord("#")) < end:
        return refuse_row(batch, 0, b"bad-prefix: a blocklist's prefix has no fragment")
    if data[end - 1] == ord("*") or find(data, i, end, ord("*")) < find(data, i, end, ord("?")):
        return refuse_row(
            batch, 0, b"bad-prefix: '*' is no wildcard here; a prefix covers all that is below it"
        )
    status = parse_entry(batch, data, i, end, 0 if has_scheme else ENTRY_SCHEME_SIZE)
    if status == GOOD_ROW and is_widened(batch.parser, as_written):
        return refuse_row(
            batch,
            0,
            b"bad-prefix: merge=, drop_params= or keep_params= removes its query or its last "
            b"segment, so it would block other pages too; leave out the entry or the option",
        )
    return status


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def read_entry(batch: Batch, row: Index, is_prefix: Flag, as_written: Parser) -> Index:
    data, size = row_text(batch.rows, row)
    if size == NOT_TEXT:
        return refuse_row(batch, 0, NOT_TEXT_REASON)
    size = max(size, 0)
    i, end = trim(data, 3 if starts_with(data, 0, size, b"\xef\xbb\xbf") else 0, size)
    if i == end:
        return NULL_ROW
    if skip(data, i, end, INSIDE_ONE_ENTRY) < end:
        return refuse_row(
            batch, 0, b"bad-host: an entry holds a tab or a line break; split the text first"
        )
    if is_address_range(data, i, end):
        return refuse_row(
            batch,
            0,
            b"bad-host: a blocklist takes no address range; list each address, or give a prefix "
            b"its scheme if the number is a path",
        )
    if is_prefix:
        return parse_prefix_entry(batch, as_written, data, i, end)
    return parse_domain_entry(batch, data, i, end)
