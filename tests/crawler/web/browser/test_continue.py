"""Stop, Continue, and what the page says of a check that has not covered the site."""

import base64
import re

import pytest

from tests.crawler.server import Reply, anchors, redirect
from tests.crawler.web.browser.steps import (
    button,
    crawl,
    expect,
    expect_phase,
    next_poll,
    press,
    stop_midway,
    view,
)

pytestmark = pytest.mark.browser


def test_results_fill_in_and_the_crawl_stops_and_continues(open_page, stalling):
    page = open_page()
    stop_midway(page, stalling.url)
    expect(page.get_by_role("row", name="/gone")).to_contain_text("Not reached")
    stalling.closing.set()
    press(page, "Continue")
    expect(page.get_by_role("row", name="/gone")).to_contain_text("404 Not Found")
    expect(page.get_by_role("tab", name="Broken links")).to_have_text("Broken links 1")


def test_after_stop_by_keyboard_enter_continues(open_page, stalling):
    page = open_page()
    crawl(page, stalling.url, "Crawling…")
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(button(page, "Ready")).to_be_focused()
    page.keyboard.press("Enter")  # A second Enter on Ready neither stops nor starts anything.
    next_poll(page)
    expect_phase(page, "Crawling…")
    expect(page.locator("#status-fault")).to_be_empty()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(button(page, "Continue")).to_be_focused()
    stalling.closing.set()
    page.keyboard.press("Enter")
    expect_phase(page, "Finished.")
    assert stalling.paths.count("/") == 1


def test_stop_before_the_site_answers_is_not_called_finished(open_page, garden, serve):
    slow = serve()
    slow.routes["/"] = lambda request: slow.closing.wait(60) and "here"
    page = open_page()
    crawl(page, garden.url)
    crawl(page, slow.url, "Reaching the site…")
    press(page, "Stop")
    expect_phase(page, "Stopped before the site answered.")
    expect(page.locator("#counts")).to_contain_text("Earlier results: 3 pages read")


def test_a_restart_brings_back_the_settings_and_asks_for_the_password(
    open_page, restart, stalling, tmp_path
):
    stalling.routes["/old/door"] = redirect("/")
    start = stalling.url + "/old/door"
    with_password = start.replace("//", "//me:secret@")
    page = open_page("--store", tmp_path / "s.db")
    page.get_by_label("Page limit").fill("77")
    page.get_by_label("Also check links").check()
    stop_midway(page, with_password)

    page = restart(page, "--store", tmp_path / "s.db")
    field = page.get_by_label("Start URL")
    expect(field).to_have_value(start)
    expect(page.get_by_label("Page limit")).to_have_value("77")
    expect(page.get_by_label("Also check links")).to_be_checked()
    stalling.closing.set()
    press(page, "Continue")
    expect(field).to_have_accessible_description(re.compile("used a password"))
    expect(field).to_be_focused()
    expect_phase(page, "Stopped.")

    field.fill(with_password)
    field.press("Enter")
    expect_phase(page, "Finished.")
    expect(page.get_by_label("Prefix")).to_have_value(stalling.url + "/")
    assert stalling.paths.count("/roses") == 1
    assert stalling.sent("Authorization") == {"Basic " + base64.b64encode(b"me:secret").decode()}


def test_continue_waits_for_a_site_that_is_down(open_page, stalling):
    page = open_page()
    stop_midway(page, stalling.url)
    stalling.close()
    press(page, "Continue")
    expect(page.locator("#status-fault")).to_contain_text("connection refused")
    expect_phase(page, "Stopped.")
    expect(button(page, "Continue")).to_be_visible()
    expect(page.get_by_role("tab", name="Broken links")).to_have_text("Broken links 0")


def test_a_raised_page_limit_lets_the_crawl_go_on(open_page, garden):
    page = open_page()
    limit = page.get_by_label("Page limit")
    limit.fill("2")
    crawl(page, garden.url, "Stopped at the page limit.")
    expect(view(page, "Broken links")).to_contain_text("The check is incomplete")
    press(page, "Continue")
    expect(limit).to_have_accessible_description(re.compile("Raise this above 2"))
    limit.fill("3")
    press(page, "Continue")
    expect(page.locator("#counts")).to_contain_text("3 pages read")
    expect_phase(page, "Stopped at the page limit.")
    limit.fill("50")
    limit.press("Enter")
    expect_phase(page, "Finished.")
    expect(limit).to_have_value("50")
    # The last run met only a 404, so it asks for the start again to see that the site is up.
    assert garden.paths == ["/", "/roses", "/tools", "/gone", "/"]


def test_a_check_with_pages_that_were_refused_is_never_called_finished(open_page, serve):
    site = serve({"/": anchors("a", "b"), "/a": Reply(403), "/b": "fine"})
    page = open_page()
    crawl(page, site.url, "Incomplete.")
    expect(page.locator("#status")).to_contain_text("403 Forbidden")
    expect(view(page, "Broken links")).to_contain_text("The check is incomplete")
    expect(page.locator("main")).not_to_contain_text(re.compile("Nothing broken|Finished"))

    site.routes["/a"] = "fine"
    crawl(page, site.url)
    expect(view(page, "Broken links")).to_contain_text("Nothing broken")
