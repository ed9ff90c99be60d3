import pytest

from crawler import CrawlError, Referrer, check, crawl, results
from crawler.report import read_report
from crawler.store import Store
from tests.crawler.server import Reply, anchors, redirect, sitemap


def text(*lines):
    return Reply(body="\n".join(lines), headers={"Content-Type": "text/plain"})


def test_a_prefix_that_covers_nothing_fails_before_the_store_is_touched(serve, tmp_path):
    site = serve({"/docs/": anchors("a"), "/docs/a": ""})
    with Store(tmp_path / "s.db") as store:
        list(crawl(f"{site.url}/docs/", store=store))
        job = crawl(f"{site.url}/docs/", prefix="/dcos/", store=store)
        assert len(list(job)) == 1
        assert "/dcos/ covers neither" in job.failure
        assert (job.error.option, job.complete, job.is_saved) == ("prefix", False, False)
        assert len(results.pages(store)) == 2


def test_a_prefix_may_be_reached_through_a_sitemap_or_an_unlinked_file(serve, folder):
    site = serve({"/": "", "/blog/a": ""})
    site.routes["/sitemap.xml"] = sitemap(f"{site.url}/blog/a")
    assert check(site.url, prefix="/blog/", sitemaps=[""]).pages == 2
    with pytest.raises(CrawlError, match="covers neither"):
        check(site.url, prefix="/bolg/", sitemaps=[""])
    root = folder({"index.html": "", "blog/a.html": ""})
    assert check(root, prefix=root / "blog").pages == 2
    with pytest.raises(CrawlError, match="covers neither"):
        check(root, prefix=root / "bolg")


@pytest.mark.parametrize("is_local", [True, False])
def test_a_list_of_urls_is_checked_and_not_crawled(serve, tmp_path, is_local):
    site = serve({"/here": anchors("deeper"), "/old": redirect("gone"), "/wall": Reply(403)})
    lines = [f"{site.url}/here#late", "", f"{site.url}/old", f"{site.url}/wall"]
    (tmp_path / "urls.txt").write_text("\n".join(lines))
    elsewhere = serve({"/urls": text(*lines)})
    start = (tmp_path / "urls.txt").as_uri() if is_local else f"{elsewhere.url}/urls"
    report = check(start)
    assert sorted(site.paths) == ["/gone", "/here", "/old", "/wall"]
    assert [f.referrers for f in report.broken] == [[Referrer(start, f"{site.url}/old", 3)]]
    assert (report.pages, report.ok) == (0, 1)
    assert report.gaps == {"403 Forbidden": 1, "fragment not in the page": 1}


def test_a_list_on_the_web_is_still_a_list_when_it_resumes(serve, tmp_path):
    site = serve(fallback=anchors("deeper"))
    site.routes["/urls"] = text(f"{site.url}/a", f"{site.url}/b")
    assert not check(f"{site.url}/urls", store=tmp_path / "s.db", max_pages=2).complete
    site.requests.clear()
    assert check(f"{site.url}/urls", store=tmp_path / "s.db").complete
    assert site.paths == ["/b"]


def test_credentials_go_to_a_list_only_if_it_is_of_one_site(serve, tmp_path):
    site, other = serve(fallback=""), serve(fallback="")
    (tmp_path / "urls.txt").write_text(f"{site.url}/a\n{site.url}/b\n")
    check(tmp_path / "urls.txt", headers={"X-Token": "t"})
    assert site.sent("X-Token") == {"t"}
    (tmp_path / "urls.txt").write_text(f"{site.url}/a\n{other.url}/b\n")
    with pytest.raises(CrawlError, match="lists 2 sites"):
        check(tmp_path / "urls.txt", headers={"X-Token": "t"})


def test_a_check_that_reads_nothing_is_an_error(serve, tmp_path):
    site = serve({"/": text("Service unavailable")})
    with pytest.raises(CrawlError, match="neither a web page nor a list"):
        check(site.url)
    (tmp_path / "urls.txt").write_text(f"{site.url}/old\n")
    with pytest.raises(CrawlError, match=r"nothing was checked.*excluded"):
        check(tmp_path / "urls.txt", exclude=["old"])


