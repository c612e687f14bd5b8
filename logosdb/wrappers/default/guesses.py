"""Which nodes of a list page the values of each example record are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from logosdb.errors import WrapperError
from logosdb.wrappers.default.leads import row_after
from logosdb.wrappers.default.names import is_aside
from logosdb.wrappers.default.shapes import (
    overlap,
    path_likeness,
    reaches,
    same_kind,
    shape,
)
from logosdb.wrappers.examples import Example, contradiction
from logosdb.wrappers.nodes import TEXT, Node, common_ancestor, lazy
from logosdb.wrappers.occurrences import Occurrence, PageIndex

_MOST_GUESSES = 30
_MOST_SEEDS = 8

Key = tuple[str, int]
"""A field, and which of its values."""


@dataclass(eq=False)
class Guess:
    """A node for each value of an example. `key` is the value that is rarest on the page."""

    example: Example
    nodes: dict[Key, Node]
    key: Key
    doubt: float

    @property
    def anchor(self) -> Node:
        return self.nodes[self.key]

    @lazy
    def core(self) -> Node:
        return common_ancestor(list(self.nodes.values()))


def place_values(
    examples: Sequence[Example], indexes: Mapping[str, PageIndex]
) -> tuple[list[Guess], frozenset[str]]:
    """A guess for each example, and the fields that stand above the records and are left out."""
    guesses = _chosen([_guesses(example, indexes[example.page]) for example in examples])
    if shared := _shared_fields(guesses):
        guesses = _chosen(
            [_guesses(example, indexes[example.page], shared) for example in examples]
        )
    _refuse_clashes(guesses)
    return guesses, shared


def _guesses(
    example: Example, index: PageIndex, without: frozenset[str] = frozenset()
) -> list[Guess]:
    """For each place of the rarest value, the nearest places of the others."""
    options = {
        (name, number): _places(index, value)
        for name, values in example.values.items()
        for number, value in enumerate(values)
        if name not in without
    }
    key = min(options, key=lambda key: (min(options[key].values()), len(options[key])))
    guesses = []
    for anchor in sorted(options[key], key=options[key].__getitem__)[:_MOST_GUESSES]:
        nodes = {key: anchor}
        for other, places in options.items():
            if other != key:
                nodes[other] = _nearest(anchor, places, list(nodes.values()))
        height = len(anchor.line) - len(common_ancestor(list(nodes.values())).line)
        doubt = sum(options[k][node] for k, node in nodes.items()) / len(nodes) + 0.02 * height
        guesses.append(Guess(example, nodes, key, doubt))
    # Values that meet only far up are less likely to be one record than those that meet close by.
    least = min(len(guess.core.text) for guess in guesses) + 20
    for guess in guesses:
        guess.doubt += min(0.5, 0.03 * len(guess.core.text) / least)
    return guesses


def _places(index: PageIndex, value: str) -> dict[Node, float]:
    """The nodes at which a value may be meant, with the doubt in each."""
    places: dict[Node, float] = {}
    found = index.whole(value)
    for occurrence in (
        [*found, *index.other(value)] if len(found) != 1 or len(value) < 25 else found
    ):
        if occurrence.reading.is_a_run and occurrence not in found:
            continue
        node = _element_of(occurrence)
        if (
            not any(above in places for above in (node, *node.children))
            or occurrence.reading.attribute
        ):
            off_stage = any(map(is_aside, node.line))
            doubt = 0.5 * (not occurrence.whole) + 0.3 * bool(occurrence.reading.attribute)
            doubt += 0.6 if occurrence.reading.path else 0.2 * node.is_hidden
            places.setdefault(node, doubt + 0.2 * off_stage)
    return {n: doubt for n, doubt in places.items() if not _wraps_one_of(n, places)}


def _element_of(occurrence: Occurrence) -> Node:
    node = occurrence.node
    return (
        node.parent if node.tag == TEXT and node.parent and node.parent.text == node.text else node
    )


def _wraps_one_of(node: Node, places: Mapping[Node, float]) -> bool:
    inner = [child for child in node.children if child.text]
    while len(inner) == 1:
        if places.get(inner[0], 9) <= places[node]:
            return True
        inner = [child for child in inner[0].children if child.text]
    return False


def _nearest(anchor: Node, places: Mapping[Node, float], taken: list[Node]) -> Node:
    def distance(node: Node) -> tuple[float, float]:
        depth = len(common_ancestor([anchor, node]).line)
        mine, theirs = (*anchor.order, 0)[depth], (*node.order, 0)[depth]
        # Most records begin with their rarest value, so a sibling after it is the likelier.
        steps = theirs - mine if theirs >= mine else 3 * (mine - theirs)
        return -depth + 7 * places[node] + 0.5 * (node in taken), steps

    return min(places, key=distance)


def _chosen(options: list[list[Guess]]) -> list[Guess]:
    """A guess for each example, such that they are most alike and no two are one record."""
    choices = []
    for seed in sorted(options[0], key=lambda guess: guess.doubt)[:_MOST_SEEDS]:
        chosen, total = [seed], -seed.doubt
        for guesses in options[1:]:
            fits = [
                _fit(guess, seed) - 2 * any(_same(guess, c) for c in chosen) for guess in guesses
            ]
            chosen.append(guesses[fits.index(max(fits))])
            total += max(fits)
        # A page may list the same values twice, briefly and in full.
        total += 0.0005 * min(len(repeating(seed).text), 200)
        choices.append((round(total, 2), chosen))
    return max(choices, key=lambda choice: choice[0])[1]


def _likeness(guess: Guess, seed: Guess) -> float:
    alike = [
        path_likeness(node, seed.nodes[k]) for k, node in guess.nodes.items() if k in seed.nodes
    ]
    return sum(alike) / len(alike) if alike else 0.5


def _fit(guess: Guess, seed: Guess) -> float:
    return round(_likeness(guess, seed) - guess.doubt - 0.2 * _has_what_it_lacks(guess, seed), 1)


def _has_what_it_lacks(guess: Guess, seed: Guess) -> bool:
    """Whether something stands where the seed has a field that the guess gives as null."""
    if guess.key not in seed.nodes:
        return False
    for (name, _), node in seed.nodes.items():
        if not guess.example.values.get(name, True):
            around = common_ancestor([seed.nodes[guess.key], node])
            own = guess.anchor.line[seed.nodes[guess.key].depth - around.depth :]
            if own and reaches(own[0], node.line[: node.depth - around.depth][::-1]):
                return True
    return False


def _same(one: Guess, other: Guess) -> bool:
    mine, theirs = set(one.nodes.values()), set(other.nodes.values())
    return mine <= theirs or theirs <= mine or (one.anchor in theirs and other.anchor in mine)


def _shared_fields(guesses: list[Guess]) -> frozenset[str]:
    """The fields that several examples take from one node above them all, such as a heading."""
    shared = set()
    for one in guesses:
        for other in guesses:
            own = [
                (n, other.nodes[k]) for k, n in one.nodes.items() if other.nodes.get(k, n) is not n
            ]
            if own and all(path_likeness(*pair) > 0.8 for pair in own):
                first = min(node.order for pair in own for node in pair)
                shared |= {
                    k[0]
                    for k, n in one.nodes.items()
                    if other.nodes.get(k) is n and n.order < first
                }
    keeps_one = all(any(key[0] not in shared for key in guess.nodes) for guess in guesses)
    return frozenset(shared if keeps_one else ())


def _refuse_clashes(guesses: list[Guess]) -> None:
    for number, one in enumerate(guesses):
        for other in guesses[number + 1 :]:
            if one.example.page != other.example.page:
                continue
            if _same(one, other):
                why = "they are one record of the page, but its values differ"
            elif (
                len(guesses) == 2 and _likeness(other, one) < 0.5 and not _has_its_tags(one, other)
            ):
                why = (
                    "as rows for one page they should be records of one list, but they stand unlike"
                )
            else:
                continue
            raise WrapperError(contradiction(one.example, other.example, why))


def _has_its_tags(one: Guess, other: Guess) -> bool:
    """Whether several values are each marked up alike, whatever the records around them are."""
    pairs = [(node, other.nodes[key]) for key, node in one.nodes.items() if key in other.nodes]
    return len(pairs) > 1 and all(same_kind(*pair) for pair in pairs)


def repeating(guess: Guess) -> Node:
    core, anchor = guess.core, guess.anchor
    line = [node for node in core.line if node.tag not in ("html", "body")] or [core]
    for node in line:
        is_cell = node.tag in ("td", "th") and node.text == anchor.text
        if node.tag != TEXT and not is_cell and (has_twin(node, anchor) or row_after(node)):
            return node
    if core.tag == TEXT and sum(sibling.tag == "br" for sibling in core.line[1].children) > 1:
        return core
    return next((node for node in line if node.tag != TEXT), core)


def has_twin(node: Node, anchor: Node) -> bool:
    """Whether a sibling is built like the node, down to where the anchor is."""
    way = anchor.line[: len(anchor.line) - len(node.line)][::-1]
    return any(
        sibling.text != node.text
        and (
            same_kind(sibling, node)
            or (
                sibling.tag == node.tag
                and overlap(shape(sibling), shape(node)) > 0.7
                and len(way) > 0
            )
        )
        and reaches(sibling, way)
        for sibling in (node.parent.children if node.parent else ())
    )
