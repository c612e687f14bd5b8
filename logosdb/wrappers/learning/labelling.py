"""Finding a pattern's nodes in unlabelled pages and records, so that rules can be fitted to all.

A node that meets all the pattern's conditions is taken at once. Another is taken if it is nearer to
the examples than to each node that the examples passed over: it must keep a fair share of whatever
tells the examples from that node. Each one taken generalizes the pattern.
"""

from collections.abc import Sequence
from itertools import islice

from logosdb.wrappers.learning.cutting import shared_start
from logosdb.wrappers.learning.describing import (
    CONTENT_TESTS,
    LABEL_TESTS,
    NAME_TESTS,
    Description,
    labels,
    names,
)
from logosdb.wrappers.learning.evidence import IDENTITY_TESTS, Evidence
from logosdb.wrappers.learning.patterns import Pattern, spelling_of
from logosdb.wrappers.learning.samples import Sample, Spot, spots
from logosdb.wrappers.learning.shapes import same_kind
from logosdb.wrappers.matching import Matcher
from logosdb.wrappers.nodes import TEXT, lazy
from logosdb.wrappers.occurrences import fold
from logosdb_schema.wrapper_rules import Condition

_LEAST_MARGIN = 0.3
_LEAST_SHARE = 0.4
_NEAREST_RIVALS = 12
_HINTS = 3
_MOST_CANDIDATES = 150
_MOST_SIBLINGS = 20
_CLEAR_LEAD = 1.2
_SPELLING = 1.5


