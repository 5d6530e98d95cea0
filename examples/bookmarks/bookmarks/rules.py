"""What a bookmark must look like."""

import re

WORD = re.compile(r"[a-z0-9-]{1,40}")
URL = re.compile(r"https?://[^\s/]+\S*")


def find_mistake(name, bookmark):
    """Says what is wrong with a bookmark, or returns None."""
    if not matches(WORD, name):
        return "the name must be up to 40 small letters, digits and hyphens"
    if not isinstance(bookmark, dict):
        return "the body must be an object"
    if not matches(URL, bookmark.get("url")):
        return "the url must be an http or https address"
    tags = bookmark.get("tags", [])
    if not isinstance(tags, list) or not all(matches(WORD, tag) for tag in tags):
        return "the tags must be a list of words"
    return None


def matches(pattern, value):
    return isinstance(value, str) and pattern.fullmatch(value) is not None
