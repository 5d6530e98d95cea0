"""The HTTP API."""

import os

from flask import Flask, abort, redirect, request
from redis import Redis
from werkzeug.exceptions import HTTPException

from .rules import find_mistake
from .store import Store

app = Flask(__name__)
redis = Redis.from_url(os.environ["REDIS_URL"], decode_responses=True, socket_connect_timeout=1)
store = Store(redis)


@app.errorhandler(HTTPException)
def explain(error):
    return {"error": error.description}, error.code


@app.get("/")
def index():
    return {"service": "bookmarks"}


@app.get("/healthz")
def health():
    redis.ping()
    return {"status": "ok"}


@app.put("/bookmarks/<name>")
def save(name):
    bookmark = request.get_json()
    if mistake := find_mistake(name, bookmark):
        abort(400, mistake)
    is_new = store.save(name, bookmark["url"], bookmark.get("tags", []))
    return store.find(name), 201 if is_new else 200


@app.get("/bookmarks/<name>")
def show(name):
    return store.find(name) or abort(404, "no such bookmark")


@app.delete("/bookmarks/<name>")
def delete(name):
    if not store.delete(name):
        abort(404, "no such bookmark")
    return "", 204


@app.get("/go/<name>")
def visit(name):
    bookmark = show(name)
    store.count_visit(name)
    return redirect(bookmark["url"])


@app.get("/tags/<tag>")
def tagged(tag):
    return {"names": store.names_with(tag)}
