"""The crawler's own errors, as the page words them."""

import re
import shutil

from tests.crawler.server import Reply, redirect

FOR_A_TERMINAL = re.compile(r"command|--store|--fresh|--prefix|\.db|crawler-serve")


def test_a_start_that_leaves_its_site_speaks_of_the_field(client, serve):
    site = serve({"/": redirect(serve().url)})
    assert client.crawl(site.url)["fault"]["message"].endswith("start there, or widen the prefix.")


def test_an_outage_speaks_of_the_button(client, garden):
    client.crawl(garden.url, max_pages=1)
    garden.routes, garden.fallback = {}, Reply(503)
    client.post("resume")
    assert client.rest()["fault"]["message"].endswith("press Continue when the site is back.")


def test_an_address_at_the_start_of_a_message_keeps_its_case(client, garden):
    client.crawl(garden.url, max_pages=1)
    garden.close()
    client.post("resume")
    assert client.rest()["fault"]["message"].startswith(garden.url)


def test_a_wrong_password_is_not_called_an_outage(client, garden):
    client.crawl(garden.url.replace("//", "//me:secret@"), max_pages=1)
    garden.routes, garden.fallback = {}, Reply(401)
    client.post("resume", start=garden.url.replace("//", "//me:wrong@") + "/")
    for fault in client.rest()["fault"], client.crawl(garden.url)["fault"]:
        assert fault["field"] == "start" and "name:password@" in fault["message"]
        assert "is back" not in fault["message"]


def test_https_on_a_plain_port_suggests_http(client, garden):
    assert "try http://" in client.crawl(garden.url.replace("http", "https"))["fault"]["message"]


def test_trouble_with_a_temporary_store_names_no_file_or_command(client, garden):
    client.crawl(garden.url)
    state = client.http.application.extensions["state"]
    with open(state.shown.path, "r+b") as file:
        file.seek(200)
        file.write(b"\xff" * 16000)
    messages = [client.post("tree")["message"]]
    shutil.rmtree(state.private_folder)
    messages.append(client.post("tree")["message"])
    messages.append(client.post("start", start=garden.url)["message"])
    for message in messages:
        assert "results" in message
        assert not FOR_A_TERMINAL.search(message), message
