"""The sites of an ingest, read and checked, and ready to be stored."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Protocol

from logosdb.errors import SourceError
from logosdb.ingest.comparison import Comparison
from logosdb.ingest.pipeline import ParsedSite, parse_sites
from logosdb.ingest.settings import Settings
from logosdb.ingest.site_names import SiteNames
from logosdb.ingest.source_kinds import Sources
from logosdb.ingest.summary import advice, summarize_source
from logosdb.progress import Progress
from logosdb.sources.crawl.patterns import Patterns
from logosdb.sources.documents import Reading, SiteSource
from logosdb.sources.folder import default_base_url
from logosdb.sources.mirror import MirrorSite
from logosdb.spool import Spool
from logosdb.store.copies.rows import NewLink, NewLoad, NewPage, NewUrl, Target
from logosdb.store.graph.memos import read_facts_memos
from logosdb.store.graph.sites import as_text
from logosdb.store.users_work.reader import UsersWork
from logosdb_schema.rows import IngestSummary


class Graph(Protocol):
    """Pages and links, from documents or from GXL. A page is named by its place in `paths`."""

    paths: list[str]
    dom_nodes: int
    link_count: int

    def page(self, place: int) -> NewPage: ...
    def page_named(self, name: str) -> int | None: ...
    def links(self) -> Generator[list[NewLink], None, None]: ...
    def loads(self) -> Iterable[list[NewLoad]]: ...
    def other_urls(self) -> Iterable[tuple[NewUrl, Target | None]]: ...


@dataclass
class NewSite:
    name: str
    source: str
    scope: str
    complete: bool
    is_whole: bool
    """Whether the source was read to its end, though some pages may have failed."""
    settings: Settings
    graph: Graph
    root: int | None
    kernel: str | None
    stale_pages: int = 0
    is_thinned: bool = False
    """Whether only the links that an audit must see are stored."""

    def pages(self) -> Iterator[NewPage]:
        return map(self.graph.page, range(len(self.graph.paths)))


@dataclass
class NewSites:
    """Every site is checked against the stored one before any is stored."""

    names: SiteNames
    spool: Spool
    progress: Progress
    sites: list[NewSite] = field(default_factory=list)
    users_work: list[UsersWork] = field(default_factory=list)
    """What each GXL file has of it."""
    summary: IngestSummary = field(
        default_factory=lambda: IngestSummary(sites=[], sources=[], warnings=[])
    )

    def add_readings(self, sources: list[tuple[Reading, Settings]]) -> None:
        """Of folders, mirrors, archives and crawls. All their pages are parsed side by side."""
        self.names.check_names(reading for reading, _ in sources)
        groups = [
            [self._compared(site, r, settings) for site in r.sites] for r, settings in sources
        ]
        parse_sites([parsed for group in groups for parsed, _, _ in group], self.progress)
        for (reading, _), group in zip(sources, groups, strict=True):
            for parsed, _, comparison in group:
                for copy in comparison.stored_copies(parsed.catalog.refused):
                    parsed.take_copy(copy)
            self.summary["sources"].append(summarize_source(reading, [it[0] for it in group]))
            self.summary["warnings"] += reading.warnings
            for parsed, settings, _ in group:
                if parsed.paths:
                    self._add_parsed(parsed, settings)

    def _compared(
        self, site: SiteSource, reading: Reading, settings: Settings
    ) -> tuple[ParsedSite, Settings, Comparison]:
        """Raises where the site may not take the stored one's place."""
        run, keys, crawl = self.names.store.run, settings.of_source().keys, settings.of_crawl()
        comparison = Comparison(run, reading, site, keys, self.spool)
        try:
            old = self.names.replaceable(
                site.name, site.source, complete=site.is_whole, among_others=len(reading.sites) > 1
            )
            if old and not self.names.replace:
                comparison.keep_unread_pages(old, Patterns(crawl.include, crawl.exclude).refusal)
        except SourceError as error:
            for warning in reading.warnings:  # they say why it is incomplete
                error.add_note(warning)
            raise
        own = settings.for_site(run, old)
        former = settings.former_base_url
        if former not in (None, default_base_url(site.name)) and not isinstance(site, MirrorSite):
            own.reused["base_url"] = former
        parsed = ParsedSite(site, keys, self.spool)
        if old and not all(document.facts for document in parsed.candidates):
            parsed.remember(read_facts_memos(run, old.id))
        return parsed, own, comparison

    def _add_parsed(self, parsed: ParsedSite, settings: Settings) -> None:
        site = parsed.source
        root = self._root(site.name, parsed, parsed.usual_root(), settings)
        self.summary["warnings"] += advice(parsed)
        self.sites.append(
            NewSite(
                *(site.name, site.source, site.scope.prefix, site.complete, site.is_whole),
                *(settings, parsed, root, settings.of_source().kernel, len(parsed.stale)),
            )
        )

    def add_gxl(self, sources: Sources) -> None:
        """The options overrule a file. Another root or kernel means deriving anew."""
        from logosdb.formats.gxl.reader import read_gxl

        store, found, files = self.names.store, [], []
        for path in sources.graphs:
            settings = sources.settings(store, "gxl", as_text(str(path.resolve())))
            file = read_gxl(path, self.spool, settings.of_source().keys, self.progress)
            files.append(file)
            found += [(site, settings) for site in file.sites]
            self.summary["sources"].append(file.summary())
            self.summary["warnings"] += file.warnings
        if len(found) > 1 and (flags := [it for it in ("site", "root") if it in sources.given]):
            raise SourceError(
                f"--{flags[0]} is for one site, and the GXL has {len(found):,}. Leave it out."
            )
        for site, of_file in found:
            if site.source not in self.names.reserved.values():  # a name from before is one site's
                site.name = of_file.options.get("site", site.name)
            old = self.names.replaceable(site.name, site.source, complete=site.complete)
            self.names.reserved[site.name] = site.source
            settings = of_file.for_site(store.run, old)
            root = self._root(site.name, site, site.root, settings)
            kernel = settings.of_source().kernel or site.kernel
            if (root, kernel) != (site.root, site.kernel):
                if not all(node.dom_nodes for node in site.nodes):  # `logical` needs content
                    kernel = settings.of_source().kernel or "bfs"
                site.forget_kernel()
            self.sites.append(
                NewSite(
                    *(site.name, site.source, site.scope, site.complete, site.complete),
                    *(settings, site, root, kernel),
                )
            )
        self.users_work += (file.users_work() for file in files)

    def _root(self, name: str, graph: Graph, usual: int | None, settings: Settings) -> int | None:
        """What `--root` names, now or before; else the usual one."""
        if (wanted := settings.options.get("root")) is None:
            return usual
        root = graph.page_named(wanted)
        if root is None and "root" in settings.given:
            raise SourceError(
                f"--root names no page of the site {name!r}: {wanted!r}."
                f" Give a URL or a path, such as {graph.paths[0]!r}."
            )
        if root is None:
            self.summary["warnings"].append(
                f"The root of {name!r}, {wanted}, is gone. --root names another."
            )
        if root in (None, usual):
            settings.reused.pop("root", None)
        return usual if root is None else root
