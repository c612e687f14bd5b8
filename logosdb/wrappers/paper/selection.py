"""The nodes that an extraction path selects."""

from logosdb.wrappers.nodes import TEXT, Node
from logosdb.wrappers.paper.generalization import beside
from logosdb_schema.wrapper_rules import ExtractionPath, Level, Vertex


def select(path: ExtractionPath, root: Node) -> list[Node]:
    """In document order."""
    tag = TEXT if path.target == "text" else path.levels[-1].centre.tag
    candidates = root.by_tag.get(tag, []) if tag else root.walk()
    return [node for node in candidates if _matches(path, node)]


def _matches(path: ExtractionPath, node: Node) -> bool:
    if (path.target == "element" and node.tag == TEXT) or len(node.line) < len(path.levels):
        return False
    return all(map(_fits_level, reversed(path.levels), node.line))


def _fits_level(level: Level, node: Node) -> bool:
    if not _fits(level.centre, node):
        return False
    for direction, vertices in ((-1, level.left), (1, level.right)):
        siblings = beside(node, direction, len(vertices))
        if len(siblings) < len(vertices) or not all(map(_fits, vertices, siblings)):
            return False
    return True


def _fits(vertex: Vertex, node: Node) -> bool:
    return (
        vertex.tag in (None, node.tag)
        and not (vertex.first and node.previous)
        and not (vertex.last and node.next)
    )
