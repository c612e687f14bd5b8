"""From examples and pages to a wrapper's definition, by either method."""

import gc
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

from logosdb.errors import WrapperError
from logosdb.wrappers.default.learner import Learned, learn_lists, learn_pages
from logosdb.wrappers.default.record_nodes import locate
from logosdb.wrappers.example_checks import as_on_pages, check_examples, without_repeats
from logosdb.wrappers.examples import Example, field_names
from logosdb.wrappers.matcher import Scope
from logosdb.wrappers.notations import by_examples, declared_types
from logosdb.wrappers.occurrences import PageIndex
from logosdb.wrappers.pages import Page
from logosdb.wrappers.paper.learner import Bounds, learn_paths
from logosdb.wrappers.pins import with_pins
from logosdb.wrappers.runner import RuleRunner
from logosdb.wrappers.spans import has_spans
from logosdb.wrappers.typed_examples import with_types
from logosdb.wrappers.typed_fields import typed_field
from logosdb_schema.wrapper_format import WRAPPER_FORMAT, Definition
from logosdb_schema.wrapper_rules import RecordRule


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Learning keeps all the nodes that it makes, so a search for garbage only costs time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collector_paused()
def induce(
    name: str,
    site: str,
    examples: Sequence[Example],
    pages: Mapping[str, Page],
    unlabelled: Iterable[Page],
    *,
    many: bool = False,
    paper: Bounds | None = None,
    types: Mapping[str, str] | None = None,
) -> Definition:
    """`pages` has each example's page. `paper` asks for the paper's method, with its bounds.

    A typed field's notation may be left open, for `with_notations` to settle.
    """
    indexes = {path: PageIndex(page) for path, page in pages.items()}
    declared = declared_types(types or {}, field_names(examples))
    examples, typed = with_types(with_pins(examples, pages), indexes, declared)
    examples, several = without_repeats(as_on_pages(examples, indexes), indexes)
    many = many or several
    scopes: dict[Example, Scope] = {}
    if paper is not None:
        record, fields = RecordRule(), learn_paths(examples, indexes, paper)
    else:
        learn = _learn_lists if many else _learn_pages
        record, fields, scopes = learn(examples, indexes, unlabelled)
    for number, field in enumerate(fields):
        if conversion := typed.get(field.name):
            values = [value for e in examples for value in e.values.get(field.name, ())]
            conversion = by_examples(conversion, values, pages[examples[0].page].language)
            fields[number] = typed_field(field, conversion, scopes, pages)
    return Definition(
        logosdb_wrapper=WRAPPER_FORMAT,
        name=name,
        method="default" if paper is None else "paper",
        many=many,
        site=site,
        record=record,
        fields=tuple(fields),
        examples=tuple(example.row() for example in examples),
    )


def _learn_pages(
    examples: Sequence[Example], indexes: Mapping[str, PageIndex], unlabelled: Iterable[Page]
) -> Learned:
    filled, empty = _filled(examples), _empty(examples, indexes)
    record, fields, scopes = learn_pages(filled, indexes, list(unlabelled), empty)
    check_examples(RuleRunner(record, fields), scopes, indexes)
    return record, fields, scopes


def _learn_lists(
    examples: Sequence[Example], indexes: Mapping[str, PageIndex], unlabelled: Iterable[Page]
) -> Learned:
    """Where records are the rows of a table, the table is a grid."""
    filled, located = _filled(examples), None
    grids = {path: i.page.with_grids for path, i in indexes.items() if has_spans(i.page.root)}
    if any(page.has_copied_cells for page in grids.values()):
        in_grids = {**indexes, **{path: PageIndex(page) for path, page in grids.items()}}
        moved = with_pins(filled, {path: index.page for path, index in in_grids.items()})
        with suppress(WrapperError):
            if (found := locate(moved, in_grids)).are_rows:
                filled, indexes, located = moved, in_grids, found
    grid = bool(located)
    located = located or locate(filled, indexes)
    grid |= located.are_rows and not any(page.has_copied_cells for page in grids.values())
    others = (page.with_grids if grid else page for page in unlabelled)
    record, fields, scopes = learn_lists(
        filled, located, indexes, others, _empty(examples, indexes)
    )
    check_examples(RuleRunner(record, fields), scopes, indexes)
    return record.model_copy(update={"grid": grid}), fields, scopes


def _filled(examples: Sequence[Example]) -> list[Example]:
    return [example for example in examples if any(example.values.values())]


def _empty(examples: Sequence[Example], indexes: Mapping[str, PageIndex]) -> list[Page]:
    """The pages that are given as holding no record."""
    filled = {example.page for example in _filled(examples)}
    return [index.page for path, index in indexes.items() if path not in filled]
