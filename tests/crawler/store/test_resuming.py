import stat
from itertools import islice

import pytest

from crawler import StoreError, check, crawl, results
from crawler.store import Store
from tests.crawler.server import Reply, anchors, redirect


@pytest.fixture
def site(serve):
    pages = {f"/d/{number}": anchors(number + 1) for number in range(5)}
    return serve({**pages, "/d": redirect("/d/"), "/d/": anchors(0), "/other/": ""})


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "s.db") as store:
        yield store


def begin(start, store, count=4, **options):
    with crawl(start, store=store, **options) as job:
        list(islice(job, count))


@pytest.mark.parametrize("options", [{}, {"text": True, "indexed": True}])
def test_a_finished_crawl_of_another_start_is_replaced_only_on_request(site, store, options):
    check(f"{site.url}/d/", store=store)
    with pytest.raises(StoreError, match=f"holds a crawl of {site.url}/d/;.*`fresh`"):
        crawl(f"{site.url}/other/", store=store, **options)
    assert len(results.pages(store)) == 6
    list(crawl(f"{site.url}/other/", store=store, fresh=True, **options))
    assert len(results.pages(store)) == 1


def test_a_crawl_that_ended_at_its_cap_goes_on_only_if_the_cap_is_raised(site, store):
    for cap, asked in (2, ["/d/", "/d/0"]), (2, ["/d/", "/d/0"]), (3, ["/d/1"]):
        site.requests.clear()
        assert len(list(crawl(f"{site.url}/d/", store=store, max_pages=cap))) == cap
        assert site.paths == asked
    job = crawl(f"{site.url}/d/", store=store, max_pages=None)
    assert (len(list(job)), job.resumed, job.complete, job.left_out) == (7, True, True, {})


@pytest.mark.parametrize("cap", [0, 3])
def test_a_check_whose_report_was_cut_short_only_reports(site, store, cap):
    job = crawl(f"{site.url}/d/", checking=True, store=store, max_pages=cap)
    list(job)
    with pytest.raises(KeyboardInterrupt), job.reporting() as expected:
        raise KeyboardInterrupt
    site.requests.clear()
    assert check(f"{site.url}/d/", store=store, max_pages=cap) == expected
    assert site.requests == []
    check(f"{site.url}/d/", store=store, max_pages=cap)
    assert "/d/" in site.paths


def test_a_check_never_reports_the_crawl_that_took_its_store(site, store):
    job = crawl(f"{site.url}/d/", checking=True, store=store)
    list(job)
    check(f"{site.url}/other/", store=store.path, fresh=True)
    with pytest.raises(StoreError, match="taken over"), job.reporting():
        pass


@pytest.mark.parametrize("prefix", [None, "/"])
def test_the_stored_settings_resume_a_start_that_redirects(site, store, prefix):
    begin(f"{site.url}/d", store, prefix=prefix, max_pages=50, exclude=["x"], accept={403})
    start, options, *_ = results.settings(store)
    assert (start, options["max_pages"]) == (f"{site.url}/d", 50)
    job = crawl(start, store=store, **options)
    assert (job.resumed, job.prefix) == (True, site.url + (prefix or "/d/"))


def test_a_given_prefix_is_not_taken_for_a_default_one_that_has_moved(site, store):
    begin(f"{site.url}/d", store)
    with pytest.raises(StoreError, match="other options"):
        crawl(f"{site.url}/d", store=store, prefix="/")


def test_the_stored_settings_resume_a_folder_from_any_directory(folder, store, monkeypatch):
    monkeypatch.chdir(folder({"d/index.html": anchors("a", "b", "c")}))
    begin("d", store, 3, prefix=".", site_url="https://site.example")
    monkeypatch.chdir("/")
    start, options, *_ = results.settings(store)
    assert crawl(start, store=store, **options).resumed


def test_credentials_are_not_stored_and_must_be_given_again(site, store, tmp_path):
    start = site.url.replace("//", "//ann:hunter2@") + "/d/"
    begin(start, store, headers={"X-Token": "hunter2"})
    assert not any(b"hunter2" in file.read_bytes() for file in tmp_path.iterdir())
    settings = results.settings(store)
    assert (settings.has_password, settings.has_credentials) == (True, True)
    with pytest.raises(StoreError, match="made with a password"):
        crawl(settings.start, store=store)
    assert crawl(start, store=store).resumed


def test_a_store_made_with_credentials_is_its_owners_alone(site, store, tmp_path):
    def modes():
        return {file.name: stat.S_IMODE(file.stat().st_mode) for file in tmp_path.iterdir()}

    begin(f"{site.url}/d/", store)
    for file in tmp_path.iterdir():
        file.chmod(0o644)
    begin(f"{site.url}/d/", store, fresh=True, headers={"X-Token": "t"})
    assert modes() == dict.fromkeys(["s.db", "s.db-wal", "s.db-shm"], 0o600)


def test_a_resumed_crawl_gives_text_headers_and_bytes_again_but_no_cookie(site, store):
    site.routes["/d/0"] = Reply(
        body="Zero" + anchors(1), headers={"Set-Cookie": "s=1", "ETag": "0"}
    )
    options = {"text": True, "body": True}
    begin(f"{site.url}/d/", store, **options)
    record = list(crawl(f"{site.url}/d/", store=store, **options))[1]
    assert (record.replayed, record.text, record.body[:4]) == (True, "Zerolink", b"Zero")
    assert (record.headers["etag"], "set-cookie" in record.headers) == ("0", False)


def test_long_sitemap_urls_that_differ_only_at_their_ends_are_other_options(site, store):
    signed = f"{site.url}/sitemap.xml?signature={'a' * 3000}"
    begin(f"{site.url}/d/", store, sitemaps=[signed + "1"])
    assert results.settings(store).options["sitemaps"] == [signed + "1"]
    with pytest.raises(StoreError, match="other options"):
        crawl(f"{site.url}/d/", store=store, sitemaps=[signed + "2"])
