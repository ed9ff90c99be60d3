"""The characters outside ASCII that end a URL in text."""

from functools import cache

# No later character is white space, punctuation or a control code that is in use.
END_OF_DELIMITERS = 0x20000
# These format codes are part of words in Persian and in Indic scripts, and of emoji.
JOINERS = "\u200c\u200d"


@cache
def delimiter_bits() -> bytes:
    """A bit for each code point: white space, punctuation, control codes and format codes."""
    from unicodedata2 import category  # The interpreter's tables differ between Python versions.

    bits = bytearray(END_OF_DELIMITERS // 8)
    for code, kind in enumerate(map(category, map(chr, range(END_OF_DELIMITERS)))):
        if kind[0] in "PZ" or (kind in ("Cc", "Cf") and chr(code) not in JOINERS):
            bits[code >> 3] |= 1 << (code & 7)
    return bytes(bits)
