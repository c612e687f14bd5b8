"""A graph that has been read becomes a site: what the file leaves out is filled in."""

from collections import Counter
from collections.abc import Generator, Iterator, Mapping
from dataclasses import fields
from itertools import groupby
from os.path import commonprefix
from typing import Any
from urllib.parse import unquote

from logosdb.formats.gxl.content_reader import Content
from logosdb.formats.gxl.graphs import WrittenGraph, WrittenNode, settle_kinds, settle_uri
from logosdb.formats.gxl.joins import JoinedLink
from logosdb.formats.gxl.parser import GxlError
from logosdb.formats.gxl.users_work import WrittenWork
from logosdb.store.copies.rows import Address, NewLink, NewLoad, NewPage, NewUrl, Target
from logosdb.store.engine import Row
from logosdb.store.graph.segments import Compound, Segment, SiteContent
from logosdb.store.users_work.reader import Holder
from logosdb.urls import (
    Scope,
    UrlKeys,
    folder_of,
    host_of,
    is_web,
    resolve,
)
from logosdb_schema.hypertext import Page, Site, Url

_ADDRESS = frozenset(each.name for each in fields(Address))
_KERNELS = ("bfs", "logical")


class GxlSite:
    """Pages are named by their places in `nodes`."""

    def __init__(self, graph: WrittenGraph, source: str, base_url: str, keys: UrlKeys) -> None:
        attributes = graph.attributes
        self.source = source
        self.stored = attributes.stored(Site)
        self.rules = graph.rules
        self.kernel = attributes.word("Kernel", _KERNELS)
        self.complete = attributes.typed("Complete", bool, "a bool") is not False
        self.parents: dict[int, tuple[int, int, int | None]] = {}
        """For a page, its parent, its order among its siblings, and that of its kernel link."""
        self.stated_types: Counter[str] = Counter()
        self.lost_links, self.link_count = 0, graph.links
        self.missing_anchors: set[str] = set()
        self._spool, self._keys = graph.spool, keys

        for node in graph.nodes:
            settle_uri(node, base_url)
        root_id = (attributes.text("RootID") or "").strip()
        settle_kinds(graph, root_id)
        self.nodes = [node for node in graph.nodes if node.kind == "page"]
        if not self.nodes:
            raise GxlError("all its nodes with a URI are link targets, and none is a page")
        self.dom_nodes = sum(node.dom_nodes for node in self.nodes)
        places = iter(range(len(self.nodes)))
        self._targets = [next(places) if n.kind == "page" else self._url(n) for n in graph.nodes]
        self._by_id = {node.id: it for node, it in zip(graph.nodes, self._targets, strict=True)}
        self._urls = [
            (url, None if node.redirect is None else self._named(node.redirect, "RedirectID"))
            for node, url in zip(graph.nodes, self._targets, strict=True)
            if isinstance(url, NewUrl)
        ]
        self._links: dict[int, int] = {}
        self._added_to_links: dict[tuple[int, int], int] = {}
        self._added = {node.id: node.added for node in graph.nodes if node.added}
        for owner, links in groupby(graph.tables.links(), lambda link: link.source):
            self._add_links(None if owner is None else self._targets[owner], links)

        for place, node in enumerate(self.nodes):
            if node.parent:
                parent, linked = self._page(node.parent[0], "ParentID"), self.parents.get(place)
                link = linked[2] if linked and linked[0] == parent else None
                self.parents[place] = parent, node.parent[1], link
        self.root = self._page(root_id, "RootID") if root_id else self._top_of_kernel()
        home = self.nodes[self.root or 0].uri
        self.name = (attributes.text("Site") or "") or host_of(home).removesuffix(".localhost")
        self.scope = resolve(attributes.text("Scope") or "") or self._common_folder(home)
        if not is_web(self.scope):
            raise attributes.wrong("Scope", "an http or https URL")
        self.paths = self._paths()
        self.compounds: list[Compound] = []
        for compound in graph.compounds:
            leader = self._page(compound.text("LeaderID") or "", "LeaderID")
            parts = compound.typed("PartIDs", list[str], "a seq of strings") or []
            pages = list(dict.fromkeys([leader, *(self._page(part, "PartIDs") for part in parts)]))
            self.compounds.append(Compound(compound.text("Category") or "", leader, pages))

    def _url(self, node: WrittenNode) -> NewUrl:
        state = node.state or ("outside" if is_web(node.uri) else "nonweb")
        reason = node.stored.get("reason")
        return NewUrl(
            **self._address(node), state=state, reason=reason, size=node.stored.get("size")
        )

    def _address(self, node: WrittenNode) -> Row:
        stated = {name: value for name, value in node.stored.items() if name in _ADDRESS}
        return {"url": node.uri, "key": self._keys(node.uri)} | stated

    def _named(self, node_id: str, attribute: str) -> Target:
        if node_id.strip() not in self._by_id:
            raise GxlError(f"{attribute} is {node_id[:60]!r}, and no node with a URI has that id")
        return self._by_id[node_id.strip()]

    def _page(self, node_id: str, attribute: str) -> int:
        if not isinstance(page := self._named(node_id, attribute), int):
            raise GxlError(f"{attribute} is {node_id[:60]!r}, which is no page")
        return page

    def _add_links(self, page: Target | None, joined: Iterator[JoinedLink]) -> None:
        links: list[NewLink] = []
        for link in joined:
            if link.missing is not None:
                raise GxlError(
                    f"{link.name} names {link.missing[:60]!r}, and no node of its graph has that id"
                )
            if not isinstance(page, int) or link.target is None:
                self.lost_links += 1
                continue
            if link.missing_anchor is not None:
                self.missing_anchors.add(link.missing_anchor)
            target = self._targets[link.target]
            if isinstance(target, NewUrl) and target.state == "redirect":
                raise GxlError(f"{link.name} ends at a redirect. Let it end where that leads")
            if link.type == "kernel" and isinstance(target, int) and target != page:
                self.parents.setdefault(target, (page, len(links), len(links)))
            if link.type:
                self.stated_types[link.type] += 1
            if link.added is not None:
                self._added_to_links[page, len(links)] = link.added
            links.append(self._new_link(link, target))
        if isinstance(page, int):
            self._links[page] = self._spool.put(list(map(tuple, links)))

    def _new_link(self, link: JoinedLink, target: Target) -> NewLink:
        is_anchored = link.anchor is not None and isinstance(target, int)
        fragment, href = link.fragment, link.href
        if is_anchored and not fragment:
            fragment = unquote((href or "").partition("#")[2]) or link.anchor
        if href is None:
            url = self.nodes[target].uri if isinstance(target, int) else target.url
            href = f"{url}#{fragment}" if fragment else url
        tag = link.tag or ("frame" if link.is_frame else "a")
        text, nofollow = link.text or "", bool(link.nofollow)
        return NewLink(
            target, tag, href, text, fragment, is_anchored, link.via, nofollow, link.region
        )

    def _top_of_kernel(self) -> int | None:
        tops = {parent for parent, _, _ in self.parents.values()} - self.parents.keys()
        return min(tops, default=0 if len(self.nodes) == 1 else None)

    def _common_folder(self, home: str) -> str:
        host = Scope(resolve("/", home) or home)
        rests = [rest for node in self.nodes if (rest := host.remainder(node.uri)) is not None]
        return folder_of(host.prefix + commonprefix(rests))  # noqa: RUF071  (then cut at a slash)

    def _paths(self) -> list[str]:
        scope = Scope(self.scope)
        paths: dict[str, WrittenNode] = {}
        urls: dict[str, WrittenNode] = {}
        for node in self.nodes:
            rest = scope.remainder(node.uri)
            path = node.path or (
                node.uri if rest is None or (rest or "/") in paths else rest or "/"
            )
            for name, seen, value in (("URI", urls, node.uri), ("Path", paths, path)):
                if (other := seen.setdefault(value, node)) is not node:
                    raise GxlError(
                        f"the pages {other.id[:60]!r} and {node.id[:60]!r} have the same {name},"
                        f" {value[:200]!r}. Make them one node"
                    )
        return list(paths)

    def holder(self, node_id: str) -> Holder | None:
        """The page or other target with that id, and what a user has added to it."""
        if (target := self._by_id.get(node_id)) is None:
            return None
        kind, name = (Page, self.paths[target]) if isinstance(target, int) else (Url, target.url)
        added = self._added.get(node_id, Holder())
        return Holder(added.labels, added.properties, self.name, kind.__name__, name)

    def add_work_to(self, work: WrittenWork) -> None:
        for node_id in self._added:
            # Graphs that were joined by hand may have the same ids.
            own = f"{self.name} {node_id}" if node_id in work.holders else node_id
            work.holders[own] = self.holder(node_id) or Holder()
        for (page, order), place in self._added_to_links.items():
            work.links[self.name, self.paths[page], order] = self._spool.get(place)

    def forget_kernel(self) -> None:
        """With all that follows from it."""
        self.parents, self.compounds = {}, []
        self.stated_types.clear()

    def page(self, place: int) -> NewPage:
        node = self.nodes[place]
        content: Content = self._spool.get(node.content)
        return NewPage(
            **self._address(node),
            path=self.paths[place],
            title=node.title,
            data=content.data,
            encoding=content.encoding,
            is_xml=False,
        )

    def page_named(self, name: str) -> int | None:
        url = resolve(name, self.scope)
        pages = enumerate(zip(self.nodes, self.paths, strict=True))
        return next((at for at, (node, path) in pages if name == path or url == node.uri), None)

    def kernel_of(self, ids: list[int], root: int) -> dict[int, tuple[int, int, int | None]]:
        """`parents`, for pages that were stored under these ids."""
        return {
            ids[child]: (ids[parent], order, link)
            for child, (parent, order, link) in self.parents.items()
            if child != root
        }

    def retyped_links(self, name: str, stored: Mapping[Any, int]) -> Iterator[str]:
        """A warning, where the stored links' types are not those of the file."""
        if changed := sum(max(0, n - stored[kind]) for kind, n in self.stated_types.items()):
            yield (
                f"At least {changed:,} link(s) of {name!r} have another type than the file"
                " gives them, since a link's type follows from the kernel."
            )

    def links(self) -> Generator[list[NewLink], None, None]:
        for page in range(len(self.nodes)):
            links = self._spool.get(self._links[page]) if page in self._links else []
            yield list(map(NewLink._make, links))

    def loads(self) -> Iterator[list[NewLoad]]:
        for node in self.nodes:
            rows = [] if node.loads is None else self._spool.get(node.loads)
            named = ((self._named(key, "LoadIDs"), rest) for key, *rest in rows)
            urls = {url: rest for url, rest in named if isinstance(url, NewUrl)}
            yield [NewLoad(url, tag, href, via or None) for url, (tag, href, via) in urls.items()]

    def other_urls(self) -> list[tuple[NewUrl, Target | None]]:
        return self._urls

    def computed(self) -> list[Row]:
        """For each page, the properties that later commands gave it."""
        return [{k: v for k, v in n.stored.items() if k not in _ADDRESS} for n in self.nodes]

    def content(self, ids: list[int]) -> SiteContent:
        """Segments and compounds, for pages that were stored under these ids."""
        segments: dict[int, list[Segment]] = {
            page_id: self._spool.get(node.segments)
            for page_id, node in zip(ids, self.nodes, strict=True)
            if node.segments is not None
        }
        compounds = [
            Compound(each.category, ids[each.leader_id], [ids[page] for page in each.page_ids])
            for each in self.compounds
        ]
        return SiteContent(segments, compounds=compounds)
