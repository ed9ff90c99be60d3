import gzip
import io
import json
import os
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

SPARK_SCHEMA = b"org.apache.spark.sql.parquet.row.metadata"
needs_newer_pyarrow = pytest.mark.skipif(
    int(pa.__version__.split(".")[0]) < 22, reason="older pyarrow cannot write these types"
)


@pytest.fixture
def convert(run):
    def convert(table, *flags, **options):
        pq.write_table(table, "in.parquet", **options)
        result = run("in.parquet", "--column", "url", "-o", "out.parquet", *flags)
        assert result.status < 2, result.err
        return result

    return convert


def test_other_columns_keep_their_types_values_and_metadata(convert):
    columns = {
        "url": pa.array(["HTTP://A.com", None], pa.large_string()),
        "big": pa.array([2**64 - 1, None], pa.uint64()),
        "price": pa.array([Decimal("1.10"), None], pa.decimal128(5, 2)),
        "when": pa.array([1, 2**60 + 1], pa.timestamp("ns", "Asia/Tokyo")),
        "kind": pa.array(["b", "a"]).dictionary_encode(),
        "nested": pa.array([[{"x": 1}], []]),
    }
    table = pa.table(columns).replace_schema_metadata({"owner": "me"})
    table = table.append_column(pa.field("id", pa.int64(), False, {"unit": "m"}), [[1, 2]])
    assert convert(table, compression="zstd").status == 0
    written = pq.read_table("out.parquet")
    assert written["canonical"].to_pylist() == ["http://a.com/", None]
    assert written.drop_columns("canonical").equals(pq.read_table("in.parquet"), True)
    assert pq.read_metadata("out.parquet").row_group(0).column(0).compression == "ZSTD"


def test_pandas_gets_its_index_and_types_back(convert):
    frame = pd.DataFrame({"url": ["/a"], "n": pd.array([None], "Int64")}, index=["row"])
    convert(pa.table(frame))
    pd.testing.assert_frame_equal(pd.read_parquet("out.parquet"), frame.assign(canonical="/a"))


