"""Fitting short rules to labelled nodes.

The conditions that some nodes share are their most specific rule. It is cut down to its strongest
conditions, keeping only so many that it selects nothing wrong.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from logosdb.wrappers.default.descriptions import LABEL_TESTS, NAME_TESTS, Description, without_data
from logosdb.wrappers.default.evidence import Evidence
from logosdb.wrappers.default.rivals import denials
from logosdb.wrappers.default.samples import Form, Sample, Spot, spots
from logosdb.wrappers.matcher import Matcher
from logosdb_schema.wrapper_rules import Condition, Rule

_MOST_RULES = 6
_WRONG_AT_ONCE = 8


class Label(NamedTuple):
    """What a field is in one sample: some nodes, or none. `prior` is where fitting starts."""

    sample: Sample
    spots: Sequence[Spot] = ()
    form: Form | None = None
    prior: Description | None = None

    @property
    def values(self) -> list[str]:
        return [v for spot in self.spots for v in spot.read(self.form.reading)] if self.form else []


def fit(labels: Sequence[Label]) -> list[Rule]:
    """Rules that give each label, where the first rule that selects anything decides."""
    rules: list[Rule] = []
    unsettled = list(labels)
    given_up: set[Sample] = set()
    while len(rules) < _MOST_RULES + sum(label.sample.values is not None for label in labels):
        seeds = [label for label in unsettled if label.spots and label.sample not in given_up]
        if not seeds:
            break
        examples = [seed for seed in seeds if seed.sample.values is not None]
        rule = next(
            filter(None, (_rule_for(seed, unsettled) for seed in examples or seeds[:1])), None
        )
        if rule is None and examples:
            # The examples disagree, or an unlabelled page was misjudged. A value outweighs both.
            alike = [label for label in seeds if label.form == examples[0].form]
            rule = _rule_for(examples[0], alike) or _rule_for(examples[0], examples[:1], force=True)
        if rule is None or rule in rules:
            given_up.add(seeds[0].sample)
        else:
            rules.append(rule)
            matcher = Matcher(rule)
            unsettled = [label for label in unsettled if not matcher.select(label.sample.scope)]
    return rules


def fallback(rules: Sequence[Rule], labels: Sequence[Label]) -> list[Rule]:
    """A rule by name where the first goes by a label, or the reverse, if one is right throughout.

    It serves the pages that were not seen, on which "Price:" is "Sale:" but the class is the same.
    """
    seed = next((label for label in labels if label.spots and label.prior), None)
    if not rules or not seed or not seed.form or not seed.prior or seed.form.every:
        return []
    by_label = any(condition.test in LABEL_TESTS for condition in rules[0].conditions)
    tests = NAME_TESTS if by_label else LABEL_TESTS
    lowest = int(seed.form.target == "text")
    near = [c for c in seed.prior if c.level <= lowest and not c.negated]
    tags = [c for c in near if c.test == "tag"]
    alike = [label for label in labels if label.form == seed.form]
    strong = _shared(
        {c: seed.prior[c] for c in near if c.test in tests and seed.prior[c] > 2.5}, alike
    )
    for condition in sorted(strong, key=lambda c: -strong[c])[:2]:
        matcher = seed.form.matcher([*tags, condition])
        if matcher.rule not in rules and not any(
            any(_wrong(matcher, label, later=True)) for label in labels
        ):
            return [matcher.rule]
    return []


def _rule_for(seed: Label, labels: Sequence[Label], *, force: bool = False) -> Rule | None:
    """A rule for the seed and as many other labels as can share it, which is wrong for none."""
    form = seed.form
    assert form is not None
    alike = [label for label in labels if label.spots and label.form == form]
    for start in (seed.prior, _own_description(seed)):
        if start is None:
            continue
        shared = _shared(start, alike)
        conditions = _sound(form, shared, alike, labels) if alike[1:] else None
        if conditions is None and (trusted := _without_oversights(form, shared, alike, labels)):
            return _shortest(form, shared, trusted)
        if conditions is None:
            conditions = _grown(form, _shared(start, [seed]), seed, alike, labels)
        if conditions is not None:
            return _shortest(form, conditions, labels)
    return _shortest(form, _shared(seed.spots[0].describe(), [seed]), labels) if force else None


def _without_oversights(
    form: Form, shared: Description, alike: Sequence[Label], labels: Sequence[Label]
) -> list[Label]:
    """The labels, less a few that say "none" where a well-named node is just like all the others.

    Empty if the rule is wrong in any other way.
    """
    if not any(
        c.test in NAME_TESTS | LABEL_TESTS and c.level <= 1 and s > 2 for c, s in shared.items()
    ):
        return []
    matcher = form.matcher(shared)
    wrong = [label for label in labels if any(_wrong(matcher, label))]
    are_guesses = all(label.sample.values is None and not label.spots for label in wrong)
    is_few = 0 < len(wrong) <= len(alike) / 8
    return [label for label in labels if label not in wrong] if are_guesses and is_few else []


def _own_description(seed: Label) -> Description:
    """What is said of one node, but for words that may be its page's own."""
    return {
        c: strength
        for c, strength in without_data(seed.spots[0].describe(), seed.sample.data).items()
        if not _is_a_word(c)
        and (c.test not in LABEL_TESTS or (c.level <= 1 and c.value.rstrip().endswith((":", "："))))
    }


