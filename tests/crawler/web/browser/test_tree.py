import pytest

from tests.crawler.server import anchors
from tests.crawler.web.browser.steps import (
    button,
    crawl,
    expect,
    expect_phase,
    next_poll,
    press,
    view,
)

pytestmark = pytest.mark.browser


def test_one_click_leads_to_the_broken_end_of_a_long_chain(open_page, folder):
    chain = {
        f"{n}.html": f"<title>Step {n}</title>" + anchors(f"{n + 1}.html") for n in range(1000)
    }
    page = open_page()
    crawl(page, folder(chain) / "0.html")
    tree = view(page, "Site tree")
    press(page, "1 broken further on →")
    expect(tree.locator(".node.broken")).to_contain_text("1000.html")
    expect(tree.locator(".node.broken")).to_be_in_viewport()
    expect(tree).to_contain_text("Depth 1000")
    press(page, "Back to the start")
    expect(tree.locator(".name").first).to_have_text("Step 0")


def test_broken_links_behind_more_get_a_red_line_and_are_one_click_away(open_page, folder):
    pages = {f"{n:02}.html": anchors(f"gone{n:02}") for n in range(30)}
    page = open_page()
    crawl(page, folder({"index.html": anchors(*pages), **pages}))
    tree = view(page, "Site tree")
    rest = tree.locator("li.rest")
    line = rest.evaluate("item => getComputedStyle(item, '::before').backgroundColor")
    expect(tree.locator(".node.broken").first).to_have_css("border-top-color", line)
    press(page, "23 broken →")
    expect(tree.locator(".node.broken", has_text="gone07")).to_be_in_viewport()


def test_a_broken_link_that_hangs_from_an_earlier_page_is_one_click_away(open_page, folder):
    pages = {"a.html": anchors("gone"), "b.html": "<title>Later</title>" + anchors("gone")}
    page = open_page()
    crawl(page, folder({"index.html": anchors(*pages), **pages}))
    tree = view(page, "Site tree")
    expect(tree.locator(".node.broken")).to_have_count(1)
    press(page, "has 1 broken link →")
    later = tree.locator("li", has_text="Later").last
    expect(later.locator(".node.broken")).to_contain_text("gone")
    expect(tree.locator(".levels")).to_contain_text("Depth 2 1 broken")


def test_a_click_is_not_lost_to_a_redraw(open_page, serve):
    site = serve({"/": "<title>Top</title>" + anchors("a", "late", "last"), "/a": ""})
    site.routes["/late"] = lambda request: site.closing.wait(60) and ""
    page = open_page()
    crawl(page, site.url, "Crawling…")
    tree = view(page, "Site tree")
    expect(tree.locator(".node")).to_have_count(2)
    button(page, "Branches of Top").hover()
    page.mouse.down()
    site.closing.set()
    expect_phase(page, "Finished.")
    next_poll(page)
    page.mouse.up()
    expect(button(page, "Branches of Top")).to_have_attribute("aria-expanded", "false")


def test_a_link_outside_the_prefix_is_named_by_its_path(open_page, serve):
    page = open_page()
    crawl(page, serve({"/docs/": anchors("/blog/gone")}).url + "/docs/")
    expect(view(page, "Site tree").locator(".broken .name")).to_have_text("/blog/gone")


def test_titles_tell_the_pages_apart(open_page, folder):
    name = "The Acme Corporation Reference Manual | "
    titles = {
        "a": name + "Anvils",
        "b": name + "Rockets",
        "c": name + "\u202egpj.exe",
        "d": "\u200b",
    }
    pages = {f"{n}.html": f"<meta charset=utf-8><title>{t}</title>" for n, t in titles.items()}
    page = open_page()
    crawl(page, folder({"index.html": f"<title>{name}Home</title>" + anchors(*pages), **pages}))
    names = view(page, "Site tree").locator(".name")
    assert names.all_text_contents() == [name + "Home", "Anvils", "Rockets", "gpj.exe", "d.html"]
