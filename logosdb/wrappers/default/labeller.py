"""Finding a pattern's nodes in unlabelled pages and records, so that rules can be fitted to all.

A node that meets all the pattern's conditions is taken at once. Another is taken if it is nearer to
the examples than to each rival: it must keep a fair share of whatever tells the examples from that
rival. Each one taken generalizes the pattern.
"""

from collections.abc import Sequence

from logosdb.wrappers.default.candidates import Candidates
from logosdb.wrappers.default.descriptions import NAME_TESTS
from logosdb.wrappers.default.evidence import Evidence
from logosdb.wrappers.default.patterns import Pattern
from logosdb.wrappers.default.rivals import Rivals
from logosdb.wrappers.default.samples import Sample, Spot, spots
from logosdb.wrappers.default.shapes import kinds, same_kind
from logosdb.wrappers.nodes import TEXT, lazy

_LEAST_MARGIN = 0.3
_LEAST_SHARE = 0.4
_CLEAR_LEAD = 1.2
_WEIGHT_OF_SPELLING = 1.5
_SHORTLIST = 12
_FINALISTS = 4

Found = tuple[float, list[Spot]]
"""Nodes with a confidence: the share of the evidence that they have, and 0.3 for their spelling."""


def _slot(spot: Spot) -> tuple[object, ...]:
    """On each level of the record: the kinds of the node and its siblings, and which it is."""
    levels = []
    for node in spot.way[:-1]:
        row = [each for each in node.line[1].children if each.tag != TEXT or each.text.strip()]
        levels.append(
            (tuple((each.tag, kinds(each)) for each in row), node in row and row.index(node))
        )
    return tuple(levels)


