"""From an extraction path to Cypher over the stored DOM subgraphs."""

from collections.abc import Iterator, Sequence

from logosdb.dom.limits import MAX_NESTING
from logosdb_schema.wrapper_rules import ExtractionPath, Level, Vertex

_ARROWS = {"left": "<-[:NEXT_SIBLING]-", "right": "-[:NEXT_SIBLING]->"}


def string(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def path_to_cypher(path: ExtractionPath, field: str) -> str:
    """A row for each selected node. `position` lists the `index` of each step down from `html`."""
    targets = ("element", "text") if path.target == "either" else (path.target,)
    return "\nUNION ALL\n".join("\n".join(_query(path, target, field)) for target in targets)


def _query(path: ExtractionPath, target: str, field: str) -> Iterator[str]:
    """The match starts at the extraction vertex, `c0`, and climbs: `c1` is its parent."""
    lowest, *above = reversed(path.levels)
    if target == "text":
        yield "MATCH (c0:Text)<-[:HAS_CHILD]-(c1:Element)"
        yield from _where(_tag(above[0].centre, "c1") if above else [])
        yield from _text_side("left", lowest.left, lowest.centre.first)
        yield from _text_side("right", lowest.right, lowest.centre.last)
    else:
        yield "MATCH (c0:Element)"
        yield from _element_level(lowest, 0)
    for height, level in enumerate(above, 1):
        yield f"MATCH (c{height - 1})<-[:HAS_CHILD]-(c{height}:Element)"
        yield from _element_level(level, height)
    yield f"MATCH way = (c0)<-[:HAS_CHILD*0..{MAX_NESTING}]-(root:Element)"
    yield "MATCH (root)<-[:HAS_DOM]-(page:Page)"
    yield (
        f"RETURN page.site AS site, page.url AS page, {string(field)} AS field,"
        " tail(reverse([step IN nodes(way) | step.index])) AS position,"
        + (" null AS tag, c0.text AS text" if target == "text" else " c0.tag AS tag, null AS text")
    )


def _element_level(level: Level, height: int) -> Iterator[str]:
    centre = f"c{height}"
    yield from _where(_label(level.centre, centre))
    yield from _chain("left", level.left, centre, f"left{height}_")
    yield from _chain("right", level.right, centre, f"right{height}_")


def _chain(side: str, vertices: Sequence[Vertex], start: str, prefix: str) -> Iterator[str]:
    for number, vertex in enumerate(vertices, 1):
        yield f"MATCH ({start}){_ARROWS[side]}({prefix}{number}:Element)"
        start = f"{prefix}{number}"
        yield from _where(_label(vertex, start))


def _text_side(side: str, vertices: Sequence[Vertex], at_edge: bool) -> Iterator[str]:
    """A text has no NEXT_SIBLING, so its nearest element on a side is found by `index`."""
    if not vertices and not at_edge:
        return
    comparison, nearest = ("<", "max") if side == "left" else (">", "min")
    yield "OPTIONAL MATCH (c1)-[:HAS_CHILD]->(other:Element)"
    yield f"WHERE other.index {comparison} c0.index"
    yield f"WITH c0, c1, {nearest}(other.index) AS nearest"
    if at_edge:
        yield "WHERE nearest IS NULL"
    if vertices:
        yield f"MATCH (c1)-[:HAS_CHILD]->({side}:Element)"
        yield from _where([f"{side}.index = nearest", *_label(vertices[0], side)])
        yield from _chain(side, vertices[1:], side, f"{side}0_")


def _tag(vertex: Vertex, name: str) -> list[str]:
    return [f"{name}.tag = {string(vertex.tag)}"] if vertex.tag else []


def _label(vertex: Vertex, name: str) -> list[str]:
    edges = [side for side, is_set in (("left", vertex.first), ("right", vertex.last)) if is_set]
    return _tag(vertex, name) + [f"NOT EXISTS {{ ({name}){_ARROWS[side]}() }}" for side in edges]


def _where(tests: list[str]) -> Iterator[str]:
    if tests:
        yield "WHERE " + " AND ".join(tests)
