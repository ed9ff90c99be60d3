"""The primitives for pages. A short cut may stop earlier in C than in Python, but not elsewhere."""

import random
from itertools import accumulate

import pytest

from urlcore._kernels.encoding.utf8_runs import skip_utf8
from urlcore._kernels.html.markup import (
    mark_bits,
    skip_attributes,
    skip_markup,
    skip_spaces,
    skip_spaces_back,
    stops_at,
)

LENGTHS = range(280)
NAMES = b"a area script"
PASSED = [b"text ", b"<p>", b"</p>", b'<p class="x y">', b"<i k='v' l=w>", b"\xc3\xa9", b"<br/>"]
TRAPS = [b"<a href=x>", b"<AREA>", b"<script\n>", b"<!-- > -->", b'<p t=">">', b"<p ID=x>"]
TRAPS += [b"<i k='v' srcset=x>", b"<p t='>'>"]
ATTRIBUTES = [b' class="a b"', b" k='v'", b" l=w", b"\nflag", b' t="it\'s"']


def strewn(length, common, rare):
    pick = random.Random(length)
    return [pick.choice(rare if pick.random() < 0.04 else common) for _ in range(length // 2)]


@pytest.mark.parametrize("ids", [b"", b"id", b"id src"])
def test_skipping_markup_ends_between_tags_and_before_any_stop(driver, ids):
    stops = stops_at(NAMES, ids)
    pages = [strewn(length, PASSED, TRAPS) for length in LENGTHS]
    cases = [(b"".join(page)[:end], range(end + 1), [NAMES, ids]) for end, page in enumerate(pages)]
    moves = 0
    for page, (data, _, _), found in zip(pages, cases, driver("skip_markup", cases), strict=True):
        edges = {edge for edge in accumulate(map(len, page), initial=0) if edge <= len(data)}
        for i in edges:
            if found[i] >= 2**63:  # It is below 0: nothing was passed.
                assert i <= ~found[i] % 2**64 <= len(data)
                continue
            before = data[: found[i]]
            assert found[i] in edges or before.rfind(b"<") <= before.rfind(b">")
            assert i <= found[i] <= skip_markup(data, i, len(data), stops), (data, i)
            moves += found[i] > i
    assert moves > 100 or driver.name == "portable"


def test_skipping_attributes_finds_the_end_of_the_tag_or_stays(driver):
    cases, edges = [], []
    for end in LENGTHS:
        attributes = strewn(end, ATTRIBUTES, [b' q=">"', b" q='a>'"])[: end % 23]
        cases.append(((b"".join(attributes) + b">" * end)[:end], range(end + 1), []))
        edges.append([edge for edge in accumulate(map(len, attributes), initial=0) if edge <= end])
    moves = 0
    for (data, *_), starts, found in zip(
        cases, edges, driver("skip_attributes", cases), strict=True
    ):
        for i in starts:
            assert found[i] in (i, skip_attributes(data, i, len(data))), (data, i)
            moves += found[i] > i
    assert moves > 100 or driver.name == "portable"


def test_every_byte_is_a_mark_or_a_space_as_in_python(driver):
    data = bytes(range(256)) * 2
    (found,) = driver("mark_bits", [(data, range(len(data) - 63), [])])
    assert found == [mark_bits(data, i) for i in range(len(data) - 63)]
    runs = [b"x" + b" \t\n\f\r"[: size % 5 + 1] * size + b"x" * 16 for size in range(40)]
    for data in [b"x" + bytes(range(256)) + b"x" * 16, *runs]:
        starts = range(1, len(data) - 16)
        if starts:
            cases = [(data, starts, [])]
            assert driver("skip_spaces", cases) == [[skip_spaces(data, i) for i in starts]]
            back = [skip_spaces_back(data, i) for i in starts]
            assert driver("skip_spaces_back", cases) == [back]


def test_skipping_utf8_passes_only_whole_valid_characters(driver):
    edges = b"\0\r&a\x7f\x80\x8f\x90\x9f\xa0\xbf\xc0\xc1\xc2\xdf\xe0\xe1\xed\xef\xf0\xf4\xff"
    pieces = [bytes([a, b, c]) for a in edges for b in edges for c in b"a\x80\xbf\xc2"]
    filler = "é東ก한 ".encode()
    cases = [
        ("é".encode() * (2 + number % 19) + piece + filler * 4, range(2, 3), [])
        for number, piece in enumerate(pieces)
    ]
    moves = 0
    for (data, *_), (stop,) in zip(cases, driver("skip_utf8", cases), strict=True):
        assert 2 <= stop <= skip_utf8(data, 2, len(data)), data
        assert not set(data[:stop].decode()) & set("&\0\r"), data
        assert not set(data[: skip_utf8(data, 2, len(data))].decode()) & set("&\0\r"), data
        moves += stop > 16
    assert moves > 100 or driver.name == "portable"
