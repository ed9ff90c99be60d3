"""The form always shows the settings of the current crawl, or else what the user has typed."""

import re

import pytest

from tests.crawler.server import anchors, redirect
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


def test_a_fault_is_told_beside_its_field(open_page, serve, garden):
    page, gone = open_page(), serve()
    gone.close()
    start = page.get_by_label("Start URL")
    for typed, words in ("not a url", "must start with"), (gone.url, "connection refused"):
        start.fill(typed)
        for _ in range(2):
            press(page, "Ready")
            expect(start).to_be_focused()
            expect(start).to_have_accessible_description(re.compile(words))
    crawl(page, garden.url)
    expect(start).to_have_attribute("aria-invalid", "false")


def test_a_mistyped_prefix_gets_a_message_and_the_results_stay(open_page, garden):
    page = open_page()
    crawl(page, garden.url)
    prefix = page.get_by_label("Prefix")
    prefix.fill(garden.url + "/sqlte/")
    press(page, "Ready")
    expect(prefix).to_have_attribute("aria-invalid", "true")
    expect(prefix).to_be_focused()
    expect(prefix).to_have_value(garden.url + "/sqlte/")
    expect(view(page, "Broken links")).to_contain_text("/gone")


def test_an_emptied_prefix_stays_empty(open_page, serve):
    site = serve({"/docs/": anchors("/top"), "/top": "top"})
    page = open_page()
    page.get_by_label("Start URL").fill(site.url)
    expect(page.get_by_label("Prefix")).to_have_value(site.url + "/")
    page.get_by_label("Prefix").fill("")
    crawl(page, site.url + "/docs/")
    assert site.paths == ["/docs/", "/top"]


def test_the_prefix_follows_a_redirect_unless_it_was_typed(open_page, serve):
    site = serve({"/docs": redirect("/docs/"), "/docs/": anchors("/top"), "/top": "top"})
    page = open_page()
    prefix = page.get_by_label("Prefix")
    crawl(page, site.url + "/docs")
    expect(prefix).to_have_value(site.url + "/docs/")
    expect(page.locator("#counts")).to_contain_text("1 page read")
    prefix.fill(site.url + "/")
    press(page, "Ready")
    expect(page.locator("#counts")).to_contain_text("2 pages read")
    page.reload()
    expect(prefix).to_have_value(site.url + "/")


def test_a_start_that_redirects_to_https_is_crawled_there(certificate, open_page, serve):
    secure = serve({"/": anchors("a"), "/a": anchors("gone")}, tls=certificate())
    plain = serve({"/": redirect(secure.url + "/", 301)})
    page = open_page()
    crawl(page, plain.url)
    expect(page.get_by_label("Prefix")).to_have_value(secure.url + "/")
    expect(view(page, "Broken links")).to_contain_text("on a, line 1")
    crawl(page, plain.url)
    expect(page.locator("#counts")).to_contain_text("2 pages read")


def test_a_second_tab_shows_the_running_crawl_or_its_own_draft(open_page, garden, serve):
    first = open_page()
    idle, busy = open_page(server=first.server), open_page(server=first.server)
    busy.get_by_label("Start URL").fill("http://127.0.0.1/draft/")
    busy.get_by_label("Page limit").fill("7")
    first.get_by_label("Page limit").fill("")
    first.get_by_label("Also check links").check()
    crawl(first, garden.url)
    for page in idle, busy:
        expect_phase(page, "Finished.")
    assert values(idle) == values(first) == [garden.url + "/", garden.url + "/", "", True]
    assert values(busy) == ["http://127.0.0.1/draft/", "http://127.0.0.1/draft/", "7", False]

    first.get_by_label("Start URL").fill(serve().url)
    press(first, "Ready")
    expect(busy.locator("#status")).to_contain_text("404")
    expect(busy.get_by_label("Page limit")).to_be_focused()
    expect(busy.get_by_label("Start URL")).to_have_attribute("aria-invalid", "false")


