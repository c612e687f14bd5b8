"""Learning one field: place its examples, choose among the places, label the rest, fit rules."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace

from logosdb.wrappers.default.accidents import drop_accidents, explain_absence
from logosdb.wrappers.default.choices import ranked, spares, values_of
from logosdb.wrappers.default.cuts import uncut
from logosdb.wrappers.default.descriptions import LABEL_TESTS
from logosdb.wrappers.default.labeller import Labeller
from logosdb.wrappers.default.patterns import Pattern, Placement, Wanted, patterns_for
from logosdb.wrappers.default.rules import Label, fallback, fit
from logosdb.wrappers.default.samples import Sample, Spot
from logosdb.wrappers.default.series import as_series
from logosdb.wrappers.default.trims import trimmed
from logosdb.wrappers.images import stand_ins
from logosdb.wrappers.literals import is_plain_name
from logosdb.wrappers.occurrences import PageIndex, fold
from logosdb.wrappers.pages import Page
from logosdb.wrappers.peers import spread_out
from logosdb.wrappers.values import whole_texts
from logosdb_schema.wrapper_rules import FieldRules, Reading, Side

SURE = 0.7
_CONTENDERS = 5
_TRIAL_PAGES = 7
_TRIAL_RECORDS = 20
_FAR_BEHIND = 0.45
_WORTH_OF_ALL_VALUES = 1.4
_GIVEN = 2.0

Labels = dict[Sample, tuple[float, Label]]
"""Each with its confidence, which is highest for an example."""


class FieldLearner:
    def __init__(
        self,
        name: str,
        many: bool,
        examples: Sequence[Sample],
        indexes: Mapping[Page, PageIndex],
        sides: Sequence[Side],
    ) -> None:
        self.name = name
        self.is_in_every_example = all(sample.values for sample in examples)
        self._many = many
        self._examples = examples
        self._indexes = indexes
        self._sides = sides
        self._placed: dict[tuple[Wanted, bool], list[Placement]] = {}
        self._labellers: list[Labeller] = []
        self._spares: list[Labeller] = []

    def place(self, unlabelled: Sequence[Sample]) -> None:
        """Settle which nodes the examples mean. Unlike ones make several patterns."""
        are_records = any(sample.scope.root.parent for sample in self._examples)
        trial = spread_out(unlabelled, _TRIAL_RECORDS if are_records else _TRIAL_PAGES)
        wanted = list(dict.fromkeys((s, value) for s in self._examples for value in s.values or ()))
        self._labellers, self._spares = [], []
        while wanted:
            if contenders := self._contenders(wanted):
                best, *others = ranked(
                    [self._labeller(p, trial) for p in contenders], trial, self.name
                )
                self._labellers.append(best)
                self._spares += spares(best, others)
                wanted = [value for value in wanted if value not in best.pattern.covers()]
            else:
                wanted = wanted[1:]

    def placed(self) -> list[Spot]:
        return [member.spot for each in self._labellers for member in each.pattern.members]

    def claims(self, unlabelled: Sequence[Sample]) -> Iterator[tuple[Spot, float]]:
        """The nodes that the field takes in unlabelled samples, each with the confidence."""
        for labeller in self._labellers:
            for confidence, spots in labeller.label(unlabelled).values():
                yield from ((spot, confidence) for spot in spots)

    def is_spelled_alike(self, sample: Sample) -> bool | None:
        """None unless the field holds numbers, and something is found for it in the sample."""
        found = [
            each.pattern.is_spelled_so(spots[0])
            for each in self._labellers
            for _, spots in each.label([sample] if each.pattern.spellings else []).values()
        ]
        return any(found) if found else None

    def is_plausible(self, sample: Sample) -> bool:
        """Whether the field is found in the sample, with digits and a length like the examples'."""
        given = [value for example in self._examples for value in example.values or ()]
        found = [value for each in self._labellers for value in values_of(each, [sample]).values()]
        digits = {any(map(str.isdigit, value)) for value in given}
        longest = 2 * max(map(len, given), default=0) + 20
        fits = any(any(map(str.isdigit, v)) in digits and len(v) <= longest for v in found)
        return fits and self.is_spelled_alike(sample) is not False

    def sureness(self, sample: Sample) -> float:
        """The confidence with which the field is found in a sample. A clear label gives 0.7."""
        found = [0.0]
        for labeller in self._labellers:
            conditions = labeller.pattern.conditions
            labels = {c: s for c, s in conditions.items() if c.test in LABEL_TESTS and s > 2}
            for confidence, spots in labeller.label([sample]).values():
                found += [confidence, SURE * bool(spots[0].held(labels))]
        return max(found)

    def rules(self, unlabelled: Sequence[Sample], ceded: Container[Spot] = ()) -> FieldRules:
        """`ceded` are the nodes to which another field has the better claim."""
        rules = []
        for group in [[each] for each in self._labellers] if self._many else [self._labellers]:
            labels = [
                Label(label.sample) if any(spot in ceded for spot in label.spots) else label
                for label in self._labels(group, unlabelled)
            ]
            fitted = fit(labels)
            rules += fitted if self._many else fitted + fallback(fitted, labels)
        return FieldRules(name=self.name, many=self._many, rules=tuple(dict.fromkeys(rules)))

    def _contenders(self, wanted: list[Wanted]) -> list[Pattern]:
        """The best patterns among those that account for the most values."""
        found = patterns_for(wanted, lambda value: self._placements(value, False), self._many)
        samples = {sample for sample, _ in wanted}
        if not any({member.spot.sample for member in p.members} == samples for p in found):
            found = patterns_for(wanted, lambda value: self._placements(value, True), self._many)
        most = max((len(pattern.members) for pattern in found), default=1)
        worth = {p: p.merit + _WORTH_OF_ALL_VALUES * len(p.members) / most for p in found}
        found.sort(key=lambda pattern: -worth[pattern])
        return [
            pattern
            for pattern in found[:_CONTENDERS]
            if pattern.covers() == found[0].covers()
            and worth[pattern] > worth[found[0]] - _FAR_BEHIND
        ]

    def _placements(self, wanted: Wanted, thorough: bool) -> list[Placement]:
        """Whole nodes; if `thorough`, also attributes and parts of texts."""
        if (wanted, thorough) not in self._placed:
            sample, value = wanted
            index, scope = self._indexes[sample.page], sample.scope
            found = [
                Placement(Spot(sample, occurrence.node, side), occurrence, value)
                for side in self._sides
                for part in scope.parts(side)
                for occurrence in (index.other(value) if thorough else index.whole(value))
                if part.holds(occurrence.node) and any(scope.nearest_first(side, [occurrence.node]))
                if not (path := occurrence.reading.path) or path.every == self._many
            ]
            self._placed[wanted, thorough] = (
                self._placements(wanted, False) + found if thorough else found
            )
        return self._placed[wanted, thorough]

    def _labeller(self, pattern: Pattern, trial: Sequence[Sample]) -> Labeller:
        if pattern.form.reading.lazy:
            pattern.form = pattern.form._replace(reading=_with_stand_ins(pattern, trial))
        drop_accidents(pattern, trial)
        pattern = as_series(pattern) if pattern.form.every else pattern
        heeded = [s for s in self._examples if s.values or explain_absence(pattern, s)]
        if trial and not all(member.occurrence.whole for member in pattern.members):
            pattern.form = pattern.form._replace(reading=_common_cuts(pattern, trial))
        return Labeller(pattern, heeded)

    def _other_places(self, unlabelled: Sequence[Sample]) -> Iterator[Labeller]:
        """The spare patterns, and then the page's title, which outlasts a change of layout."""
        yield from self._spares
        if not all(sample.values and not sample.scope.root.parent for sample in self._examples):
            return

        def in_title(wanted: Wanted) -> list[Placement]:
            sample, value = wanted
            found = self._indexes[sample.page].in_title(value)
            return [Placement(Spot(sample, each.node, "inside"), each, value) for each in found]

        wanted = [(sample, value) for sample in self._examples for value in sample.values or ()]
        for pattern in patterns_for(wanted, in_title, many=False) if wanted else ():
            if len(pattern.members) == len(wanted):
                yield self._labeller(pattern, spread_out(unlabelled, _TRIAL_PAGES))

    def _labels(self, labellers: list[Labeller], unlabelled: Sequence[Sample]) -> list[Label]:
        """For each sample, what the surest of these patterns says, or else a spare one."""
        best: Labels = {}
        for labeller in labellers:
            for sample, found in _labelled(labeller, unlabelled).items():
                best[sample] = max(best.get(sample, found), found, key=lambda pair: pair[0])
        others = iter(() if self._many else self._other_places(unlabelled))
        while (missing := [s for s in unlabelled if s not in best]) and (
            spare := next(others, None)
        ):
            if _stands_in(spare, best, unlabelled):
                best = _labelled(spare, missing) | best
        heeded = [s for s in self._examples if all(s in each.examples for each in labellers)]
        return [best[s][1] if s in best else Label(s) for s in [*heeded, *unlabelled]]