def _is_a_word(condition: Condition) -> bool:
    return condition.test in ("contains", "before") and any(map(str.isalnum, condition.value))


def _grown(
    form: Form, start: Description, seed: Label, alike: Sequence[Label], labels: Sequence[Label]
) -> Description | None:
    members = [seed]
    conditions = _sound(form, start, members, labels)
    refused: list[Description] = []
    for label in [each for each in alike if each is not seed] if conditions is not None else ():
        assert conditions is not None
        trial = _shared(conditions, [label])
        if trial == conditions:
            members.append(label)
        elif trial not in refused:
            if (sound := _sound(form, trial, [*members, label], labels)) is None:
                refused.append(trial)
            else:
                conditions = sound
                members.append(label)
    if conditions is not None and len(members) == 1:
        # A word sets any one node apart, and would hide that two examples disagree.
        markers = " ".join(form.reading.after)
        kept = {c: s for c, s in conditions.items() if not _is_a_word(c) or c.value in markers}
        return _sound(form, kept, members, labels)
    return conditions


def _shared(conditions: Description, labels: Sequence[Label]) -> Description:
    for label in labels:
        for spot in label.spots:
            conditions = spot.held(conditions)
    return conditions


def _sound(
    form: Form, conditions: Description, members: Sequence[Label], labels: Sequence[Label]
) -> Description | None:
    """The conditions, with any "not" that it takes to select nothing wrong; or None."""
    if not members[0].sample.scope.root.parent and max(conditions.values(), default=0) < 0.55:
        return None
    for _ in range(4):
        matcher = form.matcher(conditions)
        wrong = next((spot for label in labels for spot in _wrong(matcher, label)), None)
        if wrong is None:
            return conditions
        options = _shared(denials(wrong), members)
        if not options:
            return None
        strongest = max(options, key=options.__getitem__)
        conditions = conditions | {strongest: options[strongest]}
    return None


def _wrong(matcher: Matcher, label: Label, *, later: bool = False) -> Iterator[Spot]:
    """What the rule selects against the label; with `later`, also what it only matches."""
    rule = matcher.rule
    for spot in spots(matcher, label.sample):
        right = spot in label.spots and label.form and label.form.reading == rule.reading
        allowed = () if right else {*label.values, *(label.sample.values or ())}
        # A node that reads as nothing hides those after it, which is wrong only if one is right.
        values = set() if right else set(spot.read(rule.reading))
        if (
            (not values <= set(allowed))
            if values
            else (label.spots and not right and not rule.every)
        ):
            yield spot
        elif not (later or rule.every):
            return


def _shortest(form: Form, conditions: Description, labels: Sequence[Label]) -> Rule:
    evidence = Evidence(conditions)
    kept = evidence.mask_of(_essential(form, conditions))
    rivals: set[int] = set()
    chosen = evidence.fewest(kept, rivals)
    matcher = form.matcher(evidence.description(chosen))
    for label in [*labels, *labels]:
        while True:
            masks = (evidence.mask(spot) for spot in _wrong(matcher, label, later=True))
            new = {
                mask
                for mask, _ in zip(
                    (m for m in masks if m != evidence.all), range(_WRONG_AT_ONCE), strict=False
                )
            }
            if new <= rivals:
                break
            rivals |= new
            chosen = evidence.fewest(kept, rivals)
            matcher = form.matcher(evidence.description(chosen))
    return matcher.rule


def _essential(form: Form, conditions: Description) -> list[Condition]:
    """What a rule keeps even if no sample needs it: pages that were not seen may."""
    lowest = int(form.target == "text")
    kept = [c for c in conditions if c.test in ("tag", "record") and c.level <= lowest]
    ranked = sorted((c for c in conditions if not c.negated), key=lambda c: -conditions[c])
    naming = [c for c in ranked if c.test in NAME_TESTS | LABEL_TESTS and conditions[c] >= 1]
    markers = [m.strip() for m in form.reading.after]
    kept += [c for c in ranked if c.test == "contains" and any(c.value in m for m in markers)][:1]
    parent = [c for c in ranked if c.level == lowest + 1 and c.test in ("tag", "record")]
    kept += naming[:1] or parent + [c for c in ranked if c.test.startswith("inside")][:1]
    return kept + [c for c in conditions if c.test == "tag" and c.level in {k.level for k in kept}]
