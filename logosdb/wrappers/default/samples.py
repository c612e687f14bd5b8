"""What a field is learned from: pages or records, and the nodes that hold the field in them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from logosdb.wrappers.default.descriptions import Description, describe
from logosdb.wrappers.matcher import Matcher, Scope, meets
from logosdb.wrappers.nodes import TEXT, Node
from logosdb.wrappers.pages import Page
from logosdb.wrappers.values import read
from logosdb_schema.wrapper_rules import Condition, Reading, Rule, Side


@dataclass(eq=False)
class Sample:
    """A page or a record. `values` is None unless an example says what the field is there."""

    page: Page
    scope: Scope
    values: Sequence[str] | None = None
    data: frozenset[str] = frozenset()
    """The values of all the example's fields."""


class Form(NamedTuple):
    """All of a rule but its conditions."""

    target: Literal["element", "text"]
    side: Side
    reading: Reading
    every: bool = False
    siblings: int = 1
    visible: bool = False

    def rule(self, conditions: Iterable[Condition]) -> Rule:
        return Rule.model_construct(
            target=self.target,
            conditions=tuple(sorted(conditions)),
            side=self.side,
            siblings=self.siblings if self.every else 1,
            every=self.every,
            visible=self.visible,
            reading=self.reading,
        )

    def matcher(self, conditions: Iterable[Condition]) -> Matcher:
        return Matcher(self.rule(conditions))


class Spot(NamedTuple):
    """A node, as seen from a sample."""

    sample: Sample
    node: Node
    side: Side

    @property
    def top(self) -> Node:
        root = self.sample.scope.root
        if self.side == "above":
            return root.line[-1]
        return self.node.line[len(self.node.line) - len(root.line)]

    @property
    def way(self) -> tuple[Node, ...]:
        """The node and its ancestors, as far as the top."""
        return self.node.line[: len(self.node.line) - len(self.top.line) + 1]

    @property
    def target(self) -> Literal["element", "text"]:
        return "text" if self.node.tag == TEXT else "element"

    def describe(self) -> Description:
        return describe(self.node, self.top, self.sample.scope.origin(self.side))

    def read(self, reading: Reading) -> list[str]:
        return read(self.node, reading, self.sample.page)

    def held(self, conditions: Description) -> Description:
        """Those of the conditions that the node meets."""
        line, origin = self.node.line, self.sample.scope.origin(self.side)
        height = len(line) - len(self.top.line)
        return {
            condition: strength
            for condition, strength in conditions.items()
            if condition.level <= height and meets(line[condition.level], condition, origin)
        }


def spots(matcher: Matcher, sample: Sample) -> Iterator[Spot]:
    return (Spot(sample, node, matcher.rule.side) for node in matcher.matches(sample.scope))
