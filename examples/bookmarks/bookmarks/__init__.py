"""A service that keeps bookmarks in Redis and counts their visits."""
