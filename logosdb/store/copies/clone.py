"""A hidden copy of a stored site, made by the server, for a change that no transaction holds."""

from collections.abc import Iterator
from contextlib import contextmanager

from logosdb.progress import Progress, reported
from logosdb.store.additions.relationships import is_ours
from logosdb.store.batches import PAGES, ROWS, batches
from logosdb.store.copies.deletion import delete_abandoned
from logosdb.store.copies.replacement import Replacement, switch
from logosdb.store.engine import Run
from logosdb.store.graph.pages import read_pages
from logosdb.store.graph.sites import StoredSite
from logosdb.store.store import Store
from logosdb_schema.base import Node, Relationship
from logosdb_schema.graph import NODES, RELATIONSHIPS
from logosdb_schema.hypertext import HasChild, HasDom, HasPage, HasUrl, Page, Site, Url

# By these a node is found, and deleted if a kill leaves it. So it is made together with its own.
_OWNING = {it.name for it in (HasPage, HasUrl, HasDom, HasChild)} | {it.hangs_by for it in NODES}
_COPY = "n {.*, id: n.id + $shift}"

Batch = tuple[type[Relationship], type[Node], list[int]]
"""Some nodes of one kind, with the relationship by which they are owned."""


@contextmanager
def changing_a_clone(store: Store, site: StoredSite, progress: Progress) -> Iterator[StoredSite]:
    """Yields the clone to be changed. If all goes well, it is the site."""
    run = store.run
    delete_abandoned(store)
    ends = [site.id, *(end(ids) for _, _, ids in _owned(run, site) for end in (min, max))]
    shift = store.new_ids(max(ends) + 1 - min(ends)).start - min(ends)
    run(
        f"MATCH (n:LogosSite {{id: $site}}) CREATE (m:LogosSite) SET m = {_COPY}, m.live = false",
        site=site.id,
        shift=shift,
    )
    for batch in reported(progress, "Copying nodes", _owned(run, site), None):
        _copy_nodes(run, batch, shift)
    for _, kind, ids in reported(progress, "Copying links", _owned(run, site), None):
        _copy_relationships(run, kind, ids, shift)
    replacement = Replacement(run, site, [page.path for page in read_pages(run, site.id)])
    replacement.site_id = site.id + shift
    yield replacement.site()
    switch(store, replacement, site)


def _owned(run: Run, site: StoredSite) -> Iterator[Batch]:
    """All of the site's nodes but its own, each after its owner."""
    pending: list[tuple[type[Node], list[int]]] = [(Site, [site.id])]
    while pending:
        owner, owner_ids = pending.pop()
        for owning in (it for it in RELATIONSHIPS if it.name in _OWNING and owner in it.starts):
            for kind in owning.ends:
                (row,) = run(
                    f"UNWIND $ids AS id MATCH (:{owner.private_label()} {{id: id}})"
                    f"-[:{owning.name}]->(n:{kind.private_label()}) RETURN collect(n.id) AS ids",
                    ids=owner_ids,
                )
                for ids in batches(row["ids"], PAGES if kind is Page else ROWS):
                    yield owning, kind, ids
                    pending.append((kind, ids))


def _copy_nodes(run: Run, batch: Batch, shift: int) -> None:
    owning, kind, ids = batch
    label, owner = kind.private_label(), owning.starts[0].private_label()
    public = f":{kind.__name__}" * (kind.public and kind not in (Page, Url))  # those: at the switch
    run(
        f"UNWIND $ids AS id MATCH (n:{label} {{id: id}})<-[r:{owning.name}]-(o:{owner})"
        f" MATCH (p:{owner} {{id: o.id + $shift}})"
        f" CREATE (p)-[s:{owning.name}]->(m:{label}{public}) SET m = {_COPY}, s = properties(r)",
        ids=ids,
        shift=shift,
    )


def _copy_relationships(run: Run, kind: type[Node], ids: list[int], shift: int) -> None:
    """Ours that start at these nodes. The switch moves those of users."""
    label = kind.private_label()
    for each in (it for it in RELATIONSHIPS if it.name not in _OWNING and kind in it.starts):
        for end in (it.private_label() for it in each.ends):
            run(
                f"UNWIND $ids AS id MATCH (:{label} {{id: id}})-[r:{each.name}]->(other:{end})"
                f" WHERE {is_ours(kind, outgoing=True)} MATCH (a:{label} {{id: id + $shift}})"
                f" MATCH (b:{end} {{id: other.id + $shift}})"
                f" CREATE (a)-[s:{each.name}]->(b) SET s = properties(r)",
                ids=ids,
                shift=shift,
            )
