from datetime import datetime
from pathlib import Path

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest


def part(path, **columns):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(columns), path)


@pytest.mark.parametrize("pattern", ["data", "data/*/*/*.parquet"])
def test_partitions_become_columns_from_a_folder_or_a_glob(run, pattern):
    rows = [(2026, "a/b c", "/./a"), (2026, None, "/b"), (2027, "007", "/c")]
    table = pa.table(list(zip(*rows, strict=True)), ["year", "shop", "url"])
    pq.write_to_dataset(table, "data", ["year", "shop"])
    assert run(*Path().glob(pattern), "--column=url", "-o", "out.parquet") == (0, b"", "")
    assert pq.read_table("out.parquet").sort_by("url").to_pylist() == [
        {"url": url, "year": year, "shop": shop, "canonical": url[-2:]} for year, shop, url in rows
    ]


def test_markers_are_passed_over_and_other_files_are_told(run, write):
    part("data/code=01/000000_0", url=["/a"], day=["in the file"])
    part("data/code=2/day=5/b.parquet", url=["/b"], day=["in the file"])
    part("data/_temporary/c.parquet", url=["/unfinished"])
    write("data/_SUCCESS", ""), write("data/.a.crc", "x"), write("data/README.md", "x")
    result = run("data/", "--column=url", "--replace", "-o", "out.parquet")
    assert result.err == "urlcore: data/: left out 1 file not in Parquet, such as data/README.md\n"
    assert pq.read_table("out.parquet").to_pydict() == {
        "url": ["/a", "/b"],
        "day": ["in the file"] * 2,
        "code": ["01", "2"],
    }


def test_a_folder_that_would_give_wrong_rows_is_refused(refusal, write):
    part("table/a.parquet", url=["/a"])
    write("table/b.parquet", "")
    assert "b.parquet: cannot be read as Parquet" in refusal("table", "--column=url")
    Path("table/_delta_log").mkdir()
    assert "Delta Lake" in refusal("table", "--column=url")


def test_a_part_with_only_nulls_in_a_column_takes_the_others_type(run):
    part("data/a.parquet", url=[None], n=[None], never=[None])
    part("data/b.parquet", url=["/./b"], n=[7], never=[None])
    part("data/c.parquet", url=["/./c"], n=[None], never=[None])
    assert run("data", "--column=url", "--replace", "-o", "out.parquet").status == 0
    assert pq.read_table("out.parquet").to_pydict() == {
        "url": [None, "/b", "/c"],
        "n": [None, 7, None],
        "never": [None] * 3,
    }


def test_a_partition_that_is_not_utf8_is_refused(refusal):
    part("data/town=K%F6ln/a.parquet", url=["/a"])
    assert "not UTF-8" in refusal("data", "--column=url")


def categories(index, size):
    return pa.array([f"/{n}" for n in range(size)]).cast(pa.dictionary(index, pa.string()))


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    "columns",
    [
        [pa.array(["a"]), pa.array(["b"], pa.large_string())],
        [categories(pa.int8(), 2), categories(pa.int16(), 300)],
        [categories(pa.int8(), 2), categories(pa.int16(), 300).cast(pa.string())],
        [pa.array([["a"]]), pa.array([["b"]], pa.large_list(pa.large_string()))],
        [pa.array([[1]], pa.list_(pa.int64(), 1)), pa.array([[2, 3]])],
        [pa.array([1000], pa.timestamp("us", zone)) for zone in ("UTC", "Asia/Tokyo")],
    ],
    ids=lambda columns: " and ".join(str(column.type) for column in columns),
)
def test_parts_may_differ_in_arrows_hints(run, columns, step):
    for name, column in zip("ab", columns[::step], strict=True):
        part(f"data/{name}.parquet", url=["/a"] * len(column), x=column)
    assert run("data", "--column=url", "-o", "out.parquet") == (0, b"", "")
    values = [value for column in columns[::step] for value in column.to_pylist()]
    assert pq.read_table("out.parquet")["x"].to_pylist() == values


def test_parts_may_come_from_polars_and_from_pyarrow(run):
    part("data/b.parquet", url=["/./b"], kind=["y"])
    frame = pl.DataFrame({"url": ["/./a"], "kind": pl.Series(["x"], dtype=pl.Enum(["x"]))})
    frame.write_parquet("data/a.parquet")
    assert run("data", "--column=url", "--replace", "-o", "out.parquet") == (0, b"", "")
    assert pl.read_parquet("out.parquet").rows() == [("/a", "x"), ("/b", "y")]


def test_one_part_may_have_old_style_timestamps_that_are_far_off(run):
    days = [datetime(2020, 1, 1), datetime(9999, 12, 31)]
    for name, day in zip("ab", days, strict=True):
        table = pa.table({"url": ["/a"], "day": [day]})
        pq.write_table(table, name, use_deprecated_int96_timestamps=True, store_schema=False)
    assert run("a", "b", "--column=url", "-o", "out") == (0, b"", "")
    assert pq.read_table("out", coerce_int96_timestamp_unit="us")["day"].to_pylist() == days


@pytest.mark.parametrize("other", [pa.duration("ms"), pa.int64()], ids=str)
def test_a_hint_that_gives_the_meaning_must_agree(refusal, other):
    part("data/a.parquet", url=["/a"], took=pa.array([1], pa.duration("s")))
    part("data/b.parquet", url=["/b"], took=pa.array([1], other))
    assert "'took: duration[s]'" in refusal("data", "--column=url")


def test_the_output_has_every_parts_keys_and_only_the_order_that_all_share(run):
    keys = [pq.SortingColumn(1), pq.SortingColumn(0)]
    table = pa.table({"url": ["/a"], "n": [1]})
    pq.write_table(table.replace_schema_metadata({"a": "1", "k": "1"}), "a", sorting_columns=keys)
    pq.write_table(
        table.replace_schema_metadata({"b": "2", "k": "2"}), "b", sorting_columns=keys[:1]
    )
    assert "b: has another value for the metadata key 'k'" in run(*"ab", "--column=url", "-oo").err
    footer = pq.read_metadata("o")
    assert [footer.metadata[key] for key in (b"a", b"b", b"k")] == [b"1", b"2", b"1"]
    assert footer.row_group(0).sorting_columns == (keys[0],)
    run("a", "-", "--column=url", "-oo", input=Path("b").read_bytes())
    assert pq.read_metadata("o").row_group(1).sorting_columns == ()