class Labeller:
    def __init__(self, pattern: Pattern, examples: Sequence[Sample]) -> None:
        self.pattern = pattern
        self.examples = examples
        self._form = pattern.form
        self._evidence = Evidence(pattern.conditions)
        self._shared = self._evidence.all
        self._strict = self._form.matcher(pattern.conditions)
        self._found: dict[Sample, Found] = {}
        self._missed_with: dict[Sample, int] = {}

    def label(self, samples: Sequence[Sample]) -> dict[Sample, Found]:
        """The nodes in each sample that has any."""
        # The second round sees what the first has shown to be accidents of the examples.
        for sample in [*samples, *samples]:
            if sample not in self._found and self._missed_with.get(sample) != self._shared:
                if found := self._exact(sample) or self._nearest(sample):
                    self._found[sample] = self._confidence(found[0]), found
                else:
                    self._missed_with[sample] = self._shared
        return {sample: self._found[sample] for sample in samples if sample in self._found}

    @lazy
    def _candidates(self) -> Candidates:
        return Candidates(self.pattern)

    @lazy
    def _rivals(self) -> Rivals:
        return Rivals(self.pattern, self.examples, self._candidates, self._evidence)

    def _exact(self, sample: Sample) -> list[Spot]:
        """The nodes that meet all the shared conditions, unless there is more to weigh."""
        found = [spot for spot in spots(self._strict, sample) if self.pattern.values(spot)]
        if self._form.every or not found:
            return found
        is_odd = self.pattern.spellings and not self.pattern.is_spelled_so(found[0])
        is_first_of_equals = len(found) == 1 or self._shared == self._evidence.all
        return found[:1] if is_first_of_equals and not is_odd else []

    def _nearest(self, sample: Sample) -> list[Spot]:
        evidence = self._evidence
        masks = {spot: evidence.mask(spot) for spot in self._candidates.within(sample)}
        weights = {spot: evidence.weight(mask) for spot, mask in masks.items()}
        ranked = sorted(masks, key=lambda spot: -weights[spot])[:_SHORTLIST]
        ranked.sort(key=lambda s: -weights[s] - _WEIGHT_OF_SPELLING * self.pattern.is_spelled_so(s))
        accepted = [spot for spot in ranked[:_FINALISTS] if self._accepts(spot, masks[spot])]
        if not accepted:
            return self._only_one(ranked) or self._in_the_same_slot(list(masks))
        best = accepted[0]
        close = [spot for spot in accepted if weights[spot] > weights[best] - _CLEAR_LEAD]
        if not self._form.every and self._is_a_toss_up(close, masks[best]):
            return []
        kept = self._shared & masks[best]
        if kept != self._shared and self._least_margin(kept) >= _LEAST_MARGIN:
            self._shared = kept
            self._strict = self._form.matcher(evidence.description(kept))
        return (
            [spot for spot in masks if masks[spot] & kept == kept] if self._form.every else [best]
        )

    def _accepts(self, spot: Spot, mask: int) -> bool:
        evidence, values = self._evidence, self.pattern.values(spot)
        least = _LEAST_SHARE * evidence.weight(self._shared)
        if not values or evidence.weight(mask & self._shared) < least:
            return False
        if not self._shared & ~mask:
            return True
        if any(name.value == values[0] for name in self._rivals.names if name.test == "after"):
            return False
        lengths = [len(member.occurrence.value) for member in self.pattern.members]
        doubt = 0.15 * (not min(lengths) / 5 <= len(values[0]) <= 4 * max(lengths) + 20)
        against = max(spot.held(self._rivals.names).values(), default=0) / 2
        margin = self._least_margin(mask, against, self.pattern.is_spelled_so(spot))
        return margin >= _LEAST_MARGIN + doubt

    def _least_margin(self, mask: int, against: float = 0, is_spelled_so: bool = False) -> float:
        """The least share that a node keeps of what tells the examples from a rival."""
        margins, weight = [1.0], self._evidence.weight
        for rival in self._rivals.masks:
            telling = self._shared & ~rival
            if telling & ~mask:
                bonus = _WEIGHT_OF_SPELLING * (
                    is_spelled_so and rival not in self._rivals.spelled_alike
                )
                margins.append(
                    (weight(telling & mask) + bonus - against) / (weight(telling) + bonus)
                )
        return min(margins)

    def _is_a_toss_up(self, close: list[Spot], mask: int) -> bool:
        """Whether two values, such as an old and a new price, both lack the examples' name."""
        lost = self._evidence.description(self._shared & ~mask)
        is_renamed = any(c.test in NAME_TESTS and strength > 2 for c, strength in lost.items())
        return is_renamed and len({tuple(self.pattern.values(spot)) for spot in close}) > 1

    def _only_one(self, candidates: list[Spot]) -> list[Spot]:
        """The one node with the pattern's tag, as in the examples, though it stands otherwise.

        That is a page's main heading, or in a record, a node that lacks some of its wrappers.
        """
        model = self.pattern.members[0].spot
        tag = model.node.tag
        own = [spot for spot in candidates if spot.node.tag == tag and self.pattern.values(spot)]
        if len(own) != 1 or tag == TEXT or any(s.node.tag == tag for s in self._rivals.spots):
            return []
        if not model.sample.scope.root.parent:
            return own if tag == "h1" else []
        way, usual = own[0].way[:-1], model.way[:-1]
        is_shortcut = 0 < len(way) < len(usual) and same_kind(way[0], usual[0])
        is_known = all(any(same_kind(node, other) for other in usual) for node in way)
        return own if is_shortcut and is_known else []

    def _in_the_same_slot(self, candidates: list[Spot]) -> list[Spot]:
        """In a record built just like an example, the node in its place, whatever its words are."""
        names = {c: strength for c, strength in self.pattern.conditions.items() if strength > 2}
        return [
            spot
            for spot in (candidates if self._slots else ())
            if _slot(spot) in self._slots
            and self.pattern.values(spot)
            and spot.held(names) == names
        ][:1]

    @lazy
    def _slots(self) -> set[tuple[object, ...]]:
        """Those of the examples, unless one that lacks the field has something there."""
        model = self.pattern.members[0].spot
        if self._form.every or model.side != "inside" or not model.sample.scope.root.parent:
            return set()
        passed_over = {_slot(spot)[:1] for spot in self._rivals.spots if not spot.sample.values}
        slots = (_slot(member.spot) for member in self.pattern.members)
        return {slot for slot in slots if slot[:1] not in passed_over}

    def _confidence(self, spot: Spot) -> float:
        evidence = self._evidence
        share = evidence.weight(evidence.mask(spot)) / (evidence.weight(evidence.all) or 1)
        return share + 0.3 * self.pattern.is_spelled_so(spot)
