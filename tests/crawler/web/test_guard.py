import pytest

READS = ["status", "links", "broken", "search?q=prune", "links.csv", "tree.json"]
FROM_ELSEWHERE = [
    {"Host": "evil.example"},
    {"Host": "localhost.evil.example"},
    {"Host": "127.0.0.1.evil.example:80"},
    {"Origin": "http://evil.example"},
    {"Origin": "http://localhost:9"},
    {"Origin": "null"},
    {"Sec-Fetch-Site": "cross-site"},
    {"Sec-Fetch-Site": "same-site"},
]


@pytest.mark.parametrize("headers", FROM_ELSEWHERE, ids=str)
def test_another_site_can_neither_start_a_crawl_nor_read_one(client, garden, headers):
    response = client.http.post("/api/start", json={"start": garden.url}, headers=headers)
    assert (response.status_code, client.get("status")["phase"]) == (403, "empty")
    client.crawl(garden.url)
    for path in READS:
        assert client.http.get(f"/api/{path}").status_code == 200
        assert client.http.get(f"/api/{path}", headers=headers).status_code == 403


@pytest.mark.parametrize("path", ["start", "stop", "resume", "show-saved"])
def test_a_plain_form_or_a_link_changes_nothing(client, garden, path):
    body = f'{{"start": "{garden.url}"}}'
    assert client.http.post(f"/api/{path}", data=body, content_type="text/plain").status_code == 415
    assert client.http.get(f"/api/{path}", query_string={"start": garden.url}).status_code == 405


def test_the_page_may_be_linked_to_but_not_framed_or_renamed(client):
    with client.http.get("/", headers={"Sec-Fetch-Site": "cross-site"}) as response:
        assert response.status_code == 200
        policy = response.headers["Content-Security-Policy"]
    assert {"default-src 'self'", "frame-ancestors 'none'"} <= set(policy.split("; "))
    assert client.http.get("/", headers={"Host": "evil.example"}).status_code == 403


@pytest.mark.parametrize(("path", "body"), [("start", []), ("tree", {"": "x"}), ("tree", {"": -1})])
def test_a_malformed_request_gets_a_message(client, path, body):
    response = client.http.post(f"/api/{path}", json=body)
    assert (response.status_code, response.json["field"]) == (400, "status")
