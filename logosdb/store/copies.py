"""Writing a copy of a site under private labels alone, where no reader looks."""

from collections.abc import Iterable, Iterator
from dataclasses import fields
from itertools import chain
from typing import Any

from logosdb.store.batches import ROWS, batches
from logosdb.store.engine import Row
from logosdb.store.records import Address, NewLink, NewPage, NewUrl, Target
from logosdb.store.store import Store
from logosdb_schema import hypertext
from logosdb_schema.graph import properties

_SOURCE_BYTES_AT_ONCE = 4_000_000
_IDS_AT_ONCE = 10_000

_CREATE_SITE = f"UNWIND [$site] AS r CREATE (:LogosSite {properties(hypertext.Site, 'r')})"
_OF_SITE = "MATCH (s:LogosSite {id: $site}) UNWIND $rows AS r "
_CREATE_PAGES = _OF_SITE + (
    f"CREATE (s)-[:HAS_PAGE]->(p:LogosPage {properties(hypertext.Page, 'r')})"
    f" CREATE (p)-[:HAS_SOURCE]->(:LogosSource {properties(hypertext.Source, 'r')})"
)
_CREATE_URLS = _OF_SITE + f"CREATE (s)-[:HAS_URL]->(:LogosUrl {properties(hypertext.Url, 'r')})"
# Both kinds of anchor name all properties: kglite takes a label's first CREATE as its schema.
_CREATE_TARGET_ANCHORS = """
    UNWIND $rows AS r MATCH (p:LogosPage {id: r[0]})
    CREATE (p)-[:HAS_ANCHOR]->(:LogosAnchor:Anchor {id: r[1], role: 'target', fragment: r[2],
                               order: null, href: null, text: null, title: null})
"""


def _create_links(target_label: str, *, to_anchor: bool = False) -> str:
    # Rows are lists, which both engines take much faster than maps.
    return f"""
        UNWIND $rows AS r
        MATCH (p:LogosPage {{id: r[0]}})
        MATCH (t:{target_label} {{id: r[1]}})
        {"MATCH (b:LogosAnchor {id: r[11]})" if to_anchor else ""}
        CREATE (p)-[:LINKS_TO {{type: r[2], order: r[3], tag: r[4], text: r[5], first: r[6],
                                fragment: r[7], via: r[8]}}]->(t)
        CREATE (p)-[:HAS_ANCHOR]->(a:LogosAnchor:Anchor {{id: r[9], role: 'source', fragment: null,
                                   order: r[3], href: r[10], text: r[5], title: null}})
        CREATE (a)-[:POINTS_TO]->({"b" if to_anchor else "t"})
    """


_LINKS_TO_PAGES = _create_links("LogosPage")
_LINKS_TO_ANCHORS = _create_links("LogosPage", to_anchor=True)
_LINKS_TO_URLS = _create_links("LogosUrl")
_REDIRECTS_TO_PAGES, _REDIRECTS_TO_URLS = (
    f"UNWIND $rows AS r MATCH (a:LogosUrl {{id: r[0]}}) MATCH (b:{label} {{id: r[1]}})"
    " CREATE (a)-[:REDIRECTS_TO]->(b)"
    for label in ("LogosPage", "LogosUrl")
)
_IN_ORDER = (
    *(_CREATE_URLS, _CREATE_TARGET_ANCHORS),
    *(_LINKS_TO_PAGES, _LINKS_TO_ANCHORS, _LINKS_TO_URLS, _REDIRECTS_TO_PAGES, _REDIRECTS_TO_URLS),
)


class SiteCopy:
    """Takes all pages first, then the links of each in the same order."""

    def __init__(self, store: Store, site: Row) -> None:
        self._store = store
        self._ids: Iterator[int] = chain.from_iterable(
            iter(lambda: store.new_ids(_IDS_AT_ONCE), None)
        )
        self.name: str = site["name"]
        self.id = next(self._ids)
        self.page_ids: list[int] = []
        self._url_ids: dict[str, int] = {}
        self._anchor_ids: dict[tuple[int, str | None], int] = {}
        self._pending: dict[str, list[Any]] = {statement: [] for statement in _IN_ORDER}
        store.run(_CREATE_SITE, site=site | {"id": self.id, "live": False})

    def add_pages(self, pages: Iterable[NewPage]) -> None:
        for batch in batches(pages, _SOURCE_BYTES_AT_ONCE, lambda page: len(page.data) + 1_000):
            rows = [self._row(page) | {"has_dom": False} for page in batch]
            self._store.run(_CREATE_PAGES, site=self.id, rows=rows)
            self.page_ids.extend(row["id"] for row in rows)

    def add_links(self, links_by_page: Iterable[list[NewLink]]) -> None:
        waiting = 0
        for source, links in zip(self.page_ids, links_by_page, strict=True):
            reached: set[int] = set()
            for order, link in enumerate(links):
                self._add_link(source, order, link, reached)
                waiting += 1
                if waiting == ROWS:
                    self._flush()
                    waiting = 0
        self._flush()

    def add_urls(self, urls: Iterable[tuple[NewUrl, Target | None]]) -> None:
        """URLs to store even if no link ends there, each with where it redirects."""
        for url, target in urls:
            source = self._id_of(url)
            if target is not None:
                statement = _REDIRECTS_TO_PAGES if isinstance(target, int) else _REDIRECTS_TO_URLS
                self._pending[statement].append([source, self._id_of(target)])
        self._flush()

    def _add_link(self, source: int, order: int, link: NewLink, reached: set[int]) -> None:
        target = self._id_of(link.target)
        # The commonest outcome of deriving, so that it has few links to change.
        if isinstance(link.target, int):
            statement, likely_type = _LINKS_TO_PAGES, "inside" if target == source else "across"
        else:
            statement, likely_type = _LINKS_TO_URLS, link.target.state
        row = [source, target, likely_type, order, link.tag, link.text, target not in reached]
        row += [link.fragment, link.via, next(self._ids), link.href]
        if link.has_target_anchor:
            statement = _LINKS_TO_ANCHORS
            row.append(self._anchor_id(target, link.fragment))
        reached.add(target)
        self._pending[statement].append(row)

    def _id_of(self, target: Target) -> int:
        if isinstance(target, int):
            return self.page_ids[target]
        if target.url not in self._url_ids:
            row = self._row(target)
            self._url_ids[target.url] = row["id"]
            self._pending[_CREATE_URLS].append(row)
        return self._url_ids[target.url]

    def _anchor_id(self, page_id: int, fragment: str | None) -> int:
        if (page_id, fragment) not in self._anchor_ids:
            self._anchor_ids[page_id, fragment] = new_id = next(self._ids)
            self._pending[_CREATE_TARGET_ANCHORS].append([page_id, new_id, fragment])
        return self._anchor_ids[page_id, fragment]

    def _row(self, address: Address) -> Row:
        row = {field.name: getattr(address, field.name) for field in fields(address)}
        return row | {"id": next(self._ids), "site": self.name}

    def _flush(self) -> None:
        for statement, rows in self._pending.items():
            for batch in batches(rows):
                self._store.run(statement, site=self.id, rows=batch)
            rows.clear()