def test_many_categories_are_written_once_and_keep_their_order(convert):
    urls = [f"http://example.com/{row}" for row in range(40_000)]
    frame = pd.DataFrame({"url": pd.Categorical(urls, ["unused", *urls[::-1]], ordered=True)})
    convert(pa.table(frame))
    assert pq.read_metadata("out.parquet").num_row_groups == 1
    assert os.path.getsize("out.parquet") < 3 * os.path.getsize("in.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet("out.parquet"), frame.assign(canonical=urls))


def test_the_schema_that_spark_reads_gains_the_column(convert):
    spark = {"type": "struct", "fields": [{"name": "url", "type": "string"}]}
    convert(pa.table({"url": ["/a"]}, metadata={SPARK_SCHEMA: json.dumps(spark)}))
    fields = json.loads(pq.read_metadata("out.parquet").metadata[SPARK_SCHEMA])["fields"]
    assert [field["name"] for field in fields] == ["url", "canonical"]


@pytest.mark.parametrize(
    "when",
    [pa.array([datetime(9999, 12, 31)]), pa.array([2**60 + 1], pa.timestamp("ns"))],
    ids=["far", "fine"],
)
def test_old_style_timestamps_keep_their_range_and_precision(convert, when):
    table = pa.table({"url": ["/a"], "when": when})
    convert(table, use_deprecated_int96_timestamps=True, store_schema=False)
    written = pq.ParquetFile("out.parquet", coerce_int96_timestamp_unit=when.type.unit)
    assert written.schema.column(1).physical_type == "INT96"
    assert written.read()["when"].chunk(0) == when


@needs_newer_pyarrow
def test_a_type_that_pyarrow_can_write_is_kept(run):
    kept = "'/a' AS url, uuid() AS u, '{}'::JSON AS j, TIMETZ '01:02:03+00' AS t"
    duckdb.sql(f"SELECT {kept}").write_parquet("kept.parquet")
    run("kept.parquet", "--column", "url", "-o", "out.parquet")
    assert (
        duckdb.read_parquet("out.parquet").types[:-1] == duckdb.read_parquet("kept.parquet").types
    )


def test_a_type_that_would_change_is_refused(refusal):
    duckdb.sql("SELECT '/a' AS url, INTERVAL 3 DAY AS i").write_parquet("lost.parquet")
    assert "Parquet type Interval" in refusal("lost.parquet", "--column", "url")


@pytest.mark.parametrize(
    "kind",
    [
        pytest.param(pa.string_view(), marks=needs_newer_pyarrow),
        pa.binary(),
        pa.dictionary(pa.int32(), pa.string()),
    ],
    ids=str,
)
def test_unique_keeps_bad_and_null_rows_across_row_groups(convert, kind):
    urls = pa.array(["/a", "/./a", "junk", None, "/a", "/a", "junk", None, "/b"]).cast(kind)
    result = convert(pa.table({"n": range(9), "url": urls}), "--unique", row_group_size=2)
    written = pq.read_table("out.parquet")
    assert written["n"].to_pylist() == [0, 2, 3, 6, 7, 8]
    assert written["canonical"].to_pylist() == ["/a", None, None, None, None, "/b"]
    assert result.status == 1
    assert "2 bad rows" in result.err and "in.parquet, row 7: 'junk'" in result.err


def test_a_base_column_and_a_value_that_is_not_utf8(convert):
    urls = pa.array([b"../a", b"/\xff"]).view(pa.string())
    result = convert(pa.table({"url": urls, "page": ["http://a.com/x/"] * 2}), "--base-column=page")
    assert pq.read_table("out.parquet")["canonical"].to_pylist() == ["http://a.com/a", None]
    assert "row 2" in result.err and "UTF-8" in result.err


def test_several_inputs_through_gzip_and_pipes(run):
    pq.write_table(pa.table({"url": ["/./a"]}), "part")
    pq.write_table(pa.table({"url": pa.array([], pa.string())}), "empty")
    piped = gzip.compress(Path("part").read_bytes())
    result = run("empty", "part", "-", "--column", "url", input=piped)
    assert pq.ParquetFile(io.BytesIO(result.data)).read()["canonical"].to_pylist() == ["/a", "/a"]


def test_what_cannot_be_converted_is_refused(refusal, write):
    pq.write_table(pa.table({"url": ["/a"], "n": [1]}), "a.parquet")
    pq.write_table(pa.table({"url": ["/a"], "n": [1.5]}), "b.parquet")
    write("cut.parquet", Path("a.parquet").read_bytes()[:-9])
    assert "'n: double'" in refusal("a.parquet", "b.parquet", "--column", "url")
    assert "'n' holds int64, not text" in refusal("a.parquet", "--column", "n")
    assert "cut.parquet: cannot be read as" in refusal("a.parquet", "cut.parquet", "--column=url")


def test_only_parquet_needs_pyarrow(run, refusal, write, folder):
    pq.write_table(pa.table({"url": ["/a"]}), "a.parquet")
    (folder / "absent").mkdir()
    write("absent/pyarrow.py", "raise ModuleNotFoundError('No module named pyarrow')")
    path = filter(None, ["absent", os.environ.get("PYTHONPATH")])
    plain = os.environ | {"PYTHONPATH": os.pathsep.join(path)}
    assert "pip install pyarrow" in refusal("a.parquet", "--column", "url", env=plain)
    assert run("--unique", input="/./a", env=plain).out == "/a\n"
    for table in ["url\n/./a", '{"url":"/./a"}']:
        assert "/a" in run("--unique", "--column=url", input=table, env=plain).out.replace(
            "/./a", ""
        )


def test_a_field_of_a_struct_is_read_and_replaced(convert, run):
    rows = [{"n": 1, "url": "HTTP://A.com:81"}, None, {"n": 3, "url": "junk"}]
    pq.write_table(pa.table({"meta": rows}), "in.parquet", row_group_size=2)
    run("in.parquet", "--column=meta.url", "--replace", "--add=port,fingerprint", "-o", "out")
    written = pq.read_table("out")
    replaced = [{"n": 1, "url": "http://a.com:81/"}, None, {"n": 3, "url": None}]
    assert written["meta"].to_pylist() == replaced
    assert written.schema.types[1:] == [pa.int32(), pa.uint64()]


@pytest.mark.parametrize(
    "kind", [pa.large_string(), pa.binary(), pa.dictionary(pa.int8(), pa.string())], ids=str
)
def test_no_password_stays_in_the_file_after_replace(convert, kind):
    urls = pa.array(["http://bob:secret@a.com/", "http://bob:secret@["]).cast(kind)
    table = pa.table([urls], schema=pa.schema([pa.field("url", kind, nullable=False)]))
    convert(table, "--replace", "--drop-userinfo", "--add=host", compression="none")
    assert b"secret" not in Path("out.parquet").read_bytes()
    assert pq.read_table("out.parquet")["url"].cast("string").to_pylist() == ["http://a.com/", None]


@pytest.mark.parametrize("from_pandas", [False, True])
def test_pandas_reads_fingerprints_whole_beside_a_null(core, run, from_pandas):
    urls = ["http://a.com:81/", None]
    if from_pandas:
        pd.DataFrame({"url": urls}, index=["x", "y"]).to_parquet("in.parquet")
    else:
        pq.write_table(pa.table({"url": urls}), "in.parquet")
    run("in.parquet", "--column=url", "--add=fingerprint,port", "-o", "out.parquet")
    table = pd.read_parquet("out.parquet")
    assert table["fingerprint"].tolist() == [core.fingerprint(urls[0]), pd.NA]
    assert table["port"].dtype == "Int32"
    assert table.index.tolist() == (["x", "y"] if from_pandas else [0, 1])


def test_key_values_outside_the_arrow_schema_are_kept(run):
    pl.DataFrame({"url": ["/a"]}).write_parquet("in.parquet", metadata={"owner": "me"})
    assert run("in.parquet", "--column=url", "-o", "out.parquet") == (0, b"", "")
    assert pq.read_metadata("out.parquet").metadata[b"owner"] == b"me"


def test_times_with_and_without_a_zone_are_refused_together(refusal):
    plain, zoned = "TIME '01:02:03' AS t", "TIMETZ '01:02:03+00' AS"
    duckdb.sql(f"SELECT '/a' AS url, {plain}, {zoned} z").write_parquet("both.parquet")
    duckdb.sql(f"SELECT '/a' AS url, {plain}").write_parquet("plain.parquet")
    duckdb.sql(f"SELECT '/a' AS url, {zoned} t").write_parquet("zoned.parquet")
    for names in ["both"], ["plain", "zoned"], ["zoned", "plain"]:
        message = refusal(*(f"{name}.parquet" for name in names), "--column=url")
        assert "Parquet type Time" in message and "all times with a zone" in message


def chunks():
    group = pq.read_metadata("out.parquet").row_group(0)
    return [group.column(at) for at in range(group.num_columns)]


def test_each_column_keeps_its_codec_and_encoding(convert):
    convert(
        pa.table({"id": [1], "tags": [["a"]], "url": ["/a"]}),
        compression={"id": "none", "tags.list.item": "gzip", "url": "zstd"},
        column_encoding={"id": "DELTA_BINARY_PACKED"},
        use_dictionary=["url"],
        use_compliant_nested_type=False,
    )
    assert [chunk.compression for chunk in chunks()] == ["UNCOMPRESSED", "GZIP", "ZSTD", "ZSTD"]
    assert "DELTA_BINARY_PACKED" in chunks()[0].encodings and chunks()[2].has_dictionary_page


def test_a_page_that_fails_its_checksum_is_refused(convert, refusal, write):
    options = {"compression": "none", "write_statistics": False, "write_page_checksum": True}
    convert(pa.table({"url": ["/abcdef"]}), **options)
    for name in "in.parquet", "out.parquet":
        write(name, Path(name).read_bytes().replace(b"/abcdef", b"/abcdeg", 1))
        assert "checksum" in refusal(name, "--column=url", "--replace")


@pytest.mark.parametrize(("flags", "keys"), [([], 3), (["--unique"], 3), (["--replace"], 1)])
def test_the_sort_order_is_kept_up_to_a_replaced_column(convert, flags, keys):
    order = (pq.SortingColumn(2, True, True), pq.SortingColumn(1), pq.SortingColumn(0))
    table = pa.table({"n": [1, 2], "url": ["/./b", "/a"], "day": [5, 5]})
    convert(table, *flags, sorting_columns=order)
    assert pq.read_metadata("out.parquet").row_group(0).sorting_columns == order[:keys]


@pytest.mark.parametrize("indexed", [False, True])
def test_the_page_index_is_kept(convert, indexed):
    convert(pa.table({"url": ["/a"]}), write_page_index=indexed)
    assert [chunk.has_column_index for chunk in chunks()] == [indexed] * 2
