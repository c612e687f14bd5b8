"""A database's public graph in a form that can be compared, and exports as bytes."""

import io
import json
from collections import Counter

from logosdb.store.store import Store
from tests.sources.archive.records import html, page, plain, redirect, response

_RELATIONSHIPS = "MATCH (a)-[r]->(b) RETURN elementId(a) AS a, r, elementId(b) AS b"


def exported(exporter, **options):
    stream = io.BytesIO()
    exporter.export(stream, **options)
    return stream.getvalue()


def whole_graph(location, *, without=(), skip=("LogosMeta", "LogosSwitch")):
    """Counts of nodes and of relationships, each as text, `without` some properties."""
    store = Store(location)
    store.engine.connect()

    def text(kind, properties):
        kept = {name: value for name, value in properties.items() if name not in without}
        return json.dumps([kind, kept], sort_keys=True, default=str)

    nodes = {}
    for row in store.run("MATCH (n) RETURN elementId(n) AS id, n"):
        node = store.engine.plain(row["n"])
        if not set(skip) & set(node.labels):
            nodes[row["id"]] = text(sorted(node.labels), node.properties)
    found = Counter(nodes.values())
    for row in store.run(_RELATIONSHIPS):
        if row["a"] in nodes and row["b"] in nodes:
            relationship = store.engine.plain(row["r"])
            middle = text(relationship.type, relationship.properties)
            found[nodes[row["a"]], middle, nodes[row["b"]]] += 1
    store.engine.close()
    return found


def archive_with_redirects(folder):
    home = "https://example.org/"
    records = [
        page(home, "old", "new#none", "gone", "logo.png", "later", "mailto:a@b.c", "http://["),
        redirect(home + "old", home + "older"),
        redirect(home + "older", home + "new"),
        response(home + "new", html("New", "/", "https://example.net/"), "Content-Type: text/html"),
        response(home + "gone", b"", status=404),
        response(home + "logo.png", b"\x89PNG", "Content-Type: image/png"),
    ]
    (path := folder / "site.warc").write_bytes(plain(records))
    return path
