"""`urlcore.duckdb.register`."""

import gc
import importlib
import subprocess
import sys

import duckdb
import pytest

URL = "HTTPS://Shop.Example.co.uk:8443/a/../b?q=caf%C3%A9+au+lait&bare#top"


@pytest.fixture
def db(core):
    with duckdb.connect() as connection:
        yield connection


def register(db, **options):
    importlib.import_module("urlcore.duckdb").register(db, **options)


def column(db, expression, urls):
    query = f"SELECT {expression} FROM unnest($urls::VARCHAR[]) AS t(url)"
    return [value for (value,) in db.execute(query, {"urls": urls}).fetchall()]


def test_each_function_gives_what_its_python_call_does(core, db):
    register(db, errors="null", drop_fragment=True)
    calls = core.Canonicalizer(errors="null", drop_fragment=True)
    # More rows than DuckDB hands over at once.
    urls = [URL, None, "N/A", "mailto:a@b", *(f"http://h{n}.com/?q=%4{n % 9}" for n in range(2100))]
    assert column(db, "url_canonicalize(url)", urls) == calls(urls)
    assert column(db, "url_fingerprint(url)", urls) == calls.fingerprint(urls)
    assert column(db, "url_domain(url)", urls) == calls.domain(urls)
    assert column(db, "url_query_param(url, 'q')", urls) == calls.query_params(urls, "q")
    assert column(db, "url_unquote(url)", urls) == core.unquote(urls)
    assert column(db, "url_why_invalid(url)", urls) == calls.why_invalid(urls)
    assert column(db, "url_find('see ' || url || '.')", urls) == core.find_urls(urls)
    assert column(db, "url_resolve('../a#b', url)", urls) == calls(["../a#b"] * len(urls), urls)


@pytest.mark.parametrize(("names", "query"), [(["q"], "?q=caf%C3%A9+au+lait"), ([], "")])
def test_only_the_kept_fields_of_a_query_stay(db, names, query):
    register(db, keep_params=names)
    assert column(db, "url_canonicalize(url)", [URL]) == [
        f"https://shop.example.co.uk:8443/b{query}#top"
    ]


def test_a_default_scheme_does_not_stop_links_being_resolved(db):
    register(db, default_scheme="https")
    assert column(db, "url_canonicalize(url)", ["a.com/b"]) == ["https://a.com/b"]
    assert column(db, "url_resolve(url, 'http://h/')", ["a.com/b"]) == ["http://h/a.com/b"]


def test_pages_are_text_or_bytes(db):
    register(db, errors="null")
    page = (
        "<html lang=ru><meta charset=cp1251><title>Да</title><p>Привет <a href=a rel=Next>мир</a>"
    )
    db.execute("CREATE TABLE pages (text VARCHAR, bytes BLOB, url VARCHAR)")
    rows = [(page, page.encode("cp1251"), url) for url in ("http://h/", None, "http://[")]
    db.executemany("INSERT INTO pages VALUES (?, ?, ?)", [*rows, (None, None, "http://h/")])

    def found(link):
        links = [{"url": link, "text": "мир", "rel": "next"}]
        parts = {"title": "Да", "lang": "ru", "canonical": None, "robots": [], "links": links}
        return text, [link], parts | {"text": text}

    text = "Да\nПривет мир"
    for html in ("text", "bytes"):
        query = f"SELECT html_text({html}), html_links({html}, url), html_parts({html}, url)"
        expected = [found("http://h/a"), found("a"), (text, None, None), (None, None, None)]
        assert db.sql(f"{query} FROM pages").fetchall() == expected


def test_a_bad_page_stops_the_query_by_default(db):
    register(db)
    with pytest.raises(duckdb.Error, match=r"invalid URL: 'http://\['"):
        db.sql("SELECT html_links('<p>', 'http://[')").fetchall()
    with pytest.raises(duckdb.Error, match="strings or binaries"):
        db.sql("SELECT html_text(1)").fetchall()


