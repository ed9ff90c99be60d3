import bz2
import gzip
import lzma
import sys
from pathlib import Path

import pytest

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

every_kind = pytest.mark.parametrize(
    ("ending", "module"), [("gz", gzip), ("zst", zstd), ("bz2", bz2), ("xz", lzma)]
)
URLS = "".join(f"/./{number}\n" for number in range(20_000)).encode()


@every_kind
def test_a_table_is_read_from_several_streams_and_written_compressed(run, write, ending, module):
    write(f"in.tsv.{ending}", module.compress(b"url\tn\n/.") + module.compress(b"/a\t1\n"))
    assert run(f"in.tsv.{ending}", "--column=url", "-o", f"out.csv.{ending}") == (0, b"", "")
    assert module.decompress(Path(f"out.csv.{ending}").read_bytes()) == (
        b"url,n,canonical\n/./a,1,/a\n"
    )


@every_kind
@pytest.mark.parametrize("damage", ["cut short", "in a later stream"])
def test_damage_stops_the_run(refusal, write, ending, module, damage):
    whole = module.compress(URLS)
    data = whole[:-20] if damage == "cut short" else whole + b"?" + whole[1:] * 20
    assert "in: the" in (message := refusal(write("in", data)))
    assert "data is damaged or cut short" in message


def test_zstd_may_have_a_long_window_and_a_frame_to_skip(run):
    compressor = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 30})
    data = b"\x50\x2a\x4d\x18\x01\0\0\0x" + compressor.compress(b"/./a\n") + compressor.flush()
    assert run(input=data) == (0, b"/a\n", "")


@pytest.mark.parametrize("size", [4, 8, 512, 100_000])
def test_xz_may_have_padding_after_each_stream(run, size):
    padded = lzma.compress(URLS) + bytes(size)
    assert run(input=padded * 2) == (0, URLS.replace(b"/./", b"/") * 2, "")
