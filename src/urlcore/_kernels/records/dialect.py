"""The delimiters and the quoting of a CSV or TSV file."""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.byte_classes import all_but
    from urlcore._kernels.base.spans import ByteSet, Flag, byte_set


@cython.final
@cython.cclass
class Dialect:
    """How a table is read and written.

    `quoting` is "standard", "none", or "auto": like "standard", but it stops where a quoted cell
    may be several rows, and in TSV it reads a row whose quotes do not pair as if it had none.
    With `spaced`, the spaces that follow a delimiter are no part of the value.
    """

    delimiter: bytes
    written_delimiter: bytes
    changes_delimiter: Flag
    is_spaced: Flag
    has_quoting: Flag
    doubts_quotes: Flag
    is_tsv: Flag
    writes_quotes: Flag
    blank: ByteSet
    needs_no_quotes: ByteSet

    def __init__(
        self, delimiter: str, written_delimiter: str, quoting: str, spaced: Flag = False
    ) -> None:
        if len(delimiter) != 1 or len(written_delimiter) != 1:
            raise ValueError("a delimiter is one character")
        self.delimiter, self.written_delimiter = delimiter.encode(), written_delimiter.encode()
        self.changes_delimiter = delimiter != written_delimiter
        self.is_spaced = spaced
        self.has_quoting = quoting != "none"
        self.doubts_quotes = quoting == "auto"
        self.is_tsv = delimiter == "\t"
        self.writes_quotes = self.has_quoting or self.changes_delimiter
        self.blank = byte_set(b" \t" + self.delimiter * delimiter.isascii())
        self.needs_no_quotes = byte_set(all_but(b'"\r\n' + self.written_delimiter[:1]))
