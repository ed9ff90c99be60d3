"""Columns: each library's kinds go in, and the same kinds come out."""

import subprocess
import sys
import time

import numpy
import pandas
import polars
import pyarrow
import pytest

from tests.interrupts import stopped_by_ctrl_c
from tests.urlcore.columns import BINARY_TYPES, TEXT_TYPES, chunked, plain

URLS = ["HTTP://A.example/./é", None, "http://b.example:81/x?q#f", "/a", "http://é.example"]
CLEAN = ["http://a.example/%C3%A9", None, URLS[2], "/a", "http://xn--9ca.example/"]
NULLABLE_STRINGS = numpy.dtypes.StringDType(na_object=numpy.nan)


def test_the_same_kind_comes_back_with_its_nulls(core, make):
    column = make(URLS)
    result = core.canonicalize(column)
    as_text = dict(zip(BINARY_TYPES, TEXT_TYPES, strict=True)).get(getattr(column, "type", None))
    assert type(result) is type(column.cast(as_text) if as_text else column)
    assert plain(result) == CLEAN
    assert plain(column) == plain(make(URLS))
    if hasattr(result, "validate"):
        result.validate(full=True)
    if hasattr(column, "dtype"):
        assert str(result.dtype) == str(column.dtype)


@pytest.mark.parametrize("rows", [0, 3])
def test_empty_and_all_null_columns(core, make, rows):
    column = make([None] * rows)
    assert plain(core.canonicalize(column)) == [None] * rows
    assert plain(core.fingerprint(column)) == [None] * rows
    table = core.parts(column)
    assert plain(table.domain if isinstance(table, tuple) else table["domain"]) == [None] * rows


def test_a_bad_row_is_named_or_made_null(core, make):
    column = make([*URLS, "N/A", "http://["])
    for call in (core.canonicalize, core.fingerprint, core.parts):
        with pytest.raises(core.InvalidURL, match="row 5: 'N/A'"):
            call(column)
    assert plain(core.canonicalize(column, errors="null")) == [*CLEAN, None, None]


@pytest.mark.parametrize("signed", [False, True])
def test_fingerprints_keep_all_their_bits(core, make, signed):
    expected = [url and core.fingerprint(url, signed=signed) for url in URLS]
    assert plain(core.fingerprint(make(URLS), signed=signed)) == expected


def test_parts_are_named_columns(core, make):
    table = core.parts(make(URLS))
    rows = [core.parts(url or "", errors="null") for url in URLS]
    for name in core.Parts._fields:
        column = getattr(table, name) if isinstance(table, tuple) else table[name]
        assert plain(column) == [getattr(row, name) for row in rows]


def test_any_kind_may_hold_the_bases(core, make):
    bases = make(["http://a/x/", "http://a/x/", None, "junk", "http://a/x/", "junk"])
    urls = ["1", "../2", "/3", "http://b/", "5", None]
    expected = ["http://a/x/1", "http://a/2", "/3", None, "http://a/x/5", None]
    assert core.canonicalize(urls, bases, errors="null") == expected
    assert plain(core.canonicalize(make(urls), bases, errors="null")) == expected
    with pytest.raises(core.InvalidURL, match="row 3: 'junk': as a base"):
        core.canonicalize(urls, bases)
    with pytest.raises(ValueError, match="base has 6 rows, but urls has 1"):
        core.canonicalize(["a"], bases)


def test_many_batches_give_the_same_for_any_number_of_threads(core):
    rows = [
        None if row % 7 == 0 else f"http://h/{'./' * (row % 5 == 0)}{row}" for row in range(33000)
    ]
    expected = [url and url.replace("/./", "/") for url in rows]
    for column in (rows, pyarrow.array(rows), polars.Series(rows)):
        for threads in (1, 3):
            assert plain(core.canonicalize(column, threads=threads)) == expected


def test_the_first_bad_row_is_reported_whichever_thread_finds_one(core):
    rows = ["/a"] * 8191 + ["bad"] * 40000
    with pytest.raises(core.InvalidURL) as caught:
        core.canonicalize(rows, threads=2)
    assert caught.value.row == 8191


def test_an_unchanged_row_is_not_copied(core):
    urls = ["http://h/a", "HTTP://h/"]
    assert core.canonicalize(urls)[0] is urls[0]
    column = pyarrow.array(["http://h/a", None])
    assert core.canonicalize(column).buffers()[2].address == column.buffers()[2].address


def test_what_was_dropped_is_not_left_in_arrow_memory(core):
    column = pyarrow.array(["http://bob:secret@h/", "http://example.com/"], pyarrow.string_view())
    buffers = core.canonicalize(column, drop_userinfo=True).buffers()
    assert not any(b"secret" in buffer.to_pybytes() for buffer in buffers if buffer)


