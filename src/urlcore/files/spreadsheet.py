"""Keeps text from being run as a formula when a CSV or TSV file is opened in a spreadsheet.

See https://owasp.org/www-community/attacks/CSV_Injection.
"""

import re

#: For a quick test on UTF-8: text that starts with one of these, and has no break, is unchanged.
SAFE_STARTS = bytes(byte for byte in range(0x21, 0x7F) if byte not in b'"-=+@')
CELL_BREAKS = b",;\t\r\n"

_SIGN = r"""[\s"\0]*+[-=+@－＝＋＠]"""
_NOT_A_NUMBER = r"(?!-[0-9]++(?:\.[0-9]++)?+(?:;|\Z))"
_FORMULA_START = re.compile(
    rf"\A(?=[\t\r\n])"
    # Excel splits cells at `;` in much of Europe, whichever delimiter the file has.
    rf"|(?:\A|(?<=;)){_NOT_A_NUMBER}(?={_SIGN})"
    # Ordinary text has signs after other delimiters, as in `51.5,-0.1`, so only a call counts.
    r"""|(?<=[,\t\r\n])(?=[ "\0]*+[-=+@－＝＋＠][^,;\t\r\n(|]*+[(|])"""
)


def without_formulas(text: str) -> str:
    """Put `'` wherever a formula could start. A plain negative number is left alone."""
    return _FORMULA_START.sub("'", text)
