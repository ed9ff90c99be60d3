"""The primitives for UTF-8, interpreted. `simd_utf8.h` has the same ones in C."""

import re

from urlcore._kernels.base.spans import Bytes, Index

# The repeat of the group is bounded, not possessive: that goes wrong before Python 3.11.5.
_match_valid = re.compile(
    rb"(?:[^&\0\r\x80-\xff]++|[\xc2-\xdf][\x80-\xbf]"
    rb"|(?:[\xe1-\xec\xee\xef][\x80-\xbf]|\xe0[\xa0-\xbf]|\xed[\x80-\x9f])[\x80-\xbf]){0,1024}"
).match
_NOT_LEADS = bytes(range(0xC0))


def skip_utf8(data: Bytes, i: Index, end: Index) -> Index:
    """Pass whole, valid characters other than `&`, NUL and CR. It may stop at any character.

    A valid character outside ASCII ends at `i`.
    """
    run = _match_valid(data, i, end)
    return run.end() if run else i


def count_leads(data: Bytes, i: Index, end: Index) -> Index:
    """How many characters outside ASCII this valid UTF-8 has."""
    return len(data[i:end].translate(None, _NOT_LEADS))
