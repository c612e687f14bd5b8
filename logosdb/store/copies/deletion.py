"""Deleting copies that no reader sees, in batches, so that a killed run can be finished."""

from contextlib import suppress
from itertools import chain

from logosdb.store.batches import PAGES, ROWS, batches
from logosdb.store.engine import BusyError, Run
from logosdb.store.graph.subgraphs import subgraph_ids
from logosdb.store.store import Store, id_of_name
from logosdb_schema.graph import NODES

_HIDDEN = "MATCH (s:LogosSite) WHERE NOT s.live RETURN s.id AS id, s.name AS name"


def delete_abandoned(store: Store) -> None:
    """Delete the hidden copies that have no writer any more."""
    for name in {row["name"] for row in store.run(_HIDDEN)}:
        with suppress(BusyError), store.engine.writing(id_of_name(name), patience=0.1):
            for row in store.run(_HIDDEN):
                if row["name"] == name:
                    delete_copy(store, row["id"])


def delete_copy(store: Store, site_id: int) -> None:
    """Links, then what hangs on the pages, each from the newest to the oldest."""
    run, (pages, nodes) = store.run, store.engine.deletes_at_once
    page_ids = _ids_below(run, "LogosSite", [site_id], "HAS_PAGE", "LogosPage")
    for name in ("LOADS", "LINKS_TO"):
        for batch in batches(page_ids, pages):
            run(
                "UNWIND $ids AS id MATCH (p:LogosPage {id: id})"
                f" MATCH (p)-[l:{name}]->() DELETE l",
                ids=batch,
            )
    for batch in batches(page_ids, PAGES):
        # Last to first, so that the root is there to be found until the rest is gone.
        for ids in batches(chain.from_iterable(map(reversed, subgraph_ids(run, batch))), ROWS * 4):
            _delete(run, "LogosText", ids)
            _delete(run, "LogosElement", ids)
        _delete_hanging(run, "LogosPage", batch, nodes)
    _delete_hanging(run, "LogosSite", [site_id], nodes)
    _delete(run, "LogosPage", page_ids)
    _delete(run, "LogosUrl", _ids_below(run, "LogosSite", [site_id], "HAS_URL", "LogosUrl"), nodes)
    _delete(run, "LogosSite", [site_id])


def _delete_hanging(run: Run, owner: str, ids: list[int], size: int) -> None:
    for node in NODES:
        if node.hangs_by and node.hangs_on_site == (owner == "LogosSite"):
            label = node.private_label()
            _delete(run, label, _ids_below(run, owner, ids, node.hangs_by, label), size)


def _ids_below(run: Run, owner: str, ids: list[int], relationship: str, label: str) -> list[int]:
    """Newest first."""
    (row,) = run(
        f"UNWIND $ids AS id MATCH (o:{owner} {{id: id}}) MATCH (o)-[:{relationship}]->(n:{label})"
        " RETURN collect(n.id) AS ids",
        ids=ids,
    )
    return sorted(row["ids"], reverse=True)


def _delete(run: Run, label: str, ids: list[int], size: int = ROWS * 4) -> None:
    for batch in batches(ids, size):
        run(f"UNWIND $ids AS id MATCH (n:{label} {{id: id}}) DETACH DELETE n", ids=batch)
