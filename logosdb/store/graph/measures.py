"""Reading which pages link to which, and storing what was measured."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence

from logosdb.store.batches import PAGES, batches
from logosdb.store.engine import Run
from logosdb.store.graph.pages import StoredPage

# A link that a user has made has no `first`.
_TARGETS = """
    UNWIND $ids AS id MATCH (p:LogosPage {id: id})
    MATCH (p)-[l:LINKS_TO]->(t:LogosPage) WHERE l.first IS NOT NULL AND l.type IN $types
    RETURN id, collect(DISTINCT t.id) AS targets
"""
_COUNTS = """
    UNWIND $ids AS id MATCH (p:LogosPage {id: id})
    MATCH (p)-[l:LINKS_TO]->(t) WHERE l.first IS NOT NULL
    WITH id, t.id AS target, l.type AS kind, count(*) AS links
    RETURN id, collect([target, kind, links]) AS counts
"""
_SHOWN = """
    UNWIND $ids AS start MATCH (p:LogosPage {id: start})
    MATCH (p)-[l:LINKS_TO]->(t:LogosPage) WHERE l.tag IN ['frame', 'meta']
    RETURN t.id AS id
"""

LinkCount = tuple[int, str, int]
"""A target's id, a type, and how many links of that type lead there."""


def read_link_counts(run: Run, pages: Sequence[StoredPage]) -> dict[int, list[LinkCount]]:
    """By page id."""
    counts: dict[int, list[LinkCount]] = {page.id: [] for page in pages}
    for batch in batches(counts.copy(), PAGES):
        for row in run(_COUNTS, ids=batch):
            counts[row["id"]] = [(end, sys.intern(kind), n) for end, kind, n in row["counts"]]
    return counts


def read_targets(
    run: Run, pages: Iterable[StoredPage], types: Sequence[str]
) -> Iterator[list[int]]:
    """For each page in turn, the ids of the pages that its links of those types lead to."""
    for batch in batches(pages, PAGES):
        rows = run(_TARGETS, ids=[page.id for page in batch], types=list(types))
        targets = {row["id"]: row["targets"] for row in rows}
        for page in batch:
            yield targets.get(page.id, [])


def read_home(run: Run, pages: Iterable[StoredPage]) -> set[int]:
    """The ids of what a visitor first sees: the root, its frames, and where it refreshes to."""
    home: set[int] = set()
    shown = [page.id for page in pages if page.level == 0]
    while shown:
        home.update(shown)
        shown = list({row["id"] for row in run(_SHOWN, ids=shown)} - home)
    return home


def write_measures(run: Run, measures: Mapping[int, Mapping[str, object]]) -> None:
    """Set properties of `Measured`, by page id. Each page must be given the same ones."""
    for batch in batches({**values, "id": page_id} for page_id, values in measures.items()):
        settings = ", ".join(f"p.{name} = r.{name}" for name in batch[0] if name != "id")
        run(f"UNWIND $rows AS r MATCH (p:LogosPage {{id: r.id}}) SET {settings}", rows=batch)
