"""Reading what pages load."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from logosdb.store.batches import PAGES, batches
from logosdb.store.engine import Run
from logosdb.store.graph.pages import StoredPage

# One that a user has made has no `order`.
_LOADS = (
    "UNWIND $ids AS id MATCH (p:LogosPage {id: id})"
    " MATCH (p)-[l:LOADS]->(u:LogosUrl) WHERE l.order IS NOT NULL"
    " RETURN id, collect([l.order, l.tag, l.href, l.via, u.id]) AS loads"
)


class StoredLoad(NamedTuple):
    order: int
    tag: str
    href: str
    via: str | None
    target_id: int


def read_loads(
    run: Run, pages: Iterable[StoredPage]
) -> Iterator[tuple[StoredPage, list[StoredLoad]]]:
    """Each page with what it loads, in order."""
    for batch in batches(pages, PAGES):
        found = {row["id"]: row["loads"] for row in run(_LOADS, ids=[page.id for page in batch])}
        for page in batch:
            yield page, sorted(map(StoredLoad._make, found.get(page.id, [])))
