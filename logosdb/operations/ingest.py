"""An ingest from top to bottom: read and check every source, then store and derive each site."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, cast

from logosdb.errors import LogosError, warn
from logosdb.files import temporary_folder
from logosdb.hierarchy.flatness import flatness_notes
from logosdb.hierarchy.kernel import (
    DEFAULT_KERNEL,
    check_kernel,
    clear_kernel,
    derive,
    impose,
    typed_under_kernel,
)
from logosdb.hierarchy.roots import widest_reaching
from logosdb.hierarchy.tree import Parent
from logosdb.ingest.new_sites import NewSite, NewSites
from logosdb.ingest.pipeline import ParsedSite
from logosdb.ingest.site_names import SiteNames
from logosdb.ingest.source_kinds import sort_sources
from logosdb.ingest.summary import replacement_notes
from logosdb.operations.analyses import Analyses, repeat_on_corpus
from logosdb.operations.context import Context
from logosdb.operations.page_files import replace_kept
from logosdb.operations.search_index import forget
from logosdb.progress import reported
from logosdb.spool import Spool
from logosdb.store.additions.detached import Owner
from logosdb.store.additions.transfer import detach
from logosdb.store.copies.replacement import Replacement, publish, replacing
from logosdb.store.copies.rows import NewLink, Target
from logosdb.store.copies.site_writer import SiteCopy
from logosdb.store.copies.update import NeedsCopyError, SiteUpdate
from logosdb.store.engine import ConflictError, Row, Run, TooLargeError
from logosdb.store.graph.details import set_details, set_reasons
from logosdb.store.graph.pages import read_pages
from logosdb.store.graph.rules import write_rules
from logosdb.store.graph.segments import write_content
from logosdb.store.graph.sites import StoredSite, read_stats, site_with_id
from logosdb.store.graph.subgraphs import write_subgraphs
from logosdb.store.users_work.writer import restore
from logosdb_schema.hypertext import Page, ParentOf, Site
from logosdb_schema.rows import IngestSummary, SiteSummary

if TYPE_CHECKING:
    from logosdb.formats.gxl.sites import GxlSite
    from logosdb.hierarchy.logical.signs import Signs

AUTO_DOM_NODES = 200_000


def ingest(
    context: Context,
    sources: Sequence[str | os.PathLike[str]],
    options: Mapping[str, Any],
    *,
    thinned: bool = False,
) -> IngestSummary:
    store = context.store
    check_kernel(options.get("kernel") or "bfs")
    wanted = sort_sources(sources, options)
    store.exists()  # fail on a bad database now, and not after the crawl
    names = SiteNames(store, bool(options.get("replace")))
    try:
        with ExitStack() as stack:
            new = NewSites(names, stack.enter_context(closing(Spool())), context.progress)
            if wanted.graphs:
                new.add_gxl(wanted)
            readings = list(wanted.read(stack, store, names.replaceable, context.progress))
            new.add_readings(readings)
            new.summary["warnings"] += wanted.warnings
            if any(reading.is_private for reading, _ in readings):
                store.engine.keep_private()
            for site in new.sites:
                site.is_thinned = thinned and not _from_gxl(site)
            _store_all(context, new)
            files = {it.name: it.page_files for reading, _ in readings for it in reading.sites}
            for site in new.sites:
                replace_kept(context, site.name, files.get(site.name, tuple)())
            for reading, _ in readings:
                if reading.finish:
                    reading.finish()
    except (OSError, sqlite3.OperationalError) as error:
        raise LogosError(
            f"Cannot go on: {getattr(error, 'strerror', None) or error}. Check the room in"
            f" {temporary_folder()}, or set TMPDIR to another folder."
        ) from error
    for message in new.summary["warnings"]:
        warn(message)
    return new.summary


def _store_all(context: Context, new: NewSites) -> None:
    is_small = sum(site.graph.dom_nodes for site in new.sites) <= AUTO_DOM_NODES
    choices = (site.settings.of_source().dom for site in new.sites)
    sites = [
        (site, dom == "all" or (dom == "auto" and is_small))
        for site, dom in zip(new.sites, choices, strict=True)
    ]
    nodes = sum(site.graph.link_count + site.graph.dom_nodes * dom for site, dom in sites)
    context.store.engine.expect_nodes(nodes)
    with context.store.writing(create=True):
        stored = [_store(context, new, site, with_dom) for site, with_dom in sites]
        for work in new.users_work:
            restore(context.store, work)
        notes = repeat_on_corpus(context, [site.name for site in new.sites])
    forget(context, [site.name for site in new.sites])
    for summary in stored:
        summary["notes"] += notes.get(summary["site"], [])
    new.summary["sites"] = stored


def _store(context: Context, new: NewSites, site: NewSite, with_dom: bool) -> SiteSummary:
    store, run, graph, settings = context.store, context.run, site.graph, site.settings
    properties = {
        "name": site.name,
        "source": site.source,
        "scope": site.scope,
        "complete": site.complete,
        "ingested_at": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
    }
    with store.writing(site.name):
        old = new.names.replaceable(site.name, site.source, complete=site.is_whole)
        analyses = Analyses(context, old)
        replacement, repeated = None, []
        if old and analyses.is_empty and not (with_dom or _from_gxl(site)):
            with suppress(NeedsCopyError, TooLargeError, ConflictError):
                replacement = _update(context, site, old, properties)
        if replacement is None:
            with replacing(store, properties, old, graph.paths) as (copy, replacement):
                _fill(context, copy, site)
                with_dom = with_dom and _add_subgraphs(context, copy, site)
                settings.write(run, copy.id, is_whole=site.is_whole)
                repeated = analyses.repeat(replacement, with_dom=settings.of_source().dom != "none")
        stored = site_with_id(run, replacement.site_id)
        stats = read_stats(run, stored.id)
        flattened = flatness_notes(run, stored.id, stats)
    summary = SiteSummary(
        site=site.name,
        root=stored.root,
        root_guessed=site.root is None,
        pages=stats["pages"],
        reached=stats["reached"],
        links=stats["links"],
        complete=site.complete,
        dom=with_dom,
        replaced=old is not None,
        notes=settings.notes() + replacement_notes(replacement) + repeated + flattened,
    )
    if settings.reused:
        summary["reused"] = settings.reused
    if site.stale_pages:
        summary["stale"] = site.stale_pages
    if gxl := _from_gxl(site):
        summary["without_content"] = sum(not node.dom_nodes for node in gxl.nodes)
        new.summary["warnings"][:0] = gxl.retyped_links(site.name, stats["links"])
    return summary


def _update(context: Context, site: NewSite, old: StoredSite, properties: Row) -> Replacement:
    """Write only what differs, in one transaction."""
    store, update = context.store, SiteUpdate(context.store, old, site.graph.paths)
    ids, kernel = update.page_ids, site.kernel or DEFAULT_KERNEL
    signs, memos = _show(context, update, site, kernel == "logical", update.signs)
    with store.switching(old.name, bounded=True) as run:
        replacement = Replacement(run, old, site.graph.paths)
        replacement.site_id = old.id
        typed = typed_under_kernel(run, ids, update.write(run, properties, memos))
        detach(store, run, Owner.of_site(old), [ParentOf])
        clear_kernel(run, ids)
        root = ids[_root(run, site, ids)]
        derive(run, old.id, ids, root, context.progress, kernel=kernel, signs=signs, typed=typed)
        site.settings.write(run, old.id, is_whole=site.is_whole)
        publish(store, run, replacement)
        update.check_no_user_wrote()
    return replacement


def _show(
    context: Context,
    writer: SiteCopy | SiteUpdate,
    site: NewSite,
    reads_signs: bool,
    earlier: Mapping[int, str],
) -> tuple[Mapping[int, Signs] | None, Mapping[int, str]]:
    """Give the writer all pages, links and URLs. Returns the pages' signs, and their memos."""
    graph, ids, progress = site.graph, writer.page_ids, context.progress
    writer.add_pages(reported(progress, "Storing pages", site.pages(), len(ids)))
    links, reader = graph.links(), None
    if reads_signs:
        from logosdb.hierarchy.logical.site_signs import SignReader

        reader = SignReader(ids, graph.paths, graph.page, earlier)
        links = reader.with_regions(links)
    with closing(links):
        kept = map(_thinned, links) if site.is_thinned else links
        writer.add_links(reported(progress, "Storing links", kept, len(ids)))
    writer.add_loads(graph.loads())
    writer.add_urls(graph.other_urls())
    return (reader.signs, reader.memos) if reader else (None, {})


