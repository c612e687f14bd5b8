"""Collecting the nodes and links of one top-level graph, as they come."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import get_args
from xml.etree.ElementTree import Element

from logosdb.formats.gxl.content_reader import read_content, read_rule, read_segments
from logosdb.formats.gxl.joins import JoinTables, Place, WrittenLink
from logosdb.formats.gxl.parser import GxlError
from logosdb.formats.gxl.users_work import read_added
from logosdb.formats.gxl.values import Attributes, name_of, type_name
from logosdb.skips import Skips
from logosdb.spool import Spool
from logosdb.store.engine import Row
from logosdb.store.graph.details import Reasons
from logosdb.store.users_work.reader import Holder
from logosdb.urls import host_of, is_web, resolve, without_credentials, without_fragment
from logosdb_schema.gxl import LOADS
from logosdb_schema.hypertext import FRAME_TAGS, LINK_TYPES, Page, Region, Url, UrlState

URL_STATES = get_args(UrlState)

_REGIONS = get_args(Region)
_LINK_TAGS = ("a", "area", *FRAME_TAGS, "meta")
_LINK_TYPES = {kind + ending: kind for kind in LINK_TYPES for ending in ("", "link")}
_NO_LETTER = re.compile(r"[\s_-]")


@dataclass(slots=True)
class WrittenNode:
    """A top-level node that has a URI."""

    id: str
    uri: str
    kind: str
    """`page`, `url`, or empty where the file does not say."""
    stored: Row
    state: str | None = None
    redirect: str | None = None
    title: str | None = None
    path: str | None = None
    content: int = 0
    """Its place in the spool."""
    dom_nodes: int = 0
    segments: int | None = None
    reasons: Reasons = Reasons(None, None)  # noqa: RUF009
    loads: int | None = None
    """Its place in the spool."""
    parent: tuple[str, int] | None = None
    """Its id, and the order among its children, where the kernel link does not tell them."""
    added: Holder | None = None


class WrittenGraph:
    def __init__(self, element: Element, spool: Spool, tables: JoinTables, skipped: Skips) -> None:
        self.element = element
        self.spool, self.tables = spool, tables
        self.nodes: list[WrittenNode] = []
        self.compounds: list[Attributes] = []
        self.rules: list[Row] = []
        self.skipped = skipped
        self.other_nodes = 0
        self.other_attributes: Counter[str] = Counter()
        """Of the nodes that have no URI."""
        self.unknown_attributes: set[str] = set()
        """Of pages, other targets, anchors and links."""
        self.links = self.typed_links = 0
        self.faults: list[GxlError] = []
        """The first fault of a link. It matters only if this is a hypertext graph at all."""
        self._attrs: list[Element] = []
        tables.start_graph()

    @property
    def attributes(self) -> Attributes:
        return Attributes(self.element, self._attrs)

    def add(self, part: Element) -> None:
        if part.tag == "attr":
            self._attrs.append(part)
        elif part.tag == "node":
            self._add_node(part)
        elif part.tag in ("rel", "edge"):
            self._add_link(part)

    def _add_node(self, part: Element) -> None:
        attributes, kind, own = Attributes(part), type_name(part), part.get("id", "")
        uri = attributes.text("URI") or attributes.text("URL")
        if uri is None and kind == "compound":
            self.compounds.append(attributes)
        elif uri is None and kind == "rule" and attributes.get("Uses") is not None:
            self.rules.append(read_rule(attributes))
        elif uri is None and kind == "anchor":
            self.tables.add_place(_anchor(part, attributes, None))
        elif uri is None and kind != "url":
            self.skipped.add("node without a URI", own)
            self.other_nodes += 1
            self.other_attributes.update(attributes.names())
            for each in part.iter("node"):
                self.tables.add_place(Place(each.get("id", ""), None))
        else:
            self.unknown_attributes.update(attributes.unknown())
            state = attributes.word("State", (*URL_STATES, "redirect"))
            self.tables.add_place(Place(own or f" {len(self.nodes)}", len(self.nodes)))
            if state or kind == "url":
                node = WrittenNode(own, uri or "", "url", attributes.stored(Url), state)
                node.redirect = attributes.text("RedirectID")
            else:
                node = WrittenNode(own, uri or "", "page" * (kind == "page"), {})
                self._add_page(node, part, attributes)
            if attributes.has("Labels") or attributes.has("Properties"):
                node.added = read_added(attributes)
            self.nodes.append(node)

    def _add_page(self, node: WrittenNode, part: Element, attributes: Attributes) -> None:
        node.stored = attributes.stored(Page)
        node.title = _unwrapped(attributes.text("Title")) or None
        node.path = attributes.text("Path") or None
        names = ("ParentEvidence", "ParentHeadings")
        node.reasons = Reasons(
            *(attributes.typed(it, list[str], "a seq of strings") for it in names)
        )
        if parent := attributes.text("ParentID"):
            node.parent = parent, attributes.typed("SiblingOrder", int, "an int") or 0
        columns = [attributes.typed(name, list[str], "a seq of strings") or [] for name in LOADS]
        if len(set(map(len, columns))) > 1:
            raise attributes.wrong(LOADS[0], f"as long as {', '.join(LOADS[1:])}")
        node.loads = self.spool.put(list(zip(*columns, strict=True))) if columns[0] else None
        dom = None
        for graph in part.findall("graph"):
            if graph.get("role") == "dom":
                dom = graph
            elif graph.get("role") == "segments":
                node.segments = self.spool.put(read_segments(graph))
            else:
                for inner in graph.iter("node"):
                    if inner.get("id"):
                        its = Attributes(inner)
                        self.unknown_attributes.update(its.unknown())
                        self.tables.add_place(_anchor(inner, its, len(self.nodes)))
                for link in (*graph.iter("edge"), *graph.iter("rel")):
                    self._add_link(link)
        content = read_content(attributes, dom)
        node.content, node.dom_nodes = self.spool.put(content), content.dom_nodes

    def _add_link(self, part: Element) -> None:
        self.links += 1
        try:
            attributes = Attributes(part)
            self.unknown_attributes.update(attributes.unknown())
            kind = _link_type(attributes)
            self.typed_links += kind is not None
            rest = (
                attributes.number("order"),
                kind,
                "frame" in type_name(part),
                attributes.word("Region", _REGIONS),
                attributes.text("Fragment"),
                attributes.text("Via"),
                bool(attributes.typed("Nofollow", bool, "a bool")),
                self.spool.put(read_added(attributes).properties)
                if attributes.has("Properties")
                else None,
            )
            for ends in _ends(part):
                self.tables.add_link(WrittenLink._make((name_of(part), *ends, *rest)))
        except GxlError as error:
            self.faults = self.faults or [error]


def _unwrapped(text: str | None) -> str | None:
    """A text that was wrapped and indented to fit the file, on one line."""
    if not text or "\n" not in text:
        return text
    return " ".join(filter(None, (line.strip(" \t") for line in text.split("\n"))))


def _anchor(part: Element, attributes: Attributes, owner: int | None) -> Place:
    return Place(
        part.get("id", ""),
        owner,
        True,
        attributes.word("Tag", _LINK_TAGS),
        attributes.text("Href"),
        _unwrapped(attributes.text("Text")),
        attributes.text("Fragment") or attributes.text("Name"),
    )


def _link_type(attributes: Attributes) -> str | None:
    for name in ("LinkStructureType", "LinkType", "Link-Type"):
        if written := attributes.text(name):
            kind = _LINK_TYPES.get(written) or _LINK_TYPES.get(_NO_LETTER.sub("", written.lower()))
            if kind is None:
                raise attributes.wrong(name, f"one of {', '.join(f'{k}link' for k in LINK_TYPES)}")
            return kind
    return None


def _ends(part: Element) -> list[tuple[str | None, str | None, str | None, str | None]]:
    """For each target, as XLink allows several: source page and anchor, target page and anchor."""
    roles: dict[str, list[str]] = {}
    if part.tag == "edge":
        roles = {
            role: [end] for role, end in (("in", part.get("from")), ("out", part.get("to"))) if end
        }
    for relend in part.findall("relend"):
        role = relend.get("role", "").lower()
        if role not in ("sourcepage", "sourceanchor", "targetpage", "targetanchor"):
            role = relend.get("direction", "")
        if target := relend.get("target"):
            roles.setdefault(role, []).append(target)
    sources, pages = roles.get("sourcepage"), roles.get("targetpage", [])
    starts = roles.get("sourceanchor") or roles.get("in")
    anchors = roles.get("targetanchor") or roles.get("out") or []
    if not ((sources or starts) and (pages or anchors)):
        raise GxlError(
            f"{name_of(part)} lacks a source or a target. An edge needs `from` and `to`, and a rel"
            " needs a relend with a `target` for each of the roles sourcepage and targetpage"
        )
    source, start = sources[0] if sources else None, starts[0] if starts else None
    if len(pages) == len(anchors):
        return [(source, start, page, end) for page, end in zip(pages, anchors, strict=True)]
    if pages:
        return [(source, start, page, None) for page in pages]
    return [(source, start, None, end) for end in anchors]


def settle_uri(node: WrittenNode, base_url: str) -> None:
    if node.state:  # such a URL may be an `href` that cannot be parsed
        return
    url = resolve(node.uri, base_url)
    if url is None or (node.kind == "page" and not is_web(url)):
        raise GxlError(
            f"the URI of the node {node.id[:60]!r} must be an http or https URL: {node.uri[:200]!r}"
        )
    node.uri = without_credentials(without_fragment(url))
    if not is_web(url):
        node.kind = "url"


def settle_kinds(graph: WrittenGraph, root_id: str) -> None:
    """Tell pages from other targets by their links, where the nodes have no types."""
    if all(node.kind == "page" or node.state for node in graph.nodes):
        return
    sources: set[int | None] = set()
    types: dict[int | None, str] = {}
    for link in graph.tables.links():
        sources.add(link.source)
        if link.type and types.get(link.target) in (None, *URL_STATES):
            types[link.target] = link.type
    web = [(number, node) for number, node in enumerate(graph.nodes) if is_web(node.uri)]
    hosts = {host_of(node.uri) for number, node in web if number in sources or node.id == root_id}
    for number, node in web:
        stated = types.get(number)
        if node.kind == "page" or node.state:
            continue
        if not node.kind and (number in sources or node.id == root_id):
            node.kind = "page"
        elif stated in URL_STATES:
            node.kind, node.state = "url", stated
        elif not node.kind:
            is_foreign = hosts and not stated and host_of(node.uri) not in hosts
            node.kind = "url" if is_foreign else "page"
