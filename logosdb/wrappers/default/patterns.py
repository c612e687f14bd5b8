"""Patterns: the places at which the examples of a field stand alike."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import mean

from logosdb.wrappers.default.cuts import learn_cut, shared_start
from logosdb.wrappers.default.descriptions import (
    NAME_TESTS,
    Description,
    generalize,
    likeness,
    without_data,
    without_own_value,
)
from logosdb.wrappers.default.names import is_aside
from logosdb.wrappers.default.samples import Form, Sample, Spot, spots
from logosdb.wrappers.nodes import TEXT, lazy
from logosdb.wrappers.occurrences import Occurrence, fold
from logosdb.wrappers.values import whole_texts
from logosdb_schema.wrapper_rules import Reading

_LEAST_LIKENESS = 0.35
_MOST_SEEDS = 10
_BY_CHANCE = 2
"""A value as short as this is a part of many texts."""
_MOST_COMPARED = 24
_EMPHASIS = frozenset({"b", "strong", "em", "mark", "i"})


class Placement:
    """One way in which an example's value may be meant."""

    def __init__(self, spot: Spot, occurrence: Occurrence, given: str) -> None:
        self.spot = spot
        self.occurrence = occurrence
        self.given = given

    @lazy
    def description(self) -> Description:
        found = without_data(self.spot.describe(), self.spot.sample.data)
        found = without_own_value(found, self.occurrence.reading)
        if self.spot.side != "above":
            return found
        # The examples may all be under one heading, whose place and words others do not share.
        markup = NAME_TESTS | {"tag", "record", "inside_class", "inside_id"}
        return {c: s for c, s in found.items() if c.test in markup or c.value.endswith(":")}

    @lazy
    def kind(self) -> tuple[object, ...]:
        """Placements of one kind can share a rule."""
        reading = self.occurrence.reading
        return self.spot.target, self.spot.side, reading.attribute, reading.line, reading.path

    @lazy
    def merit(self) -> float:
        """How likely it is, before anything else is known, that the user meant this one."""
        node, reading, value, whole = self.occurrence
        tags = {above.tag for above in node.line}
        only_child = node.tag == TEXT and node.parent is not None and node.parent.text == node.text
        wraps = node.tag != TEXT and any(
            c.tag != TEXT and c.text == node.text for c in node.children
        )
        return (
            -0.6 * (not whole)
            - 0.25 * (not whole and len(value) <= _BY_CHANCE)
            - (0.7 if reading.path else 0.35 * bool(reading.attribute))
            - 0.3 * (not reading.attribute and not reading.path and node.is_hidden)
            - 0.15 * reading.is_a_run
            - 0.3 * (not reading.path and any(map(is_aside, node.line[:6])))
            - 0.3 * only_child
            - 0.04 * wraps
            - 0.08 * (node.tag in _EMPHASIS and not node.classes)
            - 0.1 * (self.spot.side != "inside")
            + (0.15 if "h1" in tags else 0.08 * bool(tags & {"h2", "h3"}))
        )


@dataclass(eq=False)
class Pattern:
    form: Form
    conditions: Description
    members: list[Placement]

    @property
    def merit(self) -> float:
        first = self.members[0].description
        alike = mean(likeness(first, member.description) for member in self.members)
        strongest = max(self.conditions.values(), default=0)
        return mean(member.merit for member in self.members) + 0.5 * alike + 0.08 * strongest

    @lazy
    def spellings(self) -> set[str]:
        """How the values are spelled, if all are short and have a number, like prices and dates."""
        found = {spelling_of(member.occurrence.value) for member in self.members}
        return found if all("9" in spelling and len(spelling) < 16 for spelling in found) else set()

    def is_spelled_so(self, spot: Spot) -> bool:
        spellings = self.spellings
        return bool(spellings) and any(spelling_of(v) in spellings for v in self.values(spot))

    def values(self, spot: Spot) -> list[str]:
        """What the node says, unless that is a mere label."""
        ends_so = any(member.given.endswith(":") for member in self.members)
        values = spot.read(self.form.reading)
        return [v for v in values if v != self._lead and (ends_so or not v.endswith(":"))]

    @lazy
    def _lead(self) -> str | None:
        """The words that all the examples begin with, such as "by"."""
        values = list({member.occurrence.value for member in self.members})
        return shared_start(values).rpartition(" ")[0] if values[1:] else None

    def samples(self) -> list[Sample]:
        return list(dict.fromkeys(member.spot.sample for member in self.members))

    def covers(self) -> set[tuple[Sample, str]]:
        return {(member.spot.sample, member.given) for member in self.members}

    def learn_reading(self, others: Sequence[str] = ()) -> Reading | None:
        """One reading that gives each member's value."""
        readings = [member.occurrence.reading for member in self.members]
        absolute = any(reading.absolute for reading in readings)
        joint = {
            "since": tuple(dict.fromkeys(edge for reading in readings for edge in reading.since)),
            "until": tuple(dict.fromkeys(edge for reading in readings for edge in reading.until)),
            "absolute": absolute,
            "lazy": tuple(dict.fromkeys(name for reading in readings for name in reading.lazy)),
            "visible": all(reading.visible for reading in readings),
        }
        reading = readings[0].model_copy(update=joint)
        values: dict[tuple[Spot, str], list[str]] = {}
        for member in self.members:
            spot, value = member.spot, member.occurrence.value
            texts = whole_texts(spot.node, reading, spot.sample.page)
            text = value if value in texts else next((t for t in texts if value in t), texts[0])
            values.setdefault((spot, text), []).append(value)
        return learn_cut(reading, [(text, found) for (_, text), found in values.items()], others)

    def strays(self, sample: Sample) -> Iterator[Spot]:
        """The nodes that meet every condition, and yet give what the example does not say."""
        wanted = {fold(value) for value in sample.values or ()}
        for spot in spots(self.form.matcher(self.conditions), sample):
            found = {fold(value) for value in spot.read(self.form.reading)}
            if not found <= wanted or (wanted and not found and not self.form.every):
                yield spot
            elif not self.form.every:
                return