def test_every_spelling_of_null_stays_null(core):
    nulls = [None, float("nan"), numpy.float32("nan"), pandas.NA, pandas.NaT, numpy.ma.masked]
    assert core.canonicalize(nulls) == [None] * 6
    assert plain(core.canonicalize(pandas.Series([numpy.nan]))) == [None]
    assert plain(core.canonicalize(pyarrow.nulls(2))) == [None] * 2
    assert plain(core.canonicalize(polars.Series([None]))) == [None]
    assert plain(core.canonicalize(numpy.ma.array(["/a", "bad"], mask=[0, 1]))) == ["/a", None]
    result = core.canonicalize(numpy.array(["/.", numpy.nan], NULLABLE_STRINGS))
    assert (result.dtype, plain(result)) == (NULLABLE_STRINGS, ["/", None])


@pytest.mark.parametrize("value", [5, 1.5, b"/\xff", "/\ud800", ["/a"]])
def test_a_row_that_is_not_valid_text_is_a_bad_row(core, value):
    with pytest.raises(core.InvalidURL, match="row 1"):
        core.canonicalize(["/a", value])
    assert core.canonicalize(["/a", value], errors="null") == ["/a", None]


def test_a_row_that_only_prints_as_a_url_is_named_with_its_type(core):
    with pytest.raises(core.InvalidURL, match="'/a': it is not text, but of type StringScalar"):
        core.canonicalize(list(pyarrow.array(["/a"])))


def test_any_other_iterable_gives_a_list(core):
    assert core.canonicalize(url for url in URLS) == CLEAN
    assert core.canonicalize({"/.": 1}.keys()) == ["/"]


@pytest.mark.parametrize("dtype", ["U", "S", numpy.dtypes.StringDType()])
def test_numpy_strings_grow_to_fit_and_can_become_null(core, dtype):
    assert core.canonicalize(numpy.array(["/ a b"], dtype)).tolist() == ["/%20a%20b"]
    result = core.canonicalize(numpy.array(["x", "/", "/a"], dtype)[::2], errors="null")
    assert result.tolist() == [None, "/a"]


def test_index_and_name_are_kept(core):
    series = pandas.Series(URLS, index=list("edcba"), name="url")
    for call in (core.canonicalize, core.fingerprint):
        result = call(series)
        assert (result.name, list(result.index)) == ("url", list("edcba"))
        assert call(pandas.Index(series)).name == "url"
        assert call(polars.Series("url", URLS)).name == "url"
    assert list(core.parts(series).index) == list("edcba")


def test_fingerprint_types(core):
    assert core.fingerprint(pandas.Series(URLS)).dtype == "UInt64"
    assert core.fingerprint(pandas.Series(URLS), signed=True).dtype == "Int64"
    assert core.fingerprint(pyarrow.array(URLS)).type == pyarrow.uint64()
    assert core.fingerprint(polars.Series(URLS), signed=True).dtype == polars.Int64
    masked = core.fingerprint(numpy.array(URLS, object))
    assert (masked.dtype, masked.mask.tolist()) == ("uint64", [url is None for url in URLS])
    assert type(core.fingerprint(numpy.array(["/a"]))) is numpy.ndarray


def test_categories_merge_and_an_unused_bad_one_does_no_harm(core):
    values = pandas.Categorical(["/a", "/./a", "/a", None], categories=["bad", "/a", "/./a"])
    assert list(core.canonicalize(pandas.Series(values)).cat.categories) == ["/a"]
    coded = core.canonicalize(pyarrow.array(values))
    assert (plain(coded), plain(coded.dictionary)) == (["/a", "/a", "/a", None], ["/a"])


def test_chunks_may_share_a_dictionary_or_a_slice_of_it(core):
    values = pyarrow.array(["/./a", "/./b", "/./c"])
    dictionaries = [values, values, values[1:], values, values[1:]]
    chunks = [pyarrow.DictionaryArray.from_arrays([0], shared) for shared in dictionaries]
    assert plain(core.canonicalize(pyarrow.chunked_array(chunks))) == ["/a", "/a", "/b", "/a", "/b"]


def test_a_shared_dictionary_is_not_copied_for_each_chunk(core):
    values = pyarrow.array([f"/./{number}" for number in range(50_000)])
    chunks = [pyarrow.DictionaryArray.from_arrays([number], values) for number in range(50)]
    pool = pyarrow.default_memory_pool()
    if not hasattr(pool, "total_bytes_allocated"):
        pytest.skip("this pyarrow does not count its allocations")
    before = pool.total_bytes_allocated()
    assert plain(core.canonicalize(pyarrow.chunked_array(chunks))) == [f"/{n}" for n in range(50)]
    assert pool.total_bytes_allocated() - before < 2 * values.nbytes


