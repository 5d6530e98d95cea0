import json
import os
import uuid
from collections import namedtuple
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

Reply = namedtuple("Reply", "status headers json")


@pytest.fixture
def call():
    """Sends one request to the service, and follows no redirect."""

    def send(method, path, body=None):
        address = urlsplit(os.environ["BOOKMARKS_URL"]).netloc
        with closing(HTTPConnection(address, timeout=10)) as connection:
            connection.request(method, path, None if body is None else json.dumps(body), {"Content-Type": "application/json"})
            response = connection.getresponse()
            content = response.read()
        is_json = content and response.headers.get_content_type() == "application/json"
        return Reply(response.status, response.headers, json.loads(content) if is_json else None)

    return send


@pytest.fixture
def name():
    """A word that no other case has used, since Redis keeps its data from one run of the tests to the next."""
    return uuid.uuid4().hex
