"""Writes docs/graph.md: `python -m logosdb_schema.reference`."""

import inspect
from collections.abc import Iterator

from logosdb_schema.base import Declared, Node
from logosdb_schema.graph import NODES, RELATIONSHIPS

_HEAD = """\
# The graph

The labels, relationships and properties that Cypher can use. `make docs` writes this page from
`schema/`. Labels that begin with `Logos`, and properties that are not listed here, are private.
"""


def reference() -> str:
    return "\n".join([_HEAD, *_nodes(), *_relationships()])


def _nodes() -> Iterator[str]:
    yield "## Nodes\n"
    for node in NODES:
        if node.public:
            yield from _section(f"(:{node.__name__})", node)


def _relationships() -> Iterator[str]:
    yield "## Relationships\n"
    for kind in RELATIONSHIPS:
        if all(node.public for node in kind.ends):
            yield from _section(f"({_any(kind.starts)})-[:{kind.name}]->({_any(kind.ends)})", kind)


def _any(nodes: tuple[type[Node], ...]) -> str:
    return ":" + "|".join(node.__name__ for node in nodes)


def _section(pattern: str, model: type[Declared]) -> Iterator[str]:
    yield f"### `{pattern}`\n\n{inspect.getdoc(model)}\n"
    rows = [
        f"| `{name}` | {field.description} |"
        for name, field in model.model_fields.items()
        if not field.exclude
    ]
    if rows:
        yield "\n".join(["| property | meaning |", "| --- | --- |", *rows, ""])


if __name__ == "__main__":
    print(reference(), end="")
