"""The command `build`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

import typer

from logosdb.row_text import to_json
from logosdb_cli.command import database
from logosdb_cli.options import Db
from logosdb_cli.output import print_lines
from logosdb_cli.terminal import counted, harmless
from logosdb_schema.sitebuilder import LAYOUTS, BuildSummary, Layout

commands = typer.Typer()


@commands.command()
def build(
    source: Annotated[str, typer.Argument(help="A stored site's name, or a GXL file.")],
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="FOLDER", help="New, empty, or an earlier build."),
    ],
    db: Db = None,
    site: Annotated[
        str | None, typer.Option(metavar="NAME", help="The site, where the file has several.")
    ] = None,
    layout: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[CATEGORY=]LAYOUT",
            help="pages: as they are (default). sections: one page with sections."
            " leader: a leader with a page for each section. Repeatable.",
        ),
    ] = None,
    templates: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Jinja2 templates that replace built-in ones."),
    ] = None,
    title: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The site's title. Default: its root's.")
    ] = None,
    assets: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER",
            help="Copy linked images and documents from here. Default: the ingested folder.",
        ),
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Overwrite files in the way that no build wrote.")
    ] = False,
    format: Annotated[Literal["table", "json"], typer.Option(help="Of the summary.")] = "table",
) -> None:
    """Write a static site in one design, or bring an earlier build up to date."""
    layouts = _layouts(layout or [])
    if str(output) == "-":
        raise typer.BadParameter("a site is many files. Name a folder.", param_hint="--output")
    with database(db) as opened:
        summary = opened.build(
            source,
            output,
            site=site,
            layout=layouts.pop("", "pages"),
            category_layouts=layouts,
            templates=templates,
            title=title,
            assets=assets,
            force=force,
        )
        as_json = format == "json"
        print_lines([to_json(summary, indent=2)] if as_json else map(harmless, _lines(summary)))


def _layouts(texts: list[str]) -> dict[str, Layout]:
    """By category; the site's is under the empty name."""
    layouts: dict[str, Layout] = {}
    for text in texts:
        category, _, name = (piece.strip() for piece in text.rpartition("="))
        if name not in LAYOUTS:
            raise typer.BadParameter(
                f"write LAYOUT or CATEGORY=LAYOUT, with one of {', '.join(LAYOUTS)}.",
                param_hint="--layout",
            )
        if layouts.setdefault(category, name) != name:
            raise typer.BadParameter(
                f"{harmless(category) or 'the site'} has two layouts. Give one.",
                param_hint="--layout",
            )
    return layouts


def _lines(summary: BuildSummary) -> Iterator[str]:
    yield f"Built the site {summary['site']}: {counted(summary['pages'], 'page')}"
    yield f"  home        {Path(summary['folder'], summary['home'])}"
    yield (
        f"  files       {len(summary['written']):,} written, {summary['unchanged']:,} unchanged,"
        f" {len(summary['removed']):,} removed"
    )
    if unreached := summary["unreached"]:
        yield f"  in no menu  {counted(len(unreached), 'unreached page')}, such as {unreached[0]}"
    if lacking := summary["not_copied"]:
        urls = counted(len(lacking), "URL")
        yield f"  not copied  {urls} of links or images, such as {lacking[0]}"
