"""An ingest that has GXL files among its sources. Their sites come with links and kernels."""

import os
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime

from logosdb.errors import LogosError, SourceError
from logosdb.files import temporary_folder
from logosdb.ingest.claims import Claims
from logosdb.ingest.gxl.reading import read_gxl
from logosdb.ingest.gxl.sites import GxlSite
from logosdb.ingest.gxl.spool import Spool
from logosdb.ingest.options import IngestOptions
from logosdb.ingest.settings import Settings
from logosdb.ingest.sources import Sources, source_options
from logosdb.ingest.summary import replacement_notes
from logosdb.loading import load, wants_dom
from logosdb.progress import Progress, reported
from logosdb.store.copies import SiteCopy
from logosdb.store.details import set_details, set_evidence
from logosdb.store.pages import read_pages
from logosdb.store.replacing import replacing
from logosdb.store.rules import write_rules
from logosdb.store.segments import write_content
from logosdb.store.sites import as_text, read_stats
from logosdb.store.store import Store
from logosdb.store.subgraphs import expand
from logosdb.structure.kernel import check_kernel, derive, impose
from logosdb.structure.roots import widest_reaching
from logosdb.urls import resolve
from logosdb_schema.hypertext import Page, Site
from logosdb_schema.rows import IngestSummary, SiteSummary


def load_with_gxl(
    store: Store,
    sources: Sequence[str | os.PathLike[str]],
    wanted: Sources,
    options: IngestOptions,
    progress: Progress,
) -> IngestSummary:
    """The GXL files are checked first and stored last, after the other sources."""
    check_kernel(options.get("kernel") or "bfs")
    store.exists()
    claims = Claims(store, bool(options.get("replace")))
    summary = IngestSummary(sites=[], sources=[], warnings=[])
    try:
        with closing(Spool()) as spool:
            files, sites = [], []
            for path in wanted.graphs.values():
                settings = wanted.settings(store, "gxl", as_text(str(path.resolve())))
                files.append(read_gxl(path, spool, source_options(settings).keys, progress))
                sites += [(site, settings) for site in files[-1].sites]
            _check_one_site(wanted, len(sites))
            sites = [(site, _apply(store, claims, site, settings)) for site, settings in sites]
            if others := [each for each in sources if os.fspath(each) not in wanted.graphs]:
                summary = load(store, others, options, progress, claims)
            nodes = sum(node.dom_nodes for site, _ in sites for node in site.nodes)
            with store.writing(create=True):
                for site, settings in sites:
                    with_dom = wants_dom(settings, nodes)
                    run = _Run(store, claims, progress, with_dom, summary["warnings"])
                    summary["sites"].append(run.store_site(site, settings))
    except (OSError, sqlite3.OperationalError) as error:
        raise LogosError(
            f"Cannot go on: {error}. Check the file, and the room in {temporary_folder()}."
        ) from error
    summary["sources"] += [file.summary() for file in files]
    summary["warnings"] += [warning for file in files for warning in file.warnings]
    return summary


def _check_one_site(wanted: Sources, count: int) -> None:
    for name in ("site", "root"):
        if count > 1 and name in wanted.given:
            raise SourceError(f"--{name} is for one site, and the GXL has {count:,}. Leave it out.")


def _apply(store: Store, claims: Claims, site: GxlSite, of_file: Settings) -> Settings:
    """Let the options overrule the file. Another root or kernel means deriving anew."""
    if site.source not in claims.reserved.values():  # a name from before is one site's
        site.name = of_file.options.get("site", site.name)
    settings = of_file.for_site(
        store.run, claims.claim(site.name, site.source, complete=site.complete)
    )
    claims.reserved[site.name] = site.source
    if (name := settings.options.get("root")) is not None:
        root = _place_of(name, site)
        if root is None and "root" in settings.given:
            raise SourceError(
                f"--root names no page of the site {site.name!r}: {name!r}."
                f" Give a URL or a path, such as {site.paths[0]!r}."
            )
        if root in (None, site.root):
            settings.reused.pop("root", None)
        else:
            site.root = root
            site.forget_kernel()
    if (kernel := settings.options.get("kernel")) not in (None, site.kernel):
        site.kernel = kernel
        site.forget_kernel()
    return settings


