import itertools
from types import SimpleNamespace

import pytest
from scrapy import Request
from scrapy.settings import Settings
from scrapy.utils.request import RequestFingerprinter as StockFingerprinter

from urlcore.scrapy import DupeFilter, RequestFingerprinter

URL = "http://example.com/a?x=1&y=2"


def crawler(fingerprinter=None, **settings):
    return SimpleNamespace(settings=Settings(settings), request_fingerprinter=fingerprinter)


def test_same_requests_as_for_scrapy():
    requests = [
        Request(URL),
        Request("http://EXAMPLE.com/%61?y=2&x=1#top", headers={"Accept": "*"}),
        Request("http://example.com/A?x=1&y=2"),
        Request(URL + "3"),
        Request(URL, method="POST"),
        Request(URL, method="POST", body="3"),
        Request(URL + "3", method="POST"),
        Request("/a?no-scheme=http://x"),
        Request("/b?no-scheme=http://x"),
    ]
    ours, stock = RequestFingerprinter().fingerprint, StockFingerprinter().fingerprint
    for a, b in itertools.combinations(requests, 2):
        assert (ours(a) == ours(b)) == (stock(a) == stock(b)), (a, b)


def test_meta_that_changes_what_is_fetched_counts():
    def fingerprint(**meta):
        return RequestFingerprinter().fingerprint(Request(URL + "&a", meta=meta))

    assert fingerprint() == fingerprint(download_handler="http", depth=2)
    assert (
        fingerprint(download_handler="browser") != fingerprint() != fingerprint(verbatim_url=True)
    )


@pytest.mark.parametrize("options", [{"drop_params": "y"}, '{"drop_params": ["y"]}'])
def test_options_come_from_a_setting(options):
    fingerprint = RequestFingerprinter.from_crawler(crawler(URLCORE_OPTIONS=options)).fingerprint
    assert fingerprint(Request(URL)) == fingerprint(Request("http://example.com/a?x=1#f"))


def test_wrong_setting_is_named():
    with pytest.raises(ValueError, match=r"URLCORE_OPTIONS.*drop_parms"):
        RequestFingerprinter.from_crawler(crawler(URLCORE_OPTIONS={"drop_parms": "y"}))


@pytest.mark.parametrize("fingerprinter", [RequestFingerprinter(), StockFingerprinter()])
def test_seen_requests_are_kept_in_the_job_directory(tmp_path, fingerprinter):
    job = crawler(fingerprinter, JOBDIR=str(tmp_path / "job"))
    first = DupeFilter.from_crawler(job)
    assert [first.request_seen(Request(url)) for url in (URL, URL + "#f")] == [False, True]
    first.close("shutdown")
    resumed = DupeFilter.from_crawler(job)
    assert resumed.request_seen(Request(URL))
    assert not resumed.request_seen(Request(URL, method="POST"))
    assert not DupeFilter.from_crawler(crawler(fingerprinter)).request_seen(Request(URL))


@pytest.mark.parametrize(("every", "remembered"), [(0, 0), (1, 100), (30, 90)])
def test_a_killed_crawl_remembers_what_was_synced(tmp_path, every, remembered):
    job = crawler(RequestFingerprinter(), JOBDIR=str(tmp_path), JOBDIR_SYNC_EVERY=every)
    requests = [Request(f"{URL}{number}") for number in range(100)]
    killed = DupeFilter.from_crawler(job)
    assert not any(map(killed.request_seen, requests))
    resumed = DupeFilter.from_crawler(job)
    assert sum(map(resumed.request_seen, requests)) == remembered
    resumed.close("finished")
    assert [path.name for path in tmp_path.iterdir()] == ["requests.urlcore"]
    assert all(map(DupeFilter.from_crawler(job).request_seen, requests))


def test_a_journal_that_was_cut_short_spoils_no_later_request(tmp_path):
    job = crawler(RequestFingerprinter(), JOBDIR=str(tmp_path), JOBDIR_SYNC_EVERY=1)
    first, cut, later = (Request(URL + end) for end in "abc")
    killed = DupeFilter.from_crawler(job)
    assert not killed.request_seen(first) and not killed.request_seen(cut)
    [journal] = tmp_path.iterdir()
    journal.write_bytes(journal.read_bytes()[:-9])
    DupeFilter.from_crawler(job).request_seen(later)
    resumed = DupeFilter.from_crawler(job)
    assert [resumed.request_seen(request) for request in (first, cut, later)] == [True, False, True]


@pytest.mark.parametrize(
    "queries",
    [("a=1&a=2", "a=2&a=1"), ("a", "a="), ("a=+", "a=%20"), ("a=/", "a=%2F"), ("a=,", "a=%2C")],
)
def test_queries_that_only_scrapy_merges(queries):
    requests = [Request(f"http://example.com/?{query}") for query in queries]
    assert len(set(map(StockFingerprinter().fingerprint, requests))) == 1
    assert len(set(map(RequestFingerprinter().fingerprint, requests))) == 2


def redirected(*chain):
    return Request(chain[-1], meta={"redirect_urls": list(chain[:-1])})


def test_each_hop_between_merged_spellings_is_a_new_request():
    chain = ["http://www.a.example/", "https://www.a.example/", "https://a.example/"]
    seen = DupeFilter(fingerprinter=RequestFingerprinter(merge=["scheme", "www"])).request_seen
    assert [seen(redirected(*chain[:hops])) for hops in (1, 2, 3)] == [False] * 3
    assert all(seen(Request(url)) for url in chain)
    assert seen(redirected("http://a.example/old", chain[-1]))


def test_only_the_fields_to_keep_tell_requests_apart():
    job = crawler(URLCORE_OPTIONS='{"keep_params": ["x"]}')
    fingerprint = RequestFingerprinter.from_crawler(job).fingerprint
    same, other = Request(URL + "&z=3"), Request(URL.replace("x=1", "x=2"))
    assert fingerprint(same) == fingerprint(Request(URL)) != fingerprint(other)
