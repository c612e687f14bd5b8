"""Commands that measure and compare: `metrics`, `regions` and `grammar`."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from logosdb.row_text import to_json
from logosdb_cli.command import database
from logosdb_cli.grammar_report import grammar_lines
from logosdb_cli.options import Db, Format, Output, RowFormat, Sites
from logosdb_cli.output import format_for, print_lines, print_rows
from logosdb_cli.terminal import counted, tell

commands = typer.Typer()

JoiningType = StrEnum("JoiningType", "kernel up down across orphan")


class Aspect(StrEnum):
    TEXT = "text"
    MARKUP = "markup"


class Part(StrEnum):
    POLYMORPHISM = "polymorphism"
    REALIZATIONS = "realizations"
    RULES = "rules"
    SITES = "sites"


_PART_COLUMNS = {
    Part.POLYMORPHISM: ("functions", "pages", "share"),
    Part.REALIZATIONS: ("category", "sites", "segments", "pages", "compounds", "ambiguity"),
    Part.RULES: ("left", "right", "probability", "sites"),
    Part.SITES: ("site", "typicality", "log_likelihood", "lacks", "unusual"),
}


@commands.command()
def metrics(
    db: Db = None,
    site: Sites = None,
    pages: Annotated[
        bool, typer.Option("--pages", help="A row for each page, not for each site.")
    ] = False,
    type: Annotated[
        list[JoiningType] | None,
        typer.Option(
            metavar="TYPE", help=f"Only links of this type; repeatable: {', '.join(JoiningType)}."
        ),
    ] = None,
    store: Annotated[
        bool, typer.Option("--store", help="Set the pages' measures as properties, for Cypher.")
    ] = False,
    format: RowFormat = None,
    output: Output = None,
) -> None:
    """Measure link structure: compactness, stratum, centrality, PageRank and components."""
    from logosdb_schema.measures import PageMeasures, SiteMeasures

    types = [kind.value for kind in type or []]
    as_table = format_for(format, output) is Format.TABLE
    with database(db) as opened:
        if pages:
            of_pages = opened.page_metrics(site or None, types=types, store=store)
            names = ["site", "path"] if as_table else ["site", "url", "path"]
            _print(of_pages, [*names, *PageMeasures.__annotations__], format, output)
            return
        rows = opened.metrics(site or None, types=types, store=store)
        if as_table and len(rows) == 1:
            only: Mapping[str, Any] = rows[0]
            lines = [{"": name, only["site"]: only[name]} for name in SiteMeasures.__annotations__]
            _print(lines, ["", only["site"]], format, output)
        else:
            _print(rows, ["site", *SiteMeasures.__annotations__], format, output)


@commands.command()
def regions(
    db: Db = None,
    site: Sites = None,
    on: Annotated[
        Aspect, typer.Option(help="Compare the pages' own text, or their markup to find templates.")
    ] = Aspect.TEXT,
    groups: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="How many. Default: as many as it finds.")
    ] = None,
    store: Annotated[
        bool, typer.Option("--store", help="Set text_group or markup_group on pages, for Cypher.")
    ] = False,
    format: RowFormat = None,
    output: Output = None,
) -> None:
    """Group similar pages, by their text or their markup."""
    with database(db) as opened:
        rows = opened.regions(site or None, on=on.value, groups=groups, store=store)
        if format_for(format, output) is Format.TABLE:
            _print(rows, ["group", "distance", "site", "path", "title"], format, output)
        else:
            _print(rows, ["site", "url", "path", "title", "group", "distance"], format, output)
        found = [row["group"] for row in rows if row["group"]]
        tell(f"{counted(len(found), 'page')} in {counted(len(set(found)), 'group')}.")
        if empty := len(rows) - len(found):
            tell(f"In no group, for want of own text: {counted(empty, 'page')}.")


@commands.command()
def grammar(
    db: Db = None,
    site: Sites = None,
    show: Annotated[
        Part | None,
        typer.Option(
            help="Only this part, in full. Default: all; as CSV or JSON Lines, the rules."
        ),
    ] = None,
    store: Annotated[
        bool, typer.Option("--store", help="Store each site's rules and typicality, for Cypher.")
    ] = False,
    format: RowFormat = None,
    output: Output = None,
) -> None:
    """Describe how classified sites are built, and find the least typical ones."""
    with database(db) as opened:
        found = opened.grammar(site or None, store=store)
        chosen = format_for(format, output)
        if show is None and chosen is Format.TABLE:
            print_lines(grammar_lines(found), output)
        elif show is None and chosen is Format.JSON:
            print_lines([to_json(found, indent=2)], output)
        else:
            parts: Mapping[str, Any] = found
            _print(parts[show or Part.RULES], _PART_COLUMNS[show or Part.RULES], format, output)


def _print(
    rows: Iterable[Mapping[str, Any]],
    columns: Sequence[str],
    format: Format | None,
    output: Path | None,
) -> None:
    """A table is for reading, so its numbers are rounded."""
    if format_for(format, output) is Format.TABLE:
        rows = ({name: _rounded(value) for name, value in row.items()} for row in rows)
    print_rows(rows, columns, format, output)


def _rounded(value: object) -> object:
    if not isinstance(value, float):
        return value
    return float(f"{value:.4g}") if abs(value) < 1 else round(value, 2)
