"""The default learner, from examples and unlabelled pages to a record rule and field rules."""

from collections.abc import Iterable, Mapping, Sequence

from logosdb.wrappers.default.fields import SURE, FieldLearner
from logosdb.wrappers.default.landmarks import Landmarks
from logosdb.wrappers.default.lists import ListLearner
from logosdb.wrappers.default.record_nodes import Located
from logosdb.wrappers.default.samples import Sample
from logosdb.wrappers.examples import Example, field_names, is_many_valued
from logosdb.wrappers.matcher import Scope
from logosdb.wrappers.nodes import Node
from logosdb.wrappers.occurrences import PageIndex
from logosdb.wrappers.pages import Page
from logosdb.wrappers.peers import spread_out
from logosdb.wrappers.runner import FieldReader
from logosdb_schema.wrapper_rules import FieldRules, RecordRule, Side

_UNLABELLED_RECORDS = 60
_ENOUGH_LIST_PAGES = 4
_ENOUGH_PLAIN_LIST_PAGES = 20
_LEAST_FIT = 0.6
_TRIED_RECORDS = 20
_EXACT = 0.95
# More than 1: a field stands as in the examples, and is spelled like them too.
_UNMISTAKABLE = 1.1

Learned = tuple[RecordRule, list[FieldRules], dict[Example, Scope]]
"""The rules, and where each example's record is."""


def learn_pages(
    examples: Sequence[Example],
    indexes: Mapping[str, PageIndex],
    others: Sequence[Page],
    empty: Sequence[Page] = (),
) -> Learned:
    """For pages that are one record each. The `empty` ones are known to hold none."""
    pages = [indexes[example.page].page for example in examples]
    scopes = {example: Scope(page.root) for example, page in zip(examples, pages, strict=True)}
    fields = _field_learners(scopes, indexes, {})
    samples = [Sample(page, Scope(page.root)) for page in others]

    # Which places the examples mean depends on the other pages, and which of those count on that.
    for field in fields:
        field.place(samples)
    placed = [spot for field in fields for spot in field.placed()]
    fullest = max(pages, key=lambda page: sum(spot.sample.page is page for spot in placed))
    nodes = [spot.node for spot in placed if spot.sample.page is fullest]
    # Where a script stands says little of a page's kind.
    landmarks = Landmarks(pages, [node for node in nodes if node.tag != "script"] or nodes)
    own = [sample for sample in samples if _is_own(sample, landmarks, fields)]
    foreign = [sample.page for sample in samples if sample not in own]
    if foreign:
        for field in fields:
            field.place(own)
    rules = _field_rules(fields, own)
    stand_ins = [field.rules[0] for field in rules if field.rules]
    return (
        landmarks.rule([*pages, *(s.page for s in own)], [*foreign, *empty], stand_ins),
        rules,
        scopes,
    )


def _is_own(sample: Sample, landmarks: Landmarks, fields: Sequence[FieldLearner]) -> bool:
    """A page is of the examples' template by its landmarks, or else by its fields."""
    share = landmarks.share(sample.page)
    if not landmarks.is_in_series(sample.page) and (
        landmarks.is_a_list_of_them(sample.page)
        or (
            (landmarks.are_few or landmarks.is_off_series(sample.page))
            and _lacks_numbers(sample, fields)
        )
    ):
        return False
    is_a_tie = share == 0.5 and not landmarks.is_off_series(sample.page)
    if share > 0.5 or (is_a_tie and landmarks.has_nothing_new(sample.page)):
        return True
    sureness = [field.sureness(sample) for field in fields]
    sure = sum(value >= SURE for value in sureness)
    if share == 0:
        return sure == len(fields) > 1
    if share >= 0.3 and max(sureness) >= _EXACT and landmarks.is_in_series(sample.page):
        return True
    is_mostly_found = 2 * sure > len(fields) and (
        sure > 1 or (share >= 0.4 and not landmarks.is_off_series(sample.page))
    )
    return is_mostly_found or max(sureness) > _UNMISTAKABLE


def _lacks_numbers(sample: Sample, fields: Sequence[FieldLearner]) -> bool:
    """Whether fields such as a price, of which there are some, all hold mere words there."""
    found = [field.is_spelled_alike(sample) for field in fields]
    return False in found and True not in found


