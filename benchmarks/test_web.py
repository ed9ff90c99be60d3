"""How long `crawler serve` takes to answer on a crawl of 100,000 links, half of them broken."""

import pytest

from crawler.web.app import create_app
from crawler.web.job import BackgroundCrawl
from crawler.web.state import ServerState
from crawler.web.store_view import StoreView

PAGES, BRANCHES = 50_001, 50
ROW = "crawler serve, 100,000 links"
REQUESTS = {
    "progress": "status",
    "last page of links": "links?page=999",
    "filter": "links?q=gone777",
    "last page of broken links": "broken?page=999",
    "search, one page matches": "search?q=word49999",
    "search, every page matches": "search?q=common",
    "links as CSV": "links.csv",
}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    for n in range(PAGES):
        children = range(n * BRANCHES + 1, min((n + 1) * BRANCHES + 1, PAGES))
        links = [f"{child}.html" for child in children] + [f"gone{n}.html"] * (n > 0)
        anchors = "".join(f"<a href={link}></a>\n" for link in links)
        (folder / f"{n}.html").write_text(f"<title>Page {n}</title>common word{n}\n{anchors}")
    path = str(folder / "crawl.db")
    job = BackgroundCrawl(
        StoreView(path), str(folder / "0.html"), {"indexed": True, "checking": True}
    )
    job.wait()
    return path


def test_first_view(measure, store):
    def first_view():
        with ServerState({"store": store}) as state:
            return create_app(state, "x").test_client().get("/api/links?token=x").json

    assert measure(ROW, "first view", first_view, unit="ms", rounds=3)["total"] == 100_000


@pytest.mark.parametrize("who", REQUESTS)
def test_later_request(measure, store, who):
    with ServerState({"store": store}) as state:
        http = create_app(state, "x").test_client()
        path, _, query = REQUESTS[who].partition("?")
        url = f"/api/{path}?token=x&{query}"
        response = measure(ROW, who, lambda: http.get(url), unit="ms", rounds=4)
    assert response.status_code == 200