def test_a_reload_while_the_site_is_being_reached_shows_that_crawl(open_page, garden, serve):
    slow = serve()
    slow.routes["/new/"] = lambda request: slow.closing.wait(60) and "here"
    page = open_page()
    crawl(page, garden.url)
    page.get_by_label("Page limit").fill("9")
    crawl(page, slow.url + "/new/", "Reaching the site…")
    page.reload()
    expect_phase(page, "Reaching the site…")
    assert values(page) == [slow.url + "/new/", slow.url + "/new/", "9", False]
    page.get_by_label("Filter").click()
    slow.closing.set()
    expect_phase(page, "Finished.")
    assert values(page) == [slow.url + "/new/", slow.url + "/new/", "9", False]
    expect(page.get_by_label("Filter")).to_be_focused()


def test_a_folder_with_a_site_url_can_be_crawled_again_after_a_reload(open_page, folder):
    root = folder({"index.html": anchors("a.html"), "a.html": ""})
    page = open_page("--site-url", "https://site.example/docs/")
    crawl(page, root)
    page.reload()
    expect(page.get_by_label("Start URL")).to_have_value(str(root))
    expect(page.get_by_label("Prefix")).to_have_value("https://site.example/docs/")
    (root / "b.html").write_text("new")
    press(page, "Ready")
    expect(page.locator("#counts")).to_contain_text("3 pages read")


def test_text_from_an_input_method_is_left_alone_until_it_is_done(browser, open_page, stalling):
    if browser.browser_type.name != "chromium":
        pytest.skip("only Chromium lets a test drive an input method")
    stalling.routes["/"] += "<meta charset=utf-8>東京の庭"
    page = open_page()
    keyboard = page.context.new_cdp_session(page)

    def compose(*stages):
        for text in stages:
            end = len(text)
            keyboard.send(
                "Input.imeSetComposition",
                {"text": text, "selectionStart": end, "selectionEnd": end},
            )
            next_poll(page)
        keyboard.send("Input.insertText", {"text": stages[-1]})

    crawl(page, stalling.url, "Crawling…")
    hits = view(page, "Search")
    compose("t", "とうきょう", "東京")
    expect(page.get_by_label("Search the pages")).to_have_value("東京")
    expect(hits.locator("mark")).to_have_text("東京")

    page.get_by_label("Start URL").press("End")
    compose("にわ", "庭")
    expect(page.get_by_label("Start URL")).to_have_value(stalling.url + "/庭")
    page.get_by_label("Page limit").select_text()
    compose("\uff11", "\uff11\uff10")
    press(page, "Stop")
    stalling.closing.set()
    press(page, "Continue")
    expect_phase(page, "Finished.")
    expect(page.get_by_label("Page limit")).to_have_value("10")


def test_a_typed_prefix_stays_while_the_start_is_on_its_site(open_page, serve, garden):
    site = serve({"/docs/a": anchors("/top"), "/docs/b": anchors("/top"), "/top": "top"})
    page = open_page()
    start, prefix = page.get_by_label("Start URL"), page.get_by_label("Prefix")
    prefix.fill(site.url + "/")
    crawl(page, site.url + "/docs/a")
    start.fill(garden.url + "/x/y")
    expect(prefix).to_have_value(garden.url + "/x/")
    crawl(page, site.url + "/docs/b")
    expect(page.locator("#counts")).to_contain_text(
        f"2 pages read, 1 link found, from {site.url}/docs/b"
    )
    expect(prefix).to_have_value(site.url + "/")


def test_a_server_that_dies_is_not_said_to_be_crawling(open_page, stalling):
    page = open_page()
    crawl(page, stalling.url, "Crawling…")
    page.server.kill()
    expect_phase(page, "Progress unknown.")
    expect(page.get_by_role("progressbar")).to_be_hidden()
    expect(button(page, "Stop")).to_be_disabled()


def test_everything_says_so_when_the_server_is_gone(open_page, garden):
    page = open_page()
    crawl(page, garden.url)
    page.server.terminate()
    expect(page.locator("#status")).to_contain_text("The crawler does not answer")
    page.get_by_label("Start URL").fill(garden.url + "/roses")
    press(page, "Ready")
    for name in "All links", "Broken links", "Site tree", "Search":
        expect(view(page, name)).to_contain_text("The crawler does not answer")
    expect(button(page, "Ready")).to_be_enabled()


def values(page):
    texts = [
        page.get_by_label(name).input_value() for name in ("Start URL", "Prefix", "Page limit")
    ]
    return [*texts, page.get_by_label("Also check links").is_checked()]
