"""What a word is: a run of letters and digits in any script, with case and accents folded."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

Span = tuple[int, int]

# Every character has one of four kinds, so that one small pattern finds the words of any script.
LETTER, MARK, ALONE, GAP = "l", "m", "a", " "
_WORD = re.compile(f"{LETTER}[{LETTER}{MARK}]*|{ALONE}{MARK}*")

_HAN_OR_KANA = re.compile(
    "CJK (UNIFIED|COMPATIBILITY) IDEOGRAPH|(VERTICAL )?IDEOGRAPHIC|(HALFWIDTH )?KATAKANA"
    "|HIRAGANA|HENTAIGANA|VERTICAL KANA"
)
# The marks that writers leave out. Others, such as Indic vowels and kana voicing, spell the word.
_ACCENT = re.compile(
    "COMBINING (?!KATAKANA|DEVANAGARI|GRANTHA)|HEBREW|ARABIC|SYRIAC|.*VARIATION SELECTOR"
)
# Unicode gives letters such as ø, ł and ı no decomposition; their names tell the plain letter.
_PLAIN_LATIN = re.compile("LATIN SMALL LETTER (?:DOTLESS )?([A-Z])(?: WITH (?!SMALL).*)?")
_TATWEEL = "\N{ARABIC TATWEEL}"
_HALFWIDTH_VOICING = "\uff9e\uff9f"
# Composing takes quadratic time in a run of marks, and no real word is this long.
_LONGEST_COMPOSED = 256

_ASCII_FOLDED = bytes(b if b > 127 or chr(b).isalnum() else ord(" ") for b in range(256)).lower()
_ASCII = bytes(range(128))
_ASCII_WORDS = _ASCII_FOLDED[:128] + b" " * 128
_IS_WIDE = bytes(b > 127 for b in range(256))
_IS_WORD = bytes(b != ord(" ") for b in range(256))


class _Table(dict[int, str]):
    """A table for `str.translate` that works out each character when it is first met."""

    def __init__(self, rule: Callable[[str], str]) -> None:
        self._rule = rule

    def __missing__(self, code: int) -> str:
        self[code] = value = self._rule(chr(code))
        return value


def _kind(char: str) -> str:
    category = unicodedata.category(char)
    if category[0] == "M" or char in _HALFWIDTH_VOICING or _is_ignorable(char):
        return MARK
    if category[0] not in "LN":
        return GAP
    return ALONE if _HAN_OR_KANA.match(unicodedata.name(char, "")) else LETTER


def _is_ignorable(char: str) -> bool:
    """Accents, and characters such as the soft hyphen that only shape a word."""
    category = unicodedata.category(char)
    if category[0] == "M":
        return bool(_ACCENT.match(unicodedata.name(char, "")))
    return char == _TATWEEL or (category == "Cf" and char != "\N{ZERO WIDTH SPACE}")


def _fold_character(char: str) -> str:
    if _is_ignorable(char):
        return ""
    parts = unicodedata.normalize("NFKD", char)
    # Accents go before case does, since casefold() makes a letter of Greek's iota subscript.
    folded = "".join(part for part in parts if not _is_ignorable(part)).casefold()
    kinds = folded.translate(_KINDS)
    same_kind = kinds[:1] == _kind(char)
    if not same_kind or not (kinds[0] == MARK or _WORD.fullmatch(kinds)):
        return char.casefold()  # spelling out ½ or ゟ would make two words of one
    return "".join(map(_plain_letter, folded))


def _plain_letter(char: str) -> str:
    latin = _PLAIN_LATIN.fullmatch(unicodedata.name(char, ""))
    return latin[1].lower() if latin else char


_KINDS = _Table(_kind)
_FOLDED = _Table(_fold_character)


def kinds_of(text: str) -> str:
    """The kind of each character of `text`."""
    return text.translate(_KINDS)


def word_spans(text: str) -> list[Span]:
    """Where each word of `text` starts and ends."""
    return [word.span() for word in _WORD.finditer(kinds_of(text))]


def fold(word: str) -> str:
    """The form in which one word is indexed."""
    if word.isascii():
        return word.lower()
    folded = word.translate(_FOLDED)
    return unicodedata.normalize("NFC", folded) if len(folded) <= _LONGEST_COMPOSED else folded


def has_accent(word: str) -> bool:
    """Whether folding takes more from the word than its case, width and ligatures."""
    start = word[:_LONGEST_COMPOSED]
    return fold(start) != unicodedata.normalize("NFKC", start).casefold()


def composed(text: str) -> str:
    """The text in Unicode's NFC, but for any word that is too long to be a real one."""
    if unicodedata.is_normalized("NFC", text):
        return text
    words = text.split(" ")
    return " ".join(
        unicodedata.normalize("NFC", w) if len(w) <= _LONGEST_COMPOSED else w for w in words
    )


def split_words(text: str) -> list[str]:
    """The folded words of `text`, in order."""
    return [fold(text[start:end]) for start, end in word_spans(text)]


def spaced_words(utf8: bytes) -> bytes:
    """What `split_words` gives, as UTF-8 with spaces between, at a small part of the cost.

    ASCII is folded by one table look-up, and so is a text whose other characters are all
    punctuation. Otherwise only the stretches that are not ASCII take the general route.
    """
    if utf8.isascii() or not kinds_of(utf8.translate(None, _ASCII).decode()).strip(GAP):
        return utf8.translate(_ASCII_WORDS)
    spaced = utf8.translate(_ASCII_FOLDED) + b" "
    wide = spaced.translate(_IS_WIDE)
    pieces: list[bytes] = []
    done = 0
    while (found := wide.find(1, done)) >= 0:
        start = spaced.rfind(b" ", 0, found) + 1
        end = spaced.find(b" ", found)
        folder = _fold_short_stretch if end - start <= _SHORT else _fold_stretch
        pieces += spaced[done:start], folder(spaced[start:end])
        done = end
    pieces.append(spaced[done:])
    return b"".join(pieces)


def words_in(utf8: bytes) -> list[str]:
    """The same words, as a list."""
    return spaced_words(utf8).decode().split()


def _fold_stretch(utf8: bytes) -> bytes:
    return " ".join(split_words(utf8.decode())).encode()


# Short stretches are words, which recur. Long ones are sentences of unspaced scripts, which do not.
_SHORT = 48
_fold_short_stretch = lru_cache(maxsize=1 << 15)(_fold_stretch)


def count_words(spaced: bytes) -> int:
    """How many words a result of `spaced_words` holds."""
    in_word = int.from_bytes(spaced.translate(_IS_WORD))
    return (in_word ^ in_word << 8).bit_count() // 2  # Each word has two edges.
