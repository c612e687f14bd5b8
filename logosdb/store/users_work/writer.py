"""Storing users' work that came in a file. What the database has already is not added twice."""

import json
from collections import Counter, defaultdict
from dataclasses import replace
from typing import Any

from logosdb.errors import warn
from logosdb.store.additions.detached import Addition, Owner, read_additions, write_additions
from logosdb.store.additions.places import SITE_NODES, Places
from logosdb.store.additions.transfer import attach
from logosdb.store.cypher.text import quoted
from logosdb.store.database_copy.reader import Kind, ReadNode, ReadRelationship
from logosdb.store.database_copy.values import Converter
from logosdb.store.database_copy.writer import Writer
from logosdb.store.engine import Row, Run
from logosdb.store.graph.links import read_urls
from logosdb.store.graph.sites import StoredSite, find_site
from logosdb.store.store import Store
from logosdb.store.users_work.reader import Holder, NodeKey, UsersWork, neighbours, portable
from logosdb_schema.additions import Detached
from logosdb_schema.base import Node
from logosdb_schema.graph import NODES
from logosdb_schema.hypertext import LinksTo, Page, Url

_IS_OURS = " OR ".join(f"n:{node.private_label()}" for node in NODES)


def restore(store: Store, work: UsersWork) -> None:
    """Once its sites are stored. What has no counterpart in them waits as a `Detached` node."""
    if not (work.holders or work.links):
        return
    store.expect_additions()
    keys: dict[int, NodeKey] = {}
    for name in sorted({*(it.site for it in work.holders if it.site), *(k[0] for k in work.links)}):
        with store.writing(name), store.switching(name) as run:
            keys |= _restore_site(store, run, find_site(run, name), work)
    writer = Writer(store.engine, Converter(store.engine, store.engine))
    keys |= _own_nodes(store, writer, work)
    present = Counter(
        (start, name, end, repr(properties))
        for start, name, properties, end, _ in neighbours(store, {*keys.values()}, outgoing=True)
    )
    by_kind: dict[Kind, list[ReadRelationship]] = defaultdict(list)
    for start, name, end, properties in work.relationships:
        storable = _storable(store, properties)
        same = (keys[start], name, keys[end], repr(portable(store, storable)))
        if present[same]:
            present[same] -= 1
            continue
        kind, key = keys[start]
        by_kind[kind].append(ReadRelationship(key, name, storable, *keys[end]))
    for kind, relationships in by_kind.items():
        writer.add_relationships(kind, relationships)
    writer.reveal(store.run)


def _restore_site(store: Store, run: Run, site: StoredSite, work: UsersWork) -> dict[int, NodeKey]:
    """By their places in `work`, the nodes that its holders have become."""
    places, owner = Places(store.engine, run, site.id, site), Owner.of_site(site)
    pages = {page.path: page.id for page in places.pages.values()}
    urls = {url.url: url.id for url in read_urls(run, site.id)}
    waiting = {_where(each): each.id for each in read_additions(store, run, owner)}

    def addition_of(holder: Holder) -> Addition:
        if holder.addition:
            return replace(holder.addition)
        name = holder.name or ""
        if holder.kind == Page.__name__:
            place, text = places.place_of(Page, pages[name], pages[name])
        else:
            place, text = places.place_of(Url, None, urls[name])
        return Addition(place, text=text)

    keys: dict[int, NodeKey] = {}
    new: dict[int, Addition] = {}
    for number, holder in enumerate(work.holders):
        if holder.site != site.name:
            continue
        addition = addition_of(holder)
        addition.labels, addition.properties = holder.labels, _storable(store, holder.properties)
        if (key := waiting.get(_where(addition))) is not None:
            keys[number] = Detached, key
            continue
        new[number] = addition
        if (found := places.find(addition.place)) and issubclass(kind := found[1].kind, Node):
            keys[number] = kind, found[1].key
    links = []
    for (name, path, order), properties in work.links.items():
        if name == site.name:
            place, text = places.place_of(LinksTo, pages[path], order)
            storable = _storable(store, properties)
            links.append(Addition(place, LinksTo.name, properties=storable, text=text))
    write_additions(store, run, owner, [*new.values(), *links])
    attach(store, run, owner, SITE_NODES)
    left = {each.id for each in read_additions(store, run, owner)}
    return keys | {number: (Detached, it.id) for number, it in new.items() if it.id in left}


def _where(addition: Addition) -> str:
    """Equal for two that say the same of one thing."""
    properties = sorted((name, str(value)) for name, value in addition.properties.items())
    return repr((addition.where(), sorted(addition.labels), properties))


def _own_nodes(store: Store, writer: Writer, work: UsersWork) -> dict[int, NodeKey]:
    """A node with the same labels and properties is the same node, as for Cypher's MERGE."""
    own = {number: holder for number, holder in enumerate(work.holders) if holder.site is None}
    present = defaultdict(list)
    for labels in {tuple(holder.labels) for holder in own.values()}:
        match = f"MATCH (n{''.join(f':{quoted(label)}' for label in labels)})"
        for row in store.run(f"{match} WHERE NOT ({_IS_OURS}) RETURN n, elementId(n) AS key"):
            if sorted((node := store.engine.plain(row["n"])).labels) == sorted(labels):
                present[labels, repr(portable(store, node.properties))].append(row["key"])
    keys: dict[int, NodeKey] = {}
    new = []
    for number, holder in own.items():
        properties = _storable(store, holder.properties)
        if equal := present[tuple(holder.labels), repr(portable(store, properties))]:
            keys[number] = None, (key := equal.pop(0))
            writer.use_node(key)
        else:
            keys[number] = None, f"new {number}"
            new.append(ReadNode(keys[number][1], list(holder.labels), properties))
    writer.add_nodes(None, new)
    return keys


def _storable(store: Store, properties: Row) -> Row:
    def storable(name: str, value: Any) -> Any:
        try:
            return store.engine.storable(value)
        except TypeError as form:
            warn(f"Values of the property {name!r} were stored as {form}.")
            return json.dumps(value, ensure_ascii=False, default=str)

    return {name: storable(name, value) for name, value in properties.items()}
