"""Changing a live site in place, where a new reading of it differs little from what is stored."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields

from logosdb.store.additions.transfer import has_additions, links_have_additions
from logosdb.store.batches import PAGES, batches
from logosdb.store.copies.deletion import delete_abandoned
from logosdb.store.copies.rows import NewLink, NewLoad, NewPage, NewUrl, Target
from logosdb.store.copies.site_writer import SiteWriter, links_digest, loads_digest, source_digest
from logosdb.store.engine import Row, Run, TooLargeError
from logosdb.store.graph.details import read_details, read_redirects
from logosdb.store.graph.links import read_urls
from logosdb.store.graph.memos import Digests, code_digest, read_memos, write_memos
from logosdb.store.graph.pages import read_pages
from logosdb.store.graph.sites import StoredSite
from logosdb.store.link_writer import CypherWriter
from logosdb.store.store import Store
from logosdb_schema.base import Node
from logosdb_schema.hypertext import Anchor, Page, Site, Source, Url

# What memory and one transaction hold with ease.
_MOST_LINKS = 50_000
_MOST_SOURCE_BYTES = 64 * 2**20

_PAGES = "UNWIND $ids AS id MATCH (p:LogosPage {id: id}) "
_OF_PAGE, _OF_SOURCE, _OF_URL = (
    [each.name for each in fields(row) if each.name in kind.model_fields]
    for row, kind in ((NewPage, Page), (NewPage, Source), (NewUrl, Url))
)


class NeedsCopyError(Exception):
    """The site must be replaced by a new copy. Nothing has been changed."""


class SiteUpdate:
    """Is shown the new reading as a `SiteWriter` is, keeps what differs, and then writes that."""

    def __init__(self, store: Store, site: StoredSite, paths: Sequence[str]) -> None:
        self._store, self._site = store, site
        delete_abandoned(store)
        (written,) = read_details(
            store.run, Site, [site.id], ["code_digest", "user_writes"]
        ).values()
        if written.get("code_digest") != code_digest():
            raise NeedsCopyError
        self._user_writes = written.get("user_writes")
        self.check_no_user_wrote()
        pages = read_pages(store.run, site.id)
        ids = {page.path: page.id for page in pages}
        self._stored, self.signs = read_memos(store.run, [*ids.values()])
        if ids.keys() - {*paths} or len(self._stored) < len(ids) or any(p.has_dom for p in pages):
            raise NeedsCopyError
        new_ids = iter(store.new_ids(len(paths) - len(ids)))
        self.page_ids = [ids.get(path) or next(new_ids) for path in paths]
        self._digests: dict[int, list[str]] = {page: [] for page in self.page_ids}
        self._new_pages: dict[int, NewPage] = {}
        self._properties: dict[int, Row] = {}
        self._sources: dict[int, Row] = {}
        self._links: dict[int, list[NewLink]] = {}
        self._loads: dict[int, list[NewLoad]] = {}
        self._urls: dict[str, NewUrl] = {}
        self._redirects: dict[str, int | str] = {}
        self._size = 0.0
        """Of what is kept, where 1 is the most."""

    def check_no_user_wrote(self) -> None:
        """Since the site was written. Or what is stored may not be what its digests say."""
        if self._store.user_writes() != self._user_writes:
            raise NeedsCopyError

    def _differs(self, page: int, digest: str) -> bool:
        """To be asked of each page in the order of `Digests`."""
        own, stored = self._digests[page], self._stored.get(page)
        own.append(digest)
        return stored is None or stored[len(own) - 1] != digest

    def _grow(self, share: float) -> None:
        self._size += share
        if self._size > 1:
            raise TooLargeError

    def add_pages(self, pages: Iterable[NewPage]) -> None:
        for batch in batches(zip(self.page_ids, pages, strict=True), PAGES):
            stored = read_details(self._store.run, Page, (key for key, _ in batch), _OF_PAGE)
            for key, page in batch:
                if self._differs(key, source_digest(page)):
                    self._grow(len(page.data) / _MOST_SOURCE_BYTES)
                    if key in stored:
                        self._sources[key] = _row(page, _OF_SOURCE)
                    else:
                        self._new_pages[key] = page
                if key in stored and _has_changed(row := _row(page, _OF_PAGE), stored[key]):
                    self._properties[key] = row

    def add_links(self, links_by_page: Iterable[list[NewLink]]) -> None:
        counts = dict(_count_links(self._store.run, [*self._stored]))
        for page, links in zip(self.page_ids, links_by_page, strict=True):
            self._meet(link.target for link in links)
            # Another client of the server may have deleted some.
            is_short = counts.get(page, 0) < len(links)
            if self._differs(page, links_digest(links, self.page_ids)) or is_short:
                self._grow(len(links) / _MOST_LINKS)
                self._links[page] = links

    def add_loads(self, loads_by_page: Iterable[list[NewLoad]]) -> None:
        for page, loads in zip(self.page_ids, loads_by_page, strict=True):
            self._meet(load.target for load in loads)
            if self._differs(page, loads_digest(loads)):
                self._grow(len(loads) / _MOST_LINKS / 2)
                self._loads[page] = loads

    def add_urls(self, urls: Iterable[tuple[NewUrl, Target | None]]) -> None:
        for url, end in urls:
            self._meet([url, end])
            if end is not None:
                self._redirects[url.url] = self.page_ids[end] if isinstance(end, int) else end.url

    def _meet(self, targets: Iterable[Target | None]) -> None:
        for target in targets:
            if type(target) is NewUrl:
                self._urls.setdefault(target.url, target)

    def write(self, run: Run, site: Row, signs: Mapping[int, str]) -> Sequence[int]:
        """`run` is that of `Store.switching`. The kernel is left to be derived.

        Returns the pages whose links need typing even if the kernel stays.
        """
        store, site_id = self._store, self._site.id
        url_ids = {url.url: url.id for url in read_urls(run, site_id)}
        gone = [url_ids[url] for url in url_ids.keys() - self._urls.keys()]
        sources, targets = _anchors_of_links(run, [*self._links])
        urls = {key: url for url, key in url_ids.items()}
        redirects = {urls[a]: urls.get(b, b) for a, b in read_redirects(run, site_id).items()}
        if redirects != self._redirects or (
            not store.is_untouched()
            and (
                links_have_additions(run, "LINKS_TO", [*self._links])
                or links_have_additions(run, "LOADS", [*self._loads])
                or has_additions(run, Anchor, [*sources, *targets])
                or has_additions(run, Url, gone)
            )
        ):
            raise NeedsCopyError  # a copy's switch knows how to move additions

        _delete_from_pages(run, "-[l:LINKS_TO]->() WHERE l.first IS NOT NULL", self._links)
        _delete_from_pages(run, "-[l:LOADS]->() WHERE l.order IS NOT NULL", self._loads)
        _delete(run, Anchor, sources)
        _delete(run, Url, gone)

        kept = {
            key: _row(self._urls[url], _OF_URL) for key, url in urls.items() if url in self._urls
        }
        stored = read_details(run, Url, kept, _OF_URL)
        restated = any(row["state"] != stored[key].get("state") for key, row in kept.items())
        _set(run, Url, {key: row for key, row in kept.items() if _has_changed(row, stored[key])})
        _set(run, Page, self._properties)
        _set(run, Source, self._sources)
        _set(run, Site, {site_id: site})

        writer = SiteWriter(store, run, CypherWriter(run, site_id), site_id, self._site.name)
        writer.page_ids, writer.url_ids = self.page_ids, url_ids
        writer.anchor_ids = _target_anchors(run, self._anchored_pages())
        writer.write_pages(self._new_pages.items())
        writer.add_urls((url, None) for url in self._urls.values())
        writer.write_links(self._links.items())
        writer.write_loads(self._loads.items())
        _delete(run, Anchor, targets, unless="EXISTS { (n)<-[:POINTS_TO]-() }")
        digests = {
            page: Digests(*own)
            for page, own in self._digests.items()
            if tuple(own) != self._stored.get(page) or signs.get(page, "") != self.signs[page]
        }
        write_memos(run, digests, signs)
        return self.page_ids if restated else [*self._links]

    def _anchored_pages(self) -> set[int]:
        links = (link for links in self._links.values() for link in links if link.has_target_anchor)
        return {self.page_ids[link.target] for link in links if isinstance(link.target, int)}


def _row(values: NewPage | NewUrl, names: Sequence[str]) -> Row:
    return {name: getattr(values, name) for name in names}


def _has_changed(row: Row, stored: Row) -> bool:
    return {name: value for name, value in row.items() if value is not None} != stored


def _count_links(run: Run, pages: Sequence[int]) -> Iterator[tuple[int, int]]:
    for ids in batches(pages):
        for row in run(f"{_PAGES} RETURN id, COUNT {{ (p)-[:LINKS_TO]->() }} AS n", ids=ids):
            yield row["id"], row["n"]


def _anchors_of_links(run: Run, pages: Sequence[int]) -> tuple[list[int], set[int]]:
    """The source anchors on `pages`, and the target anchors that they point to."""
    rows = [
        row
        for ids in batches(pages, PAGES)
        for row in run(
            f"{_PAGES} MATCH (p)-[:HAS_ANCHOR]->(a:LogosAnchor) WHERE a.role = 'source'"
            " OPTIONAL MATCH (a)-[:POINTS_TO]->(b:LogosAnchor) RETURN a.id AS own, b.id AS target",
            ids=ids,
        )
    ]
    return [row["own"] for row in rows], {row["target"] for row in rows if row["target"]}


def _target_anchors(run: Run, pages: Iterable[int]) -> dict[tuple[int, str | None], int]:
    return {
        (row["id"], row["fragment"]): row["anchor"]
        for ids in batches(pages, PAGES)
        for row in run(
            f"{_PAGES} MATCH (p)-[:HAS_ANCHOR]->(a:LogosAnchor) WHERE a.role = 'target'"
            " RETURN id, a.fragment AS fragment, a.id AS anchor",
            ids=ids,
        )
    }


def _delete_from_pages(run: Run, pattern: str, pages: Iterable[int]) -> None:
    for ids in batches(sorted(pages, reverse=True), PAGES):
        run(f"{_PAGES} MATCH (p){pattern} DELETE l", ids=ids)


def _delete(run: Run, kind: type[Node], ids: Iterable[int], unless: str = "false") -> None:
    for batch in batches(sorted(ids, reverse=True)):
        run(
            f"UNWIND $ids AS id MATCH (n:{kind.private_label()} {{id: id}})"
            f" WHERE NOT {unless} DETACH DELETE n",
            ids=batch,
        )


def _set(run: Run, kind: type[Node], rows: Mapping[int, Row]) -> None:
    for batch in batches(rows.items(), PAGES):
        settings = ", ".join(f"n.{name} = r[{at}]" for at, name in enumerate(batch[0][1], 1))
        run(
            f"UNWIND $rows AS r MATCH (n:{kind.private_label()} {{id: r[0]}}) SET {settings}",
            rows=[[key, *row.values()] for key, row in batch],
        )
