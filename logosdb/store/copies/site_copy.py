"""Writing a copy of a site under private labels alone, where no reader looks."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain

from logosdb.store.batches import batches
from logosdb.store.bulk import as_columns
from logosdb.store.copies.rows import Address, NewLink, NewLoad, NewPage, NewUrl, Target
from logosdb.store.engine import Row
from logosdb.store.link_rows import LinkRow, LinkRows, TargetAnchor
from logosdb.store.store import Store
from logosdb_schema import hypertext
from logosdb_schema.graph import properties

_SOURCE_BYTES_AT_ONCE = 4_000_000
_FIRST_IDS, _MOST_IDS = 1_000, 100_000

_CREATE_SITE = f"UNWIND [$site] AS r CREATE (:LogosSite {properties(hypertext.Site, 'r')})"
_CREATE_PAGES = (
    "MATCH (s:LogosSite {id: $site}) UNWIND $rows AS r"
    f" CREATE (s)-[:HAS_PAGE]->(p:LogosPage {properties(hypertext.Page, 'r')})"
    f" CREATE (p)-[:HAS_SOURCE]->(:LogosSource {properties(hypertext.Source, 'r')})"
)


class SiteCopy:
    """Takes all pages first, then the links of each in the same order."""

    def __init__(self, store: Store, site: Row) -> None:
        self._store = store
        self._ids: Iterator[int] = chain.from_iterable(_id_ranges(store))
        self.name: str = site["name"]
        self.id = next(self._ids)
        self.page_ids: list[int] = []
        self._url_ids: dict[str, int] = {}
        self._anchor_ids: dict[tuple[int, str | None], int] = {}
        self._rows = LinkRows()
        self._writer = store.engine.link_writer(self.id)
        store.run(_CREATE_SITE, site=site | {"id": self.id, "live": False})

    def add_pages(self, pages: Iterable[NewPage]) -> None:
        for batch in batches(pages, _SOURCE_BYTES_AT_ONCE, lambda page: len(page.data) + 1_000):
            rows = [self._row(page) | {"has_dom": False} for page in batch]
            self._store.run(_CREATE_PAGES, site=self.id, rows=rows)
            self.page_ids.extend(row["id"] for row in rows)

    def add_links(self, links_by_page: Iterable[list[NewLink]]) -> None:
        with self._sending():
            for source, links in zip(self.page_ids, links_by_page, strict=True):
                self._add_links_of(source, links)
                if self._rows.count_links() >= self._writer.links_at_once:
                    self._send()

    def add_loads(self, loads_by_page: Iterable[list[NewLoad]]) -> None:
        rows = (
            (page, self._url_id(load.target), order, load.tag, load.href, load.via)
            for page, loads in zip(self.page_ids, loads_by_page, strict=True)
            for order, load in enumerate(loads)
        )
        engine, run = self._store.engine, self._store.run
        for batch in batches(rows, self._writer.links_at_once):
            with self._sending():  # their URLs
                columns = as_columns(("start", "end", "order", "tag", "href", "via"), batch)
            engine.add_relationships(run, "LogosPage", "LOADS", "LogosUrl", columns)

    def add_urls(self, urls: Iterable[tuple[NewUrl, Target | None]]) -> None:
        """URLs to store even if no link ends there, each with where it redirects."""
        with self._sending():
            for url, target in urls:
                source = self._url_id(url)
                if isinstance(target, int):
                    self._rows.redirects_to_pages.append((source, self.page_ids[target]))
                elif target is not None:
                    self._rows.redirects_to_urls.append((source, self._url_id(target)))

    def _add_links_of(self, source: int, links: list[NewLink]) -> None:
        reached: set[int] = set()
        rows, page_ids = self._rows, self.page_ids
        for order, link in enumerate(links):
            target, anchor = link.target, None
            if isinstance(target, int):
                end, group = page_ids[target], rows.to_pages
                # The commonest outcome of deriving, so that it has few links to change.
                kind = "inside" if end == source else "across"
                if link.has_target_anchor:
                    anchor, group = self._anchor_id(end, link.fragment), rows.to_anchors
            else:
                end, group, kind = self._url_id(target), rows.to_urls, target.state
            first, own = end not in reached, next(self._ids)
            reached.add(end)
            group.append(
                LinkRow(
                    source,
                    end,
                    kind,
                    order,
                    link.tag,
                    link.text,
                    first,
                    link.fragment,
                    link.via,
                    link.region,
                    link.nofollow,
                    own,
                    link.href,
                    anchor,
                )
            )

    def _url_id(self, target: NewUrl) -> int:
        if target.url not in self._url_ids:
            row = self._row(target)
            self._url_ids[target.url] = row["id"]
            self._rows.urls.append(row)
        return self._url_ids[target.url]

    def _anchor_id(self, page_id: int, fragment: str | None) -> int:
        if (known := self._anchor_ids.get((page_id, fragment))) is None:
            self._anchor_ids[page_id, fragment] = known = next(self._ids)
            self._rows.target_anchors.append(TargetAnchor(page_id, known, fragment))
        return known

    def _row(self, address: Address) -> Row:
        row = {name: getattr(address, name) for name in address.__dataclass_fields__}
        return row | {"id": next(self._ids), "site": self.name}

    def _send(self) -> None:
        rows, self._rows = self._rows, LinkRows()
        self._writer.send(rows)

    @contextmanager
    def _sending(self) -> Iterator[None]:
        """When the block ends, all that it added has been written."""
        try:
            yield
            self._send()
            self._writer.wait()
        except BaseException:
            self._writer.stop()
            raise


def _id_ranges(store: Store) -> Iterator[range]:
    count = _FIRST_IDS
    while True:
        yield store.new_ids(count)
        count = min(count * 4, _MOST_IDS)
