"""A number for each encoding of the Encoding standard, and the way from a label to it.

https://encoding.spec.whatwg.org/#names-and-labels
"""

from urlcore._encodings.labels import name_for_python_codec, standard_labels
from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.appending import append_span, lower_from
    from urlcore._kernels.base.name_table import NameTable, look_up_name
    from urlcore._kernels.base.spans import (
        Bytes,
        ByteSet,
        Flag,
        Index,
        byte_set,
        has,
        skip,
        starts_with,
        to_bytes,
    )
    from urlcore._kernels.base.vectors import ByteVector

NO_CHARSET = cython.declare(cython.const[Index], 0)
# On pages in the first four, queries are written in UTF-8. NUMBERED_CHARSETS has them all.
UTF_8 = cython.declare(cython.const[Index], 1)
UTF_16LE = cython.declare(cython.const[Index], 2)
UTF_16BE = cython.declare(cython.const[Index], 3)
ISO_2022_JP = cython.declare(cython.const[Index], 5)
# The rest are based on ASCII. Those from WINDOWS_1252 on have one byte for each character.
EUC_JP = cython.declare(cython.const[Index], 6)
GBK = cython.declare(cython.const[Index], 7)
GB18030 = cython.declare(cython.const[Index], 8)
WINDOWS_1252 = cython.declare(cython.const[Index], 12)
X_USER_DEFINED = cython.declare(cython.const[Index], 13)
NUMBERED_CHARSETS = (
    *("", "utf-8", "utf-16le", "utf-16be", "replacement", "iso-2022-jp", "euc-jp", "gbk"),
    *("gb18030", "big5", "euc-kr", "shift_jis", "windows-1252", "x-user-defined"),
)
LONGEST_LABEL = cython.declare(cython.const[Index], 40)
LABEL_SPACE = cython.declare(ByteSet, byte_set(b"\t\n\f\r "))


@cython.final
@cython.cclass
class Charsets:
    """Empty until `load_charsets`, and from then on unchanging."""

    names: list[str]
    labels: NameTable

    def __init__(self) -> None:
        self.names = []


CHARSETS = cython.declare(Charsets, Charsets())


@cython.cfunc
def load_charsets() -> Flag:
    """Call this before any label is looked up."""
    if CHARSETS.names:
        return True
    labels = standard_labels()
    names = list(dict.fromkeys([*NUMBERED_CHARSETS, *labels.values()]))
    table = NameTable({label.encode(): names.index(name) for label, name in labels.items()})
    if not CHARSETS.names:  # Another thread may be reading its own table by now.
        CHARSETS.labels, CHARSETS.names = table, names
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def needs_transcoding(charset: Index) -> Flag:
    """Whether a byte that looks like markup may be part of another character."""
    return UTF_16LE <= charset <= ISO_2022_JP


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def has_own_queries(charset: Index) -> Flag:
    return charset >= ISO_2022_JP


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def charset_of_label(scratch: ByteVector, data: Bytes, i: Index, end: Index) -> Index:
    """NO_CHARSET if the standard has no such label. It leaves the label in `scratch`, tidied."""
    i = skip(data, i, end, LABEL_SPACE)
    while i < end and has(LABEL_SPACE, data[end - 1]):
        end -= 1
    scratch.size = 0
    if end - i > LONGEST_LABEL:
        return NO_CHARSET
    append_span(scratch, data, i, end)
    lower_from(scratch, 0)
    return max(look_up_name(CHARSETS.labels, scratch.data, 0, scratch.size), NO_CHARSET)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def charset_of_python_name(label: ByteVector) -> Index:
    with cython.gil:
        return number_for_python_name(to_bytes(label.data, 0, label.size))


@cython.cfunc
def number_for_python_name(label: bytes) -> Index:
    name = name_for_python_codec(label.decode()) if label.isascii() else None
    return CHARSETS.names.index(name or "")


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def read_byte_order_mark(data: Bytes, end: Index) -> tuple[Index, Index]:
    """The encoding that the mark names, and the mark's size."""
    if starts_with(data, 0, end, b"\xef\xbb\xbf"):
        return UTF_8, 3
    if starts_with(data, 0, end, b"\xff\xfe"):
        return UTF_16LE, 2
    if starts_with(data, 0, end, b"\xfe\xff"):
        return UTF_16BE, 2
    return NO_CHARSET, 0
