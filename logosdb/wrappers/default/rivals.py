"""Rivals: the nodes that the examples passed over, although they are much like the pattern."""

from collections.abc import Sequence

from logosdb.wrappers.default.candidates import Candidates
from logosdb.wrappers.default.descriptions import CONTENT_TESTS, Description, labels, names
from logosdb.wrappers.default.evidence import IDENTITY_TESTS, Evidence
from logosdb.wrappers.default.patterns import Pattern
from logosdb.wrappers.default.samples import Sample, Spot
from logosdb.wrappers.nodes import TEXT, lazy
from logosdb.wrappers.occurrences import fold
from logosdb_schema.wrapper_rules import Condition

_NEAREST = 24


class Rivals:
    """A rival is known by its mask: the pattern's conditions that it meets."""

    def __init__(
        self,
        pattern: Pattern,
        examples: Sequence[Sample],
        candidates: Candidates,
        evidence: Evidence,
    ) -> None:
        self._pattern = pattern
        self._evidence = evidence
        self.spots: dict[Spot, int] = {}
        for sample in examples:
            if sample in pattern.samples() or not sample.values:
                self.spots |= self._nearest(sample, candidates.within(sample))
        self.stranger = self._stranger()
        self.masks = {self.stranger, *self.spots.values()}

    @lazy
    def spelled_alike(self) -> set[int]:
        alike = (mask for spot, mask in self.spots.items() if self._pattern.is_spelled_so(spot))
        return {self.stranger, *alike}

    @lazy
    def names(self) -> Description:
        """The names and labels that the nearest rivals have, and no example."""
        found: Description = {}
        for spot in sorted(self.spots, key=lambda s: -self._evidence.weight(self.spots[s]))[
            :_NEAREST
        ]:
            found.update(_identity(spot))
        for member in self._pattern.members:
            for condition in member.spot.held(found):
                del found[condition]
        return found

    def _nearest(self, sample: Sample, candidates: list[Spot]) -> dict[Spot, int]:
        wanted = {fold(value) for value in sample.values or ()}
        masks = {spot: self._evidence.mask(spot) for spot in candidates}
        return {
            spot: masks[spot]
            for spot in sorted(masks, key=lambda spot: -masks[spot].bit_count())[:_NEAREST]
            if masks[spot] != self._evidence.all
            and wanted.isdisjoint(map(fold, spot.read(self._pattern.form.reading)))
        }

    def _stranger(self) -> int:
        """An imagined rival: in the same place, but with another name, label and content."""
        conditions = self._pattern.conditions
        naming = [c for c in conditions if c.test in IDENTITY_TESTS and conditions[c] >= 1.6]
        if not naming:
            return 0
        lowest = min(condition.level for condition in naming)
        own = [
            c
            for c in conditions
            if c.test in CONTENT_TESTS or (c.test in IDENTITY_TESTS and c.level <= lowest)
        ]
        return self._evidence.all & ~self._evidence.mask_of(own)


def denials(spot: Spot) -> Description:
    """What a rule may say that a node is not, so as to pass over this one."""
    own = {
        condition: strength
        for condition, strength in _identity(spot).items()
        if condition.test != "opens" and (strength > 2 or condition.test != "after")
    }
    own |= {Condition(0, "child", c.tag): 1.5 for c in spot.node.children if c.tag != TEXT}
    return {c._replace(negated=True): strength / 3 for c, strength in own.items()}


def _identity(spot: Spot) -> Description:
    """The names and labels of a node and its parent."""
    return {
        condition: strength
        for level, node in enumerate(spot.way[:2])
        for condition, strength in (*names(node, level), *labels(node, level))
        if condition.test in ("class", "attribute", "after", "opens") and strength >= 1.4
    }
