"""Bookmarks in Redis: a hash for each, and a set of names for each tag."""


class Store:
    def __init__(self, redis):
        self.redis = redis

    def find(self, name):
        fields = self.redis.hgetall(f"bookmark:{name}")
        if "url" not in fields:
            return None
        return {"name": name, "url": fields["url"], "tags": fields["tags"].split(), "visits": int(fields["visits"])}

    def save(self, name, url, tags):
        """Returns whether the name is new. A bookmark that is replaced starts again with no visits."""
        is_new = not self.delete(name)
        changes = self.redis.pipeline()
        changes.hset(f"bookmark:{name}", mapping={"url": url, "tags": " ".join(sorted(set(tags))), "visits": 0})
        for tag in tags:
            changes.sadd(f"tag:{tag}", name)
        changes.execute()
        return is_new

    def delete(self, name):
        """Returns whether there was such a bookmark."""
        bookmark = self.find(name)
        if bookmark is None:
            return False
        changes = self.redis.pipeline()
        changes.delete(f"bookmark:{name}")
        for tag in bookmark["tags"]:
            changes.srem(f"tag:{tag}", name)
        changes.execute()
        return True

    def count_visit(self, name):
        self.redis.hincrby(f"bookmark:{name}", "visits")

    def names_with(self, tag):
        return sorted(self.redis.smembers(f"tag:{tag}"))
