"""Learning one field: place its examples, choose among the places, label the rest, fit rules."""

from collections.abc import Mapping, Sequence

from logosdb.wrappers.learning.accidents import drop_false_labels, explain_absence
from logosdb.wrappers.learning.fitting import Label, fallback, fit
from logosdb.wrappers.learning.labelling import Labeller
from logosdb.wrappers.learning.patterns import Pattern, Placement, Wanted, patterns_for
from logosdb.wrappers.learning.samples import Sample, Spot, spread_out
from logosdb.wrappers.learning.series import as_series
from logosdb.wrappers.learning.trimming import trimmed
from logosdb.wrappers.nodes import Node
from logosdb.wrappers.occurrences import Occurrence, PageIndex, fold
from logosdb.wrappers.pages import Page
from logosdb.wrappers.reading import whole_text
from logosdb_schema.wrapper_rules import FieldRules, Side

_CONTENDERS = 4
_TRIAL_SAMPLES = 8
_FAR_BEHIND = 0.45


class FieldLearner:
    def __init__(
        self,
        name: str,
        many: bool,
        examples: Sequence[Sample],
        indexes: Mapping[Page, PageIndex],
        sides: Sequence[Side] = ("inside",),
    ) -> None:
        self.name = name
        self._many = many
        self._examples = examples
        self._indexes = indexes
        self._sides = sides
        self._placed: dict[tuple[Wanted, bool], list[Placement]] = {}
        self._labellers: list[Labeller] = []
        self._spares: list[Labeller] = []

    def place(self, unlabelled: Sequence[Sample]) -> None:
        """Settle which nodes the examples mean. Where they stand unlike, that is several patterns."""
        wanted = [(sample, value) for sample in self._examples for value in sample.values or ()]
        wanted = list(dict.fromkeys(wanted))
        self._labellers, self._spares = [], []
        while wanted:
            contenders = self._contenders(wanted)
            if not contenders:
                wanted = wanted[1:]
                continue
            best, *others = self._ranked(contenders, unlabelled)
            self._labellers.append(best)
            self._spares += [
                other
                for other in others
                if other.examples == best.examples and not _node(best).holds(_node(other))
            ]
            wanted = [value for value in wanted if value not in best.pattern.covers()]

    def placed(self) -> list[Spot]:
        return [member.spot for each in self._labellers for member in each.pattern.members]

    def finds(self, sample: Sample) -> float:
        """The confidence with which the field is found in an unlabelled sample."""
        found = [each.label([sample]).get(sample) for each in self._labellers]
        return max((label[0] for label in found if label), default=0)

    def rules(self, unlabelled: Sequence[Sample]) -> FieldRules:
        rules = []
        for group in [[each] for each in self._labellers] if self._many else [self._labellers]:
            labels = self._labels(group, unlabelled)
            fitted = fit(labels)
            rules += fitted if self._many else fitted + fallback(fitted, labels)
        return FieldRules(name=self.name, many=self._many, rules=tuple(dict.fromkeys(rules)))

    def _contenders(self, wanted: list[Wanted]) -> list[Pattern]:
        """The best patterns among those that account for the most values."""
        found = patterns_for(wanted, lambda value: self._placements(value, False), self._many)
        samples = {sample for sample, _ in wanted}
        if not any(len({m.spot.sample for m in p.members}) == len(samples) for p in found):
            found = patterns_for(wanted, lambda value: self._placements(value, True), self._many)
        if not found:
            return []
        # One more value is worth much, but not a far-fetched place for all of them.
        worth = {
            p: p.merit + 0.7 * len(p.members) / max(len(q.members) for q in found) * 2
            for p in found
        }
        found.sort(key=lambda pattern: -worth[pattern])
        best = found[0]
        return [
            pattern
            for pattern in found[:_CONTENDERS]
            if pattern.covers() == best.covers() and worth[pattern] > worth[best] - _FAR_BEHIND
        ]

    def _placements(self, wanted: Wanted, thorough: bool) -> list[Placement]:
        if (wanted, thorough) not in self._placed:
            sample, value = wanted
            index = self._indexes[sample.page]
            found = self._within(
                sample, value, index.other(value) if thorough else index.whole(value)
            )
            self._placed[wanted, thorough] = (
                self._placements(wanted, False) if thorough else []
            ) + found
        return self._placed[wanted, thorough]

    def _within(self, sample: Sample, value: str, found: list[Occurrence]) -> list[Placement]:
        return [
            Placement(Spot(sample, occurrence.node, side), occurrence, value)
            for side in self._sides
            for part in sample.scope.parts(side)
            for occurrence in found
            if part.holds(occurrence.node)
            and any(sample.scope.nearest_first(side, [occurrence.node]))
        ]

    def _ranked(self, patterns: list[Pattern], unlabelled: Sequence[Sample]) -> list[Labeller]:
        """The best place is filled on most pages, varies, and agrees with the other places."""
        trial = spread_out(unlabelled, _TRIAL_SAMPLES)
        labellers = [self._labeller(pattern, trial) for pattern in patterns]
        if len(labellers) == 1 or not trial:
            return labellers
        readings = {each: _values(each, trial) for each in labellers}

        def worth(labeller: Labeller) -> float:
            values = readings[labeller]
            places = {other: _node(other) for other in labellers}
            apart = [o for o in labellers if not _nested(places[o], places[labeller])]
            agreed = sum(any(readings[o].get(s) == v for o in apart) for s, v in values.items())
            varied = len(set(values.values()) - _given(labeller))
            return (
                labeller.pattern.merit
                + len(labeller.examples)
                + (len(values) + 0.2 * agreed) / len(trial)
                + 0.3 * min(varied, 2)
            )

        return sorted(labellers, key=lambda labeller: -worth(labeller))

    def _labeller(self, pattern: Pattern, trial: Sequence[Sample]) -> Labeller:
        drop_false_labels(pattern, trial)
        pattern = as_series(pattern) if pattern.form.every else pattern
        lacking = [sample for sample in self._examples if not sample.values]
        unexplained = [sample for sample in lacking if not explain_absence(pattern, sample)]
        return Labeller(pattern, [s for s in self._examples if s not in unexplained])

    def _labels(self, labellers: list[Labeller], unlabelled: Sequence[Sample]) -> list[Label]:
        best: dict[Sample, tuple[float, Label]] = {}
        for labeller in labellers:
            for confidence, label in _labelled(labeller, unlabelled):
                if confidence > best.get(label.sample, (0,))[0]:
                    best[label.sample] = confidence, label
        for spare in self._spares if labellers and not self._many else ():
            missing = [sample for sample in unlabelled if sample not in best]
            if missing and _stands_in(spare, best, unlabelled):
                for confidence, label in _labelled(spare, missing):
                    best.setdefault(label.sample, (confidence, label))
        heeded = [s for s in self._examples if all(s in each.examples for each in labellers)]
        examples = [s for s in heeded if s in best or not s.values or not self._many]
        return [best[s][1] if s in best else Label(s) for s in [*examples, *unlabelled]]


