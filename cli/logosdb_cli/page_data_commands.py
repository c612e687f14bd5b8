"""Commands that extract data with no examples: `tables` and `metadata`."""

import sys
from collections import Counter
from typing import Annotated, Literal

import typer

from logosdb.errors import NotFoundError
from logosdb_cli.command import chosen_sites, database
from logosdb_cli.options import Db, Format, OneSite, Output, RowFormat, Sites
from logosdb_cli.output import format_for, print_rows
from logosdb_cli.terminal import counted, harmless, summary, tell

commands = typer.Typer()

_Pages = Annotated[
    list[str] | None,
    typer.Argument(metavar="[PAGE]...", help="By URL or path. Default: all pages."),
]
_LIST_COLUMNS = ("table", "rows", "pages", "page", "caption", "columns")
_ON_A_TERMINAL = 5


@commands.command()
def tables(
    pages: _Pages = None,
    db: Db = None,
    site: OneSite = None,
    table: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Print the rows of this table.")
    ] = None,
    format: RowFormat = None,
    output: Output = None,
) -> None:
    """List the data tables of pages' own content, or print one. Those with one header are one."""
    with database(db) as opened:
        found = opened.site(site).tables(pages or None)
        if table is not None:
            if table > len(found):
                raise NotFoundError(
                    f"There is no table {table}: the pages have {counted(len(found), 'table')}."
                    " Without --table, they are listed."
                )
            print_rows(found[table - 1]["rows"], found[table - 1]["columns"], format, output)
            return
        join = ", ".join if format_for(format, output) is Format.TABLE else list
        rows = (
            {
                **{"table": it["table"], "rows": len(it["rows"]), "pages": len(it["pages"])},
                **{"page": it["pages"][0], "caption": it["caption"]},
                "columns": join(it["columns"][1:]),
            }
            for it in found
        )
        if found or format or output:
            print_rows(rows, _LIST_COLUMNS, format, output)
        tell(f"{counted(len(found), 'table')}. --table N prints one." if found else "No tables.")


@commands.command()
def metadata(
    pages: _Pages = None,
    db: Db = None,
    site: Sites = None,
    types: Annotated[
        list[str] | None,
        typer.Option(
            "--type", metavar="TYPE", help="Only items of this type, at any depth; repeatable."
        ),
    ] = None,
    syntax: Annotated[
        Literal["json-ld", "microdata", "opengraph"] | None, typer.Option(help="Default: all.")
    ] = None,
    format: RowFormat = None,
    output: Output = None,
) -> None:
    """Print pages' JSON-LD, microdata and Open Graph, with a flat row for each item."""
    with database(db) as opened:
        names = site if site or pages else opened.sites_with_content()
        rows = [
            row
            for each in chosen_sites(opened, names, needs_one=bool(pages))
            for row in each.metadata(pages or None, types=types or (), syntax=syntax)
        ]
        uses = Counter(name for row in rows for name in row)
        columns = list(uses) or ["site", "page", "syntax", "type"]
        more = 0
        if format_for(format, output) is Format.TABLE and not output and sys.stdout.isatty():
            columns = [name for name, _ in uses.most_common()][1 : 4 + _ON_A_TERMINAL]
            more = len(uses) - 1 - len(columns)
        if rows or format or output:
            empty = dict.fromkeys(columns)
            print_rows((empty | row for row in rows), columns, format, output)
        tell(harmless(summary([row["type"] or "untyped" for row in rows], "item")))
        if more > 0:
            tell(f"{counted(more, 'more column')} did not fit. -o FILE.csv has all.")
