import csv
import io
import json

import pytest

from tests.crawler.server import Reply, anchors
from tests.crawler.web.browser.steps import crawl, download, expect, press, view

pytestmark = pytest.mark.browser

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
VIEWS = "All links", "Broken links", "Site tree", "Search"


def test_a_site_is_crawled_checked_drawn_and_searched(open_page, garden):
    page = open_page()
    page.get_by_label("Start URL").fill(garden.url + "/roses")
    expect(page.get_by_label("Prefix")).to_have_value(garden.url + "/")
    crawl(page, garden.url)

    links = view(page, "All links")
    expect(links.locator("tbody tr")).to_have_count(3)
    page.get_by_label("Filter").fill("TOOL")
    expect(links.locator("tbody td:first-child")).to_have_text([garden.url + "/tools"])
    assert [row["url"] for row in json.loads(download(page, "JSON"))] == [garden.url + "/tools"]

    broken = view(page, "Broken links")
    expect(broken).to_contain_text(f"{garden.url}/gone404 Not Found")
    expect(broken).to_contain_text("on roses, line 3, as gone")

    tree = view(page, "Site tree")
    expect(tree.locator(".node.broken")).to_contain_text("gone")
    press(page, "Branches of Roses")
    expect(tree.locator(".node .name")).to_have_text(["Garden", "Roses", "Tools"])

    hits = view(page, "Search")
    page.keyboard.type("pru")
    expect(hits).to_contain_text("2 pages match")
    page.keyboard.type("ne wint")
    expect(hits.locator("mark")).to_have_text(["Prune", "winter"])


def test_markup_stays_text_and_a_script_link_cannot_be_clicked(open_page, serve):
    escaped = MARKUP.replace("<", "&lt;")
    links = anchors("javascript:alert(1)", "data:text/html,x", MARKUP, "http://[" + MARKUP)
    site = serve({"/": f"<title>{MARKUP}</title><p>needle {escaped}{links}"})
    page = open_page()
    crawl(page, site.url)
    expect(view(page, "All links")).to_contain_text("javascript:alert(1)")
    expect(view(page, "Broken links").locator("code")).to_have_text([MARKUP, "http://[" + MARKUP])
    expect(view(page, "Site tree").locator(".name").first).to_have_text(MARKUP)
    hits = view(page, "Search")
    page.keyboard.type("needle")
    expect(hits.get_by_role("heading")).to_have_text(MARKUP)
    expect(hits).to_contain_text(f"needle {MARKUP}")
    assert page.locator("main img").count() == 0
    targets = page.locator(".content a").evaluate_all("links => links.map(link => link.origin)")
    assert set(targets) == {site.url}


def test_it_works_by_keyboard_alone(open_page, garden):
    page = open_page()
    keys = page.keyboard
    keys.type(garden.url + "\n")
    expect(page.get_by_role("status")).to_have_text("Finished.")
    for _ in range(5):  # The prefix, the limit, Ready, the tick box, the tabs.
        keys.press("Tab")
    keys.press("ArrowRight")
    expect(page.get_by_role("tabpanel")).to_contain_text("line 3")
    keys.press("ArrowRight")
    expect(page.locator(".node")).to_have_count(4)
    for _ in range(5):  # Two downloads, the picture, the first page, its button.
        keys.press("Tab")
    for count in 1, 4:
        keys.press("Enter")
        expect(page.locator(".node")).to_have_count(count)
    keys.type("/shears")
    expect(page.get_by_role("tabpanel").get_by_role("heading")).to_have_text("Tools")


