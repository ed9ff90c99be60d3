"""The C primitives give what the Python ones do, from every start in data of every length."""

import functools
import importlib
import pkgutil
import random
import re

import pytest

from tests.native.toolchains import SOURCE
from urlcore import _kernels
from urlcore._kernels.base import padded, spans
from urlcore._kernels.base.byte_classes import ALPHANUMERIC, all_but, printable_but
from urlcore._kernels.encoding import utf8_runs
from urlcore._kernels.html import markup
from urlcore._kernels.text import marks

# Past two of the longest steps, which take 64 bytes; and past where a byte-wide counter would wrap.
LENGTHS = [*range(136), 257, 600]
BARE = ALPHANUMERIC + b"-._~"
PATH = (printable_but(b' "#<>?%'), BARE, b"/.")
PATH_SET = spans.url_byte_set(PATH[0], spans.byte_set(BARE), PATH[2])
NAME_SET = spans.byte_set(all_but(b"&="))
FROM_ANYWHERE = ("skip_far", "skip_escaped_padded")  # But for the inside of an escape.
ODD_ESCAPES = [b"%2F", b"%C3", b"%41", b"%2f", b"%", b"%2", b"%%20", b"/.", b"%2F.", b"?", b"\xc3"]


def word(data, i, end):
    return spans.load_word(data, i, min(end - i, 8))


def stored(width, data, i, end):
    out = bytearray(width)
    spans.store_word(out, 0, width, word(data, i, end) % 256**width)
    return spans.load_word(out, 0, width)


def calling(primitive, *arguments):
    return lambda data, i, end: primitive(data, i, end, *arguments)


def written(primitive, *arguments):
    """Where a copy stops, joined with a hash of what it writes, as the driver does it."""

    def call(data, i, end):
        out = bytearray(end + 1)
        stop = primitive(out, 1, data, i, end, *arguments)
        stop += i - 1 if primitive is padded.copy_padded else 0
        return functools.reduce(lambda a, b: (a * 257 + b) % 2**64, out[1 : 1 + stop - i], stop)

    return call


def padded_primitives(width, *only):
    names = [all_but(b"&=")], b"a\xa6\0@AZ[`z", [b"&", b"="]
    paths = PATH, b"a/a.a", [b"/.", b"?", b"\0"]
    bytes_ = [b"\xff"], b"\x7f\0\xfe", [b"\xff"]
    escapes = PATH, b"%2Fa%C3%A9/", ODD_ESCAPES
    cases = {
        "stop_bits": (calling, [NAME_SET], names),
        "byte_bits": (calling, [0xFF], bytes_),
        "find_padded": (calling, [0xFF], bytes_),
        "skip_padded": (calling, [NAME_SET], names),
        "skip_unpaired_padded": (calling, [PATH_SET], paths),
        "skip_escaped_padded": (calling, [PATH_SET], escapes),
        "copy_padded": (written, [], names),
        "copy_run": (written, [NAME_SET], names),
        "copy_unpaired": (written, [PATH_SET], paths),
        "copy_lower": (written, [NAME_SET], names),
    }
    return {
        f"{name}:{width}": (given, bind(getattr(padded, name), *arguments, width), filler, pieces)
        for name, (bind, arguments, (given, filler, pieces)) in cases.items()
        if name in only or not only
    }


# The driver's arguments, the same call in Python, the filler, and the pieces to strew in it.
PRIMITIVES = {
    **{
        name: ([all_but(b"&=")], calling(getattr(spans, name), NAME_SET), b"a\xa6\0", [b"&", b"="])
        for name in ("skip", "skip_some", "skip_many")
    },
    "find_far": ([b"<"], calling(markup.find_far, ord("<")), b"a\xbc\0", [b"<"]),
    "count_leads": ([], utf8_runs.count_leads, "aé東".encode(), [b"\xbf", b"\xc0"]),
    "skip_unpaired": (PATH, calling(spans.skip_unpaired, PATH_SET), b"a/a.a", [b"/.", b"?", b"\0"]),
    "skip_escaped": (PATH, calling(spans.skip_escaped, PATH_SET), b"%2Fa%C3%A9/", ODD_ESCAPES),
    "skip_far": (PATH, calling(spans.skip_far, PATH_SET), b"%2Fa%C3%A9/", ODD_ESCAPES),
    "skip_far sparse": (PATH, calling(spans.skip_far, PATH_SET), b"a/a.a", ODD_ESCAPES),
    **padded_primitives(padded.NARROW),
    **padded_primitives(padded.WIDE),
    **padded_primitives(padded.SHORT, "skip_padded"),
    **padded_primitives(padded.DOUBLE, "find_padded", "copy_padded"),
    "find_last": ([b"\xff"], calling(spans.find_last, 0xFF), b"\x7f\0\xfe", [b"\xff"]),
    "lowest_bit": ([], lambda *span: spans.lowest_bit(word(*span) | 1 << 63), b"\0", [b"\x06"]),
    "highest_bit": ([], lambda *span: spans.highest_bit(word(*span) | 1), b"\0", [b"\x86", b"\1"]),
    "find": ([b"\xff"], calling(spans.find, 0xFF), b"\x7f\0\xfe", [b"\xff"]),
    "find_pair": ([b"</"], calling(spans.find_pair, *b"</"), b"/<a", [b"</"]),
    "find_url_mark": ([], marks.find_url_mark, b"/:.w\x17.\xf7.", [b":/", b"w.", b"W."]),
    "count_lines": ([], markup.count_lines, b"a\nb\x8a", [b"\r", b"\r\n", b"\n\r"]),
    "copy": (
        [],
        lambda data, i, end: spans.copy(bytearray(end + 1), 1, data, i, end),
        BARE,
        [b"!"],
    ),
    "starts_with": ([b"http"], calling(spans.starts_with, b"http"), b"htt", [b"http"]),
    "equal": ([b"http"], calling(spans.equal, b"http"), b"htt", [b"http"]),
    "compare": ([b"bbb"], calling(spans.compare, b"bbb", 0, 3), b"b", [b"a", b"\xff"]),
    "load_word": ([], word, BARE, [b"\xff"]),
    "store_word": ([b"\4"], functools.partial(stored, 4), BARE, [b"\xff"]),
    "store_word 8": ([b"\x08"], functools.partial(stored, 8), BARE, [b"\xff"]),
    "high_product": (
        [],
        lambda data, i, end: spans.high_product(word(data, i, end), word(data, 0, end)),
        b"\xff\xfe\xff",
        [b"\0", b"\x80\x01"],
    ),
}


