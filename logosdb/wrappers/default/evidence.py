"""How much a set of conditions says about a node, with those that say the same counted once."""

from collections.abc import Iterable

from logosdb.wrappers.default.descriptions import (
    ICON_TESTS,
    LABEL_TESTS,
    NAME_TESTS,
    PLACE_TESTS,
    Description,
)
from logosdb.wrappers.default.samples import Spot
from logosdb.wrappers.matcher import meets
from logosdb.wrappers.nodes import Node
from logosdb_schema.wrapper_rules import Condition

IDENTITY_TESTS = LABEL_TESTS | NAME_TESTS | ICON_TESTS
_ECHO = 0.15


def _family(condition: Condition) -> tuple[str, int]:
    if condition.test in LABEL_TESTS:
        return "label", 0
    if condition.test in NAME_TESTS:
        return "name", condition.level
    if condition.test in PLACE_TESTS:
        return "place", condition.level
    return condition.test.partition("_")[0], condition.level


class Evidence:
    """Sets of a description's conditions are bit masks here, since thousands are compared."""

    def __init__(self, description: Description) -> None:
        self._strengths = description
        ordered = sorted(description, key=lambda condition: -description[condition])
        self._bits = [(1 << place, condition) for place, condition in enumerate(ordered)]
        self.all = (1 << len(ordered)) - 1
        self._levels: list[list[tuple[int, Condition]]] = [
            [(bit, c) for bit, c in self._bits if c.level == level]
            for level in range(max((c.level for c in ordered), default=0) + 1)
        ]
        self._weighted = [(bit, _family(c), description[c]) for bit, c in self._bits]
        self._masks: dict[tuple[Node, int, Node], int] = {}
        self._weights: dict[int, float] = {}

    def mask(self, spot: Spot) -> int:
        """The conditions that the node meets."""
        line, top = spot.node.line, spot.top
        origin = spot.sample.scope.origin(spot.side)
        mask = 0
        for level, node in enumerate(line[: min(len(self._levels), len(line) - len(top.line) + 1)]):
            own = self._masks.get((node, level, top))
            if own is None:
                own = sum([bit for bit, c in self._levels[level] if meets(node, c, origin)])
                self._masks[node, level, top] = own
            mask |= own
        return mask

    def mask_of(self, conditions: Iterable[Condition]) -> int:
        wanted = set(conditions)
        return sum(bit for bit, condition in self._bits if condition in wanted)

    def description(self, mask: int) -> Description:
        return {c: self._strengths[c] for bit, c in self._bits if mask & bit}

    def weight(self, mask: int) -> float:
        if mask not in self._weights:
            seen = set()
            total = 0.0
            for bit, family, strength in self._weighted:
                if mask & bit:
                    total += strength * _ECHO if family in seen else strength
                    seen.add(family)
            self._weights[mask] = total
        return self._weights[mask]

    def fewest(self, kept: int, rivals: Iterable[int]) -> int:
        """The strongest conditions that, with those `kept`, rule out all that can be ruled out."""
        differences = {self.all & ~rival for rival in rivals} - {0}
        chosen = self.all
        for bit, _ in reversed(self._bits):
            rest = chosen & ~bit
            if not bit & kept and all(rest & difference for difference in differences):
                chosen = rest
        return chosen
