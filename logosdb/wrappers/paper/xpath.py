"""From an extraction path to XPath 1.0 (figure 5)."""

from collections.abc import Sequence

from logosdb.wrappers.literals import has_tag
from logosdb_schema.wrapper_rules import ExtractionPath, Level, Vertex

_LEFTWARD = "preceding-sibling::*[1]"
_RIGHTWARD = "following-sibling::*[1]"
_NODE_TESTS = {"text": "text()", "either": "node()[self::* or self::text()]"}


def path_to_xpath(path: ExtractionPath) -> str:
    """PATH-TO-XPATH."""
    steps = [_element_level(level) for level in path.levels]
    if path.target != "element":
        steps[-1] = _text_level(path.levels[-1], _NODE_TESTS[path.target])
    return "/" + "".join(steps)


def cond(vertex: Vertex) -> str:
    """COND."""
    return (
        (f"[{has_tag(vertex.tag)}]" if vertex.tag else "")
        + ("[not(preceding-sibling::*)]" if vertex.first else "")
        + ("[not(following-sibling::*)]" if vertex.last else "")
    )


def _element_level(level: Level) -> str:
    """Enter at the rightmost vertex, walk left to the centre, and test what lies left of that."""
    rightmost, *inward = [*reversed(level.right), level.centre]
    steps = "".join(f"/{_LEFTWARD}{cond(vertex)}" for vertex in inward)
    return f"/*{cond(rightmost)}{steps}{_side(_LEFTWARD, level.left)}"


def _text_level(level: Level, node_test: str) -> str:
    """A walk over elements cannot end on a text, so both sides are tested from the centre."""
    sides = _side(_LEFTWARD, level.left) + _side(_RIGHTWARD, level.right)
    return f"/{node_test}{cond(level.centre)}{sides}"


def _side(step: str, vertices: Sequence[Vertex]) -> str:
    return "[" + "/".join(step + cond(vertex) for vertex in vertices) + "]" if vertices else ""
