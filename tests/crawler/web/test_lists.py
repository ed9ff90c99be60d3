import csv
import io

import pytest

from tests.crawler.server import Reply, anchors, redirect
from tests.crawler.web.conftest import TOKEN


def read_csv(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def test_a_broken_link_comes_with_its_page_and_line(client, garden):
    client.crawl(garden.url)
    [row] = client.get("broken")["rows"]
    assert (row["url"], row["reason"]) == (garden.url + "/gone", "404 Not Found")
    assert row["referrers"] == [{"page": garden.url + "/roses", "href": "gone", "line": 3}]


def test_the_list_of_links_agrees_with_the_report(client, serve):
    site = serve({"/moved": redirect("/gone"), "/a": "<p id=here>", "/shy": Reply(403)})
    site.routes["/"] = anchors("a#here", "a#absent", "moved#x", "shy", "mailto:x") + "<img src=i>"
    client.crawl(site.url)
    outcomes = [row["outcome"] for row in client.get("links")["rows"]]
    assert outcomes == ["ok", "broken", "broken", "unverified", "skipped", "broken"]
    assert client.urls("broken", outcome="unverified") == [site.url + "/shy"]


def test_links_are_filtered_and_paged(client, serve):
    site = serve({"/": anchors(*(f"p{n}" for n in range(250)), "caf&eacute; menu")})
    client.crawl(site.url, max_pages=1)
    assert client.urls("links", page=1) == [f"{site.url}/p{n}" for n in range(100, 200)]
    assert client.get("links", page=10**30)["page"] == 2
    assert client.get("links", page=-1)["page"] == client.get("links", page="x")["page"] == 0
    assert client.get("links", q=" /P24 ")["total"] == 11
    assert client.urls("links", q="café m") == [site.url + "/caf%C3%A9%20menu"]
    assert client.urls("links", q="_") == []


def test_every_place_of_a_broken_link_can_be_reached(client, serve):
    site = serve({"/": anchors(*["gone"] * 300)})
    client.crawl(site.url)
    [row] = client.get("broken")["rows"]
    places = client.get("places", url=row["url"], count=1000)["rows"]
    assert [place["line"] for place in places] == list(range(1, row["places"] + 1))
    assert len(places) == 300


def test_search_takes_the_start_of_a_word_and_marks_it(client, garden):
    client.crawl(garden.url)
    assert client.get("search", q="pru")["total"] == 2
    [hit] = client.get("search", q="prune clim")["rows"]
    assert hit["title"] == "Roses"
    assert [text for text, is_match in hit["snippet"] if is_match] == ["Prune", "climbing"]
    assert client.urls("search", q='" OR *') == client.urls("search", q="") == []


def test_hits_are_paged(client, folder):
    client.crawl(folder({f"{n:02}.html": "word" for n in range(45)}))
    pages = [client.urls("search", q="word", page=page) for page in (0, 1, 2, 99)]
    assert list(map(len, pages)) == [20, 20, 5, 5]
    assert len({url for page in pages for url in page}) == 45


def test_the_tree_hangs_a_broken_link_from_its_page(client, garden):
    client.crawl(garden.url)
    tree = client.post("tree")
    nodes = [(n["title"], n["depth"], n["broken_below"], n["reason"]) for n in tree["nodes"][1:]]
    assert nodes == [
        ("Garden", 0, 1, None),
        ("Roses", 1, 1, None),
        ("Tools", 1, 0, None),
        ("", 2, 0, "404 Not Found"),
    ]
    assert [(level["pages"], level["broken"]) for level in tree["levels"]] == [
        (1, 0),
        (2, 0),
        (0, 1),
    ]


def test_a_stylesheets_broken_link_hangs_from_the_page_that_loads_it(client, folder):
    files = {"index.html": anchors("a.html"), "a.html": "<link rel=stylesheet href=a.css>"}
    root = folder({**files, "a.css": "@import 'b.css';", "b.css": "@import 'a.css'; p{x:url(y)}"})
    client.crawl(root)
    [row] = (row for row in client.get("tree.json") if row["broken"])
    assert (row["depth"], row["parent"]) == (2, (root / "a.html").as_uri())


def test_a_missing_fragment_reads_the_same_in_the_cause_as_in_the_address(client, serve):
    client.crawl(serve({"/": "<meta charset=utf-8>" + anchors("a#見出し"), "/a": "<p id=x>"}).url)
    rows = client.get("links")["rows"], client.get("broken")["rows"], client.post("tree")["nodes"]
    assert [row["reason"] for some in rows for row in some if row["reason"]] == [
        "no fragment #見出し in the page"
    ] * 3


def test_a_wide_tree_opens_on_its_broken_part_and_the_rest_on_request(client, folder):
    names = [f"{n}.html" for n in range(60)]
    root = folder(
        {"index.html": anchors(*names), **dict.fromkeys(names, ""), "59.html": anchors("x")}
    )
    client.crawl(root)
    nodes = client.post("tree")["nodes"]
    assert len(nodes) < 20
    assert [node["parent"] for node in nodes if node["reason"]] == [(root / "59.html").as_uri()]
    assert len(client.post("tree", chosen={nodes[1]["key"]: 100})["nodes"]) == 63
    assert len(client.post("tree", chosen={nodes[1]["key"]: 0})["nodes"]) == 2


def test_a_tree_may_be_deeper_than_the_stack(client, folder):
    chain = {f"{n}.html": anchors(f"{n + 1}.html") for n in range(1200)}
    client.crawl(folder(chain) / "0.html")
    assert client.get("tree.json")[-1]["depth"] == 1200


@pytest.mark.parametrize(
    ("name", "query", "paths"),
    [
        ("links", "", ["/roses", "/tools", "/gone"]),
        ("links", "tool", ["/tools"]),
        ("tree", "", ["/", "/roses", "/tools", "/gone"]),
        ("search", "shears", ["/tools"]),
    ],
)
def test_a_list_downloads_as_csv_and_json(client, garden, name, query, paths):
    client.crawl(garden.url)
    for rows in read_csv(client.get(f"{name}.csv", q=query)), client.get(f"{name}.json", q=query):
        assert [row["url"] for row in rows] == [garden.url + path for path in paths]


def test_broken_links_download_in_the_formats_of_check(client, garden):
    client.crawl(garden.url)
    [row] = read_csv(client.get("broken.csv"))
    assert (row["url"], row["line"]) == (garden.url + "/gone", "3")
    assert client.get("broken.json")["broken"][0]["url"] == row["url"]
    disposition = client.http.get(f"/api/broken.csv?token={TOKEN}").headers["Content-Disposition"]
    assert disposition == 'attachment; filename="broken.csv"'


def test_a_title_is_no_formula_in_a_spreadsheet(client, serve):
    client.crawl(serve({"/": "<meta charset=utf-8><title>=1+1, caf\xe9</title>"}).url)
    assert read_csv(client.get("tree.csv"))[0]["title"] == "'=1+1, caf\xe9"
    assert client.get("tree.json")[0]["title"] == "=1+1, caf\xe9"


@pytest.mark.parametrize("name", ["links", "broken", "tree", "search"])
@pytest.mark.parametrize("delimiter", ",;")
def test_no_cell_is_a_formula_wherever_a_spreadsheet_splits(client, serve, name, delimiter):
    client.crawl(serve({"/": "<title>x;=1+1;y</title>word x;=1+1" + anchors("x;=1+1;y")}).url)
    text = client.get(f"{name}.csv", q="word" if name == "search" else "")
    cells = [cell for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row]
    assert any("=1+1" in cell for cell in cells)
    assert not any(cell.startswith("=") for cell in cells)


def test_a_hit_hides_a_password_in_its_query(client, serve):
    site = serve({"/": anchors("a?next=https://bob:secret@example.org/")}, fallback="Starfish")
    client.crawl(site.url)
    assert client.urls("search", q="starfish") == [
        f"{site.url}/a?next=https://bob:***@example.org/"
    ]
    for path in "search", "search.csv", "search.json":
        assert "secret" not in str(client.get(path, q="starfish"))
