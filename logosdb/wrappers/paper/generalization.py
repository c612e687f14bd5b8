"""Bounded extraction paths (definitions 1 to 3) and their generalization (figure 2)."""

from collections.abc import Sequence

from logosdb.wrappers.nodes import TEXT, Node
from logosdb_schema.wrapper_rules import ExtractionPath, Level, Vertex


def learn(paths: Sequence[ExtractionPath]) -> ExtractionPath:
    """LEARN."""
    path = paths[0]
    for other in paths[1:]:
        path = gen_path(path, other)
    return path


def gen_path(one: ExtractionPath, other: ExtractionPath) -> ExtractionPath:
    """GEN-PATH: level by level, from the extraction vertices up, as far as both paths go."""
    upward = map(gen_level, reversed(one.levels), reversed(other.levels))
    return ExtractionPath(
        levels=tuple(upward)[::-1], target=one.target if one.target == other.target else "either"
    )


def gen_level(one: Level, other: Level) -> Level:
    """GEN-LEVEL: vertex by vertex, from the centres outward, as far as both levels go."""
    return Level(
        left=tuple(map(gen_vertex, one.left, other.left)),
        centre=gen_vertex(one.centre, other.centre),
        right=tuple(map(gen_vertex, one.right, other.right)),
    )


def gen_vertex(one: Vertex, other: Vertex) -> Vertex:
    """GEN-VERTEX: the intersection of the two labels."""
    return Vertex(
        tag=one.tag if one.tag == other.tag else None,
        first=one.first and other.first,
        last=one.last and other.last,
    )


def bounded_path(node: Node, height: int, left: int, right: int) -> ExtractionPath:
    """The (H, L, R)-bounded extraction path of an example node."""
    levels = [
        Level(
            left=tuple(map(_vertex, beside(centre, -1, left))),
            centre=_vertex(centre),
            right=tuple(map(_vertex, beside(centre, 1, right))),
        )
        for centre in reversed(node.line[: height + 1])
    ]
    return ExtractionPath(levels=tuple(levels), target="text" if node.tag == TEXT else "element")


def beside(node: Node, direction: int, limit: int) -> list[Node]:
    """Up to `limit` sibling elements on one side, the nearest first."""
    found: list[Node] = []
    while len(found) < limit and (sibling := node.next if direction > 0 else node.previous):
        found.append(node := sibling)
    return found


def _vertex(node: Node) -> Vertex:
    tag = None if node.tag == TEXT else node.tag
    return Vertex(tag=tag, first=node.previous is None, last=node.next is None)
