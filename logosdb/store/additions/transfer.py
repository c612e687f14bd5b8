"""Moving users' additions from our nodes and relationships to `Detached` nodes, and back."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from logosdb.store.additions.detached import (
    Addition,
    Owner,
    follow_pages,
    labelled,
    read_additions,
    without,
    write_additions,
)
from logosdb.store.additions.places import Counterpart, Places
from logosdb.store.additions.relationships import (
    BY_BOTH,
    BY_NAME,
    Kinds,
    holders,
    is_ours,
    move_relationships,
    own_relationship,
    pattern,
    relationships_among,
)
from logosdb.store.additions.renames import Renames
from logosdb.store.batches import batches
from logosdb.store.engine import Row, Run
from logosdb.store.store import Store
from logosdb_schema.additions import Detached
from logosdb_schema.base import Node, Relationship
from logosdb_schema.hypertext import LinksTo
from logosdb_schema.wrappers import Record

_IS_MARKED = " OR ".join(
    f"(type(r) = '{kind.name}' AND any(k IN keys(r) WHERE NOT k IN {[*kind.model_fields]}))"
    for kind in BY_NAME.values()
)
"""Whether one of our relationships has a user's property."""


@contextmanager
def keeping_additions(store: Store, run: Run, owner: Owner, kinds: Kinds) -> Iterator[None]:
    """Around a block that replaces the nodes or relationships of `kinds`."""
    if kinds:
        detach(store, run, owner, kinds)
    yield
    if kinds:
        attach(store, run, owner, kinds)


def detach(store: Store, run: Run, owner: Owner, kinds: Kinds) -> None:
    """Move the additions off what is about to be deleted. `run` must be that of a transaction."""
    if store.is_untouched():
        return
    places = Places(store.engine, run, owner.id, owner.site)
    for kind in kinds:
        if issubclass(kind, Node):
            additions, types = added_to_nodes(store, places, kind)
            write_additions(store, run, owner, list(additions.values()))
            pairs = [(key, addition.id) for key, addition in additions.items()]
            move_relationships(run, types, kind, Detached, pairs)
    for kind in relationships_among(kinds):
        write_additions(store, run, owner, list(added_to_relationships(store, places, kind, kinds)))


def _has_others(variable: str) -> str:
    return f"any(k IN keys({variable}) WHERE NOT k IN $own)"


def _is_marked(kind: type[Node]) -> str:
    """Whether `n` has a user's label or property. A copy that is hidden lacks a label of ours."""
    labels = [kind.private_label(), *[kind.__name__] * kind.public]
    return f"any(l IN labels(n) WHERE NOT l IN {labels}) OR {_has_others('n')}"


def has_additions(run: Run, kind: type[Node], ids: Iterable[int]) -> bool:
    """Whether deleting those nodes, with their relationships, would lose any."""
    found = f"UNWIND $ids AS id MATCH (n:{kind.private_label()} {{id: id}})"
    tests = [f"WHERE {_is_marked(kind)}"] + [
        f"MATCH {pattern(outgoing=it)} WHERE NOT {is_ours(kind, outgoing=it)} OR {_IS_MARKED}"
        for it in (True, False)
    ]
    return any(
        run(f"{found} {test} RETURN 1 AS found LIMIT 1", ids=batch, own=[*kind.model_fields])
        for batch in batches(ids)
        for test in tests
    )


def links_have_additions(run: Run, name: str, pages: Iterable[int]) -> bool:
    """The same for the relationships of one type that start at `pages`."""
    return any(
        run(
            f"UNWIND $ids AS id MATCH (n:LogosPage {{id: id}}) MATCH (n)-[r:{name}]->()"
            f" WHERE {_has_others('r')} RETURN 1 AS found LIMIT 1",
            ids=batch,
            own=[*BY_NAME[name].model_fields],
        )
        for batch in batches(pages)
    )


def added_to_nodes(
    store: Store, places: Places, kind: type[Node]
) -> tuple[dict[int, Addition], set[str]]:
    """By the ids of the nodes that have any; and the types of their relationships from users."""
    own_labels = [kind.private_label(), *[kind.__name__] * kind.public]
    marked = places.rows(
        kind,
        f"WITH {{page}} AS page, n WHERE {_is_marked(kind)} RETURN page, n",
        own=list(kind.model_fields),
    )
    found: dict[tuple[int | None, int], tuple[list[str], Row]] = {}
    for row in marked:
        node = store.engine.plain(row["n"])
        own = places.own_properties(kind, node.properties)
        labels = sorted({*node.labels} - {*own_labels})
        if (added := without(node.properties, own)) or labels:
            found[row["page"], node.properties["id"]] = labels, added
    types: set[str] = set()
    for outgoing in (True, False):
        for row in places.rows(
            kind,
            f"MATCH {pattern(outgoing=outgoing)} WHERE NOT {is_ours(kind, outgoing=outgoing)}"
            " RETURN DISTINCT {page} AS page, n.id AS id, type(r) AS type",
        ):
            types.add(row["type"])
            found.setdefault((row["page"], row["id"]), ([], {}))
    additions = {}
    for (page, key), (labels, added) in sorted(found.items(), key=lambda it: it[0][0] or 0):
        place, text = places.place_of(kind, page, key)
        additions[key] = Addition(place, labels=labels, properties=added, text=text)
    return additions, types