def _root(run: Run, site: NewSite, ids: list[int]) -> int:
    """Its place among the pages."""
    if site.root is not None:
        return site.root
    return ids.index(widest_reaching(run, dict(zip(ids, site.graph.paths, strict=True))))


def _fill(context: Context, copy: SiteCopy, site: NewSite) -> None:
    """Store the pages and the links, and derive the kernel."""
    run, progress, gxl = context.run, context.progress, _from_gxl(site)
    # The logical kernel needs the pages' content, which a GXL file may lack.
    ids, kernel = copy.page_ids, site.kernel or ("bfs" if gxl else DEFAULT_KERNEL)
    signs, memos = _show(context, copy, site, kernel == "logical" and not gxl, {})
    if not gxl:
        copy.add_memos(memos)
    root = _root(run, site, ids)
    if gxl and gxl.stated_types:
        parents = {page: Parent(*it) for page, it in gxl.kernel_of(ids, root).items()}
        impose(run, copy.id, ids, ids[root], kernel, parents, progress)
        set_reasons(run, dict(zip(ids, (node.reasons for node in gxl.nodes), strict=True)))
        if site.kernel is None and any(p.level != p.depth for p in read_pages(run, copy.id)):
            set_details(run, Site, {copy.id: {"kernel": "logical"}})
    else:
        derive(run, copy.id, ids, ids[root], progress, kernel=kernel, signs=signs)
    if gxl:
        write_content(context.store, run, copy.id, site.name, gxl.content(ids))
        write_rules(context.store, run, copy.id, site.name, gxl.rules)
        set_details(run, Site, {copy.id: gxl.stored})
        set_details(run, Page, dict(zip(ids, gxl.computed(), strict=True)))


def _thinned(links: list[NewLink]) -> list[NewLink]:
    """Of a page's sound links into another, one without its fragment says as much as all."""
    kept, reached = [], set[Target]()
    for link in links:
        if not link.has_target_anchor or link.via or link.tag != "a":
            kept.append(link)
        elif link.target not in reached:
            reached.add(link.target)
            kept.append(link._replace(fragment=None, has_target_anchor=False))
    return kept


def _add_subgraphs(context: Context, copy: SiteCopy, site: NewSite) -> bool:
    """Returns whether any page has content for one."""
    sources = zip(copy.page_ids, (page.source() for page in site.pages()), strict=True)
    with_content = ((key, source) for key, source in sources if source)
    return bool(write_subgraphs(context.store, with_content, len(copy.page_ids), context.progress))


def _from_gxl(site: NewSite) -> GxlSite | None:
    """Such a site brings its own kernel, and what was computed for it."""
    return None if isinstance(site.graph, ParsedSite) else cast("GxlSite", site.graph)
