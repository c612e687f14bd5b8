"""Sites as GXL hypergraphs, written page by page.

Mehler, Dehmer and Gleim, "Towards Logical Hypertext Structure", section 4.1 and table 1.
"""

import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import count
from typing import BinaryIO

from logosdb.errors import warn
from logosdb.formats.gxl.content_writer import content_of, segment_graph
from logosdb.formats.gxl.markup import (
    HEAD,
    attr,
    attrs,
    edge,
    enum,
    integer,
    locator,
    node,
    open_graph,
    relend,
    string,
    type_of,
    value,
)
from logosdb.formats.gxl.users_work import added_attrs, additions_graph
from logosdb.progress import Progress
from logosdb.store.engine import Row, Run
from logosdb.store.graph.details import read_details, read_reasons, read_redirects
from logosdb.store.graph.links import StoredLink, read_links, read_target_anchors, read_urls
from logosdb.store.graph.loads import StoredLoad, read_loads
from logosdb.store.graph.pages import (
    Digest,
    NoContentError,
    PageFinder,
    StoredPage,
    read_contents,
    read_pages,
    without_content,
)
from logosdb.store.graph.private_pages import private_pages
from logosdb.store.graph.rules import read_rules
from logosdb.store.graph.segments import read_compounds, read_segments
from logosdb.store.graph.sites import StoredSite
from logosdb.store.store import Store
from logosdb.store.users_work.reader import UsersWork, read_users_work
from logosdb.urls import UrlKeys
from logosdb_schema.gxl import LOADS, STORED_AS_IS
from logosdb_schema.hypertext import FRAME_TAGS, Page, Site, Url

_USUAL_KEY = UrlKeys()
_REPEATED = 10_000
"""How many links' markup is kept: most links are a menu's, and come again on each page."""


def write_gxl(
    store: Store, sites: list[StoredSite], stream: BinaryIO, *, dom: bool, progress: Progress
) -> None:
    run, work = store.run, read_users_work(store, sites)
    if dom:
        _check_content(run, sites)
    stream.write(HEAD.encode())
    numbers = count(1)
    holder_ids: dict[int, str | None] = {}
    for index, site in enumerate(sites):
        graph = _HyperGraph(run, site, numbers, work)
        graph.write(stream, f"HyperGraph{index}", dom, progress)
        holder_ids |= graph.holder_ids
    stream.writelines(map(str.encode, additions_graph(work, holder_ids)))
    stream.write(b"</gxl>\n")


def _check_content(run: Run, sites: list[StoredSite]) -> None:
    pages = [page for site in sites for page in read_pages(run, site.id)]
    if lacking := without_content(run, pages):
        example = next(page for page in pages if page.id in lacking)
        if len(lacking) == len(pages):
            raise NoContentError(example)
        warn(
            f"{len(lacking):,} page(s), such as {example.url}, have no content, and are written"
            " without DOM subgraphs."
        )