def added_to_relationships(
    store: Store,
    places: Places,
    kind: type[Relationship],
    kinds: Kinds,
) -> Iterator[Addition]:
    for holder in holders(kind):
        rows = places.rows(
            holder,
            f"{own_relationship(kind, holder)} AND {_has_others('r')}"
            " RETURN {page} AS page, n.id AS id, r, other.id AS other",
            own=list(kind.model_fields),
        )
        for row in rows if holder in kinds or kind in kinds else ():
            values = store.engine.plain(row["r"]).properties
            if added := without(values, kind.model_fields):
                what = (LinksTo, row["page"], values["order"]) if kind is LinksTo else None
                place, text = places.place_of(*what or (holder, row["page"], row["id"]))
                end = places.pages[row["other"]].path if kind in BY_BOTH else None
                yield Addition(place, kind.name, end, properties=added, text=end or text)


def attach(
    store: Store, run: Run, owner: Owner, kinds: Kinds, renames: Renames | None = None
) -> int:
    """Move what is detached from `kinds` to its counterparts. Returns how many were found."""
    names = {kind.__name__ for kind in kinds} | {it.name for it in relationships_among(kinds)}
    waiting = list(read_additions(store, run, owner))
    if not waiting:
        return 0
    places = Places(store.engine, run, owner.id, owner.site, renames)
    wanted = [each for each in waiting if (each.type or each.place.kind) in names]
    groups = defaultdict(list)
    for addition, counterpart in _counterparts(places, wanted):
        groups[addition.type, counterpart.kind].append((addition, counterpart))
    attached: set[int] = set()
    for (name, kind), found in groups.items():
        if not issubclass(kind, Node):
            attached |= _give_to_links(run, found)
        elif name is not None:
            attached |= _give_to_relationships(run, places, BY_NAME[name], found)
        else:
            attached |= _give_to_nodes(store, run, places, kind, found)
    for ids in batches(sorted(attached, reverse=True)):
        run("UNWIND $ids AS id MATCH (d:LogosDetached {id: id}) DETACH DELETE d", ids=ids)
    follow_pages(run, places, [each for each in waiting if each.id not in attached])
    return len(attached)


def _counterparts(
    places: Places, additions: list[Addition]
) -> Iterable[tuple[Addition, Counterpart]]:
    """Of two that claim one, the surer gets it, or else the newer. The other stays detached."""
    by_page = sorted(additions, key=lambda each: (each.place.kind, each.place.path or ""))
    claims = [(found, each) for each in by_page if (found := places.find(each.place))]
    chosen: dict[Any, tuple[Addition, Counterpart]] = {}
    for (_, counterpart), each in sorted(claims, key=lambda it: (it[0][0], -it[1].id)):
        chosen.setdefault((counterpart, each.type, each.end), (each, counterpart))
    return chosen.values()


def _give_to_nodes(
    store: Store,
    run: Run,
    places: Places,
    kind: type[Node],
    found: list[tuple[Addition, Counterpart]],
) -> set[int]:
    match = f"UNWIND $rows AS r MATCH (n:{kind.private_label()} {{id: r[0]}})"
    own: dict[int, set[str]] = defaultdict(lambda: {*kind.model_fields})
    for batch in batches([it.key] for _, it in found if kind is Record):
        for row in run(f"{match} RETURN n.id AS id, n.wrapper AS wrapper", rows=batch):
            own[row["id"]] = places.own_properties(kind, row)
    by_labels = defaultdict(list)
    for addition, (_, _, key) in found:
        by_labels[labelled(addition.labels)].append([key, _beside(addition.properties, own[key])])
    for labels, rows in by_labels.items():
        for some in batches(rows):
            run(f"{match} SET n += r[1]{labels}", rows=some)
    pairs = [(addition.id, counterpart.key) for addition, counterpart in found]
    types = {
        row["type"]
        for batch in batches(pairs)
        for row in run(
            "UNWIND $pairs AS pair MATCH (d:LogosDetached {id: pair[0]}) MATCH (d)-[r]-()"
            " RETURN DISTINCT type(r) AS type",
            pairs=batch,
        )
    }
    move_relationships(run, types, Detached, kind, pairs)
    return {addition.id for addition, _ in found}


def _beside(added: Row, own: Collection[str]) -> Row:
    """A wrapper's new field may have the name of a user's property, which then gets a `_`."""
    renamed = {}
    for name, value in added.items():
        free = name
        while free in own or (free != name and free in added):
            free += "_"
        renamed[free] = value
    return renamed


def _give_to_relationships(
    run: Run, places: Places, kind: type[Relationship], found: list[tuple[Addition, Counterpart]]
) -> set[int]:
    holder = found[0][1].kind
    assert issubclass(holder, Node)
    rows = []
    for addition, counterpart in found:
        end = places.page_at(addition.end)
        added = _beside(addition.properties, kind.model_fields)
        rows.append([addition.id, counterpart.key, end and end.id, added])
    statement = (
        f"UNWIND $rows AS row MATCH (n:{holder.private_label()} {{id: row[1]}})"
        f" {own_relationship(kind, holder)}{' AND other.id = row[2]' * (kind in BY_BOTH)}"
        " SET r += row[3] RETURN row[0] AS id"
    )
    return {row["id"] for batch in batches(rows) for row in run(statement, rows=batch)}


def _give_to_links(run: Run, found: list[tuple[Addition, Counterpart]]) -> set[int]:
    """Page by page, as each match goes through all of a page's links."""
    by_page = defaultdict(list)
    for addition, (_, page, order) in found:
        by_page[page].append((order, _beside(addition.properties, LinksTo.model_fields)))
    for page, links in by_page.items():
        for batch in batches(links):
            run(
                "MATCH (n:LogosPage {id: $page}) MATCH (n)-[r:LINKS_TO]->()"
                " WHERE r.first IS NOT NULL AND r.order IN $orders"
                " SET r += $added[toString(r.order)]",
                page=page,
                orders=[order for order, _ in batch],
                added={str(order): added for order, added in batch},
            )
    return {addition.id for addition, _ in found}
