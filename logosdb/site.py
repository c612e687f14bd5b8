"""A site in a database: with `database.py`, the whole library."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Literal, Unpack

from logosdb import operations
from logosdb.errors import LogosError
from logosdb.operations.context import Context, Names

if TYPE_CHECKING:
    import networkx as nx

    from logosdb.audit.baseline_files import BaselineSource
    from logosdb.audit.site_audit import Findings
    from logosdb.diff.changes import Changes
    from logosdb.formats.export import ExportOptions, Target
    from logosdb.operations.build import BuildOptions
    from logosdb.operations.categories import Descriptions
    from logosdb.operations.records import RecordRows
    from logosdb.operations.wrappers import Examples
    from logosdb.search.hits import Hits
    from logosdb.sources.page_files import PageFile
    from logosdb.wrappers.extraction import Extraction
    from logosdb.wrappers.wrapper import Wrapper
    from logosdb_schema.content import CompoundRow, PageCategories, SegmentRow
    from logosdb_schema.explanations import Explanation
    from logosdb_schema.measures import MetricsRow, PageMetricsRow
    from logosdb_schema.page_data import MetadataRow, Syntax, Table
    from logosdb_schema.rows import IngestSummary, LinkRow, Origin, PageRow, Stats
    from logosdb_schema.sitebuilder import BuildSummary
    from logosdb_schema.text import TextRow, TextSummary
    from logosdb_schema.wrappers import Method


class Site:
    """Get one from `Database.ingest` or `Database.site`. A page is named by its URL or path.

    It holds a name alone, so it stays good when the site is ingested again.
    """

    def __init__(self, context: Context, name: str, summary: IngestSummary | None = None) -> None:
        self._context = context
        self.name = name
        self.summary = summary
        """What was stored and skipped, on the site that `Database.ingest` returned."""

    def __repr__(self) -> str:
        return f"<logosdb.Site {self.name!r}>"

    # Pages, links and the kernel

    def stats(self) -> Stats:
        """Counts of pages and of links by type."""
        return operations.sites.stats(self._context, self.name)

    def pages(self) -> list[PageRow]:
        """All pages, in the order of their paths."""
        return operations.sites.pages(self._context, self.name)

    def tree(self, top: str | None = None) -> list[PageRow]:
        """The kernel from the root or the page `top`: each page, then its children in order."""
        return operations.sites.tree(self._context, self.name, top)

    def tree_notes(self) -> list[str]:
        """What a reader of the tree should know, such as that menus have flattened it."""
        return operations.hierarchy.tree_notes(self._context, self.name)

    def served(self, page: str) -> bytes:
        """A page's bytes as its source gave them, before any script ran."""
        return operations.sites.served(self._context, self.name, page)

    def file(self, url: str) -> PageFile:
        """The `media_type` and `body` of an image, stylesheet or font that its pages load.

        It comes from the site's folder or archives, or from what its crawl kept: none is fetched.
        """
        return operations.page_files.file(self._context, self.name, url)

    def origin(self) -> Origin:
        """How to load it again: `db.ingest(*origin["sources"], **origin["options"])`."""
        return operations.sites.origin(self._context, self.name)

    def links(self, *, types: Names = (), source: str | None = None) -> Iterator[LinkRow]:
        """The links, page by page and in order: all, or those of some types or of one page."""
        return operations.sites.links(self._context, self.name, types, source)

    def derive(self, *, root: str | None = None, kernel: str | None = None) -> None:
        """Derive the kernel, `bfs` or `logical`, and the link types again.

        The root and the kind of kernel stay as they are, unless they are given.
        """
        operations.hierarchy.derive(self._context, self.name, kernel, root)

    def explain(self, page: str) -> Explanation:
        """A page's click path, the evidence for its parent, and its links; or why it is no page."""
        return operations.hierarchy.explain(self._context, self.name, page)

    def expand(self, pages: Names | None = None) -> int:
        """Store the DOM subgraphs that `pages`, or all pages, lack. Returns how many."""
        return operations.sites.expand(self._context, self.name, pages)

    def metrics(self, *, types: Names = (), store: bool = False) -> MetricsRow:
        """Measures of the site's link graph: of all links between its pages, or of some `types`.

        `store` sets the measures of `page_metrics` as properties of the pages.
        """
        return operations.corpus.metrics(self._context, self.name, types, store)[0]

    def page_metrics(self, *, types: Names = (), store: bool = False) -> list[PageMetricsRow]:
        """Each page's measures, in the order of the paths. The arguments are those of `metrics`."""
        return operations.corpus.page_metrics(self._context, self.name, types, store)

    # Search

    def search(
        self,
        query: str,
        *,
        under: str | None = None,
        category: Names | None = None,
        limit: int = 10,
        explain: bool = False,
    ) -> Hits:
        """The sections that are about `query`, best first, one for each page.

        `under` names a page, and keeps its subtree. `explain` adds the `parts` of each score. The
        list also has `start`, `suggestion`, `is_partial` and `marks`.
        """
        return operations.search.search(
            self._context, query, self.name, under, category, limit, None, explain
        )

    # Checks

    def audit(
        self,
        *,
        checks: Names = (),
        baseline: BaselineSource | None = None,
        max_depth: int | None = None,
        notes: bool | Names = False,
        outside: bool = False,
        outside_fragments: bool = False,
    ) -> Findings:
        """A list of the site's errors and warnings, or of the findings of the named checks.

        Those in `baseline`, which is earlier findings or a file of them, go to the list's `known`
        instead. Notes go to its `notes`, unless `notes` is true or names their checks. `max_depth`
        asks for the pages that are more clicks from the root. Nothing is fetched but with
        `outside`, which checks the links to other sites, or `outside_fragments`, which also checks
        their fragments.
        """
        return operations.audit.audit(
            self._context, self.name, checks, baseline, max_depth, notes, outside, outside_fragments
        )

    def diff(self, new: Site) -> Changes:
        """What changed from this site to `new`, which may be in another database.

        The list's `to_redirects(format)` is a redirect map of the renamed pages.
        """
        if not isinstance(new, Site):
            raise LogosError(f"diff takes a site, as in old.diff(db.site(NAME)), not {new!r}.")
        return operations.diff.diff(self._context, self.name, new._context, new.name)

    # Exports

    def export(self, target: Target, **options: Unpack[ExportOptions]) -> None:
        """Write the site to a file, whole or not at all, or to a binary stream.

        The options are the flags of `logosdb export`. A file's suffix chooses the `format`.
        """
        operations.export.export(self._context, self.name, target, options)

    def to_networkx(
        self,
        *,
        types: Names = (),
        merge: bool = False,
        content: bool = False,
        by: Literal["page", "site", "host"] = "page",
    ) -> nx.DiGraph[str]:
        """A `MultiDiGraph`: a node for each page and link target, and an edge for each link.

        `types` keeps only such links. `merge` gives a `DiGraph`, whose edges have a `weight`.
        `content` keeps the links in pages' own content. `by` makes sites or hosts the nodes.
        """
        return operations.export.to_networkx(
            self._context, self.name, {"types": types, "merge": merge, "content": content, "by": by}
        )

    def build(
        self, folder: str | os.PathLike[str], **options: Unpack[BuildOptions]
    ) -> BuildSummary:
        """Write the site as static pages in one design, or bring an earlier build up to date."""
        return operations.build.build(self._context, self.name, folder, options)

    def text(
        self,
        pages: Names | None = None,
        *,
        under: str | None = None,
        plain: bool = False,
        chunks: int | None = None,
    ) -> list[TextRow]:
        """The own content of `pages`, of the subtree `under` a page, or of all, as Markdown.

        `plain` gives bare text. `chunks` cuts at sections, into rows of at most so many characters.
        """
        return operations.text.text(self._context, self.name, pages, under, plain, chunks)

    def write_text(
        self,
        folder: str | os.PathLike[str],
        pages: Names | None = None,
        *,
        under: str | None = None,
        plain: bool = False,
        llms_txt: bool = False,
    ) -> TextSummary:
        """Write `text` as files that link to each other, or bring such a folder up to date.

        `llms_txt` adds llms.txt and llms-full.txt.
        """
        return operations.text.write_text(
            self._context, self.name, folder, pages, under, plain, llms_txt
        )

    # Data with no examples

    def tables(self, pages: Names | None = None) -> list[Table]:
        """The data tables in the own content of `pages`, or of all, each with its `rows`.

        Tables with one header come as one.
        """
        return operations.page_data.tables(self._context, self.name, pages)

    def metadata(
        self, pages: Names | None = None, *, types: Names = (), syntax: Syntax | None = None
    ) -> list[MetadataRow]:
        """A flat row for each item of JSON-LD, microdata or Open Graph in `pages`, or in all.

        `types`, such as `Product`, finds items at any depth. `syntax` is `json-ld`, `microdata` or
        `opengraph`.
        """
        return operations.page_data.metadata(self._context, self.name, pages, types, syntax)

    # Wrappers

    def learn(
        self,
        name: str,
        examples: Examples,
        *,
        many: bool = False,
        types: Mapping[str, str] | None = None,
        method: Method = "default",
        height: int = 5,
        left: int = 3,
        right: int = 3,
        store: bool = True,
        survey: int = 2_000,
    ) -> Wrapper:
        """Learn a wrapper from example records, or a file of them, and store it under `name`.

        A value may name its place too, as `{"xpath": "/html/body/h1", "value": "Emma"}`.
        `many` says that pages are lists. `types` gives fields a type, as `{"price": "number"}`.
        `height`, `left` and `right` bound the paper's method.
        Without `store`, nothing is written. The report covers the examples' pages, and `survey`
        pages from all over the site.
        """
        return operations.wrappers.learn(
            self._context,
            self.name,
            name,
            examples,
            many=many,
            types=types,
            method=method,
            bounds=(height, left, right),
            store=store,
            survey=survey,
        )

    def extract(
        self,
        wrapper: Wrapper | str,
        pages: Names | None = None,
        *,
        under: str | None = None,
        store: bool = False,
    ) -> Extraction:
        """The records of `pages`, or of all. Each page is read when its turn comes.

        `under` names a page, and keeps to its subtree.
        `store` reads them all at once, and writes the records into the graph, in the place of the
        wrapper's earlier ones on those pages.
        """
        return operations.wrappers.extract(self._context, self.name, wrapper, pages, store, under)

    def join(
        self,
        wrapper: Wrapper | str,
        details: Wrapper | str,
        pages: Names | None = None,
        *,
        on: str | None = None,
        under: str | None = None,
        store: bool = False,
    ) -> RecordRows:
        """A list of `extract`'s records, each with the `details` of the page that it links to.

        `on` is the field with the URL, where there are several. `store` stores both kinds.
        """
        return operations.records.join(
            self._context, self.name, wrapper, details, pages, on, under, store
        )

    def record_changes(
        self,
        wrapper: Wrapper | str,
        pages: Names | None = None,
        *,
        key: Names | None = None,
        under: str | None = None,
        store: bool = False,
    ) -> RecordRows:
        """A list of how the records differ from those that `extract(store=True)` last stored.

        `key` is the field or fields that name a record; by default, its `page`. `store` then stores
        the records, for the next comparison.
        """
        return operations.records.changes(
            self._context, self.name, wrapper, pages, key, under, store
        )

    def xhtml(self, page: str) -> str:
        """A page as well-formed XML, for a wrapper's XPath and XSLT."""
        return operations.wrappers.xhtml(self._context, self.name, page)

    # Segments and categories

    def segments(self, pages: Names | None = None) -> list[SegmentRow]:
        """The segments of `pages`, or of all, in order. They have categories after `classify`.

        The first call for all pages stores them in the graph. Naming pages writes nothing.
        """
        return operations.categories.segments(self._context, self.name, pages)

    def classify(
        self, model: str | None = None, *, categories: Descriptions | None = None
    ) -> list[PageCategories]:
        """Give categories to segments, pages and compound documents, and store them all.

        They are a trained `model`'s; or `categories`, a CSV file of `category,description` or such
        a mapping; or else the 13 of conference sites.
        """
        return operations.categories.classify(self._context, self.name, model, categories)

    def compounds(self) -> list[CompoundRow]:
        """The compound documents that `classify` found, in the order of their leaders' paths."""
        return operations.categories.compounds(self._context, self.name)
