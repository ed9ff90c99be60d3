"""Moves of a parsed result, for the options that edit it."""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.spans import Buffer, Flag, Index, copy
    from urlcore._kernels.url.state import Parser, move_to_front, run_out_of_memory


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def copy_result(parser: Parser) -> Flag:
    if not parser.out.reserve(parser.end - parser.start):
        return run_out_of_memory(parser) >= 0
    copy(parser.out.data, 0, parser.text, parser.start, parser.end)
    move_to_front(parser, parser.start)
    parser.text, parser.start = parser.out.data, 0
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def pad_result(parser: Parser) -> Flag:
    """Copy a result that is still its input, unless that is padded. False means no memory."""
    if parser.is_padded or parser.text is parser.out.data or parser.text is parser.edited.data:
        return True
    return copy_result(parser)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def reserve_spare(parser: Parser, size: Index) -> Flag:
    if parser.text is parser.edited.data:
        return parser.out.reserve(size)
    return parser.edited.reserve(size)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def spare_buffer(parser: Parser) -> Buffer:
    """A buffer that the result does not lie in, for an edit to write a new one to."""
    return parser.out.data if parser.text is parser.edited.data else parser.edited.data


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def drop_userinfo(parser: Parser) -> Index:
    """Only a result that the parser wrote has userinfo. Its scheme moves up to the host."""
    size = parser.host - parser.scheme_end - 2
    if parser.rules.drop_userinfo and size > 0:
        copy(parser.out.data, size, parser.text, 0, parser.scheme_end + 2)
        parser.start += size
        parser.scheme_end += size
    return parser.end
