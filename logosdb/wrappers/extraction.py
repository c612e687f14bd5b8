"""A run of a wrapper over pages."""

from collections.abc import Container, Iterable, Iterator
from typing import Self

from logosdb.wrappers.conversions import converted
from logosdb.wrappers.drift import find_drift
from logosdb.wrappers.pages import Page
from logosdb.wrappers.runner import runner_for
from logosdb.wrappers.tally import Tally
from logosdb_schema.wrapper_format import Definition
from logosdb_schema.wrappers import RecordRow, Report


class Extraction:
    """The records of `Site.extract`, one after another, and then a report on them."""

    def __init__(self, definition: Definition, rows: Iterable[RecordRow], tally: Tally) -> None:
        self._definition = definition
        self._rows = iter(rows)
        self._tally = tally

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> RecordRow:
        return next(self._rows)

    def report(self) -> Report:
        """What was found, missed and has drifted. It first runs through the pages that are left."""
        for _ in self._rows:
            pass
        return report_on(self._definition, self._tally)


def new_tally(definition: Definition, *, is_baseline: bool = False) -> Tally:
    return Tally([field.name for field in definition.fields], is_baseline)


def extract_rows(
    definition: Definition,
    site: str,
    pages: Iterable[tuple[str, Page]],
    tally: Tally,
    left_out: Container[str] = (),
) -> Iterator[RecordRow]:
    """The records of pages, which come with their paths. Each is released when it has been read."""
    runner = runner_for(definition)
    conversions = {field.name: field.conversion for field in definition.fields if field.conversion}
    for path, page in pages:
        if path in left_out:
            tally.add_unmatched(path, [])
            continue
        records = runner.records(page)
        if records:
            tally.add(path, records)
            tally.pages_with_spans += definition.record.grid and page.with_grids.has_copied_cells
        else:
            tally.add_unmatched(path, runner.traces(page))
        for number, record in enumerate(records, 1):
            row: RecordRow = {"site": site, "page": page.url, "record": number, **record.values}
            for name, conversion in conversions.items():
                row[name], failed = converted(record.values[name], conversion, page)
                tally.add_unconverted(path, name, failed)
            yield row
        page.release()


def report_on(definition: Definition, tally: Tally) -> Report:
    return Report(
        pages=len(tally.matched) + len(tally.unmatched),
        matched=len(tally.matched),
        records=tally.records,
        unmatched=list(tally.unmatched),
        filled={name: tally.counts(name).filled for name in tally.fields},
        missing=tally.missing,
        unconverted=tally.unconverted,
        drift=find_drift(definition.baseline, tally),
        label_next=tally.suggestions({str(example.get("page")) for example in definition.examples}),
    )