def learn_lists(
    examples: Sequence[Example],
    located: Located,
    indexes: Mapping[str, PageIndex],
    others: Iterable[Page],
    empty: Sequence[Page] = (),
) -> Learned:
    """For pages that list records. The `empty` ones are known to hold none."""
    nodes = located.records
    lists = ListLearner(
        list(nodes.values()), located.spread, [indexes[e.page].page.url for e in examples]
    )
    peers = {i.page: lists.peers(i.page) for i in indexes.values() if i.page not in empty}
    for page in empty:
        lists.reject(page)
    enough = len(peers) + (_ENOUGH_LIST_PAGES if lists.is_named else _ENOUGH_PLAIN_LIST_PAGES)
    for page in others:
        if sum(map(bool, peers.values())) >= enough:
            break
        peers[page] = lists.peers(page)
    lists.add_leads()
    records = {node for found in peers.values() for node in found}
    scopes = {example: Scope(nodes[example], records) for example in examples}
    own: list[Side] = ["inside", "after", "before"] if located.spread else ["inside"]
    sides: dict[str, list[Side]] = {
        name: ["above"] if name in located.shared_fields else own for name in field_names(examples)
    }
    fields = _field_learners(scopes, indexes, sides)
    of_page = {
        page: [Sample(page, Scope(node, records)) for node in found if node not in nodes.values()]
        for page, found in peers.items()
    }
    if doubtful := [page for page in peers if peers[page] and lists.is_in_doubt(page)]:
        _place(fields, [found for page, found in of_page.items() if page not in doubtful])
        for page in [page for page in doubtful if not _has_the_fields(of_page[page], fields)]:
            lists.reject(page)
            del of_page[page]
    samples = _place(fields, of_page.values())
    rules = _field_rules(fields, samples)
    readers = [FieldReader(field) for field in rules if field.name not in located.shared_fields]
    usual = sum(f.is_in_every_example and f.name not in located.shared_fields for f in fields)

    def fields_in(node: Node) -> list[Node]:
        each = (reader.selected(Scope(node)) for reader in readers)
        return [selected[0][0] for selected in each if selected]

    return lists.rule(fields_in, usual), rules, scopes


def _place(fields: Sequence[FieldLearner], groups: Iterable[list[Sample]]) -> list[Sample]:
    samples = spread_out([sample for group in groups for sample in group], _UNLABELLED_RECORDS)
    for field in fields:
        field.place(samples)
    return samples


def _has_the_fields(samples: Sequence[Sample], fields: Sequence[FieldLearner]) -> bool:
    """Whether most of a page's records have each field that all examples have, and as they do."""
    tried = spread_out(samples, _TRIED_RECORDS)
    for field in (field for field in fields if field.is_in_every_example):
        if sum(map(field.is_plausible, tried)) < _LEAST_FIT * len(tried):
            return False
    return True


def _field_rules(fields: Sequence[FieldLearner], unlabelled: Sequence[Sample]) -> list[FieldRules]:
    """A node goes to the field that is surest of it, unless the examples share nodes too."""
    claims = {field: dict(field.claims(unlabelled)) for field in fields}
    given = {field: {spot.node for spot in field.placed()} for field in fields}
    rules = []
    for field, own in claims.items():
        rivals = [claims[other] for other in fields if given[other].isdisjoint(given[field])]
        ceded = {
            spot for spot, sureness in own.items() if any(r.get(spot, 0) > sureness for r in rivals)
        }
        rules.append(field.rules(unlabelled, ceded))
    return rules


def _field_learners(
    scopes: Mapping[Example, Scope],
    indexes: Mapping[str, PageIndex],
    sides: Mapping[str, Sequence[Side]],
) -> list[FieldLearner]:
    examples = list(scopes)
    by_page = {index.page: index for index in indexes.values()}
    return [
        FieldLearner(
            name,
            is_many_valued(name, examples),
            [
                Sample(indexes[e.page].page, scopes[e], e.values[name], _data(e))
                for e in examples
                if name in e.values
            ],
            by_page,
            sides.get(name, ["inside"]),
        )
        for name in field_names(examples)
    ]


def _data(example: Example) -> frozenset[str]:
    return frozenset(value for values in example.values.values() for value in values)
