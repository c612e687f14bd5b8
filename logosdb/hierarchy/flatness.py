"""Noticing that menus or an index have flattened a breadth-first kernel."""

from logosdb.store.engine import Run
from logosdb_schema.rows import Stats

_FEW_CHILDREN = 20
_SHARE_OF_SITE = 0.2
_WIDEST = (
    "MATCH (s:LogosSite {id: $site}) WHERE s.kernel = 'bfs' MATCH (s)-[:HAS_PAGE]->(p:LogosPage)"
    " MATCH (p)-[:PARENT_OF]->(c:LogosPage) WITH p, count(c) AS children"
    " RETURN p.path AS path, children ORDER BY children DESC, path LIMIT 1"
)


def flatness_notes(run: Run, site_id: int, stats: Stats) -> list[str]:
    """Where one page is the parent of much of a site whose pages also link to each other."""
    if stats["reached"] <= _FEW_CHILDREN or stats["links"]["across"] < stats["reached"]:
        return []
    return [
        f"Menus or an index flatten this hierarchy: {row['path']} is the parent of"
        f" {row['children']:,} pages. `logosdb derive --kernel logical` looks for the authors' own."
        for row in run(_WIDEST, site=site_id)
        if row["children"] >= max(_FEW_CHILDREN, _SHARE_OF_SITE * stats["reached"])
    ]
