"""Whatever is pressed, however slow the server, only a confirmed Save replaces the saved crawl."""

import pytest

from crawler import check, results
from crawler.store import Store
from tests.crawler.commands import crawler
from tests.crawler.server import anchors, sitemap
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

NOT_SAVED = "Not saved: site.db still holds the earlier crawl."


@pytest.fixture
def path(garden, tmp_path):
    check(garden.url, store=tmp_path / "site.db")
    return tmp_path / "site.db"


@pytest.fixture
def other(serve):
    return serve({"/": "<title>Other</title>walrus"})


@pytest.fixture
def page(open_page, path):
    return open_page("--store", path)


def saved_start(path):
    with Store(path, create=False) as store:
        return results.summary(store).start.removesuffix("/")


def slow_link(page):
    """From now on, each answer reaches the page most of a second late. Counts the commands."""
    page.evaluate(
        """() => {
            const fetch = window.fetch;
            window.asked = [];
            window.fetch = async (url, options) => {
                asked.push(url.split("?")[0]);
                const response = await fetch(url, options);
                await new Promise((wake) => setTimeout(wake, 800));
                return response;
            };
        }"""
    )
    return lambda name: page.evaluate("asked").count(f"/api/{name}")


def test_save_names_the_crawl_that_it_replaces_and_waits_for_a_yes(page, path, garden, other):
    expect(view(page, "Search")).to_contain_text("saved without its text")
    expect(button(page, "Save")).to_be_hidden()
    crawl(page, other.url)
    expect(page.locator("#file")).to_contain_text(NOT_SAVED)
    button(page, "Save").press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text(f"lose the crawl of {garden.url}/ (3 pages)")
    page.keyboard.press("Enter")  # The focus is on Cancel.
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert saved_start(path) == garden.url
    press(page, "Save")
    press(page, "Replace")
    expect(page.locator("#file")).to_have_text("Saved in site.db", use_inner_text=True)
    assert saved_start(path) == other.url


def test_showing_the_saved_crawl_keeps_the_unsaved_one(page, garden, other):
    crawl(page, other.url)
    press(page, "Show the saved crawl")
    expect(page.get_by_label("Start URL")).to_have_value(garden.url + "/")
    expect(view(page, "Broken links")).to_contain_text("/gone")
    press(page, "Show the unsaved crawl")
    expect(page.get_by_label("Start URL")).to_have_value(other.url + "/")
    expect(view(page, "Site tree")).to_contain_text("Other")


def test_editing_the_limit_while_the_site_is_being_reached(page, path, garden, other, serve):
    slow = serve()
    slow.routes["/"] = lambda request: slow.closing.wait(60) and "here"
    crawl(page, slow.url, "Reaching the site…")
    page.get_by_label("Page limit").fill("6")
    slow.closing.set()
    expect_phase(page, "Finished.")
    press(page, "Save")
    press(page, "Replace")
    expect(page.locator("#file")).to_contain_text("Saved in site.db")
    crawl(page, other.url)
    expect(page.locator("#file")).to_contain_text(NOT_SAVED)
    assert saved_start(path) == slow.url


def test_double_clicks_over_a_slow_link_count_once(page, path, garden, other):
    times_asked = slow_link(page)
    page.get_by_label("Start URL").fill(other.url)
    button(page, "Ready").dblclick()
    page.get_by_label("Start URL").press("Enter")
    expect(page.locator("#file")).to_contain_text(NOT_SAVED)
    button(page, "Save").dblclick()
    expect(page.get_by_role("dialog")).to_be_visible()
    assert (times_asked("start"), times_asked("save"), saved_start(path)) == (1, 0, garden.url)
    button(page, "Replace").dblclick()
    expect(page.locator("#file")).to_contain_text("Saved in site.db")
    expect(page.locator("#status-fault")).to_be_empty()
    assert (times_asked("save"), saved_start(path), other.paths.count("/")) == (1, other.url, 1)


def test_a_second_tab_cannot_change_what_a_question_was_about(page, open_page, path, garden, other):
    second = open_page(server=page.server)
    crawl(page, other.url)
    press(page, "Save")
    crawl(second, garden.url + "/tools")
    next_poll(page)
    press(page, "Replace")
    expect(page.locator("#status-fault")).to_contain_text("Nothing was saved")
    assert saved_start(path) == garden.url


def test_a_mistyped_prefix_with_a_sitemap_replaces_nothing(open_page, path, garden, serve):
    site = serve({"/": anchors("a"), "/a": "a"})
    site.routes["/sitemap.xml"] = sitemap(site.url + "/a")
    page = open_page("--store", path, "--sitemap")
    page.get_by_label("Prefix").fill(site.url + "/typo/")
    crawl(page, site.url, "The new crawl did not start.")
    expect(page.get_by_label("Prefix")).to_have_attribute("aria-invalid", "true")
    expect(view(page, "Broken links")).to_contain_text("/gone")
    assert saved_start(path) == garden.url


def test_hits_from_an_index_that_a_check_left_behind_are_marked(open_page, garden, other, tmp_path):
    crawler("search", other.url, "--store", tmp_path / "s.db", "--query", "walrus")
    check(garden.url, store=tmp_path / "s.db", fresh=True)
    page = open_page("--store", tmp_path / "s.db")
    hits = view(page, "Search")
    page.keyboard.type("walrus")
    expect(hits.get_by_role("listitem")).to_contain_text("From another crawl")
