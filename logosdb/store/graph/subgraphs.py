"""DOM subgraphs: storing a page's tree, and reading it back."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from logosdb.dom.tree import Element, Node, Source, Text
from logosdb.progress import Progress, no_progress
from logosdb.store.batches import PAGES, batches
from logosdb.store.bulk import as_columns
from logosdb.store.engine import Engine, Run
from logosdb.store.graph.pages import StoredPage, read_sources
from logosdb.store.store import Store

_NODES_AT_ONCE = 20_000

_JOIN_PAGES = (
    "UNWIND $rows AS r MATCH (a:LogosElement {id: r[0]})"
    " MATCH (p:LogosPage {id: r[1]}) CREATE (p)-[:HAS_DOM {size: r[2]}]->(a) SET p.has_dom = true"
)

_ROOTS = (
    "UNWIND $ids AS id MATCH (p:LogosPage {id: id}) MATCH (p)-[d:HAS_DOM]->(e:LogosElement)"
    " RETURN id, e.id AS root, d.size AS size, e.tag AS tag, e.attributes AS attributes"
)
_CHILDREN = (
    "UNWIND range($first, $last) AS id MATCH (e:LogosElement {id: id})"
    " MATCH (e)-[:HAS_CHILD]->(c) WHERE c:LogosElement OR c:LogosText"
    " RETURN collect([c.id, id, c.tag, c.attributes, c.text]) AS children"
)


@dataclass
class _Rows:
    elements: list[list[Any]] = field(default_factory=list)
    texts: list[list[Any]] = field(default_factory=list)
    children: list[list[int]] = field(default_factory=list)
    siblings: list[list[int]] = field(default_factory=list)
    pages: list[list[int]] = field(default_factory=list)

    def add(self, page: int, nodes: list[Node], ids: Iterator[int]) -> None:
        id_of = dict(zip(nodes, ids, strict=False))
        self.pages.append([id_of[nodes[0]], page, len(nodes)])
        for node in nodes:
            if isinstance(node, Element):
                self._add_element(node, id_of)

    def _add_element(self, element: Element, id_of: dict[Node, int]) -> None:
        own = id_of[element]
        attributes = [f"{name}={value}" for name, value in element.attributes.items()]
        self.elements.append([own, element.tag, element.index, attributes])
        previous = None
        for child in element.children:
            if isinstance(child, Text):
                self.texts.append([own, id_of[child], child.text, child.index])
                continue
            self.children.append([own, id_of[child]])
            if previous is not None:
                self.siblings.append([previous, id_of[child]])
            previous = id_of[child]

    def write(self, engine: Engine, run: Run) -> None:
        elements = as_columns(("id", "tag", "index", "attributes"), self.elements)
        texts = as_columns(("parent", "id", "text", "index"), self.texts)
        parents = {"start": texts.pop("parent"), "end": texts["id"]}
        engine.add_nodes(run, ["LogosElement", "Element"], elements)
        engine.add_nodes(run, ["LogosText", "Text"], texts)
        engine.add_relationships(run, "LogosElement", "HAS_CHILD", "LogosText", parents)
        for name, rows in (("HAS_CHILD", self.children), ("NEXT_SIBLING", self.siblings)):
            pairs = as_columns(("start", "end"), rows)
            engine.add_relationships(run, "LogosElement", name, "LogosElement", pairs)
        run(_JOIN_PAGES, rows=self.pages)


def expand(store: Store, pages: Iterable[StoredPage], progress: Progress = no_progress) -> int:
    """Store the subgraphs that `pages` lack, each whole or not at all. Returns how many.

    The pages must have been read inside `store.writing(site)`.
    """
    lacking = list({page.id: page for page in pages if not page.has_dom}.values())
    sources = ((page.id, source) for page, source in read_sources(store.run, lacking))
    return write_subgraphs(store, sources, len(lacking), progress)


def write_subgraphs(
    store: Store, sources: Iterable[tuple[int, Source]], total: int, progress: Progress
) -> int:
    """For pages that have none, by their ids."""
    trees = ((page, list(source.tree().walk())) for page, source in sources)
    done = 0
    for batch in batches(trees, _NODES_AT_ONCE, lambda tree: len(tree[1])):
        ids = iter(store.new_ids(sum(len(nodes) for _, nodes in batch)))
        rows = _Rows()
        for page, nodes in batch:
            rows.add(page, nodes, ids)
        with store.engine.transaction() as run:
            rows.write(store.engine, run)
        done += len(batch)
        progress("Storing DOM subgraphs", done, total)
    return done


def read_trees(run: Run, pages: Sequence[StoredPage]) -> Iterator[tuple[StoredPage, Element]]:
    """Each page's tree: from its subgraph where it has one, else from its source."""
    for batch in batches(pages, PAGES):
        roots = {row["id"]: row for row in run(_ROOTS, ids=[page.id for page in batch])}
        sources = read_sources(run, [page for page in batch if page.id not in roots])
        for page in batch:
            if root := roots.get(page.id):
                yield page, _read_subgraph(run, **root)
            else:
                yield page, next(sources)[1].tree()


def _read_subgraph(
    run: Run, root: int, size: int, tag: str, attributes: list[str], **_: int
) -> Element:
    elements = {root: _element(tag, attributes)}
    (row,) = run(_CHILDREN, first=root, last=root + size - 1)
    for own, parent, child_tag, child_attributes, text in sorted(row["children"]):
        if child_tag is None:
            elements[parent].append(Text(text))
        else:
            elements[own] = _element(child_tag, child_attributes)
            elements[parent].append(elements[own])
    return elements[root]


def _element(tag: str, attributes: list[str]) -> Element:
    # An attribute's name can begin with `=`, but cannot hold one after that.
    cuts = ((text, text.index("=", 1)) for text in attributes)
    return Element(tag, {text[:cut]: text[cut + 1 :] for text, cut in cuts})


def subgraph_ids(run: Run, page_ids: list[int]) -> list[range]:
    """The ids of each stored subgraph's nodes, in document order."""
    return [range(row["root"], row["root"] + row["size"]) for row in run(_ROOTS, ids=page_ids)]
