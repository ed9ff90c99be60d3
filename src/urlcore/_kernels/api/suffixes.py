"""Finds a host's public suffix and its registrable domain. https://publicsuffix.org/list/"""

from urlcore._kernels import _cython as cython
from urlcore._suffix_list import (
    HAS_LONGER_RULES,
    HAS_WILDCARD,
    ICANN_SHIFT,
    IS_EXCEPTION,
    IS_SUFFIX,
    read_suffix_rules,
)

if not cython.compiled:
    from urlcore._kernels.base.byte_classes import is_digit
    from urlcore._kernels.base.name_table import NOT_FOUND, NameTable, look_up_name
    from urlcore._kernels.base.padded import WIDE, byte_bits
    from urlcore._kernels.base.spans import (
        Bytes,
        Flag,
        Index,
        Word,
        copy,
        find_last,
        find_pair,
        highest_bit,
        view,
    )
    from urlcore._kernels.url.ipv4 import ends_in_number
    from urlcore._kernels.url.merge import merges
    from urlcore._kernels.url.rules import MERGE_WWW
    from urlcore._kernels.url.scheme import OTHER
    from urlcore._kernels.url.state import Parser


SUFFIX_BIT = cython.declare(Index, IS_SUFFIX)
WILDCARD_BIT = cython.declare(Index, HAS_WILDCARD)
EXCEPTION_BIT = cython.declare(Index, IS_EXCEPTION)
LONGER_RULES_BIT = cython.declare(Index, HAS_LONGER_RULES)
WWW_TEXT = cython.declare(Bytes, b"www.")
SUFFIX_TABLES = cython.declare(list, cython.cast(list, []))  # Loaded when first needed.


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def ending(text: Bytes, end: Index) -> Index:
    """A number below 1024 for the last two bytes of a name."""
    return (text[end - 2] & 31) << 5 | text[end - 1] & 31


@cython.cfunc
def load_suffix_tables() -> tuple[NameTable, bytes]:
    rules = read_suffix_rules()
    flags = bytearray(1024)
    for name, bits in rules.items():
        if bits & HAS_WILDCARD and b"." not in name:
            dotted: bytes = b"." + name
            flags[ending(view(dotted), len(dotted))] = True
    return NameTable(rules), bytes(flags)


@cython.final
@cython.cclass
class Suffixes:
    """The whole list, or its ICANN section alone."""

    table: NameTable
    shift: Index
    wildcard_flags: bytes
    wildcard_ends: Bytes  # For each `ending`, whether a top-level name with it has a wildcard.

    def __init__(self, private: Flag) -> None:
        if not SUFFIX_TABLES:
            SUFFIX_TABLES.append(load_suffix_tables())
        self.table, self.wildcard_flags = SUFFIX_TABLES[0]
        self.wildcard_ends = view(self.wildcard_flags)
        self.shift = 0 if private else ICANN_SHIFT


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def find_domain_name_end(text: Bytes, host: Index, end: Index) -> Index:
    """Where the host ends, less a final dot. -1 if it is no name, or has an empty label."""
    if host == end or text[host] in b".[":
        return -1
    if find_pair(text, host, end, ord("."), ord(".")) < end:
        return -1
    # The parser has made an IPv4 address of any host that ends in a number.
    if is_digit(text[end - 1]) and ends_in_number(text, host, end):
        return -1
    return end - (text[end - 1] == ord("."))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def label_before(text: Bytes, host: Index, label: Index) -> Index:
    """Where the label before the one at `label` starts, or -1 if that is the first."""
    return find_last(text, host, label - 1, ord(".")) + 1 if label > host else -1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def find_suffix(suffixes: Suffixes, text: Bytes, host: Index, end: Index) -> tuple[Index, Index]:
    """Where the suffix starts, and where the domain does or -1. The longest rule wins."""
    name = suffix = shorter = label_before(text, host, end + 1)
    longer = registrable = label_before(text, host, name)
    while True:
        bits = look_up_name(suffixes.table, text, name, end)
        if bits == NOT_FOUND:
            return suffix, registrable
        bits >>= suffixes.shift
        if bits & EXCEPTION_BIT:
            suffix, registrable = shorter, name
        elif bits & WILDCARD_BIT and longer >= 0:
            suffix, registrable = longer, label_before(text, host, longer)
        elif bits & (SUFFIX_BIT | WILDCARD_BIT):
            suffix, registrable = name, longer
        if longer < 0 or not bits & LONGER_RULES_BIT:
            return suffix, registrable
        shorter, name, longer = name, longer, label_before(text, host, longer)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def split_any_name(
    suffixes: Suffixes, text: Bytes, host: Index, end: Index
) -> tuple[Index, Index, Index]:
    end = find_domain_name_end(text, host, end)
    if end < 0:
        return -1, -1, -1
    suffix, registrable = find_suffix(suffixes, text, host, end)
    return registrable, suffix, end


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def split_domain_name(
    suffixes: Suffixes, text: Bytes, host: Index, end: Index
) -> tuple[Index, Index, Index]:
    """Where a padded host's domain and its suffix start, and where both end, or -1.

    Most hosts are short, ordinary names whose last two labels are in no rule. Those two are then
    the domain, and one lookup shows it.
    """
    if 0 < end - host < WIDE and text[end - 1] >= ord("a"):
        labels = byte_bits(text, host, end, ord("."), WIDE) << 1 | 1  # A bit where each starts.
        has_empty_label: Flag = labels & labels >> 1 != 0
        if labels > 1 and not has_empty_label and not suffixes.wildcard_ends[ending(text, end)]:
            last = highest_bit(labels)
            name = host + highest_bit(labels ^ cython.cast(Word, 1) << last)
            if look_up_name(suffixes.table, text, name, end) == NOT_FOUND:
                return name, host + last, end
    return split_any_name(suffixes, text, host, end)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def split_host(suffixes: Suffixes, parser: Parser) -> Flag:
    """Find the parts of the padded result's host. False means that memory ran out.

    A `www.` that `merge` took off is put back first, since it may be part of the domain.
    """
    text: Bytes = parser.text
    start, end = parser.host, parser.host_end
    lost = parser.lost_www if merges(parser, MERGE_WWW) else 0
    if lost:
        if not parser.decoded.reserve(lost + end - start):
            return False
        for place in range(0, lost, 4):
            copy(parser.decoded.data, place, WWW_TEXT, 0, 4)
        end = copy(parser.decoded.data, lost, text, start, end)
        text, start = parser.decoded.data, 0
    parser.name_text, parser.subdomain = text, start + lost
    parser.domain, parser.suffix, parser.name_end = split_domain_name(
        suffixes, text, start, start if parser.kind == OTHER else end
    )
    return True
