"""What the wrapper commands say."""

from __future__ import annotations

import shutil
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from logosdb.row_text import cell_text, to_json
from logosdb_cli.tables import table_lines
from logosdb_cli.terminal import counted, harmless

if TYPE_CHECKING:
    from logosdb.wrappers.wrapper import Wrapper
    from logosdb_schema.wrappers import Report, XPaths

_NAMED_PAGES = 3


def learning_lines(wrapper: Wrapper, report: Report) -> Iterator[str]:
    yield f"Learned the wrapper {wrapper.name}."
    yield ""
    yield from (f"  {line}" for line in str(wrapper).split("\n"))
    yield ""
    yield f"It matches {report['matched']:,} of {counted(report['pages'], 'page')}" + (
        f", with {counted(report['records'], 'record')}."
    )
    yield from _missing_lines(report)
    if preview := report.get("preview"):
        columns = ["page", *wrapper.fields]
        cells = [[_cell(row[column]) for column in columns] for row in preview]
        yield ""
        yield from table_lines(columns, cells, max(shutil.get_terminal_size().columns, 100))
    yield ""
    if report["label_next"]:
        yield "Most worth labelling next:"
        yield from (f"  {each['page']}: {each['reason']}" for each in report["label_next"])
    else:
        yield "No page stands out as worth labelling next."


def extraction_lines(site: str, report: Report, *, stored: bool) -> Iterator[str]:
    yield harmless(
        f"{'Stored' if stored else 'Extracted'} {counted(report['records'], 'record')} from"
        f" {report['matched']:,} of {counted(report['pages'], 'page')} of the site {site}."
    )
    if unmatched := report["unmatched"]:
        yield harmless(f"  No match on {counted(len(unmatched), 'page')}: {_some(unmatched)}")
    yield from map(harmless, _missing_lines(report))


def drift_lines(wrapper: str, reports: Mapping[str, Report]) -> Iterator[str]:
    for site, report in reports.items():
        if report["drift"]:
            yield harmless(f"The site {site} has drifted from the wrapper {wrapper}:")
            yield from (harmless(f"  {d['field']}: {d['problem']}") for d in report["drift"])
            yield "Learn it again, with an example from one of those pages."


def xpath_lines(xpaths: XPaths, *, as_json: bool) -> Iterator[str]:
    if as_json:
        yield to_json(xpaths, indent=2)
        return
    yield harmless(f"record: {xpaths['record']}")
    for name, field in xpaths["fields"].items():
        yield harmless(f"{name}: {field['xpath']}")
        yield from (harmless(f"  then {step}") for step in field["then"])
    yield from (harmless(f"Note: {gap}") for gap in xpaths.get("gaps", ()))


def document_lines(text: str, *, safe: bool) -> Iterator[str]:
    """A text as it is, or if `safe`, with no character that a terminal would obey."""
    lines = text.removesuffix("\n").split("\n")
    return (harmless(line.expandtabs()) if safe else line for line in lines)


def _missing_lines(report: Report) -> Iterator[str]:
    for field, pages in report["missing"].items():
        if pages:
            lacking = counted(report["records"] - report["filled"][field], "record")
            yield f"  No {field} in {lacking}, on {_some(pages)}"
    for field, failed in report["unconverted"].items():
        yield (
            f"  Null for {counted(failed['count'], 'value')} of {field} that did not convert, such"
            f" as {failed['text']!r} on {failed['page']}"
        )


def _some(pages: Sequence[str]) -> str:
    more = len(pages) - _NAMED_PAGES
    return ", ".join(pages[:_NAMED_PAGES]) + f" and {more:,} more" * (more > 0)


def _cell(value: object) -> str:
    return harmless("|".join(map(cell_text, value if isinstance(value, list) else [value])))
