import pytest

URL = "https://example.com/docs"


def assert_refused(reply, subject):
    assert reply.status == 400
    assert reply.json["error"].startswith(f"the {subject} must")


@pytest.mark.parametrize("bad_name", ["Capital", "under_score", "x" * 41])
def test_a_bad_name_is_refused(call, bad_name):
    assert_refused(call("PUT", f"/bookmarks/{bad_name}", {"url": URL}), "name")


@pytest.mark.parametrize("url", [None, 7, "example.com", "ftp://example.com", "https://", "https://two words"])
def test_a_bad_url_is_refused(call, name, url):
    assert_refused(call("PUT", f"/bookmarks/{name}", {"url": url}), "url")


@pytest.mark.parametrize("tags", ["docs", [7], ["two words"]])
def test_bad_tags_are_refused(call, name, tags):
    assert_refused(call("PUT", f"/bookmarks/{name}", {"url": URL, "tags": tags}), "tags")


def test_a_list_is_no_bookmark(call, name):
    assert_refused(call("PUT", f"/bookmarks/{name}", [URL]), "body")
