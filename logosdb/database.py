"""A database of sites."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from contextlib import closing
from typing import TYPE_CHECKING, Any, Self, Unpack

from logosdb.errors import LogosError, NotFoundError, warn
from logosdb.formats.exporting import ExportOptions, Target, export_sites
from logosdb.formats.flat import LinkChoice
from logosdb.ingest.options import IngestOptions
from logosdb.methods.audit import DatabaseAudit
from logosdb.methods.building import DatabaseBuilding
from logosdb.methods.categories import DatabaseCategories
from logosdb.methods.corpus import DatabaseCorpus
from logosdb.methods.hierarchy import DatabaseHierarchy
from logosdb.methods.wrappers import DatabaseWrappers
from logosdb.site import Site
from logosdb.store.additions.detached import read_detached
from logosdb.store.links import link_types
from logosdb.store.queries import QueryResult, run_query
from logosdb.store.replacing import drop_site
from logosdb.store.sites import count_pages, find_site, read_sites
from logosdb.store.store import Store
from logosdb_schema.additions import DetachedRow
from logosdb_schema.hypertext import LINK_TYPES
from logosdb_schema.rows import CopySummary, SiteRow, Stats

if TYPE_CHECKING:
    import networkx as nx


class Database(
    DatabaseAudit,
    DatabaseBuilding,
    DatabaseCategories,
    DatabaseCorpus,
    DatabaseHierarchy,
    DatabaseWrappers,
):
    """Get one from `logosdb.open`. It holds no lock between calls, and is for one thread."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<logosdb.Database {self._store.engine.location!r}>"

    def close(self) -> None:
        self._store.engine.close()

    def exists(self) -> bool:
        """Whether anything has been ingested here. Raises where no database can be used or made."""
        return self._store.exists()

    def ingest(self, *sources: str | os.PathLike[str], **options: Unpack[IngestOptions]) -> Site:
        """Load folders, URLs, archives and GXL files. The options are the command's flags.

        Returns the site, or of several the one with most pages. Its `summary` covers them all.
        """
        from logosdb.ingest.sources import sort_sources
        from logosdb.loading import load

        if (wanted := sort_sources(sources, options)).graphs:
            from logosdb.gxl_loading import load_with_gxl

            summary = load_with_gxl(self._store, sources, wanted, options, self._progress)
        else:
            summary = load(self._store, sources, options, self._progress)
        site = self._site(max(summary["sites"], key=lambda site: site["pages"])["site"])
        site.summary = summary
        for message in summary["warnings"]:
            warn(message)
        return site

    def sites(self) -> list[SiteRow]:
        """The sites, in the order of their names."""
        run = self._store.run
        return self._store.read(
            lambda: [
                SiteRow(
                    site=site.name,
                    pages=count_pages(run, site.id)[0],
                    root=site.root,
                    scope=site.scope,
                    source=site.source,
                    kernel=site.kernel,
                    complete=site.complete,
                    ingested_at=site.ingested_at,
                )
                for site in read_sites(run)
            ]
        )

    def site(self, name: str | None = None) -> Site:
        """The site with this name; without one, the only site."""
        if name is not None:
            return self._site(
                self._store.read(lambda: find_site(self._store.run, name), [name]).name
            )
        sites = self._chosen(None)
        if not sites:
            raise NotFoundError("The database has no site. Load one with `logosdb ingest SOURCE`.")
        if len(sites) > 1:
            names = ", ".join(repr(site.name) for site in sites[:5]) + ", ..." * (len(sites) > 5)
            raise LogosError(f"The database has {len(sites)} sites. Choose with --site: {names}.")
        return sites[0]

    def _site(self, name: str) -> Site:
        return Site(self._store, self._progress, name)

    def _chosen(self, names: str | Iterable[str] | None) -> list[Site]:
        return list(map(self._site, self._site_names(names)))

    def drop(self, name: str) -> None:
        """Remove a site, with all that was added to its pages. Wrappers stay."""
        with self._store.writing(name):
            drop_site(self._store, find_site(self._store.run, name))

    def detached(
        self, sites: str | Iterable[str] | None = None, *, drop: bool = False
    ) -> list[DetachedRow]:
        """What you added to things that are gone, for `sites` or for all. `drop` removes it."""
        names = None if sites is None else self._site_names(sites)
        store = self._store
        if not drop:
            return store.read(lambda: read_detached(store, names), names)
        with store.writing():
            return read_detached(store, names, delete=True)

    def stats(self, sites: str | Iterable[str] | None = None) -> Stats:
        """Counts of pages and of links by type, summed over `sites` or over all."""
        each = [site.stats() for site in self._chosen(sites)]
        return Stats(
            sites=len(each),
            pages=sum(stats["pages"] for stats in each),
            reached=sum(stats["reached"] for stats in each),
            frames=sum(stats["frames"] for stats in each),
            links={kind: sum(stats["links"][kind] for stats in each) for kind in LINK_TYPES},
        )

    def query(
        self,
        cypher: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        write: bool = False,
        timeout: float = 60.0,
        limit: int | None = None,
    ) -> QueryResult:
        """Run Cypher, and return a list with a dict for each row.

        Without `write`, the query changes nothing and reads no file or URL. `limit` keeps the
        first so many rows.
        """
        return run_query(
            self._store, cypher, parameters or {}, write=write, timeout=timeout, limit=limit
        )

    def export(
        self,
        target: Target,
        *,
        sites: str | Iterable[str] | None = None,
        **options: Unpack[ExportOptions],
    ) -> None:
        """`Site.export` for `sites`, or for all, as one file."""
        chosen = self._chosen(sites)
        export_sites(
            self._store,
            lambda: [site._stored() for site in chosen],
            [site.name for site in chosen],
            target,
            options,
            self._progress,
        )

    def to_networkx(
        self,
        sites: str | Iterable[str] | None = None,
        *,
        types: str | Iterable[str] = (),
        merge: bool = False,
    ) -> nx.DiGraph[str]:
        """`Site.to_networkx` for `sites`, or for all. A link from one to another joins the two."""
        from logosdb.formats.graphs import to_networkx

        chosen, choice = self._chosen(sites), LinkChoice(link_types(types), merge)
        return self._store.read(
            lambda: to_networkx(self._store.run, [site._stored() for site in chosen], choice),
            [site.name for site in chosen],
        )

    def copy(self, target: str | os.PathLike[str]) -> CopySummary:
        """Copy the whole database to a file or a Neo4j that holds none, whole or not at all."""
        from logosdb.store.copying.whole import copy_database

        with closing((store := Store(target)).engine):
            return copy_database(self._store, store, self._progress)