def test_chunks_of_views_may_share_many_buffers(core):
    rows = [f"/./{row:0999}" if row % 9 else None for row in range(300)]
    whole = pyarrow.table({"url": pyarrow.array(rows, pyarrow.string_view())})
    assert len(whole["url"].chunk(0).buffers()) > 5
    cut = pyarrow.Table.from_batches(whole.to_batches(max_chunksize=7))["url"]
    assert plain(core.canonicalize(cut)) == [row and row[2:] for row in rows]


@pytest.mark.parametrize("dtype", ["object", "string[python]", "category"])
def test_the_types_in_pandas_do_not_depend_on_the_values(core, dtype):
    series = pandas.Series(["http://a.com/?q", "/b", None, "N/A"], dtype=dtype)
    text = series.cat.categories.dtype if dtype == "category" else series.dtype
    for rows in (series, series[:0], series[:1], series[1:2], series[2:]):
        table = core.parts(rows, fields=["host", "query", "fragment"], errors="null")
        assert list(table.dtypes) == [text] * 3
        domains = core.domain(rows, errors="null")
        assert (domains.cat.categories if dtype == "category" else domains).dtype == text
    assert len(set(map(repr, table.iloc[0]))) == 1


class OtherArray:
    """What another library's array offers, such as nanoarrow's `CArray`."""

    def __init__(self, chunks):
        self.chunks = chunks

    def __arrow_c_array__(self, requested_schema=None):
        (chunk,) = self.chunks.chunks
        return chunk.__arrow_c_array__(requested_schema)


class OtherChunks(OtherArray):
    def __arrow_c_stream__(self, requested_schema=None):
        return self.chunks.__arrow_c_stream__(requested_schema)


def test_whatever_exports_arrow_is_a_column(core):
    whole = pyarrow.chunked_array([URLS])
    assert core.canonicalize(OtherArray(whole)) == pyarrow.array(CLEAN)
    assert core.canonicalize(OtherChunks(whole)) == pyarrow.array(CLEAN)
    assert core.canonicalize(OtherChunks(chunked(URLS))) == chunked(CLEAN)


def test_an_arrow_column_without_pyarrow_names_the_package(core, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(ImportError, match="pip install pyarrow"):
        core.canonicalize(type("Unseen", (OtherArray,), {})(None))


def test_a_result_can_be_changed_without_changing_the_input(core):
    for dtype in ("str", "object"):
        series = pandas.Series(["/a", "/b"], dtype=dtype)
        result = core.canonicalize(series)
        result.iloc[0] = "/c"
        assert series.tolist() == ["/a", "/b"]


@pytest.mark.parametrize(
    "value",
    [
        pandas.DataFrame({"url": ["/a"]}),
        polars.DataFrame({"url": ["/a"]}),
        pyarrow.table({"url": ["/a"]}),
        {"/a": 1},
        numpy.array([["/a"]]),
        pyarrow.array([1]),
        polars.Series([1]),
    ],
)
def test_what_is_not_a_column_of_text_is_refused(core, value):
    with pytest.raises((TypeError, ValueError), match="column of"):
        core.canonicalize(value)


@pytest.mark.parametrize(
    "lack", ["sys.modules['pyarrow'] = None", "import polars; del polars.Series.__arrow_c_stream__"]
)
def test_columns_work_without_pyarrow_and_with_an_old_polars(lack):
    program = f"""if True:
        import sys
        {lack}
        import pandas, polars, urlcore
        for series in pandas.Series(["/./a", None]), polars.Series(["/./a", None] * 99):
            print(urlcore.canonicalize(series)[0], urlcore.parts(series)["path"][0])
    """
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("/a /a\n/a /a\n", "")


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_a_call_that_would_take_minutes(core, threads):
    column = pyarrow.chunked_array([pyarrow.array(["/./" + "%41" * 600] * 8192)] * 4000)
    if not core.COMPILED:
        column = pyarrow.chunked_array([pyarrow.array(["/./a"] * 8192)] * 4000)
    with stopped_by_ctrl_c():
        core.fingerprint(column, threads=threads)
    used = time.process_time()
    time.sleep(0.3)
    assert time.process_time() - used < 0.15, "a thread is still at work"


@pytest.mark.slow
@pytest.mark.parametrize("kind", [pyarrow.string(), pyarrow.string_view()])
def test_a_column_may_grow_past_two_gibibytes(require, kind):
    import urlcore

    require(urlcore.COMPILED, "the compiled core")
    rows = [f"/{row}/" + " " * 10_000 + "x" for row in range(75_000)]
    result = urlcore.canonicalize(pyarrow.array(rows, kind))
    result.validate(full=True)
    assert result.nbytes > 2**31
    for row in range(0, len(rows), 1531):
        assert result[row].as_py() == rows[row].replace(" ", "%20")
    assert urlcore.fingerprint(result)[-1].as_py() == urlcore.fingerprint(rows[-1])