def test_parts_are_a_struct_that_is_null_for_no_url(core, db):
    register(db, errors="null")
    found = column(db, "url_parts(url)", [URL, None, "N/A", "x:"])
    assert found == [core.parts(URL)._asdict(), None, None, core.parts("x:")._asdict()]
    assert column(db, "url_parts(url).port", [URL]) == [8443]


def test_the_name_may_differ_from_row_to_row(db):
    register(db)
    query = "SELECT url_query_param(?, name) FROM unnest(['q', NULL, 'bare', 'no', 'q']) AS t(name)"
    found = [value for (value,) in db.execute(query, [URL]).fetchall()]
    assert found == ["café au lait", None, "", None, "café au lait"]


def test_a_literal_null_gives_null(db):
    register(db)
    query = "SELECT url_domain(NULL), url_parts(NULL), url_query_param(NULL, NULL)"
    assert db.sql(query).fetchall() == [(None, None, None)]
    query = "SELECT url_find(NULL), html_text(NULL), html_parts(NULL, NULL), html_links('', NULL)"
    assert db.sql(query).fetchall() == [(None, None, None, [])]


def test_a_bad_url_stops_the_query_by_default(db):
    register(db)
    with pytest.raises(duckdb.Error, match=r"invalid URL: 'http://h:x/.*port"):
        column(db, "url_canonicalize(url)", [URL, "http://h:x/"])


def test_registering_again_replaces_the_options(core, db):
    register(db)
    url = "https://me.github.io/#top"
    assert column(db, "url_domain(url)", [url]) == ["me.github.io"]
    register(db, private_suffixes=False, signed=True)
    assert column(db, "url_domain(url)", [url]) == ["github.io"]
    assert column(db, "url_parts(url).domain", [url]) == ["github.io"]
    assert column(db, "typeof(url_fingerprint(url))", [url]) == ["BIGINT"]
    assert column(db, "url_fingerprint(url)", [url]) == [core.fingerprint(url, signed=True)]


def test_a_wrong_option_is_refused_at_once(db):
    with pytest.raises(TypeError, match="drop_fragments"):
        register(db, drop_fragments=True)
    with pytest.raises(TypeError, match="private_suffixes"):
        register(db, private_suffixes="no")


@pytest.mark.parametrize("setting", ["arrow_large_buffer_size", "produce_arrow_string_view"])
def test_duckdb_may_send_any_type_of_arrow_text(core, db, setting):
    db.execute(f"SET arrow_output_version = '1.4'; SET {setting} = true")
    register(db)
    assert column(db, "url_query_param(url, 'q')", [URL, None]) == ["café au lait", None]
    assert column(db, "url_parts(url)", [URL, None]) == [core.parts(URL)._asdict(), None]
    assert column(db, "url_query_param(url, url[-8:-5])", [URL, None, "/?a=1"])[:2] == ["", None]
    assert column(db, "url_find(url)", [URL, None]) == [[URL], None]
    links = column(db, "html_parts('<a href=//h/a-long-path>', url).links[1].url", [URL, None])
    assert links == ["https://h/a-long-path", "//h/a-long-path"]


def test_connections_share_the_functions_even_after_the_first_closes(db):
    with db.cursor() as first:
        register(first)
    gc.collect()
    assert column(db, "url_domain(url)", [URL]) == ["example.co.uk"]
    with pytest.raises(ValueError, match="register once for a database"):
        register(db)


def test_duckdb_is_imported_only_when_it_is_used():
    script = """if True:
        import sys, urlcore
        assert "duckdb" not in sys.modules
        assert urlcore.duckdb.register
    """
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_base_is_used(db):
    register(db, base="http://a.com/b/")
    assert column(db, "url_canonicalize(url)", ["c"]) == ["http://a.com/b/c"]
    with pytest.raises(TypeError, match="one URL"):
        register(db, base=["http://a.com/"])
