"""From examples and pages to a wrapper's definition, by either method."""

import gc
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from logosdb.wrappers.default.learner import learn_lists, learn_pages
from logosdb.wrappers.example_checks import as_on_pages, check_examples, without_repeats
from logosdb.wrappers.examples import Example
from logosdb.wrappers.occurrences import PageIndex
from logosdb.wrappers.pages import Page
from logosdb.wrappers.paper.learner import Bounds, learn_paths
from logosdb.wrappers.runner import RuleRunner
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
) -> Definition:
    """`pages` has each example's page. `paper` asks for the paper's method, with its bounds."""
    indexes = {path: PageIndex(page) for path, page in pages.items()}
    examples, several = without_repeats(as_on_pages(examples, indexes), indexes)
    many = many or several
    if paper is not None:
        record, fields = RecordRule(), learn_paths(examples, indexes, paper)
    else:
        filled = [example for example in examples if any(example.values.values())]
        empty = [pages[path] for path in pages if all(e.page != path for e in filled)]
        if many:
            record, fields, scopes = learn_lists(filled, indexes, unlabelled, empty)
        else:
            record, fields, scopes = learn_pages(filled, indexes, list(unlabelled), empty)
        check_examples(RuleRunner(record, fields), scopes, indexes)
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
