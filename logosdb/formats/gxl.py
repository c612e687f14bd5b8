"""Sites as GXL hypergraphs, written page by page.

Mehler, Dehmer and Gleim, "Towards Logical Hypertext Structure", section 4.1 and table 1.
"""

import shutil
import tempfile
from collections.abc import Iterator
from itertools import count
from typing import BinaryIO

from logosdb.dom.tree import Source
from logosdb.formats.gxl_content import dom_graph, meta_tags, token_vector
from logosdb.formats.gxl_markup import (
    attr,
    edge,
    integer,
    locator,
    node,
    open_graph,
    relend,
    string,
    type_of,
)
from logosdb.progress import Progress
from logosdb.store.engine import Run
from logosdb.store.links import StoredLink, read_links, read_target_anchors, read_urls
from logosdb.store.pages import PageFinder, StoredPage, read_sources
from logosdb.store.sites import StoredSite
from logosdb.store.subgraphs import read_trees
from logosdb_schema.hypertext import FRAME_TAGS


def write_gxl(
    run: Run, sites: list[StoredSite], stream: BinaryIO, *, dom: bool, progress: Progress
) -> None:
    stream.write(b'<?xml version="1.0" encoding="UTF-8"?>\n')
    stream.write(b'<gxl xmlns:xlink="http://www.w3.org/1999/xlink">\n')
    numbers = count(1)
    for index, site in enumerate(sites):
        _HyperGraph(run, site, numbers).write(stream, f"HyperGraph{index}", dom, progress)
    stream.write(b"</gxl>\n")


class _HyperGraph:
    """Ids are numbered in the order of paths and URLs, so equal sites give equal files."""

    def __init__(self, run: Run, site: StoredSite, numbers: Iterator[int]) -> None:
        self._run = run
        self._site = site
        finder = PageFinder(run, site)
        self._pages, self._root = finder.pages, finder.root
        self._urls = [url for url in read_urls(run, site.id) if url.state != "redirect"]
        self._numbers = {page.id: next(numbers) for page in self._pages}
        self._ids = {page_id: f"Page{number}" for page_id, number in self._numbers.items()}
        self._ids |= {url.id: f"Url{next(numbers)}" for url in self._urls}
        self._fragments = read_target_anchors(run, self._pages)
        self._target_ids = {
            (page_id, fragment): f"Anchor{self._numbers[page_id]}_t{number}"
            for page_id, fragments in self._fragments.items()
            for number, fragment in enumerate(fragments)
        }

    def write(self, stream: BinaryIO, graph_id: str, dom: bool, progress: Progress) -> None:
        stream.write(self._head(graph_id).encode())
        trees = read_trees(self._run, self._pages)
        both = zip(
            read_links(self._run, self._pages), read_sources(self._run, self._pages), strict=True
        )
        with tempfile.TemporaryFile() as rels:  # they follow the nodes, as in the paper
            for done, ((page, links), (_, source)) in enumerate(both, 1):
                parts = [self._open_page(page, source), *self._anchor_graph(page, links)]
                if dom:
                    parts.extend(dom_graph(next(trees)[1], self._numbers[page.id]))
                stream.write("".join([*parts, "</node>\n"]).encode())
                outward = (self._rel(page, link) for link in links if link.type != "inside")
                rels.write("".join(outward).encode())
                progress("Exporting", done, len(self._pages))
            for url in self._urls:
                content = attr("URI", locator(url.url)) + attr("State", f"<enum>{url.state}</enum>")
                stream.write(node(self._ids[url.id], "Url", content).encode())
            rels.seek(0)
            shutil.copyfileobj(rels, stream)
        stream.write(b"</graph>\n")

    def _head(self, graph_id: str) -> str:
        return (
            open_graph(graph_id, "site", hypergraph=True)
            + attr("Title", string(self._root.title or self._site.name))
            + attr("RootID", string(self._ids[self._root.id]))
            + attr("Site", string(self._site.name))
            + attr("Scope", locator(self._site.scope))
            + "\n"
        )

    def _open_page(self, page: StoredPage, source: Source) -> str:
        root = source.parse()
        return (
            f'<node id="{self._ids[page.id]}">{type_of("Page")}\n'
            + attr("URI", locator(page.url))
            + attr("Title", string(page.title or ""))
            + attr("Path", string(page.path))
            + f"\n{meta_tags(root)}\n{token_vector(root)}\n"
        )

    def _anchor_graph(self, page: StoredPage, links: list[StoredLink]) -> Iterator[str]:
        number = self._numbers[page.id]
        yield open_graph(f"EmbeddedGraph{number}", "anchors")
        for link in links:
            content = attr("Role", "<enum>source</enum>") + attr("Tag", string(link.tag))
            content += attr("Href", string(link.href)) + attr("Text", string(link.text))
            yield node(f"Anchor{number}_{link.order}", "Anchor", content)
        for fragment in self._fragments.get(page.id, []):
            content = attr("Role", "<enum>target</enum>") + attr("Fragment", string(fragment))
            yield node(self._target_ids[page.id, fragment], "Anchor", content)
        for link in links:
            if link.type == "inside":
                name = f"{number}_{link.order}"
                end = self._target_anchor(link) or self._ids[page.id]
                yield edge(f"Anchor{name}", end, _kind(link), _attrs(link), f"InsideLink{name}")
        yield "</graph>\n"

    def _rel(self, page: StoredPage, link: StoredLink) -> str:
        name = f"{self._numbers[page.id]}_{link.order}"
        anchor = self._target_anchor(link)
        return (
            f'<rel id="HyperLink{name}">{type_of(_kind(link))}{_attrs(link)}'
            + relend("in", self._ids[page.id], "sourcepage")
            + relend("in", f"Anchor{name}", "sourceanchor")
            + relend("out", self._ids[link.target_id], "targetpage")
            + (relend("out", anchor, "targetanchor") if anchor else "")
            + "</rel>\n"
        )

    def _target_anchor(self, link: StoredLink) -> str | None:
        return link.target_anchor and self._target_ids[link.target_id, link.target_anchor]


def _kind(link: StoredLink) -> str:
    return "FrameLink" if link.tag in FRAME_TAGS else "StandardLink"


def _attrs(link: StoredLink) -> str:
    structure = attr("LinkStructureType", f"<enum>{link.type}link</enum>")
    return structure + attr("order", integer(link.order))