class _HyperGraph:
    """Ids are numbered in the order of paths and URLs, so equal sites give equal files."""

    def __init__(self, run: Run, site: StoredSite, numbers: Iterator[int], work: UsersWork) -> None:
        self._run = run
        self._site = site
        self._next_numbers = numbers
        finder = PageFinder(run, site)
        # Of a private page, only its place in the kernel is written, if it has one.
        self._private = private_pages(run, finder.pages)
        self._pages = [
            replace(page, title=None) if page.id in self._private else page
            for page in finder.pages
            if page.id not in self._private or page.level is not None
        ]
        self._root = next(page for page in self._pages if page.id == finder.root.id)
        private_urls = self._linked_only_in_private()
        self._urls = [url for url in read_urls(run, site.id) if url.id not in private_urls]
        self._numbers = {page.id: next(numbers) for page in self._pages}
        self._ids = {page_id: f"Page{number}" for page_id, number in self._numbers.items()}
        self._ids |= {url.id: f"Url{next(numbers)}" for url in self._urls}
        self._details = read_details(run, Page, self._numbers, STORED_AS_IS[Page])
        self._reasons = read_reasons(run, site.id)
        self._fragments = read_target_anchors(run, self._pages)
        self._target_ids = {
            (page_id, fragment): f"Anchor{self._numbers[page_id]}_t{number}"
            for page_id, fragments in self._fragments.items()
            for number, fragment in enumerate(fragments)
        }

        self._added_to_links = work.links
        self._added: dict[str, str] = {}
        """By a node's id, the attributes that users have added."""
        self.holder_ids: dict[int, str | None] = {}
        self._place_holders(work)

    def _place_holders(self, work: UsersWork) -> None:
        """What was added to a private page, or to a part of one, is left out with it."""
        private = {page.path for page in self._private.values()}
        ids = {(Page.__name__, it.path): it.id for it in self._pages if it.path not in private}
        ids |= {(Url.__name__, url.url): url.id for url in self._urls}
        for number, holder in enumerate(work.holders):
            if holder.site != self._site.name:
                continue
            if holder.addition is None:
                own = self._ids.get(ids.get((holder.kind or "", holder.name or ""), -1))
                self.holder_ids[number] = own
                self._added[own or ""] = added_attrs(holder.labels, holder.properties)
            elif holder.addition.place.path in private:
                self.holder_ids[number] = None

    def _link_attrs(self, page: StoredPage, link: StoredLink) -> str:
        lone = None if link.target_anchor else link.fragment
        markup = _link_attrs(link.type, link.order, link.region, lone, link.nofollow, link.via)
        added = self._added_to_links.get((self._site.name, page.path, link.order))
        return markup + added_attrs((), added) if added and page.id not in self._private else markup

    def _linked_only_in_private(self) -> set[int]:
        def targets(pages: list[StoredPage]) -> set[int]:
            linked = {it.target_id for _, links in read_links(self._run, pages) for it in links}
            return linked | {it.target_id for _, of in read_loads(self._run, pages) for it in of}

        found = targets(list(self._private.values()))
        return found and found - targets([p for p in self._pages if p.id not in self._private])

    def _public(self, page: StoredPage, links: list[StoredLink]) -> list[StoredLink]:
        if page.id in self._private:
            return [link._replace(text="", href="") for link in links if link.type == "kernel"]
        return [link for link in links if link.target_id in self._ids]

    def write(self, stream: BinaryIO, graph_id: str, dom: bool, progress: Progress) -> None:
        run, pages = self._run, self._pages
        stream.write(self._head(graph_id).encode())
        each = zip(
            read_links(run, pages),
            read_contents(run, pages),
            read_segments(run, pages),
            read_loads(run, pages),
            strict=True,
        )
        with tempfile.TemporaryFile() as rels:  # they follow the nodes, as in the paper
            for done, ((page, stored), (_, whole), (_, cut), (_, loads)) in enumerate(each, 1):
                number, links = self._numbers[page.id], self._public(page, stored)
                content, segments = (
                    (Digest([], []), []) if page.id in self._private else (whole, cut)
                )
                digest, dom_graph = content_of(run, page, content, number, dom=dom)
                parts = [self._open_page(page), self._loads(page, loads), digest]
                parts += [*self._anchor_graph(page, links)]
                parts += [*segment_graph(segments, number), *dom_graph, "</node>\n"]
                stream.write("".join(parts).encode())
                outward = (self._rel(page, link) for link in links if link.type != "inside")
                rels.write("".join(outward).encode())
                progress("Exporting", done, len(pages))
            stream.writelines(map(str.encode, self._url_nodes()))
            stream.writelines(map(str.encode, self._compounds()))
            stream.writelines(map(str.encode, self._rules()))
            rels.seek(0)
            shutil.copyfileobj(rels, stream)
        stream.write(b"</graph>\n")

    def _head(self, graph_id: str) -> str:
        site_id = self._site.id
        return (
            open_graph(graph_id, "site", "Site", hypergraph=True)
            + attr("Title", string(self._root.title or self._site.name))
            + attr("RootID", string(self._ids[self._root.id]))
            + attr("Site", string(self._site.name))
            + attr("Scope", locator(self._site.scope))
            + attr("Kernel", enum(self._site.kernel))
            + attr("Complete", value(self._site.complete))
            + attrs(read_details(self._run, Site, [site_id], STORED_AS_IS[Site])[site_id])
            + "\n"
        )

    def _open_page(self, page: StoredPage) -> str:
        return (
            f'<node id="{self._ids[page.id]}">{type_of("Page")}\n'
            + attr("URI", locator(page.url))
            + attr("Title", string(page.title or ""))
            + attr("Path", string(page.path))
            + _unusual(self._details[page.id], page.url)
            + self._place(page)
            + self._added.get(self._ids[page.id], "")
            + "\n"
        )

    def _loads(self, page: StoredPage, loads: list[StoredLoad]) -> str:
        if page.id in self._private or not loads:
            return ""
        rows = [(self._ids[it.target_id], it.tag, it.href, it.via or "") for it in loads]
        columns = zip(LOADS, zip(*rows, strict=True), strict=True)
        return "".join(attr(name, value(list(column))) for name, column in columns) + "\n"

    def _place(self, page: StoredPage) -> str:
        """What the kernel links do not tell of a page's place."""
        if (row := self._reasons.get(page.id)) is None:
            return ""
        told = {"parent_evidence": row["evidence"], "parent_headings": row["headings"]}
        markup = attrs({name: it for name, it in told.items() if it is not None})
        if row["order"] != row["link"]:
            markup += attr("ParentID", string(self._ids[row["parent"]]))
            markup += attr("SiblingOrder", value(row["order"]))
        return markup

    def _url_nodes(self) -> Iterator[str]:
        details = read_details(self._run, Url, (url.id for url in self._urls), STORED_AS_IS[Url])
        redirects = read_redirects(self._run, self._site.id)
        for url in self._urls:
            content = attr("URI", locator(url.url)) + attr("State", enum(url.state))
            content += _unusual(details[url.id], url.url)
            if target := self._ids.get(redirects.get(url.id, -1)):
                content += attr("RedirectID", string(target))
            yield node(self._ids[url.id], "Url", content + self._added.get(self._ids[url.id], ""))

    def _compounds(self) -> Iterator[str]:
        for compound in read_compounds(self._run, self._site.id):
            if not self._private.keys().isdisjoint([compound.leader_id, *compound.page_ids]):
                continue
            parts = sorted(compound.page_ids, key=self._numbers.__getitem__)
            content = attr("Category", string(compound.category))
            content += attr("LeaderID", string(self._ids[compound.leader_id]))
            content += attr("PartIDs", value([self._ids[part] for part in parts]))
            yield node(f"Compound{next(self._next_numbers)}", "Compound", content)

    def _rules(self) -> Iterator[str]:
        for rule in read_rules(self._run, self._site.id):
            yield node(f"Rule{next(self._next_numbers)}", "Rule", attrs(rule))

    def _anchor_graph(self, page: StoredPage, links: list[StoredLink]) -> Iterator[str]:
        number = self._numbers[page.id]
        yield open_graph(f"EmbeddedGraph{number}", "anchors", "Anchors")
        for link in links:
            content = _source_attrs(link.tag, link.href, link.text)
            yield node(f"Anchor{number}_{link.order}", "Anchor", content)
        for fragment in self._fragments.get(page.id, []):
            content = attr("Role", "<enum>target</enum>") + attr("Fragment", string(fragment))
            yield node(self._target_ids[page.id, fragment], "Anchor", content)
        for link in links:
            if link.type == "inside":
                name = f"{number}_{link.order}"
                end = self._target_anchor(link) or self._ids[page.id]
                kind = "Inside" + _kind(link).removeprefix("Standard")
                yield edge(
                    f"Anchor{name}", end, kind, self._link_attrs(page, link), f"InsideLink{name}"
                )
        yield "</graph>\n"

    def _rel(self, page: StoredPage, link: StoredLink) -> str:
        name = f"{self._numbers[page.id]}_{link.order}"
        anchor = self._target_anchor(link)
        return (
            f'<rel id="HyperLink{name}">{type_of(_kind(link))}{self._link_attrs(page, link)}'
            f'<relend direction="in" target="{self._ids[page.id]}" role="sourcepage"/>'
            f'<relend direction="in" target="Anchor{name}" role="sourceanchor"/>'
            f'<relend direction="out" target="{self._ids[link.target_id]}" role="targetpage"/>'
            f"{relend('out', anchor, 'targetanchor') if anchor else ''}</rel>\n"
        )

    def _target_anchor(self, link: StoredLink) -> str | None:
        return link.target_anchor and self._target_ids[link.target_id, link.target_anchor]


def _unusual(details: Row, url: str) -> str:
    """The properties that a reader would not assume."""
    usual = {"key": _USUAL_KEY(url), "in_sitemap": False}
    return attrs({name: found for name, found in details.items() if found != usual.get(name)})


def _kind(link: StoredLink) -> str:
    return "FrameLink" if link.tag in FRAME_TAGS else "StandardLink"


@lru_cache(_REPEATED)
def _source_attrs(tag: str, href: str, text: str) -> str:
    markup = attr("Role", "<enum>source</enum>") + attr("Tag", string(tag))
    return markup + attr("Href", string(href)) + attr("Text", string(text))


@lru_cache(_REPEATED)
def _link_attrs(
    kind: str,
    order: int,
    region: str | None,
    fragment: str | None,
    nofollow: bool | None,
    via: str | None,
) -> str:
    markup = attr("LinkStructureType", enum(f"{kind}link")) + attr("order", integer(order))
    if region:
        markup += attr("Region", enum(region))
    if fragment is not None:
        markup += attr("Fragment", string(fragment))
    if nofollow:
        markup += attr("Nofollow", value(True))
    if via is not None:
        markup += attr("Via", locator(via))
    return markup
