"""Reading links, anchors and the targets that are no pages."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import NamedTuple

from logosdb.errors import LogosError
from logosdb.store.batches import PAGES, batches
from logosdb.store.engine import Run
from logosdb.store.graph.pages import StoredPage
from logosdb_schema.hypertext import LINK_TYPES, LinkType, Region


class StoredLink(NamedTuple):
    order: int
    type: LinkType
    tag: str
    text: str
    fragment: str | None
    target_id: int
    via: str | None
    region: Region | None
    nofollow: bool | None
    href: str
    target_anchor: str | None
    """The `fragment` of the anchor that it points to."""


class StoredUrl(NamedTuple):
    id: int
    url: str
    state: str


_FROM_PAGES = "UNWIND $ids AS id MATCH (p:LogosPage {id: id}) "
# A link that a user has made has no `first`.
_LINKS = _FROM_PAGES + (
    "MATCH (p)-[l:LINKS_TO]->(t) WHERE l.first IS NOT NULL AND ($types IS NULL OR l.type IN $types)"
    " RETURN id,"
    " collect([l.order, l.type, l.tag, l.text, l.fragment, t.id, l.via, l.region,"
    " l.nofollow]) AS links"
)
_SOURCE_ANCHORS = _FROM_PAGES + (
    "MATCH (p)-[:HAS_ANCHOR]->(a:LogosAnchor)-[:POINTS_TO]->(t)"
    " RETURN id, collect([a.order, a.href, CASE WHEN t:LogosAnchor THEN t.fragment END]) AS anchors"
)
_TARGET_ANCHORS = _FROM_PAGES + (
    "MATCH (p)-[:HAS_ANCHOR]->(a:LogosAnchor) WHERE a.role = 'target'"
    " RETURN id, a.fragment AS fragment"
)
_NO_ANCHOR = ["", None]
"""For a link whose anchor a user has deleted."""


def link_types(names: str | Iterable[str]) -> list[LinkType] | None:
    """The types that a user named, or None for all."""
    wanted = {names} if isinstance(names, str) else set(names)
    if unknown := sorted(wanted - set(LINK_TYPES)):
        raise LogosError(f"No link has the type {unknown[0]!r}. Use {', '.join(LINK_TYPES)}.")
    return [kind for kind in LINK_TYPES if kind in wanted] or None


def read_links(
    run: Run, pages: Iterable[StoredPage], types: list[LinkType] | None = None
) -> Iterator[tuple[StoredPage, list[StoredLink]]]:
    """Each page with its links, in order."""
    for batch in batches(pages, PAGES):
        rows = run(_LINKS, ids=[page.id for page in batch], types=types)
        links = {row["id"]: row["links"] for row in rows}
        anchors = {row["id"]: row["anchors"] for row in run(_SOURCE_ANCHORS, ids=list(links))}
        for page in batch:
            by_order = {anchor[0]: anchor[1:] for anchor in anchors.get(page.id, [])}
            found = sorted(links.get(page.id, []), key=itemgetter(0))
            yield page, [StoredLink._make(it + by_order.get(it[0], _NO_ANCHOR)) for it in found]


def read_page_names(run: Run, pages: Iterable[StoredPage]) -> Iterator[tuple[int, str]]:
    """The target and the text of each link to another page as a whole, in order."""
    for batch in batches(pages, PAGES):
        rows = run(
            f"{_FROM_PAGES} MATCH (p)-[l:LINKS_TO]->(t) WHERE l.first IS NOT NULL"
            " AND l.type IN ['kernel', 'up', 'down', 'across', 'orphan']"
            " AND coalesce(l.fragment, '') = '' AND l.text <> ''"
            " RETURN id, collect([l.order, t.id, l.text]) AS links",
            ids=[page.id for page in batch],
        )
        links = {row["id"]: row["links"] for row in rows}
        for page in batch:
            yield from ((target, text) for _, target, text in sorted(links.get(page.id, [])))


def count_links(
    run: Run, pages: Iterable[StoredPage], types: list[LinkType] | None, in_content: bool
) -> Iterator[dict[int, int]]:
    """For each page that has such links, their number by the id of their target."""
    for batch in batches(pages, PAGES):
        counts: dict[int, dict[int, int]] = defaultdict(dict)
        for row in run(
            f"{_FROM_PAGES} MATCH (p)-[l:LINKS_TO]->(t) WHERE l.first IS NOT NULL"
            " AND ($types IS NULL OR l.type IN $types) AND ($all OR l.region = 'content')"
            " RETURN id, t.id AS target, count(*) AS count",
            ids=[page.id for page in batch],
            types=types,
            all=not in_content,
        ):
            counts[row["id"]][row["target"]] = row["count"]
        yield from counts.values()


def regions_leading_to(run: Run, pages: Iterable[StoredPage]) -> dict[StoredPage, set[Region]]:
    """For each page, the regions of other pages in which links to it stand."""
    found: dict[StoredPage, set[Region]] = {page: set() for page in pages}
    by_id = {page.id: page for page in found}
    query = _FROM_PAGES + (
        "MATCH (p)<-[l:LINKS_TO]-(s:LogosPage) WHERE l.region IS NOT NULL AND s.id <> id"
        " RETURN DISTINCT id, l.region AS region"
    )
    for ids in batches(list(by_id), PAGES):
        for row in run(query, ids=ids):
            found[by_id[row["id"]]].add(row["region"])
    return found


def lacks_regions(run: Run, site_id: int) -> bool:
    return bool(
        run(
            "MATCH (:LogosSite {id: $site})-[:HAS_PAGE]->(p:LogosPage) MATCH (p)-[l:LINKS_TO]->()"
            " WHERE l.first IS NOT NULL AND l.region IS NULL RETURN 1 AS found LIMIT 1",
            site=site_id,
        )
    )


def read_target_anchors(run: Run, pages: Iterable[StoredPage]) -> dict[int, list[str]]:
    """By page id, the sorted fragments of the target anchors."""
    fragments = defaultdict(list)
    for batch in batches(pages, PAGES):
        for row in run(_TARGET_ANCHORS, ids=[page.id for page in batch]):
            fragments[row["id"]].append(row["fragment"])
    return {page_id: sorted(names) for page_id, names in fragments.items()}


def read_urls(run: Run, site_id: int) -> list[StoredUrl]:
    rows = run(
        "MATCH (:LogosSite {id: $site})-[:HAS_URL]->(u:LogosUrl)"
        " RETURN u.id AS id, u.url AS url, u.state AS state",
        site=site_id,
    )
    return sorted((StoredUrl(**row) for row in rows), key=lambda url: url.url)


class LinkText(NamedTuple):
    target_id: int
    fragment: str | None
    text: str
    sources: int
    """How many pages have such a link."""


def read_link_texts(run: Run, pages: Iterable[StoredPage]) -> list[LinkText]:
    """Of the links from `pages` to pages."""
    counts: dict[tuple[int, str | None, str], int] = {}
    for batch in batches(pages, PAGES * 2):
        for row in run(
            "UNWIND $ids AS id MATCH (p:LogosPage {id: id}) MATCH (p)-[l:LINKS_TO]->(t:LogosPage)"
            " WHERE l.first IS NOT NULL"
            " RETURN t.id AS target, l.fragment AS fragment, l.text AS text,"
            " count(DISTINCT id) AS sources",
            ids=[page.id for page in batch],
        ):
            key = (row["target"], row["fragment"], row["text"] or "")
            counts[key] = counts.get(key, 0) + row["sources"]
    return [LinkText(*key, sources) for key, sources in counts.items()]