def spelling_of(text: str) -> str:
    """`$9` for any price in dollars, and `9 a` for a number with a unit."""
    return re.sub(r"[^\W\d]+(?: [^\W\d]+)*", "a", re.sub(r"\d+(?:[.,]\d+)*", "9", text))


Wanted = tuple[Sample, str]


def patterns_for(
    wanted: Sequence[Wanted], placements: Callable[[Wanted], list[Placement]], many: bool
) -> list[Pattern]:
    """A pattern for each way to place the first value, with all the others that stand like it."""
    seeds = sorted(placements(wanted[0]), key=lambda placement: -placement.merit)
    found = []
    for seed in seeds[:_MOST_SEEDS]:
        pattern = _pattern([seed], seed.description, many)
        for other in wanted[1:] if pattern else ():
            assert pattern is not None
            pattern = _extended(pattern, placements(other), many) or pattern
        found += [pattern] if pattern else []
    return found


def _extended(pattern: Pattern, options: list[Placement], many: bool) -> Pattern | None:
    first = pattern.members[0]
    options = [option for option in options if option.kind == first.kind]
    if len(options) > _MOST_COMPARED:
        options.sort(key=lambda option: -len(option.spot.held(pattern.conditions)))
    scored = [
        (likeness(first.description, option.description) + option.merit / 4, option)
        for option in options[:_MOST_COMPARED]
    ]
    for _, option in sorted(scored, key=lambda pair: -pair[0])[:2]:
        if likeness(first.description, option.description) < _LEAST_LIKENESS:
            continue
        conditions = generalize(pattern.conditions, option.description)
        grown = _pattern([*pattern.members, option], conditions, many)
        if grown and _is_sound(grown, pattern):
            return grown
    return None


def _pattern(members: list[Placement], conditions: Description, many: bool) -> Pattern | None:
    spot = members[0].spot
    pattern = Pattern(Form(spot.target, spot.side, Reading()), conditions, members)
    reading = pattern.learn_reading()
    if reading is None:
        return None
    tops = {(member.spot.sample, member.spot.top) for member in members}
    siblings = max(sum(sample is other for other, _ in tops) for sample, _ in tops)
    every = many and spot.side != "above"
    visible = reading.visible and not any(member.spot.node.is_hidden for member in members)
    pattern.form = Form(spot.target, spot.side, reading, every, siblings, visible)
    return pattern


def _is_sound(pattern: Pattern, before: Pattern) -> bool:
    """Whether the pattern still tells its members from the other nodes around them."""
    samples = pattern.samples()
    if len(samples) < len({member.spot for member in pattern.members}):
        # Values of one page that share only a word, such as a brand, are not a row of values.
        kept = {c: s for c, s in pattern.conditions.items() if c.test != "contains"}
        pattern = replace(pattern, conditions=kept)
    if (
        before.members[1:]
        and pattern.form == before.form
        and pattern.conditions.keys() == before.conditions.keys()
    ):
        samples = [pattern.members[-1].spot.sample]
    return not any(next(pattern.strays(sample), None) for sample in samples)
