"""Finds the URLs in a text. Each byte is read a few times at most, whatever the text."""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.byte_classes import (
        ALPHANUMERIC,
        printable_but,
        to_lower,
    )
    from urlcore._kernels.base.spans import (
        Byte,
        Bytes,
        ByteSet,
        Flag,
        Index,
        byte_set,
        find_last,
        has,
        skip,
    )
    from urlcore._kernels.column.lists import Strings, close_string
    from urlcore._kernels.text.extent import find_url_end, trim_punctuation
    from urlcore._kernels.text.marks import find_url_mark
    from urlcore._kernels.url.canonical import canonical
    from urlcore._kernels.url.state import Parser

WORD_IN_TEXT = cython.declare(ByteSet, byte_set(ALPHANUMERIC))
USERINFO_IN_TEXT = cython.declare(ByteSet, byte_set(printable_but(b' <>"`/?#')))
HTTP_NAME = cython.declare(Bytes, b"http")
WWW_NAME = cython.declare(Bytes, b"www")


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def add_urls(found: Strings, parser: Parser, delimiters: Bytes, data: Bytes, size: Index) -> Flag:
    """The parser has a default scheme. False means that memory ran out."""
    i: Index = 0
    while True:
        mark = find_url_mark(data, i, size)
        if mark == size:
            return True
        i = mark + 2
        if data[mark] != ord(":"):
            start = www_start(data, mark + 1)
            if start < 0:
                continue
        elif i < size and data[i] == ord("/"):
            start = scheme_start(data, mark)
            i += 1
            if start < 0 and not (mark > 0 and has(WORD_IN_TEXT, data[mark - 1])):
                continue
        else:
            continue
        authority = i
        # A URL that is not wanted is passed whole too, since none starts inside another.
        i = find_url_end(delimiters, data, authority, size, authority)
        if start < 0:
            continue
        end = valid_end(parser, data, start, authority, i)
        is_cut: Flag = i < size and (data[i] == ord(",") or data[i] == ord(";"))
        if end < 0 and is_cut and data[mark] == ord(":"):
            # The comma may be in a password. The search ends at the next URL's slash at the latest.
            at = find_last(data, i, skip(data, i, size, USERINFO_IN_TEXT), ord("@"))
            if at > i and not parser.fatal:
                i = find_url_end(delimiters, data, authority, size, at)
                end = valid_end(parser, data, start, authority, i)
        if parser.fatal or (
            end >= 0 and not (found.text.append(data, start, end) and close_string(found))
        ):
            return False


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def valid_end(parser: Parser, data: Bytes, start: Index, authority: Index, end: Index) -> Index:
    """Where the URL ends without its final punctuation, or -1 if it is then not valid."""
    end = trim_punctuation(data, start, end)
    return end if end > authority and canonical(parser, data, start, end) else -1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def name_start(data: Bytes, end: Index, name: Bytes, length: Index) -> Index:
    """Where `name` starts, in any case, if it stands before `end` and may start a URL. Else -1."""
    start = end - length
    if start < 0:
        return -1
    for place in range(length):
        if data[start + place] | 0x20 != name[place]:
            return -1
    if start == 0:
        return 0
    before = data[start - 1]
    if has(WORD_IN_TEXT, before) or before == ord("@") or before == ord("/"):
        return -1
    return -1 if is_joined(data, start, ord("_")) else start


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_joined(data: Bytes, start: Index, joiner: Byte) -> Flag:
    """Whether `joiner` is all that lies between an ASCII word and `start`."""
    return start >= 2 and data[start - 1] == joiner and has(WORD_IN_TEXT, data[start - 2])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def scheme_start(data: Bytes, colon: Index) -> Index:
    is_secure: Flag = colon > 0 and to_lower(data[colon - 1]) == ord("s")
    return name_start(data, colon - is_secure, HTTP_NAME, 4)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def www_start(data: Bytes, dot: Index) -> Index:
    """Inside a longer name or a Windows path, `www.` starts nothing."""
    start = name_start(data, dot, WWW_NAME, 3)
    if start > 0 and (
        is_joined(data, start, ord("."))
        or is_joined(data, start, ord("-"))
        or data[start - 1] == ord("\\")
    ):
        return -1
    return start
