"""Reading what an audit needs of links and of their targets."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from logosdb.store.batches import PAGES, batches
from logosdb.store.engine import Run
from logosdb.store.graph.pages import StoredPage
from logosdb_schema.hypertext import LinkType

_FROM_PAGES = "UNWIND $ids AS id MATCH (p:LogosPage {id: id}) "
_URLS = "MATCH (:LogosSite {id: $site})-[:HAS_URL]->(u:LogosUrl) "


class CheckedLink(NamedTuple):
    order: int
    type: LinkType
    tag: str
    fragment: str | None
    via: str | None
    target_id: int


class Wording(NamedTuple):
    href: str
    text: str


class UrlFacts(NamedTuple):
    url: str
    state: str
    reason: str | None
    http_status: int | None
    in_sitemap: bool | None


def read_checked_links(
    run: Run, pages: Iterable[StoredPage]
) -> Iterator[tuple[StoredPage, list[CheckedLink]]]:
    """Each page with its links, in no order."""
    for batch in batches(pages, PAGES):
        rows = run(
            _FROM_PAGES + "MATCH (p)-[l:LINKS_TO]->(t) WHERE l.first IS NOT NULL"
            " RETURN id, collect([l.order, l.type, l.tag, l.fragment, l.via, t.id]) AS links",
            ids=[page.id for page in batch],
        )
        links = {row["id"]: row["links"] for row in rows}
        for page in batch:
            yield page, list(map(CheckedLink._make, links.get(page.id, [])))


def read_wordings(run: Run, orders: dict[int, list[int]]) -> dict[tuple[int, int], Wording]:
    """How the links with these orders are written, by page id and order."""
    found = {}
    for batch in batches(orders.items(), PAGES):
        rows = run(
            _FROM_PAGES + "MATCH (p)-[:HAS_ANCHOR]->(a:LogosAnchor)"
            " WHERE a.order >= $least AND a.order <= $most"
            " RETURN id, collect([a.order, a.href, a.text]) AS anchors",
            ids=[page_id for page_id, _ in batch],
            least=min(span := [order for _, some in batch for order in some], default=0),
            most=max(span, default=0),
        )
        for row in rows:
            wanted = set(orders[row["id"]])
            for order, href, text in row["anchors"]:
                if order in wanted:
                    found[row["id"], order] = Wording(href or "", text or "")
    return found


def read_url_facts(run: Run, site_id: int) -> dict[int, UrlFacts]:
    rows = run(
        _URLS
        + "RETURN u.id AS id, [u.url, u.state, u.reason, u.http_status, u.in_sitemap] AS facts",
        site=site_id,
    )
    return {row["id"]: UrlFacts._make(row["facts"]) for row in rows}


def read_redirects(run: Run, site_id: int) -> dict[int, int]:
    """By the id of a URL, the id of the URL or page to which it redirects."""
    rows = run(
        _URLS + "MATCH (u)-[:REDIRECTS_TO]->(t) RETURN u.id AS id, t.id AS target", site=site_id
    )
    return {row["id"]: row["target"] for row in rows}


def read_refreshes(run: Run, pages: Iterable[StoredPage]) -> dict[int, tuple[str | None, int]]:
    """By page id, the `via` and target of its first refresh `<meta>`, if that leads elsewhere."""
    found: dict[int, tuple[str | None, int]] = {}
    for batch in batches(pages):
        rows = run(
            _FROM_PAGES + "MATCH (p)-[l:LINKS_TO]->(t) WHERE l.tag = 'meta'"
            " RETURN id, l.via AS via, t.id AS target, l.order AS place ORDER BY place DESC",
            ids=[page.id for page in batch],
        )
        found |= {row["id"]: (row["via"], row["target"]) for row in rows}
    return {page_id: step for page_id, step in found.items() if step[1] != page_id}
