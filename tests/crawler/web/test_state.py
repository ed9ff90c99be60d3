import pytest

from crawler import Index, check, crawl


def stop_midway(client, site):
    client.post("start", start=site.url)
    client.until(lambda status: status["results"] and status["results"]["pages"] == 2)
    client.post("stop")
    return client.rest()


@pytest.fixture
def saved(garden, tmp_path):
    check(garden.url, store=tmp_path / "site.db")
    return tmp_path / "site.db"


def test_results_can_be_read_while_the_crawl_runs(client, stalling):
    client.post("start", start=stalling.url)
    status = client.until(lambda status: status["results"] and status["results"]["pages"] == 2)
    assert status["phase"] == "running"
    assert client.urls("search", q="winter") == [stalling.url + "/roses"]
    assert [row["outcome"] for row in client.get("links")["rows"]] == ["ok", "queued", "queued"]
    assert "stop it first" in client.post("start", start=stalling.url)["message"]


def test_a_stopped_crawl_continues_where_it_was(client, stalling):
    assert stop_midway(client, stalling)["phase"] == "stopped"
    assert client.post("resume", max_pages="2")["field"] == "max_pages"
    stalling.closing.set()
    client.post("resume")
    assert client.rest()["phase"] == "finished"
    assert stalling.paths.count("/roses") == 1
    assert client.get("search", q="prune")["total"] == 2
    assert "no stopped crawl" in client.post("resume")["message"]


def test_a_stopped_crawl_continues_from_its_file(open_client, stalling, tmp_path):
    stop_midway(open_client(store=tmp_path / "new.db"), stalling)
    stalling.closing.set()
    later = open_client(store=tmp_path / "new.db")
    later.post("resume", start="http://127.0.0.1/other", external=True, max_pages="40")
    status = later.rest()
    assert (status["phase"], status["results"]["pages"]) == ("finished", 3)
    assert (status["form"]["external"], status["form"]["max_pages"]) == (False, 40)


def test_a_new_crawl_leaves_nothing_of_the_last(client, garden, serve):
    client.crawl(garden.url)
    client.crawl(serve({"/": "other"}).url)
    assert client.urls("links") == client.urls("broken") == client.urls("search", q="prune") == []


def test_an_earlier_crawl_opens_with_no_network(open_client, garden, saved):
    garden.requests.clear()
    client = open_client(store=saved)
    status = client.get("status")
    assert (status["phase"], status["form"]["start"]) == ("finished", garden.url + "/")
    assert client.urls("broken") == [garden.url + "/gone"]
    assert garden.requests == []


def test_ready_leaves_the_earlier_crawl_as_it_was(open_client, garden, saved, serve):
    before = saved.read_bytes()
    client = open_client(store=saved)
    assert client.urls("search", q="prune") == []
    status = client.crawl(serve({"/": "other"}).url)
    assert (status["results"]["pages"], status["file"]["is_shown"]) == (1, False)
    assert client.post("show-saved")["results"]["pages"] == 3
    assert saved.read_bytes() == before


def test_a_new_file_keeps_the_first_crawl_only(open_client, garden, serve, tmp_path):
    client = open_client(store=tmp_path / "new.db")
    assert client.get("status")["phase"] == "empty"
    assert not (tmp_path / "new.db").exists()
    client.crawl(serve().url)
    client.crawl(garden.url)
    client.crawl(serve({"/": "other"}).url)
    assert open_client(store=tmp_path / "new.db").get("search", q="prune")["total"] == 2


def test_a_file_with_an_index_alone_is_searched_and_kept(open_client, garden, tmp_path):
    with Index(tmp_path / "words.db") as index:
        index.add("notes.txt", "compost")
    client = open_client(store=tmp_path / "words.db")
    assert client.get("status")["phase"] == "text only"
    assert (client.urls("links"), client.post("tree")["levels"]) == ([], [])
    client.crawl(garden.url)
    client.post("show-saved")
    assert client.urls("search", q="comp") == ["notes.txt"]


def test_another_command_may_write_the_file_meanwhile(open_client, saved, serve):
    client = open_client(store=saved)
    assert client.get("broken")["total"] == 1
    list(crawl(serve({"/": "other"}).url, store=saved, fresh=True))
    assert client.get("broken")["total"] == 0


def test_the_commands_credentials_go_to_the_first_site_only(open_client, garden, serve):
    client = open_client(headers={"Authorization": "secret"})
    other = serve({"/": "other"})
    for site in garden, other, garden:
        client.crawl(site.url)
    assert all(request.headers["Authorization"] == "secret" for request in garden.requests[-4:])
    assert [request.headers["Authorization"] for request in other.requests] == [None, None]


def test_a_start_that_fails_is_the_first_site_all_the_same(open_client, garden, serve):
    client, failing = open_client(headers={"X-Token": "1"}), serve()
    assert client.crawl(failing.url)["fault"]["field"] == "start"
    status = client.crawl(garden.url)
    assert (failing.sent("X-Token"), garden.sent("X-Token")) == ({"1"}, {None})
    assert f"they are for {failing.url}/" in status["notes"][0]


def test_a_crawl_that_sent_a_header_continues_only_with_it(open_client, stalling, tmp_path):
    store, headers = tmp_path / "new.db", {"X-Token": "1"}
    stop_midway(open_client(store=store, headers=headers), stalling)
    stalling.closing.set()
    assert "headers or cookies" in open_client(store=store).post("resume")["message"]
    client = open_client(store=store, headers=headers)
    client.post("resume")
    assert client.rest()["phase"] == "finished"
    assert stalling.sent("X-Token") == {"1"}


def test_a_password_is_not_asked_for_again_until_a_restart(client, garden):
    client.crawl(garden.url.replace("//", "//me:secret@"), max_pages=1)
    client.post("resume", start=garden.url)
    assert client.rest()["phase"] == "finished"
    assert None not in garden.sent("Authorization")


@pytest.mark.parametrize("command", [check, lambda *a, **k: list(crawl(*a, **k))])
def test_the_crawl_of_another_command_continues_as_it_began(open_client, garden, tmp_path, command):
    command(garden.url, store=tmp_path / "s.db", max_pages=1, exclude=["tools"])
    client = open_client(store=tmp_path / "s.db")
    client.post("resume")
    assert client.rest()["phase"] == "finished"
    assert garden.paths == ["/", "/roses", "/gone"]


def test_a_saved_crawl_that_was_no_check_says_what_it_left_out(open_client, garden, tmp_path):
    list(crawl(garden.url, store=tmp_path / "s.db"))
    client = open_client(store=tmp_path / "s.db")
    assert "left out images" in client.get("status")["notes"][0]
    assert client.crawl(garden.url)["notes"] == []


def test_a_check_that_the_page_finished_is_made_anew_by_the_next(open_client, garden, tmp_path):
    check(garden.url, store=tmp_path / "s.db", max_pages=1)
    client = open_client(store=tmp_path / "s.db")
    client.post("resume")
    client.rest()
    garden.routes["/gone"] = "mended"
    assert check(garden.url, store=tmp_path / "s.db").broken == []


def test_a_list_of_urls_does_not_carry_the_header_to_a_second_site(
    open_client, garden, serve, tmp_path
):
    client, other = open_client(headers={"X-Token": "1"}), serve({"/": "other"})
    for site in garden, other:
        (tmp_path / "urls.txt").write_text(site.url + "/\n")
        assert client.crawl(tmp_path / "urls.txt")["phase"] == "finished"
    assert (garden.sent("X-Token"), other.sent("X-Token")) == ({"1"}, {None})
