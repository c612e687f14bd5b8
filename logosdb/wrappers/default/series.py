"""A field with many values, whose examples may each show only one."""

from dataclasses import replace
from itertools import product

from logosdb.wrappers.default.descriptions import (
    CONTENT_TESTS,
    LABEL_TESTS,
    PLACE_TESTS,
    Description,
)
from logosdb.wrappers.default.patterns import Pattern
from logosdb_schema.wrapper_rules import Condition

_MOST_SIBLINGS = 8
_ORDER_TESTS = PLACE_TESTS | CONTENT_TESTS | {"after", "after_prefix", "previous_class"}


def as_series(pattern: Pattern) -> Pattern:
    """The pattern without what ties it to one place in a row of values, if the examples allow."""
    samples = pattern.samples()
    form = pattern.form
    if form.side != "inside":
        form = form._replace(siblings=max(form.siblings, _MOST_SIBLINGS))
    options = (_with_stems(pattern.conditions), pattern.conditions)
    for height, start in product(range(_wrappers(pattern), -1, -1), options):
        conditions = {c: s for c, s in start.items() if not _places(c, height)}
        loose = replace(pattern, form=form, conditions=conditions)
        if conditions and not any(next(loose.strays(sample), None) for sample in samples):
            return loose
    if len(samples) == len({member.spot for member in pattern.members}):
        return replace(pattern, form=pattern.form._replace(every=False))
    return pattern


def _with_stems(conditions: Description) -> Description:
    """Without the labels that have a shorter form too, since several values may make one plural."""
    labels = [c for c in conditions if c.test in LABEL_TESTS and conditions[c] > 1]
    longer = {
        c
        for c in labels
        for stem in labels
        if c.value != stem.value
        and c.value.startswith(stem.value)
        and len(c.value) - len(stem.value) <= 5
    }
    return {c: strength for c, strength in conditions.items() if c not in longer}


def _places(condition: Condition, height: int) -> bool:
    return condition.level <= height and condition.test in _ORDER_TESTS


def _wrappers(pattern: Pattern) -> int:
    """How many ancestors hold nothing but the value, and so may be what repeats."""
    node = pattern.members[0].spot.node
    height = 0
    for above in node.line[1:3]:
        if above.tag in ("td", "ul", "ol") or len(above.text) > len(node.text) + 2:
            break
        height += 1
    return height
