"""The command `diff`."""

from contextlib import nullcontext
from typing import Annotated

import typer

from logosdb_cli.command import database
from logosdb_cli.options import Db, Format, Output, RowFormat
from logosdb_cli.output import format_for, print_rows
from logosdb_cli.terminal import summary, tell

commands = typer.Typer()

_CHANGE_COLUMNS = ("site", "change", "path", "old", "new")


@commands.command()
def diff(
    old: Annotated[str, typer.Argument(help="The name of the earlier site.")],
    new: Annotated[
        str | None, typer.Argument(help="The name of the later site. With --old-db, default: OLD.")
    ] = None,
    db: Db = None,
    old_db: Annotated[
        str | None,
        typer.Option(metavar="FILE|URL", help="The database that holds OLD. Default: --db."),
    ] = None,
    format: RowFormat = None,
    output: Output = None,
) -> None:
    """List the pages added, removed, changed and moved, and the links newly broken.

    Pages are matched by path. A new menu or footer changes no page.
    """
    if new is None and not old_db:
        raise typer.BadParameter("name the later site too, or give --old-db.", param_hint="NEW")
    with database(db) as opened, database(old_db) if old_db else nullcontext(opened) as earlier:
        changes = earlier.site(old).diff(opened.site(old if new is None else new))
        is_table = format_for(format, output) is Format.TABLE
        if changes or format or output:
            columns = _CHANGE_COLUMNS[1:] if is_table else _CHANGE_COLUMNS
            print_rows(changes, columns, format, output)
        tell(summary([change["change"] for change in changes], "change"))