def _place_of(name: str, site: GxlSite) -> int | None:
    url = resolve(name, site.scope)
    for place, (node, path) in enumerate(zip(site.nodes, site.paths, strict=True)):
        if name == path or url == node.uri:
            return place
    return None


@dataclass
class _Run:
    store: Store
    claims: Claims
    progress: Progress
    with_dom: bool
    warnings: list[str]

    def store_site(self, site: GxlSite, settings: Settings) -> SiteSummary:
        store, run = self.store, self.store.run
        properties = {
            "name": site.name,
            "source": site.source,
            "scope": site.scope,
            "complete": site.complete,
            "ingested_at": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        }
        with store.writing(site.name):
            old = self.claims.claim(site.name, site.source, complete=site.complete)
            with replacing(store, properties, old, site.paths) as replacement:
                root = self._fill(replacement.copy, site)
                settings.write(run, replacement.copy.id, is_whole=site.complete)
            stats = read_stats(run, replacement.copy.id)
        found: dict[str, int] = dict(stats["links"].items())
        if changed := sum(max(0, n - found[kind]) for kind, n in site.stated_types.items()):
            self.warnings.append(
                f"At least {changed:,} link(s) of {site.name!r} have another type than the file"
                " gives them, since a link's type follows from the kernel."
            )
        lacking = sum(not node.dom_nodes for node in site.nodes)
        summary = SiteSummary(
            site=site.name,
            root=site.nodes[root].uri,
            root_guessed=site.root is None,
            pages=stats["pages"],
            reached=stats["reached"],
            links=stats["links"],
            complete=site.complete,
            dom=self.with_dom and lacking < len(site.nodes),
            replaced=old is not None,
            notes=settings.notes() + replacement_notes(replacement),
            without_content=lacking,
        )
        if settings.reused:
            summary["reused"] = settings.reused
        return summary

    def _fill(self, copy: SiteCopy, site: GxlSite) -> int:
        """Returns the root's place among the pages."""
        run, total = self.store.run, len(site.nodes)
        copy.add_pages(reported(self.progress, "Storing pages", site.pages(), total))
        copy.add_links(reported(self.progress, "Storing links", site.links(), total))
        copy.add_urls(site.other_urls())
        ids = copy.page_ids
        root = site.root
        if root is None:
            root = ids.index(widest_reaching(run, dict(zip(ids, site.paths, strict=True))))
        self._give_kernel(copy, site, root)
        write_content(self.store, run, copy.id, site.name, site.content(ids))
        write_rules(self.store, run, copy.id, site.name, site.rules)
        set_details(run, Site, {copy.id: site.stored})
        set_details(run, Page, dict(zip(ids, site.computed(), strict=True)))
        if self.with_dom:
            with_trees = {ids[place] for place, node in enumerate(site.nodes) if node.dom_nodes}
            pages = [page for page in read_pages(run, copy.id) if page.id in with_trees]
            expand(self.store, pages, self.progress)
        return root

    def _give_kernel(self, copy: SiteCopy, site: GxlSite, root: int) -> None:
        run, ids = self.store.run, copy.page_ids
        parents = {
            ids[child]: (ids[parent], order)
            for child, (parent, order) in site.parents.items()
            if child != root
        }
        if not site.stated_types:
            derive(run, copy.id, ids, ids[root], self.progress, kernel=site.kernel or "bfs")
            return
        impose(run, copy.id, ids, ids[root], site.kernel or "bfs", parents, self.progress)
        set_evidence(run, zip(ids, (node.evidence for node in site.nodes), strict=True))
        if site.kernel is None and any(p.level != p.depth for p in read_pages(run, copy.id)):
            set_details(run, Site, {copy.id: {"kernel": "logical"}})