def _labelled(labeller: Labeller, unlabelled: Sequence[Sample]) -> list[tuple[float, Label]]:
    """The labels of a pattern's examples and of the unlabelled samples, with their confidence."""
    pattern = labeller.pattern
    found = labeller.label(unlabelled)
    form = pattern.form
    if not all(member.occurrence.whole for member in pattern.members):
        texts = [
            whole_text(s[0].node, form.reading, sample.page) for sample, (_, s) in found.items()
        ]
        form = form._replace(reading=pattern.learn_reading(texts) or form.reading)
    given: dict[Sample, list[Spot]] = {}
    for member in pattern.members:
        given.setdefault(member.spot.sample, []).append(member.spot)
    labels = [(2.0, Label(s, spots, form, pattern.conditions)) for s, spots in given.items()]
    inner = trimmed(pattern, {sample: spots for sample, (_, spots) in found.items()})
    for sample, (confidence, spots) in found.items():
        label = Label(sample, spots, form, pattern.conditions)
        if sample in inner:
            label = Label(sample, inner[sample], form._replace(target="text"))
        labels.append((confidence, label))
    return labels


def _stands_in(
    spare: Labeller, best: Mapping[Sample, tuple[float, Label]], unlabelled: Sequence[Sample]
) -> bool:
    """Whether another place of the value gives the same wherever both are filled."""
    trial = [sample for sample in unlabelled if sample in best][:_TRIAL_SAMPLES]
    values = _values(spare, trial)
    return all(value == fold("".join(best[sample][1].values)) for sample, value in values.items())


def _values(labeller: Labeller, samples: Sequence[Sample]) -> dict[Sample, str]:
    reading = labeller.pattern.form.reading
    return {
        sample: fold("".join(value for spot in spots for value in spot.read(reading)))
        for sample, (_, spots) in labeller.label(samples).items()
    }


def _given(labeller: Labeller) -> set[str]:
    return {fold(member.given) for member in labeller.pattern.members}


def _node(labeller: Labeller) -> Node:
    return labeller.pattern.members[0].spot.node


def _nested(one: Node, other: Node) -> bool:
    return one.holds(other) or other.holds(one)