def _with_stand_ins(pattern: Pattern, trial: Sequence[Sample]) -> Reading:
    """The examples' images may be those that load at once, and others have a name of their own."""
    reading, tag = pattern.form.reading, pattern.members[0].spot.node.tag
    images = (node for sample in trial for node in sample.scope.root.by_tag.get(tag, ()))
    names = (name for node in images for name in stand_ins(node.attributes) if is_plain_name(name))
    return reading.model_copy(update={"lazy": tuple(dict.fromkeys([*reading.lazy, *names]))})


def _common_cuts(pattern: Pattern, trial: Sequence[Sample]) -> Reading:
    """The pattern's reading, with markers that the same node has on other pages."""
    reading = uncut(pattern.form.reading)
    whole = replace(pattern, form=pattern.form._replace(reading=reading))
    found = Labeller(whole, pattern.samples()).label(trial)
    texts = [t for s, (_, at) in found.items() for t in whole_texts(at[0].node, reading, s.page)]
    return pattern.learn_reading(texts) or pattern.form.reading


def _labelled(labeller: Labeller, unlabelled: Sequence[Sample]) -> Labels:
    pattern, form = labeller.pattern, labeller.pattern.form
    found = labeller.label(unlabelled)
    inner = trimmed(pattern, {sample: spots for sample, (_, spots) in found.items()})
    for sample in pattern.samples():
        own = [member.spot for member in pattern.members if member.spot.sample is sample]
        found[sample] = _GIVEN, list(dict.fromkeys(own))
    labels = {s: (c, Label(s, spots, form, pattern.conditions)) for s, (c, spots) in found.items()}
    for sample, spots in inner.items():
        labels[sample] = found[sample][0], Label(sample, spots, form._replace(target="text"))
    return labels


def _stands_in(spare: Labeller, best: Labels, unlabelled: Sequence[Sample]) -> bool:
    """Whether another place of the value gives the same wherever both are filled."""
    trial = [sample for sample in unlabelled if sample in best][:_TRIAL_PAGES]
    values = values_of(spare, trial)
    return all(value == fold("".join(best[sample][1].values)) for sample, value in values.items())