def test_a_folder_of_links_to_elsewhere_is_read_only_under_a_wider_prefix(folder, tmp_path):
    root = folder({"empty.css": ""})
    (tmp_path / "real.html").write_text(anchors("gone"))
    (root / "index.html").symlink_to(tmp_path / "real.html")
    with pytest.raises(CrawlError, match="symbolic link out of the folder; widen `prefix`"):
        check(root)
    assert len(check(root, prefix=tmp_path).broken) == 1
    assert len(check(root / "index.html").broken) == 1


def test_a_check_whose_start_ends_at_a_sign_on_page_has_read_nothing(serve):
    site = serve({"/": redirect("/users/sign_in"), "/users/sign_in": "<form>Name</form>"})
    with pytest.raises(CrawlError, match="redirects to this sign-on page"):
        check(site.url)
    assert check(f"{site.url}/users/sign_in").complete
    assert [record.status for record in crawl(site.url)] == [302, 200]


def test_a_start_may_pass_through_a_sign_on_page(serve):
    site = serve({"/": redirect("/sso"), "/sso": redirect("/home"), "/home": anchors("gone")})
    assert len(check(site.url).broken) == 1


def test_a_mistyped_prefix_with_a_sitemap_loses_no_earlier_crawl(serve, tmp_path):
    site = serve({"/": anchors("a"), "/a": "A", "/sitemap.xml": sitemap("/a")})
    check(site.url, store=tmp_path / "s.db")
    with pytest.raises(CrawlError, match="covers neither"):
        check(site.url, store=tmp_path / "s.db", fresh=True, prefix="/typo/", sitemaps=[""])
    with Store(tmp_path / "s.db") as store:
        assert read_report(store).pages == 2


@pytest.mark.parametrize("text_too", [False, True])
def test_a_crawl_reads_the_pages_of_a_list_and_goes_no_further(serve, tmp_path, text_too):
    site = serve({"/a": "<title>A</title>" + anchors("deeper")})
    site.routes["/urls"] = text(f"{site.url}/a", f"{site.url}/gone")
    (tmp_path / "urls.txt").write_text(f"# Old pages\n\n{site.url}/a\n{site.url}/gone\n")
    for start in tmp_path / "urls.txt", f"{site.url}/urls":
        _, page, gone = crawl(start, text=text_too)
        assert (page.title, page.links, gone.status) == ("A", [f"{site.url}/deeper"], 404)
    assert "/deeper" not in site.paths


def test_other_plain_text_is_crawled_only_for_its_text(tmp_path):
    (tmp_path / "notes.txt").write_text("example.com\n")
    job = crawl(tmp_path / "notes.txt")
    assert len(list(job)) == 1
    assert "nor a list of URLs" in job.failure
    assert [record.text for record in crawl(tmp_path / "notes.txt", text=True)] == ["example.com\n"]


def test_a_sitemap_as_the_start_is_named(serve):
    site = serve({"/map": Reply(body=sitemap("/a"), headers={"Content-Type": "text/xml"})})
    with pytest.raises(CrawlError, match="it is a sitemap or a feed; give the site as the start"):
        check(f"{site.url}/map")


def refresh(target):
    return f"<meta http-equiv=refresh content='0; url={target}'>"


def test_a_start_may_refresh_by_way_of_a_redirect_to_a_page_that_it_links_to(serve):
    routes = {"/": refresh("/new") + anchors("/new/"), "/new": redirect("/new/")}
    site = serve({**routes, "/new/": anchors("gone")})
    assert [each.url for each in check(site.url).broken] == [f"{site.url}/new/gone"]
    assert site.paths == ["/", "/new", "/new/", "/new/gone"]


def test_a_start_may_refresh_to_a_list_that_has_one_of_its_links(serve):
    site = serve({"/": refresh("/urls") + anchors("/gone")})
    site.routes["/urls"] = text(f"{site.url}/gone")
    assert [each.url for each in check(site.url).broken] == [f"{site.url}/gone"]


@pytest.mark.parametrize(
    ("target", "cause"), [("/", "a loop"), ("/drafts", "drafts, which the options leave out")]
)
def test_a_start_whose_redirects_reach_no_page_says_why(serve, target, cause):
    site = serve({"/": refresh("/a"), "/a": redirect(target)})
    with pytest.raises(CrawlError, match=cause):
        check(site.url, exclude=["drafts"], sitemaps=[""])
    assert site.paths == ["/", "/a"]
