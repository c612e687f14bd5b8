"""A site in a database."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Unpack

from logosdb.formats.exporting import ExportOptions, Target, export_sites
from logosdb.formats.flat import LinkChoice
from logosdb.methods.audit import SiteAudit
from logosdb.methods.building import SiteBuilding
from logosdb.methods.categories import SiteCategories
from logosdb.methods.corpus import SiteCorpus
from logosdb.methods.hierarchy import SiteHierarchy
from logosdb.methods.wrappers import SiteWrappers
from logosdb.store.expansion import expand_pages
from logosdb.store.links import link_types, read_links, read_urls
from logosdb.store.pages import StoredPage
from logosdb.store.sites import read_stats
from logosdb_schema.rows import IngestSummary, LinkRow, PageRow, Stats

if TYPE_CHECKING:
    import networkx as nx


class Site(SiteAudit, SiteBuilding, SiteCategories, SiteCorpus, SiteHierarchy, SiteWrappers):
    """Get one from `Database.ingest` or `Database.site`. A page is named by its URL or path."""

    summary: IngestSummary | None = None
    """What was stored and skipped, on the site that `Database.ingest` returned."""

    def __repr__(self) -> str:
        return f"<logosdb.Site {self.name!r}>"

    def stats(self) -> Stats:
        """Counts of pages and of links by type."""
        return self._store.read(lambda: read_stats(self._store.run, self._stored().id), [self.name])

    def pages(self) -> list[PageRow]:
        """All pages, in the order of their paths."""
        pages = self._store.read(self._finder, [self.name]).pages
        return self._page_rows(pages, pages)

    def tree(self, top: str | None = None) -> list[PageRow]:
        """The kernel from the root or the page `top`: each page, then its children in order."""
        finder = self._store.read(self._finder, [self.name])
        reached = sorted(
            (page for page in finder.pages if page.level is not None),
            key=lambda page: page.kernel_pre or 0,
        )
        below = [finder.find(top) if top is not None else finder.root]
        inside = {below[0].id}
        for page in reached:
            if page.parent_id in inside:
                inside.add(page.id)
                below.append(page)
        return self._page_rows(below, finder.pages)

    def _page_rows(self, chosen: list[StoredPage], pages: list[StoredPage]) -> list[PageRow]:
        urls: dict[int | None, str] = {page.id: page.url for page in pages}
        return [
            PageRow(
                site=self.name,
                url=page.url,
                path=page.path,
                title=page.title,
                depth=page.depth,
                level=page.level,
                parent=urls.get(page.parent_id),
            )
            for page in chosen
        ]

    def links(
        self, *, types: str | Iterable[str] = (), source: str | None = None
    ) -> Iterator[LinkRow]:
        """The links, page by page and in order: all, or those of some types or of one page."""
        chosen = link_types(types)
        run = self._store.run
        with self._store.reading([self.name]):
            finder = self._finder()
            urls = {url.id: url.url for url in read_urls(run, finder.site.id)}
            urls |= {page.id: page.url for page in finder.pages}
            pages = finder.pages if source is None else [finder.find(source)]
            for page, links in read_links(run, pages, chosen):
                for link in links:
                    yield LinkRow(
                        site=self.name,
                        source=page.url,
                        target=urls[link.target_id],
                        type=link.type,
                        order=link.order,
                        tag=link.tag,
                        text=link.text,
                        href=link.href,
                        fragment=link.fragment,
                    )

    def expand(self, pages: str | Iterable[str] | None = None) -> int:
        """Store the DOM subgraphs that `pages`, or all pages, lack. Returns how many."""
        with self._store.writing(self.name):
            finder = self._finder()
            names = [pages] if isinstance(pages, str) else pages
            chosen = None if names is None else [finder.find(name) for name in names]
            return expand_pages(self._store, finder.site, chosen, self._progress)

    def export(self, target: Target, **options: Unpack[ExportOptions]) -> None:
        """Write the site to a file, whole or not at all, or to a binary stream.

        The options are the flags of `logosdb export`. A file's suffix chooses the `format`.
        """
        export_sites(
            self._store, lambda: [self._stored()], [self.name], target, options, self._progress
        )

    def to_networkx(
        self, *, types: str | Iterable[str] = (), merge: bool = False
    ) -> nx.DiGraph[str]:
        """A `MultiDiGraph`: a node for each page and link target, and an edge for each link.

        `types` keeps only such links. `merge` gives a `DiGraph`, whose edges have a `weight`.
        """
        from logosdb.formats.graphs import to_networkx

        run, choice = self._store.run, LinkChoice(link_types(types), merge)
        return self._store.read(lambda: to_networkx(run, [self._stored()], choice), [self.name])
