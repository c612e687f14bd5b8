"""Telling whether two nodes were made by the same piece of a template."""

from logosdb.wrappers.default.names import class_strength, stable_prefix
from logosdb.wrappers.nodes import TEXT, Node

_MOST_NODES = 150


def kinds(node: Node) -> frozenset[str]:
    """The node's classes, without those for a state or a layout, and without serial numbers."""
    stems = (stable_prefix(name) or name for name in node.classes)
    return frozenset(stem for stem in stems if class_strength(stem) > 1)


def same_kind(one: Node, other: Node) -> bool:
    if one.tag != other.tag:
        return False
    if one is other or one.classes == other.classes:
        return True
    mine, theirs = kinds(one), kinds(other)
    return bool(mine & theirs) or not (mine or theirs)


def shape(node: Node) -> frozenset[tuple[str, str, str]]:
    """The kinds of element below the node: each one's tag, its parent's, and a class."""
    found = set()
    for count, below in enumerate(node.walk()):
        if count > _MOST_NODES:
            break
        if below is not node and below.tag != TEXT and below.parent:
            parent = below.parent.tag if below.parent is not node else ""
            found.add((parent, below.tag, ""))
            found.update(("", below.tag, name) for name in kinds(below))
    return frozenset(found)


def overlap(one: frozenset[tuple[str, str, str]], other: frozenset[tuple[str, str, str]]) -> float:
    return 2 * len(one & other) / (len(one) + len(other)) if one or other else 1.0


def path_likeness(one: Node, other: Node) -> float:
    """From 0 to 1: how alike the two are, and their ancestors, of which the nearer count more."""
    shared = total = 0.0
    for level, (mine, theirs) in enumerate(zip(one.line[:8], other.line, strict=False)):
        weight = 0.85**level
        total += weight
        shared += weight * (1 if same_kind(mine, theirs) else 0.4 * (mine.tag == theirs.tag))
    return shared / total * (1 if len(one.line) == len(other.line) else 0.85)


def reaches(top: Node, way: tuple[Node, ...]) -> bool:
    """Whether there is, down from `top`, a line of nodes like `way`, that ends in some text."""
    level = [top]
    for step in way:
        level = [child for node in level for child in node.children if same_kind(child, step)]
    return any(node.text or node.attributes for node in level)
