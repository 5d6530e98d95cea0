import pytest

URL = "https://example.com/docs"


def test_the_index_names_the_service(call):
    assert call("GET", "/").json == {"service": "bookmarks"}


def test_the_service_is_healthy(call):
    assert call("GET", "/healthz").json == {"status": "ok"}


@pytest.mark.parametrize("url", [URL, "http://example.com", "https://example.com:8443/a?b=c#d", "https://example.com/café"])
def test_a_bookmark_is_kept(call, name, url):
    assert call("PUT", f"/bookmarks/{name}", {"url": url}).status == 201
    assert call("GET", f"/bookmarks/{name}").json == {"name": name, "url": url, "tags": [], "visits": 0}


def test_a_bookmark_is_replaced(call, name):
    call("PUT", f"/bookmarks/{name}", {"url": "https://example.com/old"})
    reply = call("PUT", f"/bookmarks/{name}", {"url": URL})
    assert (reply.status, reply.json["url"]) == (200, URL)


def test_a_bookmark_is_deleted(call, name):
    call("PUT", f"/bookmarks/{name}", {"url": URL})
    assert call("DELETE", f"/bookmarks/{name}").status == 204
    assert call("GET", f"/bookmarks/{name}").status == 404


@pytest.mark.parametrize("method, folder", [("GET", "bookmarks"), ("DELETE", "bookmarks"), ("GET", "go")])
def test_an_unknown_name_is_not_found(call, name, method, folder):
    reply = call(method, f"/{folder}/{name}")
    assert (reply.status, reply.json) == (404, {"error": "no such bookmark"})


def test_a_visit_is_redirected(call, name):
    call("PUT", f"/bookmarks/{name}", {"url": URL})
    reply = call("GET", f"/go/{name}")
    assert (reply.status, reply.headers["Location"]) == (302, URL)


def test_visits_are_counted(call, name):
    call("PUT", f"/bookmarks/{name}", {"url": URL})
    for _ in range(3):
        call("GET", f"/go/{name}")
    assert call("GET", f"/bookmarks/{name}").json["visits"] == 3


def test_tags_are_sorted_and_not_repeated(call, name):
    assert call("PUT", f"/bookmarks/{name}", {"url": URL, "tags": ["b", "a", "b"]}).json["tags"] == ["a", "b"]


def test_a_tag_lists_its_bookmarks(call, name):
    for suffix in "ba":
        call("PUT", f"/bookmarks/{name}-{suffix}", {"url": URL, "tags": [name]})
    assert call("GET", f"/tags/{name}").json == {"names": [f"{name}-a", f"{name}-b"]}


@pytest.mark.parametrize("method, body", [("DELETE", None), ("PUT", {"url": URL})])
def test_a_tag_forgets_a_bookmark(call, name, method, body):
    call("PUT", f"/bookmarks/{name}", {"url": URL, "tags": [name]})
    call(method, f"/bookmarks/{name}", body)
    assert call("GET", f"/tags/{name}").json == {"names": []}
