"""The sites and their counts. It lies below `graph/`, as the embedded engine saves them."""

from logosdb.store.batches import PAGES, batches
from logosdb.store.engine import Run
from logosdb.store.stored_site import StoredSite
from logosdb_schema.hypertext import FRAME_TAGS, LINK_TYPES
from logosdb_schema.rows import Stats

_SITES = "MATCH (s:LogosSite) WHERE {} RETURN " + ", ".join(
    f"s.{name} AS {name}" for name in StoredSite.__dataclass_fields__
)
_PAGE_IDS = "MATCH (:LogosSite {id: $site})-[:HAS_PAGE]->(p:LogosPage) RETURN p.id AS id"
_LINK_COUNTS = (
    "UNWIND $ids AS id MATCH (p:LogosPage {id: id})"
    " MATCH (p)-[l:LINKS_TO]->() WHERE l.first IS NOT NULL"
    " RETURN l.type AS type, l.tag AS tag, count(*) AS count"
)


def read_sites(run: Run, name: str | None = None) -> list[StoredSite]:
    rows = run(_SITES.format("s.live" if name is None else "s.name = $name AND s.live"), name=name)
    return sorted((StoredSite(**row) for row in rows), key=lambda site: site.name)


def site_with_id(run: Run, site_id: int) -> StoredSite:
    """Also finds a copy that is still being written."""
    (row,) = run(_SITES.format("s.id = $id"), id=site_id)
    return StoredSite(**row)


def count_pages(run: Run, site_id: int) -> tuple[int, int]:
    """All pages, and those that the root reaches."""
    (row,) = run(
        "MATCH (:LogosSite {id: $site})-[:HAS_PAGE]->(p:LogosPage)"
        " RETURN count(p) AS pages, count(p.depth) AS reached",
        site=site_id,
    )
    return row["pages"], row["reached"]


def read_stats(run: Run, site_id: int) -> Stats:
    pages, reached = count_pages(run, site_id)
    stats = Stats(
        sites=1, pages=pages, reached=reached, frames=0, links=dict.fromkeys(LINK_TYPES, 0)
    )
    ids = (row["id"] for row in run(_PAGE_IDS, site=site_id))
    # The embedded engine holds every row that a statement counts.
    for batch in batches(ids, PAGES * 10):
        for row in run(_LINK_COUNTS, ids=batch):
            stats["links"][row["type"]] = stats["links"].get(row["type"], 0) + row["count"]
            stats["frames"] += row["count"] if row["tag"] in FRAME_TAGS else 0
    return stats
