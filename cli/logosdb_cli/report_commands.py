"""Commands that print what is stored."""

from collections.abc import Iterator, Mapping
from enum import StrEnum
from itertools import chain
from typing import Annotated, Any

import typer

from logosdb.row_text import to_json
from logosdb_cli.command import chosen_sites, database
from logosdb_cli.options import Db, Format, OneSite, Output, RowFormat, Sites
from logosdb_cli.output import format_for, print_lines, print_rows
from logosdb_cli.tables import table_lines
from logosdb_cli.terminal import counted, harmless, tell
from logosdb_cli.trees import tree_lines
from logosdb_schema.series import series_and_time

commands = typer.Typer()

_PAGE_COLUMNS = ("site", "url", "path", "title", "depth", "level", "parent")
_LINK_COLUMNS = ("site", "source", "target", "type", "order", "tag", "text", "href", "fragment")

# Spelled out here, because the schema takes too long to import for `--help`.
LinkType = StrEnum(
    "LinkType", "kernel up down across inside orphan nonweb broken outside resource unvisited"
)
ONLY_TYPES = f"Only links of this type; repeatable: {', '.join(LinkType)}."


@commands.command()
def stats(
    db: Db = None, site: Sites = None, format: RowFormat = None, output: Output = None
) -> None:
    """Count pages, and links by type."""
    with database(db) as opened:
        chosen_format = format_for(format, output)
        if chosen_format is Format.JSON:
            print_lines([to_json(opened.stats(site or None), indent=2)], output)
            return
        rows = [_flat(chosen.name, chosen.stats()) for chosen in chosen_sites(opened, site)]
        columns = ["site", "pages", "reached", "frames", *(kind.value for kind in LinkType)]
        if chosen_format is Format.TABLE:
            print_lines(_stats_table(rows, columns), output)
        else:
            print_rows(rows, columns, chosen_format, output)


def _flat(name: str, stats: Mapping[str, Any]) -> dict[str, Any]:
    counts = {key: stats[key] for key in ("pages", "reached", "frames")}
    return {"site": name, **counts, **stats["links"]}


def _stats_table(rows: list[dict[str, Any]], columns: list[str]) -> Iterator[str]:
    counts = columns[1:]
    if len(rows) == 1:
        return table_lines(["", rows[0]["site"]], ([name, rows[0][name]] for name in counts))
    cells = [[harmless(row["site"]), *(row[name] for name in counts)] for row in rows]
    series = {series_and_time(row["site"])[0] for row in rows}
    if len(series) == 1 and None not in series:  # its sum would mean nothing
        return table_lines(columns, cells)
    total = [f"({counted(len(rows), 'site')})", *(sum(r[name] for r in rows) for name in counts)]
    return table_lines(columns, [*cells, total])


@commands.command()
def tree(
    page: Annotated[
        str | None,
        typer.Argument(metavar="PAGE", help="Start here, by URL or path. Default: the root."),
    ] = None,
    db: Db = None,
    site: OneSite = None,
    levels: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Show so many levels below the top.")
    ] = None,
    format: RowFormat = None,
    output: Output = None,
) -> None:
    """Draw a site's hierarchy."""
    with database(db) as opened:
        chosen = opened.site(site)
        rows = chosen.tree(page)
        deepest = len(rows) if levels is None else levels
        deepest += rows[0]["level"] or 0
        if format_for(format, output) is Format.TABLE:
            print_lines(tree_lines(rows, deepest), output)
        else:
            shown = (row for row in rows if (row["level"] or 0) <= deepest)
            print_rows(shown, _PAGE_COLUMNS, format, output)
        for note in chosen.tree_notes() if page is None else []:
            tell(note)
        if page is None and (unreached := len(chosen.pages()) - len(rows)):
            tell(
                f"The root does not reach {counted(unreached, 'page')}: `logosdb pages --orphans`."
            )


@commands.command()
def pages(
    db: Db = None,
    site: Sites = None,
    orphans: Annotated[
        bool, typer.Option("--orphans", help="Only pages that the root does not reach.")
    ] = False,
    format: RowFormat = None,
    output: Output = None,
) -> None:
    """List pages."""
    with database(db) as opened:
        rows = chain.from_iterable(chosen.pages() for chosen in chosen_sites(opened, site))
        shown = (row for row in rows if row["depth"] is None or not orphans)
        print_rows(shown, _PAGE_COLUMNS, format, output)


@commands.command()
def links(
    db: Db = None,
    site: Sites = None,
    type: Annotated[list[LinkType] | None, typer.Option(metavar="TYPE", help=ONLY_TYPES)] = None,
    source: Annotated[
        str | None, typer.Option(metavar="PAGE", help="Only the links on this page.")
    ] = None,
    format: RowFormat = None,
    output: Output = None,
) -> None:
    """List links."""
    with database(db) as opened:
        rows = chain.from_iterable(
            chosen.links(types=[kind.value for kind in type or []], source=source)
            for chosen in chosen_sites(opened, site, needs_one=source is not None)
        )
        print_rows(rows, _LINK_COLUMNS, format, output)