def test_long_lists_are_drawn_a_page_at_a_time_even_in_a_narrow_window(open_page, serve):
    many = anchors(*(f"mailto:{'long' * 40}{n}" for n in range(1050)), *["gone"] * 9, "shy")
    site = serve({"/": many, "/shy": Reply(403)})
    page = open_page()
    crawl(page, site.url, "Incomplete.")
    expect(page.locator("tbody tr")).to_have_count(100)
    press(page, "Last")
    expect(page.locator("tbody tr")).to_have_count(52)
    broken = view(page, "Broken links")
    press(page, "and 4 more places")
    expect(broken.locator("code")).to_have_count(9)
    page.get_by_label("Could not be verified").check()
    expect(broken).to_contain_text("403 Forbidden")
    page.set_viewport_size({"width": 340, "height": 700})
    for name in VIEWS:
        view(page, name)
        assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_the_filter_finds_each_link_by_the_text_that_it_shows(open_page, serve):
    shown = {
        "tel:+44 20": ["tel:+44 20 7946"],
        "école": ["/École.html"],
        "{{": ["/{{page}}", "http://{{ host }}/"],
        "bücher": ["http://bücher.example/"],
        "~user": ["/~user/"],
        "語・入": ["/日本語・入門.html"],
    }
    hrefs = [href.replace("~", "%7E") for found in shown.values() for href in found]
    site = serve({"/": "<meta charset=utf-8>" + anchors(*hrefs)})
    page = open_page()
    crawl(page, site.url)
    for typed, found in shown.items():
        page.get_by_label("Filter").fill(typed)
        texts = [site.url * href.startswith("/") + href for href in found]
        expect(page.locator("tbody td:first-child")).to_have_text(texts)


def test_a_reload_keeps_the_view_and_what_was_typed_in_it(open_page, garden):
    page = open_page()
    crawl(page, garden.url)
    page.get_by_label("Filter").fill("tool")
    view(page, "Search")
    page.keyboard.type("winter")
    page.reload()
    expect(page.get_by_role("tabpanel").get_by_role("heading")).to_have_text("Roses")
    expect(view(page, "All links").locator("tbody tr")).to_have_count(1)


def test_the_filter_and_the_query_last_only_while_the_site_is_the_same(open_page, garden, serve):
    page = open_page()
    crawl(page, garden.url)
    boxes = page.get_by_label("Filter"), page.get_by_label("Search the pages")
    boxes[0].fill("tool")
    view(page, "Search")
    boxes[1].fill("tool")
    for site, text in (garden, "tool"), (serve({"/": anchors("mailto:x")}), ""):
        crawl(page, site.url)
        for box in boxes:
            expect(box).to_have_value(text)
    expect(view(page, "All links").locator("tbody tr")).to_have_count(1)


def test_huge_links_and_titles_take_a_few_lines(open_page, serve):
    image, title = "data:image/png;base64," + "A" * 75_000, "W" * 40_000
    body = f"<title>{title}</title>needle <img src={image}>" + anchors("http://[" + "x" * 50_000)
    page = open_page()
    crawl(page, serve({"/": body}).url)
    for name in VIEWS:
        panel = view(page, name)
        if name == "Search":
            page.keyboard.type("needle")
            expect(panel).to_contain_text("1 page matches")
        for _ in range(6):
            page.keyboard.press("Tab")
            assert page.evaluate("document.documentElement.scrollWidth") <= 1280
        assert panel.bounding_box()["height"] < 400
        cells = [cell for row in csv.reader(io.StringIO(download(page, "CSV"))) for cell in row]
        assert 1000 <= max(map(len, cells)) <= 32_767  # The most that Excel takes.


def test_the_download_has_the_chosen_links_and_the_page_explains_its_rows(open_page, serve):
    page = open_page()
    crawl(page, serve({"/": anchors("gone", "gone", "shy"), "/shy": Reply(403)}).url, "Incomplete.")
    broken = view(page, "Broken links")
    expect(broken).to_contain_text("1 broken link in 2 places. The CSV has a row for each place.")
    assert outcomes(download(page, "CSV")) == ["broken", "broken"]
    page.get_by_label("Could not be verified").check()
    expect(broken).to_contain_text("403 Forbidden")
    assert outcomes(download(page, "CSV")) == ["unverified"]


def outcomes(text):
    return [row["outcome"] for row in csv.DictReader(io.StringIO(text))]


def test_a_page_of_another_origin_cannot_start_a_crawl(browser, launch, serve, garden):
    server = launch()
    with browser.new_page() as page:
        page.goto(serve({"/": "another site"}).url)
        with page.expect_event("requestfailed"):
            page.evaluate(
                "([to, body]) => fetch(to, {method: 'POST', mode: 'no-cors', body}).catch(String)",
                [server.api("start"), json.dumps({"start": garden.url})],
            )
        assert page.request.get(server.api("status")).json()["phase"] == "empty"
