"""Faults that the fuzzers found."""

import pyarrow
import pytest

from fuzz.arrow_arrays import TYPES, build, damage

ROWS = [b"https://example.com/%d" % number for number in range(4)]


def damaged(kind):
    """Its second row ends a gibibyte past the buffer."""
    array = build(ROWS, kind)
    damage(array, 4 if "view" in kind else 2, 203)
    return array


@pytest.mark.parametrize("kind", TYPES)
@pytest.mark.parametrize("use", ["column", "dictionary", "chunk of bases"])
def test_an_offset_outside_an_arrow_array_is_refused_and_not_followed(core, kind, use):
    urls, base = damaged(kind), None
    if use == "dictionary":
        urls = pyarrow.DictionaryArray.from_arrays([0, 1, 2, 3], urls)
    elif use == "chunk of bases":
        urls, base = ["/a"] * 8, pyarrow.chunked_array([urls, build(ROWS, kind)])
    with pytest.raises(ValueError, match=r"column is damaged|offset outside the array"):
        core.canonicalize(urls, base)
