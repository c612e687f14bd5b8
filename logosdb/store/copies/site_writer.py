"""Writing pages, links and URLs under private labels alone, where no reader looks."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from operator import itemgetter
from typing import TypeVar

from logosdb.store.batches import batches
from logosdb.store.bulk import as_columns
from logosdb.store.copies.rows import Address, NewLink, NewLoad, NewPage, NewUrl, Target
from logosdb.store.engine import LinkWriter, Row, Run
from logosdb.store.graph.memos import Digests, code_digest, write_memos
from logosdb.store.graph.packed_bytes import digest_of
from logosdb.store.link_rows import LinkRow, LinkRows, TargetAnchor
from logosdb.store.store import Store
from logosdb_schema import hypertext
from logosdb_schema.graph import properties

T = TypeVar("T")

_SOURCE_BYTES_AT_ONCE = 4_000_000
_FIRST_IDS, _MOST_IDS = 1_000, 100_000

_CREATE_SITE = f"UNWIND [$site] AS r CREATE (:LogosSite {properties(hypertext.Site, 'r')})"
_CREATE_PAGES = (
    "MATCH (s:LogosSite {id: $site}) UNWIND $rows AS r"
    f" CREATE (s)-[:HAS_PAGE]->(p:LogosPage {properties(hypertext.Page, 'r')})"
    f" CREATE (p)-[:HAS_SOURCE]->(:LogosSource {properties(hypertext.Source, 'r')})"
)


class SiteWriter:
    def __init__(self, store: Store, run: Run, writer: LinkWriter, site_id: int, name: str) -> None:
        self._store, self._run, self._writer = store, run, writer
        self.id, self.name = site_id, name
        self._ids: Iterator[int] = chain.from_iterable(_id_ranges(store))
        self.page_ids: list[int] = []
        """Of all pages, by the places that links name."""
        self.url_ids: dict[str, int] = {}
        self.anchor_ids: dict[tuple[int, str | None], int] = {}
        """Of target anchors, by their page's id and their fragment."""
        self._rows = LinkRows()

    def write_pages(self, pages: Iterable[tuple[int, NewPage]]) -> None:
        for batch in batches(pages, _SOURCE_BYTES_AT_ONCE, lambda it: len(it[1].data) + 1_000):
            rows = [self._row(page, key) | {"has_dom": False} for key, page in batch]
            self._run(_CREATE_PAGES, site=self.id, rows=rows)

    def write_links(self, links_by_page: Iterable[tuple[int, list[NewLink]]]) -> None:
        with self._sending():
            for source, links in links_by_page:
                self._add_links_of(source, links)
                if self._rows.count_links() >= self._writer.links_at_once:
                    self._send()

    def write_loads(self, loads_by_page: Iterable[tuple[int, list[NewLoad]]]) -> None:
        rows = (
            (page, self._url_id(load.target), order, load.tag, load.href, load.via)
            for page, loads in loads_by_page
            for order, load in enumerate(loads)
        )
        engine, run = self._store.engine, self._run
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
        if target.url not in self.url_ids:
            row = self._row(target, next(self._ids))
            self.url_ids[target.url] = row["id"]
            self._rows.urls.append(row)
        return self.url_ids[target.url]

    def _anchor_id(self, page_id: int, fragment: str | None) -> int:
        if (known := self.anchor_ids.get((page_id, fragment))) is None:
            self.anchor_ids[page_id, fragment] = known = next(self._ids)
            self._rows.target_anchors.append(TargetAnchor(page_id, known, fragment))
        return known

    def _row(self, address: Address, key: int) -> Row:
        row = {name: getattr(address, name) for name in address.__dataclass_fields__}
        return row | {"id": key, "site": self.name}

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


class SiteCopy(SiteWriter):
    """A new, hidden site. Takes all pages first, then the links and the loads of each in turn."""

    def __init__(self, store: Store, site: Row, pages: int) -> None:
        site_id, *page_ids = store.new_ids(1 + pages)
        super().__init__(store, store.run, store.engine.link_writer(site_id), site_id, site["name"])
        self.page_ids = page_ids
        self._digests: dict[int, list[str]] = {page: [] for page in page_ids}
        state = {"code_digest": code_digest(), "user_writes": store.user_writes()}
        store.run(_CREATE_SITE, site=site | state | {"id": site_id, "live": False})

    def add_pages(self, pages: Iterable[NewPage]) -> None:
        self.write_pages(self._digested(pages, source_digest))

    def add_links(self, links_by_page: Iterable[list[NewLink]]) -> None:
        self.write_links(self._digested(links_by_page, lambda it: links_digest(it, self.page_ids)))

    def add_loads(self, loads_by_page: Iterable[list[NewLoad]]) -> None:
        self.write_loads(self._digested(loads_by_page, loads_digest))

    def add_memos(self, signs: Mapping[int, str]) -> None:
        write_memos(self._run, {page: Digests(*own) for page, own in self._digests.items()}, signs)

    def _digested(self, items: Iterable[T], digest: Callable[[T], str]) -> Iterator[tuple[int, T]]:
        for page, item in zip(self.page_ids, items, strict=True):
            self._digests[page].append(digest(item))
            yield page, item


def source_digest(page: NewPage) -> str:
    return digest_of([getattr(page, name, None) for name in hypertext.Source.model_fields])


def links_digest(links: Sequence[NewLink], page_ids: Sequence[int]) -> str:
    targets = [page_ids[it] if isinstance(it, int) else it.url for it in map(itemgetter(0), links)]
    return digest_of(targets, [link[1:] for link in links])


def loads_digest(loads: Sequence[NewLoad]) -> str:
    return digest_of([(load.target.url, *load[1:]) for load in loads])


def _id_ranges(store: Store) -> Iterator[range]:
    count = _FIRST_IDS
    while True:
        yield store.new_ids(count)
        count = min(count * 4, _MOST_IDS)
