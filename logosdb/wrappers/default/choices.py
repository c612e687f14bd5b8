"""Choosing among the places at which a field's examples stand, by trying each on other pages."""

from collections.abc import Sequence
from itertools import permutations

from logosdb.dom.visibility import BLOCK_TAGS
from logosdb.wrappers.default.descriptions import LABEL_TESTS, NAME_TESTS
from logosdb.wrappers.default.guesses import has_twin
from logosdb.wrappers.default.labeller import Labeller
from logosdb.wrappers.default.names import words
from logosdb.wrappers.default.samples import Sample
from logosdb.wrappers.nodes import TEXT, Node
from logosdb.wrappers.occurrences import fold

_EMPHASIS = frozenset({"b", "strong", "em", "mark", "i", "span", "font"})


def ranked(labellers: list[Labeller], trial: Sequence[Sample], field: str) -> list[Labeller]:
    """The best place heeds all examples, is mostly filled, varies, and agrees with others."""
    eligible = [each for each in labellers if not _is_only_text(each)] or labellers
    broken = {each for each in eligible if _gives_fragments(each, trial)}
    if not broken:
        eligible = [each for each in eligible if not _reads_a_run(each)] or eligible
    if len(eligible) > 1:
        found = {each: values_of(each, trial) for each in eligible}
        unfit = broken | {each for each in eligible if _holds_too_much(each, found)}
        unfit |= {
            each
            for each, outer in permutations(eligible, 2)
            if _is_first_paragraph(each, _node(outer)) and found[each] != found[outer]
        }
        worth = {each: _worth(each, found, len(trial) or 1) for each in eligible}
        eligible.sort(
            key=lambda each: 2 * (each in unfit) - 0.25 * _is_called(each, field) - worth[each]
        )
    return eligible + [each for each in labellers if each not in eligible]


def spares(best: Labeller, others: Sequence[Labeller]) -> list[Labeller]:
    """The places that may stand in where the best is empty.

    The text within the best one can, if a label leads to it: that finds a name that is no link.
    """

    def is_labelled(labeller: Labeller) -> bool:
        conditions = labeller.pattern.conditions
        return any(c[:2] == (0, "after") and strength > 2.5 for c, strength in conditions.items())

    return [
        other
        for other in others
        if other.examples == best.examples
        and not _reads_a_run(other)
        and (is_labelled(other) or not _node(best).holds(_node(other)))
    ]


def values_of(labeller: Labeller, samples: Sequence[Sample]) -> dict[Sample, str]:
    reading = labeller.pattern.form.reading
    return {
        sample: fold("".join(value for spot in spots for value in spot.read(reading)))
        for sample, (_, spots) in labeller.label(samples).items()
    }


def _worth(labeller: Labeller, found: dict[Labeller, dict[Sample, str]], tried: int) -> float:
    values, own = found[labeller], _node(labeller)
    apart = [
        other for other in found if not own.holds(_node(other)) and not _node(other).holds(own)
    ]
    agreed = sum(
        any(found[o].get(sample) == value for o in apart) for sample, value in values.items()
    )
    varied = set(values.values()) - {fold(member.given) for member in labeller.pattern.members}
    filled = (0.8 * len(values) + 0.2 * agreed) / tried
    merit = labeller.pattern.merit - 0.3 * _is_one_of_a_row(labeller)
    return len(labeller.examples) + merit + filled + 0.3 * min(len(varied), 2)


def _is_one_of_a_row(labeller: Labeller) -> bool:
    """Whether only its place picks it from like items, as in a page's list of other products."""
    pattern, spot = labeller.pattern, labeller.pattern.members[0].spot
    is_labelled = any(c.test in LABEL_TESTS and s > 2 for c, s in pattern.conditions.items())
    if is_labelled or pattern.form.every or spot.top.parent:
        return False
    return any(has_twin(above, spot.node) for above in spot.way[2:5])


def _is_called(labeller: Labeller, field: str) -> bool:
    """Whether a label or a name nearby has a word of the field's own name."""
    wanted = {word.removesuffix("s") for word in words(field) if len(word) > 2}
    names = [
        c.value
        for c in labeller.pattern.conditions
        if c.level <= 2 and c.test in LABEL_TESTS | NAME_TESTS and not c.negated
    ]
    names += map(str, path.steps) if (path := labeller.pattern.form.reading.path) else ()
    return any(word.removesuffix("s") in wanted for name in names for word in words(name))


def _is_first_paragraph(labeller: Labeller, container: Node) -> bool:
    """Whether it is the bare paragraph of a named container, which may have more on other pages."""
    node, is_page = _node(labeller), labeller.pattern.members[0].spot.top.parent is None
    is_bare = node.tag == "p" and not node.attributes and not labeller.pattern.form.every
    return is_page and is_bare and node.parent is container and bool(container.attributes)


def _holds_too_much(outer: Labeller, found: dict[Labeller, dict[Sample, str]]) -> bool:
    """Whether an element within this one says something else on some page, and is no highlight."""
    for inner, values in found.items():
        node = _node(inner)
        is_within = node is not _node(outer) and _node(outer).holds(node) and node.tag != TEXT
        in_list = inner.pattern.members[0].spot.top.parent is not None
        is_within &= not _is_first_paragraph(inner, _node(outer))
        if (
            is_within
            and not (in_list and node.tag in _EMPHASIS - {"span"})
            and any(found[outer].get(sample, value) != value for sample, value in values.items())
        ):
            return True
    return False


def _node(labeller: Labeller) -> Node:
    return labeller.pattern.members[0].spot.node


def _is_only_text(labeller: Labeller) -> bool:
    """Whether each example is all the text of its element, which then serves better."""
    nodes = [member.spot.node for member in labeller.pattern.members]
    return all(node.tag == TEXT and node.line[1].text == node.text for node in nodes)


def _reads_a_run(labeller: Labeller) -> bool:
    return labeller.pattern.form.reading.is_a_run


def _gives_fragments(labeller: Labeller, trial: Sequence[Sample]) -> bool:
    """Whether texts elsewhere run on into emphasis that the examples lack: a search term."""
    if labeller.pattern.form.target != "text":
        return False
    usual = {kind for member in labeller.pattern.members for kind in _touching(member.spot.node)}
    labelled = (spot for _, spots in labeller.label(trial).values() for spot in spots)
    return any(_touching(spot.node) - usual for spot in labelled)


def _is_amid_text(node: Node) -> bool:
    """Whether it is a part of a sentence, such as a link."""
    beside = [next(node.siblings(side), node) for side in (-1, 1)]
    return node.tag not in BLOCK_TAGS and all(
        each.tag == TEXT and any(map(str.isalnum, each.text)) for each in beside
    )


def _touching(text: Node) -> set[tuple[int, str]]:
    """The emphasized neighbours of a text that are no labels, each with its side."""
    return {
        (side, node.tag)
        for side in (-1, 1)
        if (node := next(text.siblings(side), None))
        and (node.tag in _EMPHASIS or _is_amid_text(node))
        and node.text
        and not node.text.endswith(":")
    }
