"""All that users have added to some sites, in terms that hold outside the database."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from logosdb.errors import warn
from logosdb.store.additions.detached import Addition, Owner, read_additions
from logosdb.store.additions.places import KINDS, SITE_NODES, Places
from logosdb.store.additions.relationships import is_ours, pattern, relationships_among
from logosdb.store.additions.transfer import added_to_nodes, added_to_relationships
from logosdb.store.batches import batches
from logosdb.store.database_copy.own_nodes import users_nodes
from logosdb.store.engine import GraphNode, Row
from logosdb.store.graph.links import read_urls
from logosdb.store.graph.sites import StoredSite, read_sites
from logosdb.store.store import Store
from logosdb_schema.additions import Detached
from logosdb_schema.base import Node
from logosdb_schema.graph import NODES
from logosdb_schema.hypertext import LinksTo, Page, Url

NodeKey = tuple[type[Node] | None, int | str]
"""The kind and the id of one of our nodes; or None and the element id of a user's."""

_BY_LABEL = {kind.private_label(): kind for kind in NODES}


@dataclass
class Holder:
    """A user's own node; or with a `site`, what was added to something of ours."""

    labels: Sequence[str] = ()
    properties: Row = field(default_factory=dict)
    site: str | None = None
    kind: str | None = None
    """Our label, or the type of our relationship."""
    name: str | None = None
    """Of a page its path, and of a `Url` its URL."""
    addition: Addition | None = None
    """Where anything else is."""


class UsersRelationship(NamedTuple):
    """Its ends are places among the holders."""

    start: int
    type: str
    end: int
    properties: Row


@dataclass
class UsersWork:
    """In an order that is the same on both engines."""

    holders: list[Holder] = field(default_factory=list)
    links: dict[tuple[str, str, int], Row] = field(default_factory=dict)
    """The properties of links, by site, the source's path, and order."""
    relationships: list[UsersRelationship] = field(default_factory=list)


def read_users_work(store: Store, sites: Sequence[StoredSite]) -> UsersWork:
    """With the users' own nodes that a path connects with the sites."""
    work = UsersWork()
    if store.is_untouched():
        return work
    holders: dict[NodeKey, Holder] = {}
    for site in sites:
        holders |= _of_site(store, site, work)
    found, lost = _with_own_nodes(store, holders, is_all=len(sites) == len(read_sites(store.run)))
    if lost:
        warn(
            f"{lost:,} of your relationships lead to a wrapper, a model or a site that is not"
            " exported, and were left out."
        )
    work.holders += holders.values()
    for holder in work.holders:
        holder.properties = portable(store, holder.properties)
    work.holders.sort(key=_order)
    places = {id(holder): place for place, holder in enumerate(work.holders)}
    work.relationships = sorted(
        (
            UsersRelationship(places[id(holders[a])], name, places[id(holders[b])], properties)
            for a, name, b, properties in found
        ),
        key=lambda each: (*each[:3], repr(each.properties)),
    )
    return work


def _order(holder: Holder) -> tuple[str, ...]:
    where = holder.addition.where() if holder.addition else holder.name
    return tuple(map(repr, (holder.site, holder.kind, where, holder.labels, holder.properties)))


def portable(store: Store, properties: Row) -> Row:
    return {name: store.engine.portable(properties[name]) for name in sorted(properties)}


def _of_site(store: Store, site: StoredSite, work: UsersWork) -> dict[NodeKey, Holder]:
    """The holders that are nodes. Those that are relationships go straight to `work`."""

    def holder(addition: Addition, name: str | None = None) -> Holder:
        kind, where = addition.type or addition.place.kind, replace(addition, id=0)
        where.labels, where.properties = (), {}
        placed = where if name is None else None
        return Holder(addition.labels, addition.properties, site.name, kind, name, placed)

    places = Places(store.engine, store.run, site.id, site)
    holders: dict[NodeKey, Holder] = {}
    for kind in SITE_NODES:
        additions, _ = added_to_nodes(store, places, kind)
        names = {}
        if kind is Page:
            names = {page.id: page.path for page in places.pages.values()}
        elif kind is Url and additions:
            names = {url.id: url.url for url in read_urls(store.run, site.id)}
        holders |= {(kind, key): holder(it, names.get(key)) for key, it in additions.items()}
    for each in read_additions(store, store.run, Owner.of_site(site)):
        holders[Detached, each.id] = holder(each)
    for relationship in relationships_among(SITE_NODES):
        for each in added_to_relationships(store, places, relationship, SITE_NODES):
            if KINDS[each.place.kind] is LinksTo and (found := places.find(each.place)):
                link = (site.name, each.place.path or "", found[1].key)
                work.links[link] = portable(store, each.properties)
            else:
                work.holders.append(holder(each))
    return holders


def _with_own_nodes(
    store: Store, holders: dict[NodeKey, Holder], *, is_all: bool
) -> tuple[list[tuple[NodeKey, str, NodeKey, Row]], int]:
    """Adds to `holders`. Returns the relationships among all, and how many lead elsewhere."""
    found, lost = [], 0
    if is_all and not store.engine.shared_with_others:
        keys: list[NodeKey] = [(None, key) for key in users_nodes(store.engine).keys]
        for key, row in _rows(store, keys, "RETURN key, n"):
            holders[key] = _own(store.engine.plain(row["n"]))
    reached = list(holders)
    while reached:
        newest, reached = reached, []
        for outgoing in (True, False):
            for key, name, properties, other, node in neighbours(store, newest, outgoing=outgoing):
                if other[0] is None and other not in holders:
                    holders[other] = _own(node)
                    reached.append(other)
                if other not in holders:
                    lost += 1
                elif outgoing:
                    found.append((key, name, other, properties))
    return found, lost


def _own(node: GraphNode) -> Holder:
    return Holder(sorted(node.labels), node.properties)


def neighbours(
    store: Store, keys: Iterable[NodeKey], *, outgoing: bool
) -> Iterator[tuple[NodeKey, str, Row, NodeKey, GraphNode]]:
    """For each user's relationship of these nodes: that node, its type, its properties, its end."""
    rest = (
        f"MATCH {pattern(outgoing=outgoing)} WHERE NOT {{ours}}"
        " RETURN key, r, other, elementId(other) AS element"
    )
    for key, row in _rows(store, keys, rest, outgoing):
        relationship, node = store.engine.plain(row["r"]), store.engine.plain(row["other"])
        kind = next((_BY_LABEL[label] for label in node.labels if label in _BY_LABEL), None)
        other = (kind, node.properties["id"] if kind else row["element"])
        yield key, relationship.type, portable(store, relationship.properties), other, node


def _rows(
    store: Store, keys: Iterable[NodeKey], rest: str, outgoing: bool = True
) -> Iterator[tuple[NodeKey, Row]]:
    """Run `rest` for each node `n`. `{ours}` in it tests whether the relationship `r` is ours."""
    by_kind: dict[type[Node] | None, list[Any]] = {}
    for kind, key in keys:
        by_kind.setdefault(kind, []).append(key)
    for kind, some in by_kind.items():
        match, ours = "MATCH (n) WHERE elementId(n) IN $keys WITH n, elementId(n) AS key", "false"
        if kind:
            match = f"UNWIND $keys AS key MATCH (n:{kind.private_label()} {{id: key}})"
            ours = is_ours(kind, outgoing=outgoing)
        for batch in batches(some):
            for row in store.run(f"{match} {rest.replace('{ours}', ours)}", keys=batch):
                yield (kind, row["key"]), row