def texts(length, filler, pieces):
    """With no piece, with one at each end, and with one and then several anywhere."""
    pick = random.Random(length)
    anywhere = range(length + 1)
    for places in [], [0, length], pick.choices(anywhere, k=1), pick.choices(anywhere, k=4):
        text = bytearray((filler * length)[:length])
        for place in places:
            piece = pick.choice(pieces)
            place = max(min(place, length - len(piece)), 0)
            text[place : place + len(piece)] = piece
        yield bytes(text[:length])


def starts_for(name, data):
    looks_back = 2 if name.startswith(FROM_ANYWHERE) else "unpaired" in name or "escaped" in name
    return range(looks_back, len(data) + 1)


def may_start(name, data, i):
    if name == "skip_escaped":
        return data[i : i + 1] == b"%"
    return not (name.startswith(FROM_ANYWHERE) and b"%" in data[i - 2 : i])


@functools.cache
def expectations(name):
    arguments, call, filler, pieces = PRIMITIVES[name]
    everything = [data for length in LENGTHS for data in texts(length, filler, pieces)]
    cases = [(data, starts_for(name, data), arguments) for data in everything]
    return cases, [[call(data, i, len(data)) % 2**64 for i in starts] for data, starts, _ in cases]


@pytest.mark.parametrize("name", PRIMITIVES)
def test_a_primitive_agrees_with_python_at_every_length_and_alignment(driver, name):
    cases, expected = expectations(name)
    results = driver(name.split()[0], cases)
    for (data, starts, _), found, wanted in zip(cases, results, expected, strict=True):
        for i, *pair in zip(starts, found, wanted, strict=True):
            if may_start(name, data, i):
                assert pair[0] == pair[1], (data, i)


def sets_in_the_kernels():
    names = [found.name for found in pkgutil.walk_packages(_kernels.__path__, "urlcore._kernels.")]
    values = [value for name in names for value in vars(importlib.import_module(name)).values()]
    return {value.members for value in values if isinstance(value, spans.ByteSet)}


def test_each_set_of_the_kernels_holds_the_same_bytes_in_c(driver):
    sets = sets_in_the_kernels()
    assert len(sets) > 10
    every_byte = bytes(range(256))
    results = driver("has", [(every_byte, range(256), [bytes(members)]) for members in sets])
    assert results == [[byte in members for byte in every_byte] for members in sets]
    results = driver("skip", [(every_byte, range(256), [bytes(members)]) for members in sets])
    for members, stops in zip(sets, results, strict=True):
        assert [stop > byte for byte, stop in enumerate(stops)] == [
            b in members for b in every_byte
        ]


def test_every_escape_is_judged_as_python_judges_it(driver):
    digits = bytes(range(ord("."), ord("H"))) + b"OPaf\0\xb0\xc1"
    everything = [b"/%20" + bytes([37, a, b]) + b"x" * 20 for a in digits for b in digits]
    results = driver("skip_escaped", [(data, range(1, 2), PATH) for data in everything])
    assert results == [[spans.skip_escaped(data, 1, len(data), PATH_SET)] for data in everything]


def test_the_driver_calls_every_primitive_that_reads_memory():
    glue = "".join(path.read_text() for path in SOURCE.rglob("*.pxi"))
    declared = set(re.findall(r'"((?:span|markup|text|utf8)_(?!wrap|prefetch)\w+)" \(', glue))
    driver = (SOURCE.parents[1] / "tests" / "native" / "driver.c").read_text()
    assert declared
    assert [name for name in declared if not re.search(rf"\b{name}[()]", driver)] == []
