"""Telling what the examples share by design from what they share by accident."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from logosdb.wrappers.conditions import image_before
from logosdb.wrappers.default.descriptions import LABEL_TESTS, Description
from logosdb.wrappers.default.patterns import Pattern
from logosdb.wrappers.default.rivals import denials
from logosdb.wrappers.default.samples import Sample, Spot, spots
from logosdb_schema.wrapper_rules import Condition

_MARKUP_TESTS = frozenset({"tag", "record", "class", "attribute", "child", "digit"})
_FRAME_TESTS = frozenset({"tag", "record", "class", "position", "inside_class", "inside_id"})
_OWN_PLACE_TESTS = frozenset({"position", "previous"})
_MOST_ALIKE = 20
_COLON = re.compile("[:：]")


def drop_accidents(pattern: Pattern, unlabelled: Sequence[Sample]) -> None:
    _drop_false_names(pattern, unlabelled)
    _drop_rare_words(pattern, unlabelled)
    _drop_false_labels(pattern, unlabelled)


def _drop_false_labels(pattern: Pattern, unlabelled: Sequence[Sample]) -> None:
    """Forget a label or an address that is data: one that is different on nearly every page."""
    conditions = pattern.conditions
    doubtful = [c for c in conditions if _is_doubtful(c) and conditions[c] > 0.3]
    markup = [c for c in conditions if c.test in _FRAME_TESTS and c.level <= 2]
    matcher = pattern.form.matcher(c for c in markup if conditions[c] >= 0.5)
    firsts = (next(spots(matcher, sample), None) for sample in unlabelled if doubtful)
    found = [spot for spot in firsts if spot]
    for label in doubtful:
        texts = [_text_for(label, spot) for spot in found if label.level < len(spot.node.line)]
        others = {_COLON.split(text)[0] for text in texts if not text.startswith(label.value)}
        if len(others) >= max(3, 0.6 * len(texts)):
            pattern.conditions = {
                c: strength
                for c, strength in pattern.conditions.items()
                if c != label and not (c.test in LABEL_TESTS and label.value.startswith(c.value))
            }


def _drop_false_names(pattern: Pattern, unlabelled: Sequence[Sample]) -> None:
    """Forget a container's class or id if other pages each have one of their own in its place."""
    conditions = pattern.conditions
    frame = [c for c in conditions if c.test in ("tag", "record", "position") and c.level <= 4]
    named = [c for c in conditions if c.test in ("class", "attribute") and 0 < c.level <= 2]
    matcher = pattern.form.matcher(frame)
    firsts = (next(spots(matcher, sample), None) for sample in unlabelled if named)
    found = [spot for spot in firsts if spot]
    for name in named:
        lacking = [s for s in found if name.level < len(s.way) and not s.held({name: 0})]
        others = {spot.way[name.level].attributes.get(name.name or "class") for spot in lacking}
        if len(others - {None}) >= max(3, 0.6 * len(found)):
            pattern.conditions = {
                c: s for c, s in pattern.conditions.items() if c.value != name.value
            }


def _drop_rare_words(pattern: Pattern, unlabelled: Sequence[Sample]) -> None:
    """Forget words that the examples share and most others lack: a search term, or one author.

    Beside a number, a word is a unit, and stays however rare it is.
    """
    conditions = pattern.conditions
    given = [member.occurrence.value for member in pattern.members]
    words = [c for c in conditions if _is_wording(c, given, bool(pattern.spellings))]
    frame = [c for c in conditions if c.test in _FRAME_TESTS - {"position"} and c.level <= 2]
    matcher = pattern.form.matcher(c for c in frame if conditions[c] >= 0.5)
    each = (list(islice(spots(matcher, sample), _MOST_ALIKE)) for sample in unlabelled if words)
    found = [some for some in each if some]
    asked = dict.fromkeys(words, 0.0)
    counts = Counter(c for some in found for c in {c for spot in some for c in spot.held(asked)})
    if len(found) >= 3:
        rare = {word for word in words if counts[word] < 0.7 * len(found)}
        pattern.conditions = {c: s for c, s in conditions.items() if c not in rare}


def _is_wording(condition: Condition, given: Sequence[str], are_numbers: bool) -> bool:
    """Whether the condition speaks of the value's own words, or of where its link leads."""
    if condition.test == "attribute_prefix":
        return condition.name in ("href", "src") and bool(condition.value)
    if condition.test == "opens":
        is_own = all(value.startswith(condition.value) for value in given)
        is_label = len(set(given)) > 1 and any(_COLON.search(value) for value in given)
        return is_own and not is_label and not are_numbers
    return condition.test == "contains" and not condition.level and not are_numbers


def _is_doubtful(condition: Condition) -> bool:
    return condition.test in ("after", "opens", "image") and not condition.negated


def _text_for(label: Condition, spot: Spot) -> str:
    node = spot.node.line[label.level]
    if label.test == "image":
        return image_before(node).replace(":", "")
    return node.text_before if label.test == "after" else node.first_text


def explain_absence(pattern: Pattern, sample: Sample) -> bool:
    """Make the pattern pass over an example that lacks the field, if there is a sound reason.

    Any two nodes differ in some word or neighbour. A rule built on that drops values at random.
    """
    sound = {c: s for c, s in pattern.conditions.items() if _is_sound(c, s)}
    if any(c[:2] == (0, "class") and strength > 2 for c, strength in sound.items()):
        sound = {
            c: s for c, s in sound.items() if not c.level or s > 2 or not c.test.startswith("after")
        }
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
