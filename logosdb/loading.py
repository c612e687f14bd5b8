"""An ingest from end to end: read every source, parse, then store and derive each site."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from datetime import UTC, datetime

from logosdb.errors import LogosError, SourceError
from logosdb.files import temporary_folder
from logosdb.ingest.claims import Claims
from logosdb.ingest.comparison import Comparison
from logosdb.ingest.crawl.patterns import Patterns
from logosdb.ingest.documents import Reading, SiteSource
from logosdb.ingest.folder import default_base_url
from logosdb.ingest.mirrors import MirrorSite
from logosdb.ingest.options import IngestOptions
from logosdb.ingest.pipeline import ParsedSite, parse_sites
from logosdb.ingest.settings import Settings
from logosdb.ingest.sources import sort_sources, source_options
from logosdb.ingest.spool import Spool, spooling
from logosdb.ingest.summary import advice, replacement_notes, summarize_source
from logosdb.methods.analyses import Analyses, repeat_on_corpus
from logosdb.progress import Progress, reported
from logosdb.store.copies import SiteCopy
from logosdb.store.embedded_size import warn_if_large
from logosdb.store.pages import read_pages
from logosdb.store.replacing import replacing
from logosdb.store.sites import read_stats
from logosdb.store.store import Store
from logosdb.store.subgraphs import expand
from logosdb.structure.flattening import flattening_notes
from logosdb.structure.kernel import check_kernel, derive
from logosdb.structure.roots import widest_reaching
from logosdb_schema.rows import IngestSummary, SiteSummary

AUTO_DOM_NODES = 200_000


def load(
    store: Store,
    sources: Sequence[str | os.PathLike[str]],
    options: IngestOptions,
    progress: Progress,
    claims: Claims | None = None,
) -> IngestSummary:
    check_kernel(options.get("kernel") or "bfs")
    wanted = sort_sources(sources, options)
    claims = claims or Claims(store, bool(options.get("replace")))
    store.exists()  # fail on a bad database now, and not after the crawl
    try:
        with ExitStack() as stack:
            spool = stack.enter_context(spooling())
            readings = list(wanted.read(stack, store, claims.claim, progress))
            return _Run(store, claims, progress, spool).finish(readings)
    except OSError as error:
        raise LogosError(
            f"Cannot go on: {error.strerror or error}. Check the room in {temporary_folder()},"
            " or set TMPDIR to another folder."
        ) from error


def wants_dom(settings: Settings, nodes_in_run: int) -> bool:
    dom = settings.options.get("dom", "auto")
    return bool(dom == "all" or (dom == "auto" and nodes_in_run <= AUTO_DOM_NODES))


@dataclass
class _NewSite:
    parsed: ParsedSite
    settings: Settings
    comparison: Comparison
    root: int | None = None
    with_dom: bool = False

    def choose_root(self) -> Iterator[str]:
        """Yields a warning where the root from before is gone."""
        site, reused = self.parsed, self.settings.reused
        self.root = site.root(self.settings.given.get("root"))
        if (name := reused.get("root")) is None:
            return
        before = site.page_named(name)
        if before is None:
            yield f"The root of {site.source.name!r}, {name}, is gone. --root names another."
        if before in (None, self.root):
            del reused["root"]
        else:
            self.root = before


@dataclass
class _Run:
    store: Store
    claims: Claims
    progress: Progress
    spool: Spool

    def finish(self, sources: list[tuple[Reading, Settings]]) -> IngestSummary:
        readings = [reading for reading, _ in sources]
        # Every site is checked before any is stored, so that a run is refused whole.
        self.claims.check_names(readings)
        groups = [[self._check(site, r, settings) for site in r.sites] for r, settings in sources]
        sites = [site for group in groups for site in group]
        parse_sites([site.parsed for site in sites], self.progress)
        for site in sites:
            for copy in site.comparison.stored_copies(site.parsed.catalog.refused):
                site.parsed.take_copy(copy)
        parsed = ([site.parsed for site in group] for group in groups)
        summaries = list(map(summarize_source, readings, parsed))
        sites = [site for site in sites if site.parsed.paths]
        warnings = [warning for reading in readings for warning in reading.warnings]
        nodes = sum(site.parsed.tags for site in sites)
        for site in sites:
            warnings += [*site.choose_root(), *advice(site.parsed)]
            site.with_dom = wants_dom(site.settings, nodes)
        if self.store.engine.commits_at_end:  # now, as memory may run out before the end
            warn_if_large(sum(s.parsed.link_count + s.parsed.tags * s.with_dom for s in sites))
        if any(reading.is_private for reading in readings):
            self.store.engine.keep_private()
        with self.store.writing(create=True):
            stored = list(map(self._store, sites))
            notes = repeat_on_corpus(self.store, [it["site"] for it in stored], self.progress)
            for each in stored:
                each["notes"] += notes.get(each["site"], [])
        for reading in readings:
            if reading.finish:
                reading.finish()
        return IngestSummary(sites=stored, sources=summaries, warnings=warnings)

    def _check(self, site: SiteSource, reading: Reading, settings: Settings) -> _NewSite:
        """Raises where the site may not take the stored one's place."""
        run, keys, options = self.store.run, source_options(settings).keys, settings.options
        comparison = Comparison(run, reading, site, keys, self.spool)
        try:
            old = self.claims.claim(
                site.name, site.source, complete=site.is_whole, among_others=len(reading.sites) > 1
            )
            if old and not self.claims.replace:
                patterns = Patterns(options.get("include", ()), options.get("exclude", ()))
                comparison.keep_unread_pages(old, patterns.refusal)
        except SourceError as error:
            for warning in reading.warnings:  # they say why it is incomplete
                error.add_note(warning)
            raise
        own = settings.for_site(run, old)
        former = settings.former_base_url
        if former not in (None, default_base_url(site.name)) and not isinstance(site, MirrorSite):
            own.reused["base_url"] = former
        return _NewSite(ParsedSite(site, keys, self.spool), own, comparison)

    def _store(self, new: _NewSite) -> SiteSummary:
        site, settings, root, with_dom = new.parsed, new.settings, new.root, new.with_dom
        source, run, total = site.source, self.store.run, len(site.paths)
        properties = {
            "name": source.name,
            "source": source.source,
            "scope": source.scope.prefix,
            "complete": source.complete,
            "ingested_at": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        }
        with self.store.writing(source.name):
            old = self.claims.claim(source.name, source.source, complete=source.is_whole)
            analyses = Analyses(self.store, old, self.progress)
            with replacing(self.store, properties, old, site.paths) as replacement:
                copy = replacement.copy
                copy.add_pages(reported(self.progress, "Storing pages", site.pages(), total))
                root_id = self._link(copy, site, root, settings.options.get("kernel") or "bfs")
                settings.write(run, copy.id, is_whole=source.is_whole)
                if with_dom:
                    expand(self.store, read_pages(run, copy.id), self.progress)
                repeated = analyses.repeat(
                    replacement, with_dom=settings.options.get("dom") != "none"
                )
            stats = read_stats(run, copy.id)
            flattened = flattening_notes(run, copy.id, stats)
        summary = SiteSummary(
            site=source.name,
            root=site.catalog.pages[copy.page_ids.index(root_id)].url,
            root_guessed=root is None,
            pages=stats["pages"],
            reached=stats["reached"],
            links=stats["links"],
            complete=source.complete,
            dom=with_dom,
            replaced=old is not None,
            notes=settings.notes() + replacement_notes(replacement) + repeated + flattened,
        )
        if settings.reused:
            summary["reused"] = settings.reused
        if site.stale:
            summary["stale"] = len(site.stale)
        return summary

    def _link(self, copy: SiteCopy, site: ParsedSite, root: int | None, kernel: str) -> int:
        """Store the links and derive the kernel. Returns the root's id."""
        run, ids = self.store.run, copy.page_ids
        links, signs = site.links(), None
        if kernel == "logical":
            from logosdb.structure.logical.reading import Ahead

            ahead = Ahead(run, copy.id, ids)
            links, signs = ahead.with_regions(site.pages(), links), ahead.signs
        with closing(links):
            copy.add_links(reported(self.progress, "Storing links", links, len(ids)))
        copy.add_urls(site.catalog.other_urls())
        paths = dict(zip(ids, site.paths, strict=True))
        root_id = widest_reaching(run, paths) if root is None else ids[root]
        derive(run, copy.id, ids, root_id, self.progress, kernel=kernel, signs=signs)
        return root_id
