"""A database of sites: with `site.py`, the whole library."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, Self, Unpack

from logosdb import operations
from logosdb.operations.context import Context, Names
from logosdb.site import Site
from logosdb.store.query.run import QueryResult, run_query

if TYPE_CHECKING:
    import networkx as nx

    from logosdb.audit.baseline_files import BaselineSource
    from logosdb.audit.site_audit import Findings
    from logosdb.compare.comparison import Comparison
    from logosdb.formats.export import ExportOptions, Target
    from logosdb.operations.build import BuildOptions
    from logosdb.operations.categories import Descriptions, Labels
    from logosdb.search.hits import Hits
    from logosdb.wrappers.wrapper import Wrapper
    from logosdb_schema.additions import DetachedRow
    from logosdb_schema.comparison import Basis
    from logosdb_schema.content import (
        CategoryRow,
        CompoundRow,
        ModelRow,
        PageCategories,
        SegmentRow,
        TrainingMethod,
    )
    from logosdb_schema.grammar import Grammar
    from logosdb_schema.measures import Aspect, MetricsRow, PageMetricsRow, RegionRow
    from logosdb_schema.rows import CopySummary, SiteRow, Stats
    from logosdb_schema.sitebuilder import BuildSummary
    from logosdb_schema.wrappers import WrapperRow

AnyPath = str | os.PathLike[str]


class Database:
    """Get one from `logosdb.open`. It holds no lock between calls, and is for one thread."""

    def __init__(self, context: Context) -> None:
        self._context = context

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<logosdb.Database {self._context.store.engine.location!r}>"

    def close(self) -> None:
        """Free the graph's memory, or the connection to the server."""
        self._context.store.engine.close()

    def exists(self) -> bool:
        """Whether anything has been ingested here. Raises where no database can be used or made."""
        return self._context.store.exists()

    def location(self) -> str:
        """Its file or URL, as it was given but without a password."""
        return self._context.store.engine.location

    def version(self) -> str | None:
        """A text that every write changes, from whatever process. None while there is no file."""
        return self._context.store.engine.version()

    # Sites

    def ingest(self, *sources: AnyPath, **options: Any) -> Site:
        """Load folders, URLs, archives and GXL files. The options are the command's flags.

        They have `_` for `-`. `headers` and `cookies` are dicts; `include`, `exclude`, `forget`,
        `ignore_params` and `keep_params` are lists. None leaves one as the site had it before.

        Returns the site, or of several the one with most pages. Its `summary` covers them all.
        """
        summary = operations.ingest.ingest(self._context, sources, options)
        largest = max(summary["sites"], key=lambda site: site["pages"])
        return Site(self._context, largest["site"], summary)

    def sites(self) -> list[SiteRow]:
        """The sites, in the order of their names."""
        return operations.sites.site_rows(self._context)

    def site(self, name: str | None = None) -> Site:
        """The site with this name; without one, the only site."""
        return Site(self._context, operations.sites.one_site(self._context, name))

    def series(self, name: str) -> list[Site]:
        """The sites `name@DATE`, from the earliest on. Wherever `sites` are named, so may it be."""
        return [Site(self._context, it) for it in operations.sites.series(self._context, name)]

    def site_names(self, sites: Names | None = None) -> list[str]:
        """The names of `sites`, with each series spelled out, or of all; in order."""
        return self._context.site_names(sites)

    def sites_with_content(self) -> list[str]:
        """The names of all sites but those from GXL without DOM subgraphs, of which it warns."""
        return self._context.names_with_content(None)

    def drop(self, name: str) -> None:
        """Remove a site, with all that was added to it. Wrappers and models stay."""
        operations.sites.drop(self._context, name)

    def detached(self, sites: Names | None = None, *, drop: bool = False) -> list[DetachedRow]:
        """What you added to things that are gone, for `sites` or for all. `drop` removes it."""
        return operations.sites.detached(self._context, sites, drop)

    def derive(self, sites: Names | None = None, *, kernel: str | None = None) -> list[str]:
        """`Site.derive` for `sites`, or for all that have what it needs. Returns their names."""
        return operations.hierarchy.derive(self._context, sites, kernel)

    def stats(self, sites: Names | None = None) -> Stats:
        """Counts of pages and of links by type, summed over `sites` or over all."""
        return operations.sites.stats(self._context, sites)

    def audit(
        self,
        sites: Names | None = None,
        *,
        checks: Names = (),
        baseline: BaselineSource | None = None,
        max_depth: int | None = None,
        notes: bool | Names = False,
        outside: bool = False,
        outside_fragments: bool = False,
    ) -> Findings:
        """The faults of `sites`, or of all. The options are those of `Site.audit`."""
        return operations.audit.audit(
            self._context, sites, checks, baseline, max_depth, notes, outside, outside_fragments
        )

    # Queries and exports

    def query(
        self,
        cypher: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        write: bool = False,
        timeout: float = 60.0,
        limit: int | None = None,
    ) -> QueryResult:
        """Run Cypher. Returns a list of dicts, which also has `columns` and `changes`.

        Without `write`, the query changes nothing and reads no file or URL. `limit` keeps the
        first so many rows.
        """
        store = self._context.store
        return run_query(store, cypher, parameters or {}, write=write, timeout=timeout, limit=limit)

    def search(
        self,
        query: str,
        sites: Names | None = None,
        *,
        under: str | None = None,
        category: Names | None = None,
        limit: int | None = None,
        per_site: int | None = None,
        explain: bool = False,
    ) -> Hits:
        """`Site.search` in `sites`, or in all. `per_site` keeps so many hits of each.

        `limit` is 10, unless `per_site` is given.
        """
        return operations.search.search(
            self._context, query, sites, under, category, limit, per_site, explain
        )

    def export(
        self, target: Target, *, sites: Names | None = None, **options: Unpack[ExportOptions]
    ) -> None:
        """`Site.export` for `sites`, or for all, as one file."""
        operations.export.export(self._context, sites, target, options)

    def export_result(self, result: QueryResult, target: Target, format: str | None = None) -> None:
        """Write the nodes and relationships that a query returned, as `graphml` or `gexf`."""
        operations.export.export_result(result, target, format)

    def to_networkx(
        self,
        sites: Names | None = None,
        *,
        types: Names = (),
        merge: bool = False,
        content: bool = False,
        by: Literal["page", "site", "host"] = "page",
    ) -> nx.DiGraph[str]:
        """`Site.to_networkx` for `sites`, or for all. A link from one to another joins the two."""
        return operations.export.to_networkx(
            self._context, sites, {"types": types, "merge": merge, "content": content, "by": by}
        )

    def copy(self, target: AnyPath) -> CopySummary:
        """Copy the whole database to a file or a Neo4j that holds none, whole or not at all."""
        return operations.export.copy(self._context, target)

    def build(
        self,
        source: AnyPath,
        folder: AnyPath,
        *,
        site: str | None = None,
        **options: Unpack[BuildOptions],
    ) -> BuildSummary:
        """Write a static site from the stored site `source`, or from the GXL file of that name.

        A file leaves this database untouched; `site` chooses among the file's sites.
        """
        return operations.build.build_source(self._context, source, site, folder, options)

    # Wrappers

    def wrappers(self) -> list[WrapperRow]:
        """The wrappers, in the order of their names."""
        return operations.wrappers.wrapper_rows(self._context)

    def wrapper(self, name: str) -> Wrapper:
        """The wrapper with this name."""
        return operations.wrappers.read_wrapper(self._context, name)

    def load_wrapper(self, path: AnyPath, name: str | None = None) -> Wrapper:
        """Store the wrapper in a JSON file under `name`, or its own, in the place of any other."""
        return operations.wrappers.load_wrapper(self._context, path, name)

    def drop_wrapper(self, name: str) -> None:
        """Remove a wrapper, and the records that it has stored."""
        operations.wrappers.drop_wrapper(self._context, name)

    # Segments and categories

    def segments(self, sites: Names | None = None) -> list[SegmentRow]:
        """`Site.segments` for `sites`, or for all."""
        return operations.categories.segments(self._context, sites)

    def classify(
        self,
        model: str | None = None,
        *,
        categories: Descriptions | None = None,
        sites: Names | None = None,
    ) -> list[PageCategories]:
        """`Site.classify` for `sites`, or for all."""
        return operations.categories.classify(self._context, sites, model, categories)

    def compounds(self, sites: Names | None = None) -> list[CompoundRow]:
        """`Site.compounds` for `sites`, or for all that have been classified."""
        return operations.categories.compounds(self._context, sites)

    def train(
        self,
        name: str,
        labels: Labels,
        *,
        method: TrainingMethod = "default",
        categories: Descriptions | None = None,
        sites: Names | None = None,
    ) -> list[CategoryRow]:
        """Learn categories from labelled pages, and store the model in the place of any `name`.

        `labels` is a CSV file of `site,path,labels`, or such rows. `categories` describes the
        labels, as for `Site.classify`. Returns each category's figures under cross-validation.
        """
        return operations.categories.train(self._context, name, labels, method, categories, sites)

    def models(self) -> list[ModelRow]:
        """The trained models, in the order of their names."""
        return operations.categories.model_rows(self._context)

    def model_figures(self, name: str) -> list[CategoryRow]:
        """What `train` returned for this model."""
        return operations.categories.model_figures(self._context, name)

    def drop_model(self, name: str) -> None:
        """Remove a model. Pages keep the categories that it gave them."""
        operations.categories.drop_model(self._context, name)

    # Corpora

    def metrics(
        self, sites: Names | None = None, *, types: Names = (), store: bool = False
    ) -> list[MetricsRow]:
        """`Site.metrics` for each of `sites`, or of all."""
        return operations.corpus.metrics(self._context, sites, types, store)

    def page_metrics(
        self, sites: Names | None = None, *, types: Names = (), store: bool = False
    ) -> list[PageMetricsRow]:
        """`Site.page_metrics` for each of `sites`, or of all."""
        return operations.corpus.page_metrics(self._context, sites, types, store)

    def regions(
        self,
        sites: Names | None = None,
        *,
        on: Aspect = "text",
        groups: int | None = None,
        store: bool = False,
    ) -> list[RegionRow]:
        """The pages of `sites`, or of all, in groups of similar ones, the most central first.

        Without `groups`, their number is chosen. `store` sets `text_group` or `markup_group`.
        """
        return operations.corpus.regions(self._context, sites, on, groups, store)

    def compare(
        self,
        sites: Names | None = None,
        *,
        on: Basis = "structure",
        under: Names = (),
        level: int | None = None,
    ) -> Comparison:
        """The distance of each pair of `sites`, or of all: rows of `a`, `b` and `distance`.

        `under` names pages whose subtrees are compared instead, and `level` takes all subtrees that
        begin there. The list also has `nearest(count)`, `align()`, `clusters(groups)`,
        `to_html(groups)`, `names` and `matrix`.
        """
        return operations.compare.compare(self._context, sites, on, under, level)

    def grammar(self, sites: Names | None = None, *, store: bool = False) -> Grammar:
        """How `sites`, or all that have been classified, realize their categories.

        `store` gives each site its `Rule` nodes, `typicality` and `lacks`.
        """
        return operations.corpus.grammar(self._context, sites, store)