class Labeller:
    def __init__(self, pattern: Pattern, examples: Sequence[Sample]) -> None:
        self.pattern = pattern
        self.examples = examples
        self._form = pattern.form
        self._wide = pattern.form._replace(every=True, siblings=_MOST_SIBLINGS)
        self._evidence = Evidence(pattern.conditions)
        self._shared = self._evidence.all
        self._strict = self._form.matcher(pattern.conditions)
        self._found: dict[Sample, tuple[float, list[Spot]]] = {}
        self._missed_with: dict[Sample, int] = {}

    def label(self, samples: Sequence[Sample]) -> dict[Sample, tuple[float, list[Spot]]]:
        """The nodes in each sample that has any, with a confidence from 0 to 1."""
        # The second round sees what the first has shown to be accidents of the examples.
        for sample in [*samples, *samples]:
            if sample not in self._found and self._missed_with.get(sample) != self._shared:
                if found := self._label(sample):
                    self._found[sample] = found
                else:
                    self._missed_with[sample] = self._shared
        return {sample: self._found[sample] for sample in samples if sample in self._found}

    def _label(self, sample: Sample) -> tuple[float, list[Spot]] | None:
        evidence = self._evidence
        exact = [spot for spot in spots(self._strict, sample) if self._values(spot)]
        if (
            exact
            and self.pattern.spellings
            and not self._is_spelled_alike(exact[0])
            and not self._form.every
        ):
            exact = []
        if exact and (self._form.every or len(exact) == 1 or self._shared == evidence.all):
            return self._confidence(exact[0]), exact if self._form.every else exact[:1]
        masks = {spot: evidence.mask(spot) for spot in exact or self._candidates(sample)}
        ranked = sorted(masks, key=lambda spot: -evidence.weight(masks[spot]))[:_NEAREST_RIVALS]
        ranked.sort(
            key=lambda s: -evidence.weight(masks[s]) - _SPELLING * self._is_spelled_alike(s)
        )
        best = next((spot for spot in ranked[:4] if self._accepts(spot, masks[spot])), None)
        if best is None:
            only = self._only_one(ranked)
            return (self._confidence(only), [only]) if only else None
        if not self._form.every and self._is_a_toss_up(best, ranked[:4], masks):
            return None
        kept = self._shared & masks[best]
        if all(self._margin(kept, rival) >= _LEAST_MARGIN for rival in self._rivals):
            self._shared = kept
            self._strict = self._form.matcher(evidence.description(kept))
        peers = [spot for spot in masks if masks[spot] & kept == kept]
        return self._confidence(best), peers if self._form.every else [best]

    def _only_one(self, candidates: list[Spot]) -> Spot | None:
        """A record's one node with the pattern's tag, as in the examples, but in fewer wrappers."""
        model = self.pattern.members[0].spot
        own = [spot for spot in candidates if spot.node.tag == model.node.tag]
        if len(own) != 1 or any(spot.node.tag == model.node.tag for _, spot in self._passed_over):
            return None
        way, usual = (
            spot.node.line[: len(spot.node.line) - len(spot.top.line)] for spot in (own[0], model)
        )
        is_shortcut = 0 < len(way) < len(usual) and same_kind(way[0], usual[0])
        known = all(any(same_kind(node, other) for other in usual) for node in way)
        is_record = model.sample.scope.root.parent and model.node.tag != TEXT
        return own[0] if is_record and is_shortcut and known and self._values(own[0]) else None

    def _is_a_toss_up(self, best: Spot, ranked: list[Spot], masks: dict[Spot, int]) -> bool:
        """Whether two values, such as an old and a new price, both differ in name from the examples."""
        evidence = self._evidence
        lost = evidence.description(self._shared & ~masks[best])
        if not any(c.test in NAME_TESTS and strength > 2 for c, strength in lost.items()):
            return False
        least = evidence.weight(masks[best]) - _CLEAR_LEAD
        close = [spot for spot in ranked if evidence.weight(masks[spot]) > least]
        others = [
            s for s in close if self._values(s) != self._values(best) and self._accepts(s, masks[s])
        ]
        return bool(others)

    def _values(self, spot: Spot) -> list[str]:
        """What the node says, unless that is a mere label."""
        ends_so = any(member.given.endswith(":") for member in self.pattern.members)
        values = spot.read(self._form.reading)
        return [v for v in values if fold(v) != self._lead and (ends_so or not v.endswith(":"))]

    def _confidence(self, spot: Spot) -> float:
        evidence = self._evidence
        share = evidence.weight(evidence.mask(spot)) / (evidence.weight(evidence.all) or 1)
        return share + 0.3 * self._is_spelled_alike(spot)

    def _is_spelled_alike(self, spot: Spot) -> bool:
        spellings = self.pattern.spellings
        return bool(spellings) and any(spelling_of(v) in spellings for v in self._values(spot))

    def _accepts(self, spot: Spot, mask: int) -> bool:
        evidence = self._evidence
        if evidence.weight(mask & self._shared) < _LEAST_SHARE * evidence.weight(self._shared):
            return False
        if not (values := self._values(spot)):
            return False
        lengths = [len(member.occurrence.value) for member in self.pattern.members]
        doubt = 0.15 * (not min(lengths) / 5 <= len(values[0]) <= 4 * max(lengths) + 20)
        against = max(spot.held(self._rival_names).values(), default=0)
        if self._is_spelled_alike(spot):
            # Its spelling tells it from those rivals that are spelled otherwise.
            margins = [
                self._margin(mask, rival, against, _SPELLING * (rival not in self._look_alikes))
                for rival in self._rivals
            ]
        else:
            margins = [self._margin(mask, rival, against) for rival in self._rivals]
        return min([self._margin(mask, self._stranger), *margins]) >= _LEAST_MARGIN + doubt

    def _margin(self, mask: int, rival: int, against: float = 0, bonus: float = 0) -> float:
        """The share that a node keeps of what tells the examples from a rival."""
        telling = self._shared & ~rival
        total = self._evidence.weight(telling)
        if not telling & ~mask:
            return 1
        return (self._evidence.weight(telling & mask) + bonus - against / 2) / (total + bonus)

    def _candidates(self, sample: Sample) -> list[Spot]:
        """The nodes that meet one of the pattern's strongest conditions; in a record, all with its tag."""
        hints = (
            self._hints + self._by_tag if sample.scope.root.parent else self._hints or self._by_tag
        )
        found = dict.fromkeys(
            spot for hint in hints for spot in islice(spots(hint, sample), _MOST_CANDIDATES)
        )
        if self._form.side == "inside":
            return sorted(found, key=lambda spot: spot.node.order)
        return list(found)

    @lazy
    def _lead(self) -> str | None:
        """The words that all the examples begin with, such as "by". Alone they are no value."""
        values = {member.occurrence.value for member in self.pattern.members}
        lead = shared_start(list(values)).rpartition(" ")[0]
        return fold(lead) if len(values) > 1 and lead else None

    @lazy
    def _tags(self) -> list[Condition]:
        lowest = int(self._form.target == "text")
        own = (c for c in self.pattern.conditions if c.level <= lowest and not c.negated)
        return [condition for condition in own if condition.test in ("tag", "record")]

    @lazy
    def _by_tag(self) -> list[Matcher]:
        return [self._wide.matcher(self._tags)]

    @lazy
    def _hints(self) -> list[Matcher]:
        conditions = self.pattern.conditions
        strongest = sorted((c for c in conditions if not c.negated), key=lambda c: -conditions[c])
        named = {
            c.level: c for c in reversed(strongest) if c.test in NAME_TESTS and conditions[c] > 0.95
        }
        labelled = [c for c in strongest if c.test in LABEL_TESTS and conditions[c] > 1.4]
        stems = [c for c in labelled if c.test == "after_prefix"] or labelled
        inside = [c for c in strongest if c.test == "inside_id"]
        hints = [
            [c] if c.level <= 1 and conditions[c] > 2 else [c, *self._tags]
            for c in [*(named[level] for level in sorted(named)[:_HINTS]), *stems[:1], *inside[:1]]
        ]
        return [self._wide.matcher(hint) for hint in hints]

    @lazy
    def _passed_over(self) -> list[tuple[int, Spot]]:
        """The other nodes of the examples, those most like the pattern first."""
        form, evidence = self._form, self._evidence
        own = {member.spot.sample for member in self.pattern.members}
        found = []
        for sample in self.examples:
            if sample in own or not sample.values:
                wanted = {fold(value) for value in sample.values or ()}
                masks = [(evidence.mask(spot), spot) for spot in self._candidates(sample)]
                masks.sort(key=lambda pair: -pair[0].bit_count())
                found += [
                    (mask, spot)
                    for mask, spot in masks[: 2 * _NEAREST_RIVALS]
                    if mask != evidence.all
                    and not wanted.intersection(map(fold, spot.read(form.reading)))
                ]
        return sorted(found, key=lambda pair: -evidence.weight(pair[0]))

    @lazy
    def _rivals(self) -> list[int]:
        return [*dict.fromkeys([self._stranger, *(mask for mask, _ in self._passed_over)])]

    @lazy
    def _look_alikes(self) -> set[int]:
        alike = (mask for mask, spot in self._passed_over if self._is_spelled_alike(spot))
        return {self._stranger, *alike}

    @lazy
    def _stranger(self) -> int:
        """An imagined rival: in the same place, but with another name, label and content."""
        conditions = self.pattern.conditions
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

    @lazy
    def _rival_names(self) -> Description:
        """The names and labels that the nearest rivals have, and no example."""
        found: Description = {}
        for _, spot in self._passed_over[: _NEAREST_RIVALS * len(self.examples)]:
            found.update(identity(spot))
        for member in self.pattern.members:
            for condition in member.spot.held(found):
                del found[condition]
        return found


def identity(spot: Spot) -> Description:
    """The names and labels of a node and its parent."""
    height = len(spot.node.line) - len(spot.top.line)
    return {
        condition: strength
        for level, node in enumerate(spot.node.line[: min(2, height + 1)])
        for condition, strength in (*names(node, level), *labels(node, level))
        if condition.test in ("class", "attribute", "after", "opens") and strength >= 1.4
    }


def denials(spot: Spot) -> Description:
    """What a rule may say that a node is not, so as to pass over this one."""
    own = {
        condition: strength
        for condition, strength in identity(spot).items()
        if condition.test != "opens" and (strength > 2 or condition.test != "after")
    }
    own |= {Condition(0, "child", c.tag): 1.5 for c in spot.node.children if c.tag != TEXT}
    return {c._replace(negated=True): strength / 3 for c, strength in own.items()}
