"""The paper's method, from examples to an extraction path for each field."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from logosdb.errors import WrapperError
from logosdb.wrappers.examples import Example, field_names, is_many_valued
from logosdb.wrappers.nodes import Node
from logosdb.wrappers.occurrences import PageIndex
from logosdb.wrappers.paper.generalization import bounded_path, learn
from logosdb.wrappers.values import PLAIN
from logosdb_schema.wrapper_rules import MAX_LEVEL, FieldRules, Reading


class Bounds(NamedTuple):
    """H, L and R. The defaults are those of the paper's experiment."""

    height: int = 5
    left: int = 3
    right: int = 3

    def check(self) -> None:
        if not all(0 <= bound <= MAX_LEVEL for bound in self):
            raise WrapperError(f"Each of H, L and R must be from 0 to {MAX_LEVEL}.")


def learn_paths(
    examples: Sequence[Example], indexes: Mapping[str, PageIndex], bounds: Bounds
) -> list[FieldRules]:
    fields = []
    for name in field_names(examples):
        paths = [
            bounded_path(_node(indexes[example.page], example, value), *bounds)
            for example in examples
            for value in example.values.get(name, ())
        ]
        path = learn(paths) if paths else None
        fields.append(FieldRules(name=name, many=is_many_valued(name, examples), path=path))
    return fields


def _node(index: PageIndex, example: Example, value: str) -> Node:
    """The deepest node with exactly this text; the first, if there are several."""
    for occurrence in index.whole(value):
        if occurrence.reading in (PLAIN, Reading()):
            return occurrence.node
    raise WrapperError(
        f"On {example.page}, {value!r} is an attribute or a part of a text, and the paper's method"
        " extracts whole nodes. Give a node's whole text, or leave out --method paper."
    )
