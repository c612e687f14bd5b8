"""Which content goes into which file: the designer's choice among functional equivalents."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from logosdb.sitebuilder.labels import readable
from logosdb.sitebuilder.names import FileNames, preferred_name, safe_path, slug, stem
from logosdb.store.graph.pages import StoredPage
from logosdb.urls import Scope
from logosdb_schema.sitebuilder import Layout

MENU_ID = "logosdb-menu"
ALL_NODES = range(2**62)


class Piece(NamedTuple):
    """A segment that gets a page of its own."""

    label: str
    nodes: range
    """Numbered in document order."""
    fragments: frozenset[str]


class Choice(NamedTuple):
    layout: Layout
    category: str | None = None
    """None where the layout is the site's."""


@dataclass(eq=False, slots=True)
class Document:
    """One HTML file."""

    label: str
    wish: str
    parent: Document | None
    place: int = 0
    """Among its parent's children."""
    file: str = ""
    children: list[Document] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    section_ids: set[str] = field(default_factory=lambda: {MENU_ID})


@dataclass(eq=False, slots=True)
class Part:
    """A stored page's own content, or a piece of it, at its place in a document."""

    page: StoredPage
    label: str
    document: Document
    nodes: range = ALL_NODES
    level: int = 0
    """0 for the part that opens the document, else its depth as a section."""
    id: str | None = None

    def anchor(self, fragment: str) -> str:
        """The `id` in the built file of what the stored page calls `fragment`."""
        name = f"{self.id}--{fragment}" if self.id else fragment
        while name in self.document.section_ids:
            name += "_"
        return name


class Plan:
    """`documents[0]` is the root's. Unreached pages come last, and have no parent."""

    def __init__(
        self,
        pages: Sequence[StoredPage],
        root: StoredPage,
        scope: Scope,
        labels: Mapping[int, str],
        choices: Mapping[int, Choice],
        pieces_of: Callable[[StoredPage], list[Piece]],
    ) -> None:
        self.documents: list[Document] = []
        self.parts: dict[int, Part] = {}
        """By page id, where links to the page lead."""
        self._moved: dict[tuple[int, str], Part] = {}
        self._scope, self._labels, self._choices = scope, labels, choices
        self._hosts: dict[int, Choice] = {}
        """The pages that take in their children, and by which choice."""
        self._groups: dict[tuple[int | None, str | None], list[StoredPage]] = defaultdict(list)
        ordered = list(_in_kernel_order(pages, root))
        for page in ordered[1:]:
            if page.parent_id is not None and choices[page.id].layout == "sections":
                self._groups[page.parent_id, choices[page.id].category].append(page)
        for page in ordered:
            self.parts[page.id] = self._place(page, page is root)
            if choices[page.id].layout == "leader" and self.parts[page.id].level == 0:
                self._split(self.parts[page.id], pieces_of(page))
        self.names = FileNames(document.wish for document in self.documents)
        for document in sorted(self.documents, key=_claim_to_name):
            document.file = self.names.take(document.wish, document.parts[0].page.path)

    def part_with(self, page_id: int, fragment: str | None) -> Part:
        return self._moved.get((page_id, fragment or ""), self.parts[page_id])

    def _place(self, page: StoredPage, is_root: bool) -> Part:
        choice, label = self._choices[page.id], self._labels[page.id]
        above = None if is_root or page.parent_id is None else self.parts.get(page.parent_id)
        host = self._hosts.get(above.page.id) if above else None
        if above and host and choice.category in (None, host.category):
            self._hosts[page.id] = host
            return _add_section(above, page, label)
        # A home page has a bit of every category, and would swallow the site.
        if choice.layout == "sections" and not (is_root and choice.category):
            self._hosts[page.id] = choice
        parent = above.document if above else None
        wish = preferred_name(page, self._scope)
        group = self._groups.get((page.parent_id, choice.category), [])
        if not (above and choice.category and len(group) > 1):
            return self._add_document(page, label, wish, parent, ALL_NODES)
        if page is group[0]:
            opening = self._add_document(page, readable(choice.category), wish, parent, range(0))
        else:
            opening = self.parts[group[0].id].document.parts[0]
        return _add_section(opening, page, label)

    def _add_document(
        self, page: StoredPage, label: str, wish: str, parent: Document | None, nodes: range
    ) -> Part:
        document = Document(label, wish, parent, len(parent.children) if parent else 0)
        if parent:
            parent.children.append(document)
        self.documents.append(document)
        document.parts.append(Part(page, label, document, nodes))
        return document.parts[0]

    def _split(self, leader: Part, pieces: list[Piece]) -> None:
        if not pieces:
            return
        leader.nodes = range(pieces[0].nodes.start)
        *folders, name = stem(leader.document.wish).split("/")
        folders += [name] * (name.lower() != "index")
        for label, nodes, fragments in pieces:
            wish = safe_path([*folders, f"{slug(label)}.html"])
            part = self._add_document(leader.page, label, wish, leader.document, nodes)
            self._moved |= {(leader.page.id, fragment): part for fragment in fragments}


def _add_section(above: Part, page: StoredPage, label: str) -> Part:
    document = above.document
    name = slug(label)
    if name in document.section_ids:
        name = slug(stem(page.path))
    while name in document.section_ids:
        name += f"-{len(document.parts)}"
    document.section_ids.add(name)
    document.parts.append(Part(page, label, document, level=above.level + 1, id=name))
    return document.parts[-1]


def _in_kernel_order(pages: Sequence[StoredPage], root: StoredPage) -> Iterator[StoredPage]:
    yield root
    others = [page for page in pages if page is not root]
    yield from sorted(others, key=lambda page: (page.level is None, page.kernel_pre or 0))


def _claim_to_name(document: Document) -> tuple[bool, bool, bool, str]:
    """The root chooses first, then pages that wish to keep their paths; pieces choose last."""
    first = document.parts[0]
    is_piece = first.nodes.start > 0
    return is_piece, first.page.level != 0, document.wish != first.page.path, first.page.path
