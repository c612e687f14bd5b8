"""Telling what the examples share by design from what they share by accident."""

from collections.abc import Sequence

from logosdb.wrappers.learning.describing import CONTENT_TESTS, LABEL_TESTS, Description
from logosdb.wrappers.learning.labelling import denials
from logosdb.wrappers.learning.patterns import Pattern
from logosdb.wrappers.learning.samples import Sample, spots
from logosdb_schema.wrapper_rules import Condition

_MARKUP_TESTS = frozenset({"tag", "record", "class", "attribute", "child", "digit"})
_OWN_PLACE_TESTS = frozenset({"position", "previous"})


def drop_false_labels(pattern: Pattern, unlabelled: Sequence[Sample]) -> None:
    """Forget a label that is another field's value: one that is different on nearly every page."""
    conditions = pattern.conditions
    doubtful = [c for c in conditions if c.test in ("after", "opens") and conditions[c] > 0.7]
    colons = {c.level for c in doubtful if c.value.rstrip().endswith((":", "："))}
    doubtful = [c for c in doubtful if c.level not in colons]
    if not doubtful:
        return
    markup = [c for c in conditions if c.test not in LABEL_TESTS | CONTENT_TESTS and c.level <= 2]
    matcher = pattern.form.matcher(c for c in markup if conditions[c] >= 0.5)
    found = [spot for sample in unlabelled if (spot := next(spots(matcher, sample), None))]
    for label in doubtful:
        vertices = [
            spot.node.line[label.level] for spot in found if label.level < len(spot.node.line)
        ]
        texts = [v.text_before if label.test == "after" else v.first_text for v in vertices]
        others = {text for text in texts if not text.startswith(label.value)}
        if len(others) >= max(3, 0.6 * len(texts)):
            pattern.conditions = {
                c: strength
                for c, strength in pattern.conditions.items()
                if c.test not in LABEL_TESTS or not label.value.startswith(c.value)
            }


def explain_absence(pattern: Pattern, sample: Sample) -> bool:
    """Make the pattern pass over an example that lacks the field, if there is a sound reason.

    Any two nodes differ in some word or neighbour. A rule built on that would drop values at random.
    """
    sound = {c: s for c, s in pattern.conditions.items() if _is_sound(c, s)}
    for stray in list(spots(pattern.form.matcher(sound), sample)):
        reasons: Description = denials(stray)
        for member in pattern.members:
            reasons = member.spot.held(reasons)
        if not reasons:
            return False
        strongest = max(reasons, key=reasons.__getitem__)
        pattern.conditions = pattern.conditions | {strongest: 3 * reasons[strongest]}
    return True


def _is_sound(condition: Condition, strength: float) -> bool:
    if condition.test in _OWN_PLACE_TESTS:
        return condition.level <= 1 and strength > 0.4
    return condition.test in _MARKUP_TESTS or strength >= 0.7
