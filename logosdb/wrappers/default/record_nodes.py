"""Which node of a list page each example record is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from logosdb.wrappers.default.guesses import Guess, Key, has_twin, place_values, repeating
from logosdb.wrappers.default.leads import is_built_like
from logosdb.wrappers.default.shapes import path_likeness, same_kind, shape
from logosdb.wrappers.examples import Example
from logosdb.wrappers.nodes import TEXT, Node
from logosdb.wrappers.occurrences import PageIndex

_MOST_LIFT = 9
_RICH_SHAPE = 4
_SAME_PLACE = 0.9


@dataclass(frozen=True)
class Located:
    """With `spread`, a record is a run of siblings, and its node is one of them."""

    records: dict[Example, Node]
    spread: bool
    shared_fields: frozenset[str]

    @property
    def are_rows(self) -> bool:
        return not self.spread and all(node.tag == "tr" for node in self.records.values())


def locate(examples: Sequence[Example], indexes: Mapping[str, PageIndex]) -> Located:
    examples = sorted(examples, key=lambda example: -sum(map(bool, example.values.values())))
    guesses, shared = place_values(examples, indexes)
    spread = 2 * sum(_is_spread(guess, guesses) for guess in guesses) > len(guesses)
    records = _heads(guesses) if spread else _enclosures(guesses)
    return Located(dict(zip(examples, records, strict=True)), spread, shared)


def _others(guess: Guess, guesses: list[Guess]) -> list[Node]:
    return [g.anchor for g in guesses if g is not guess and g.example.page == guess.example.page]


def _is_spread(guess: Guess, guesses: list[Guess]) -> bool:
    """Whether the lowest node around the values holds other records too."""
    core = guess.core
    if others := _others(guess, guesses):
        return any(core.holds(anchor) for anchor in others)
    tops = {_below(core, node): node for node in guess.nodes.values() if node is not core}
    if len(tops) < 2 or not all(has_twin(top, node) for top, node in tops.items()):
        return False
    # Cells of one row are twins too, but of each other, and their row is what repeats.
    first, *rest = tops
    cells = all(same_kind(first, top) and shape(first) == shape(top) for top in rest)
    twins = sum(same_kind(first, sibling) for sibling in core.children)
    return (
        not has_twin(core, guess.anchor) if cells else twins > 2 or not has_twin(core, guess.anchor)
    )


def _below(ancestor: Node, node: Node) -> Node:
    """The ancestor's child that holds the node."""
    return node.line[max(len(node.line) - len(ancestor.line) - 1, 0)]


def _heads(guesses: list[Guess]) -> list[Node]:
    """For records that are runs of siblings: the first sibling that all of them fill."""
    depth = min(len(guess.core.line) for guess in guesses)
    fullest = guesses[0]
    keys = [key for key in fullest.nodes if all(key in guess.nodes for guess in guesses)]

    def top(node: Node) -> Node:
        return node.line[max(len(node.line) - depth - 1, 0)]

    def rank(key: Key) -> tuple[bool, tuple[int, ...]]:
        return top(fullest.nodes[key]).tag == TEXT, fullest.nodes[key].order

    key = min(keys, key=rank, default=None)
    return [
        top(guess.nodes[key] if key else min(guess.nodes.values(), key=lambda n: n.order))
        for guess in guesses
    ]


def _enclosures(guesses: list[Guess]) -> list[Node]:
    """For each example, the lowest node around its values that repeats."""
    records = []
    for guess in guesses:
        others = _others(guess, guesses)
        alone = [node for node in guess.core.line if not any(node.holds(other) for other in others)]
        record = repeating(guess)
        if not alone:
            # One of its values was found only in another record, so the rarest must decide.
            alone = [n for n in guess.anchor.line if not any(n.holds(other) for other in others)]
        records.append(record if record in alone or not alone else alone[-1])
    if apart := _in_other_containers(guesses, records):
        return apart
    # An example with few values may have stopped at a part of its record.
    highest = min(records, key=lambda record: len(record.line))
    for number, guess in enumerate(guesses):
        others = _others(guess, guesses)
        for node in records[number].line:
            if any(node.holds(other) for other in others):
                break
            if len(node.line) == len(highest.line) and path_likeness(node, highest) > 0.7:
                records[number] = node
        if len(guess.nodes) < len(guesses[0].nodes) and records[number].tag != records[0].tag:
            records[number] = _as_high(guess, guesses[0], records[0], others) or records[number]
    return _lifted(records)


def _as_high(guess: Guess, model: Guess, record: Node, others: list[Node]) -> Node | None:
    """The node that stands above the guess's anchor as the model's record does above its own."""
    if not (own := model.nodes.get(guess.key)) or not record.holds(own):
        return None
    height = own.depth - record.depth
    if height >= guess.anchor.depth or not all(
        map(same_kind, own.line[:height], guess.anchor.line)
    ):
        return None
    node = guess.anchor.line[height]
    return node if node.holds(guess.core) and not any(map(node.holds, others)) else None


def _in_other_containers(guesses: list[Guess], records: list[Node]) -> list[Node]:
    """Where the examples stand at unlike depths, each one's node that is built like the others'.

    A record that is alone in its box would be taken for the box, which repeats.
    """
    pairs = list(zip(guesses, records, strict=True))
    fullest = [record for guess, record in pairs if guess.nodes.keys() >= guesses[0].nodes.keys()]
    for model in sorted(fullest, key=lambda node: len(node.text)):
        found = [_like(model, guess, _others(guess, guesses)) for guess in guesses]
        alike = list(dict.fromkeys(filter(None, found)))
        is_apart = any(path_likeness(node, model) < _SAME_PLACE for node in [*alike, *fullest])
        if len(alike) == len(found) and is_apart:
            return alike
    return []


def _like(model: Node, guess: Guess, others: list[Node]) -> Node | None:
    for node in guess.core.line:
        if any(map(node.holds, others)):
            break
        if is_built_like(node, model) or node.tag == model.tag == "tr":
            return node
    return None


def _lifted(nodes: list[Node]) -> list[Node]:
    """Nodes that are each in a parent of their own may be parts of records, and not records.

    They are parts if they are plain, and have the same place there or make up little of it.
    """
    if len({node.line[-1] for node in nodes}) == len(nodes):
        return nodes
    for level in range(min(_MOST_LIFT, *(node.depth for node in nodes))):
        above = [node.line[level] for node in nodes]
        if len({node.parent for node in above}) < len(above):
            break
    else:
        return nodes
    if not level or any(len(shape(node)) >= _RICH_SHAPE for node in nodes):
        return nodes
    places = {sum(sibling.tag == node.tag for sibling in node.siblings(-1)) for node in nodes}
    is_little = all(len(n.line[1].text) < 0.7 * len(n.line[level].text) for n in nodes)
    return above if len(places) == 1 or is_little else nodes
