"""The command `text`."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from logosdb.files import check_writable
from logosdb.row_text import to_json
from logosdb_cli.command import chosen_sites, database
from logosdb_cli.options import Db, Format, Sites
from logosdb_cli.output import format_for, print_lines, print_rows
from logosdb_cli.terminal import counted, harmless
from logosdb_schema.text import TextRow, TextSummary

commands = typer.Typer()


@commands.command()
def text(
    context: typer.Context,
    pages: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PAGE]...", help="URLs or paths. Default: all, in reading order."),
    ] = None,
    db: Db = None,
    site: Sites = None,
    under: Annotated[
        str | None, typer.Option(metavar="PAGE", help="Only this page and those below it.")
    ] = None,
    plain: Annotated[bool, typer.Option("--plain", help="Bare text, and not Markdown.")] = False,
    chunks: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Rows of at most N characters, cut at sections."),
    ] = None,
    llms_txt: Annotated[
        bool, typer.Option("--llms-txt", help="Add llms.txt and llms-full.txt to the folder.")
    ] = False,
    format: Annotated[
        Format | None,
        typer.Option(help="Print rows. Default: what the suffix of -o says; jsonl for chunks."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE|FOLDER/", help="One file, or a file for each page."
        ),
    ] = None,
) -> None:
    """Print each page's own content as Markdown, without the site's template."""
    output = None if str(output) in ("-", "/dev/stdout") else output
    # Only the name as it was typed still has its last slash.
    is_folder = output is not None and (
        llms_txt or str(context.params["output"]).endswith(("/", os.sep)) or os.path.isdir(output)  # noqa: PTH112
    )
    if llms_txt and not is_folder:
        raise typer.BadParameter("it writes files. Add -o FOLDER/.", param_hint="--llms-txt")
    if is_folder and chunks:
        raise typer.BadParameter("chunks are rows. Name a file.", param_hint="--output")
    if is_folder and format not in (None, Format.TABLE, Format.JSON):
        raise typer.BadParameter("a folder's summary is a table or json.", param_hint="--format")
    with database(db) as opened:
        sites = chosen_sites(opened, site, needs_one=bool(pages or under or is_folder))
        if output and is_folder:
            if len(sites) > 1:
                raise typer.BadParameter("a folder holds one site.", param_hint="--site")
            summary = sites[0].write_text(
                output, pages or None, under=under, plain=plain, llms_txt=llms_txt
            )
            print_lines([to_json(summary, indent=2) if format == Format.JSON else _told(summary)])
            return
        if output:
            check_writable(output)
        rows = [
            row
            for each in sites
            for row in each.text(pages or None, under=under, plain=plain, chunks=chunks)
        ]
        if format is None and format_for(None, output) != Format.TABLE:
            format = format_for(None, output)
        if format or chunks:
            columns = [key for key in TextRow.__annotations__ if chunks or key != "headings"]
            print_rows(rows, columns, format or Format.JSONL, output)
        elif output is None and sys.stdout.isatty():
            print_lines(harmless(line.expandtabs()) for line in _lines(rows, plain))
        else:
            print_lines(_lines(rows, plain), output)


def _lines(rows: list[TextRow], plain: bool) -> Iterator[str]:
    """Where there are several pages, each follows its URL."""
    for number, row in enumerate(rows):
        if len(rows) > 1:
            yield from [""] * bool(number)
            yield from (row["url"] if plain else f"<!-- {row['url']} -->", "")
        yield from row["text"].split("\n")


def _told(summary: TextSummary) -> str:
    return harmless(
        f"{counted(summary['pages'], 'page')} of {summary['site']} in {summary['folder']}:"
        f" {counted(len(summary['written']), 'file')} written, {summary['unchanged']:,} unchanged,"
        f" {len(summary['removed']):,} removed."
    )
