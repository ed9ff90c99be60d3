"""The encodings' names and labels. The list of labels is `webencodings`'s."""

from __future__ import annotations

import functools
from encodings import aliases, normalize_encoding
from importlib import import_module

from urlcore._encodings.codec import Codec, Replacement, Utf16
from urlcore._encodings.single_byte import SingleByte

# The module and class of each. They are imported when a page needs them.
EAST_ASIAN = {
    "big5": ("chinese", "Big5"),
    "gb18030": ("chinese", "Gb18030"),
    "gbk": ("chinese", "Gbk"),
    "euc-jp": ("japanese", "EucJp"),
    "iso-2022-jp": ("japanese", "Iso2022Jp"),
    "shift_jis": ("japanese", "ShiftJis"),
    "euc-kr": ("korean", "EucKr"),
}
# Python's codecs whose names are not labels, even with the punctuation taken out.
PYTHON_ONLY_NAMES = {
    "cp874": "windows-874",
    "cp932": "shift_jis",
    "cp949": "euc-kr",
    "cp950": "big5",
    "maccyrillic": "x-mac-cyrillic",
    "macroman": "macintosh",
    "utf8sig": "utf-8",
}


def standard_labels() -> dict[str, str]:
    """The name of the encoding for each label."""
    from webencodings.labels import LABELS

    return LABELS


@functools.cache
def known_charset(name: str) -> Codec:
    """`name` is the standard's own name for an encoding other than UTF-8."""
    if name in EAST_ASIAN:
        module, kind = EAST_ASIAN[name]
        codec: Codec = getattr(import_module(f"urlcore._encodings.{module}"), kind)()
        return codec
    if name.startswith("utf-16"):
        return Utf16(name)
    if name == "replacement":
        return Replacement()
    import webencodings

    encoding = webencodings.lookup(name)
    assert encoding is not None
    return SingleByte(name, encoding.codec_info)


def without_punctuation(label: str) -> str:
    return "".join(filter(str.isalnum, label))


@functools.cache
def python_names() -> dict[str, str]:
    labels = standard_labels().items()
    names = {without_punctuation(label): name for label, name in labels if name != "replacement"}
    return names | PYTHON_ONLY_NAMES


@functools.lru_cache(maxsize=256)
def name_for_python_codec(label: str) -> str | None:
    """The standard's name for what Python calls `label`, such as `cp932` or `latin-1`."""
    spelling = normalize_encoding(label)
    return python_names().get(without_punctuation(aliases.aliases.get(spelling, spelling)))
