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


class FirstLoad(NamedTuple):
    url: str
    href: str
    via: str | None
    page_url: str
    page_path: str


def first_load(run: Run, site_id: int, url: str) -> FirstLoad | None:
    """One of the times that the site's pages load this file, if they do."""
    rows = run(
        "MATCH (:LogosSite {id: $site})-[:HAS_URL]->(u:LogosUrl) WHERE u.url = $url WITH u"
        " MATCH (u)<-[l:LOADS]-(p:LogosPage) WHERE l.order IS NOT NULL"
        " RETURN u.url AS url, l.href AS href, l.via AS via, p.url AS page_url,"
        " p.path AS page_path LIMIT 1",
        site=site_id,
        url=url,
    )
    return FirstLoad(**rows[0]) if rows else None


def read_loaded_urls(run: Run, site_id: int) -> list[str]:
    rows = run(
        "MATCH (:LogosSite {id: $site})-[:HAS_URL]->(u:LogosUrl)"
        " WHERE EXISTS { (u)<-[:LOADS]-() } RETURN u.url AS url",
        site=site_id,
    )
    return [row["url"] for row in rows]
