"""The sites of a GXL file, or what it lacks to hold any."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from logosdb.errors import SourceError
from logosdb.formats.gxl.graphs import WrittenGraph
from logosdb.formats.gxl.joins import JoinTables
from logosdb.formats.gxl.parser import GxlError, read_parts
from logosdb.formats.gxl.sites import GxlSite
from logosdb.formats.gxl.users_work import ROLE, WrittenWork
from logosdb.formats.gxl.values import name_of
from logosdb.progress import Progress
from logosdb.skips import Skips
from logosdb.spool import Spool
from logosdb.store.graph.sites import MAX_SITE_NAME, as_text
from logosdb.store.users_work.reader import Holder, UsersWork
from logosdb.urls import UrlKeys
from logosdb_schema.rows import SourceSummary

_NAMED_ATTRIBUTES = 5


@dataclass
class GxlFile:
    source: str
    sites: list[GxlSite] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    skipped: Skips = field(default_factory=Skips)
    work: WrittenWork = field(default_factory=WrittenWork)
    written_names: list[str] = field(default_factory=list)
    """Of the sites, which an ingest may rename."""

    def users_work(self) -> UsersWork:
        names = zip(self.written_names, self.sites, strict=True)
        return self.work.stored_as({written: site.name for written, site in names})

    def add_site(self, site: GxlSite) -> None:
        self.sites.append(site)
        self.written_names.append(site.name)
        site.add_work_to(self.work)

    def holder(self, node_id: str) -> Holder | None:
        return next(filter(None, (site.holder(node_id) for site in self.sites)), None)

    def summary(self) -> SourceSummary:
        pages = sum(len(site.nodes) for site in self.sites)
        seen = pages + sum(self.skipped.counts.values())
        return self.skipped.summary(self.source, "page nodes", seen, pages)


def read_gxl(path: Path, spool: Spool, keys: UrlKeys, progress: Progress) -> GxlFile:
    """Reads and checks the whole file, so that a fault in it is found before anything is stored."""
    file = GxlFile(as_text(str(path.resolve())))
    stem = re.sub(r"[^a-z0-9]+", "-", path.name.lower().partition(".")[0]).strip("-")
    base_url = f"http://{stem[:60] or 'site'}.localhost/"
    others: list[WrittenGraph] = []
    graph = None
    tables = JoinTables()
    try:
        for element, part in read_parts(path, progress):
            if element.get("role") == ROLE:
                file.work.add(element if part is None else part)
                continue
            graph = graph or WrittenGraph(element, spool, tables, file.skipped)
            if part is not None:
                graph.add(part)
                continue
            if not graph.nodes:
                others.append(graph)
            elif graph.faults:
                raise graph.faults[0]
            else:
                file.add_site(GxlSite(graph, file.source, base_url, keys))
                file.warnings += _losses(file.sites[-1], graph)
            graph = None
        if not file.sites:
            raise GxlError(_lack(others))
        _check_names(file.sites)
        file.work.check({*file.written_names}, file.holder)
    except GxlError as error:
        raise SourceError(f"Cannot load {path}: {error}. Nothing was stored.") from error
    finally:
        tables.close()
    file.warnings += [
        f"In {path}, {name_of(other.element)} was left out: none of its nodes has a URI."
        for other in others
    ]
    return file


def _check_names(sites: list[GxlSite]) -> None:
    for name, count in Counter(site.name for site in sites).items():
        if count > 1:
            raise GxlError(
                f"{count} of its graphs would be the site {name[:60]!r}. Give each its own name in"
                " an attribute Site"
            )
        if not name.strip() or len(name) > MAX_SITE_NAME:
            raise GxlError(f"the attribute Site must have 1 to {MAX_SITE_NAME} characters")


def _losses(site: GxlSite, graph: WrittenGraph) -> Iterator[str]:
    if graph.other_nodes or site.lost_links:
        yield (
            f"The site {site.name!r} lacks {graph.other_nodes:,} node(s) that have no URI, and"
            f" {site.lost_links:,} link(s) that start at no page or end at such a node."
        )
    if anchors := site.missing_anchors:
        yield (
            f"Links of {site.name!r} name {len(anchors):,} anchor(s) that the file lacks, such as"
            f" {min(anchors)[:60]!r}. They join their pages all the same."
        )
    if names := sorted(graph.unknown_attributes.union(graph.attributes.unknown())):
        listed = ", ".join(repr(name[:30]) for name in names[:_NAMED_ATTRIBUTES])
        yield (
            f"The site {site.name!r} lacks {len(names):,} attribute(s) that are not in the schema"
            f" graph, such as {listed}. `logosdb export --schema` writes it."
        )


def _lack(graphs: list[WrittenGraph]) -> str:
    if not graphs:
        return "it is GXL, but has no graph"
    nodes = sum(graph.other_nodes for graph in graphs)
    links = sum(graph.links for graph in graphs)
    names = sum((graph.other_attributes for graph in graphs), Counter[str]())
    found = ", ".join(repr(name[:30]) for name, _ in names.most_common(_NAMED_ATTRIBUTES))
    lacks = [
        f"none of its {nodes:,} top-level node(s) has the attribute URI, which makes a node a page"
        + (f" (they have {found})" if found else "")
    ]
    if links and not any(graph.typed_links for graph in graphs):
        lacks.append(
            f"none of its {links:,} edge(s) and rel(s) has a LinkType or LinkStructureType"
        )
    return (
        f"it is GXL, but no hypertext graph: {', and '.join(lacks)}."
        " `logosdb export` writes one, and `logosdb export --schema` its schema"
    )
