"""The command `diff`."""

from contextlib import nullcontext
from itertools import chain, pairwise
from pathlib import Path
from typing import Annotated

import typer

from logosdb.errors import NotFoundError
from logosdb_cli.command import database
from logosdb_cli.options import Db, Format, Output, RowFormat
from logosdb_cli.output import format_for, print_lines, print_rows
from logosdb_cli.terminal import counted, harmless, summary, tell
from logosdb_schema.changes import RedirectFormat

commands = typer.Typer()

_CHANGE_COLUMNS = ("site", "change", "path", "old", "new")


@commands.command()
def diff(
    old: Annotated[
        str, typer.Argument(help="The name of the earlier site; or alone, of a series.")
    ],
    new: Annotated[
        str | None, typer.Argument(help="The name of the later site. With --old-db, default: OLD.")
    ] = None,
    db: Db = None,
    old_db: Annotated[
        str | None,
        typer.Option(metavar="FILE|URL", help="The database that holds OLD. Default: --db."),
    ] = None,
    redirects: Annotated[
        RedirectFormat | None,
        typer.Option(help="Print a redirect map of the renamed pages, in place of the rows."),
    ] = None,
    format: RowFormat = None,
    output: Output = None,
) -> None:
    """List the pages added, removed, renamed, changed and moved, and the links newly broken.

    Pages are matched by path, then by own content and place. A new menu is one row.
    """
    if redirects and format:
        raise typer.BadParameter("--redirects names the format already.", param_hint="--format")
    if new is None and not old_db:
        if redirects:
            raise typer.BadParameter("a map is from one site to another.", param_hint="NEW")
        _diff_series(old, db, format, output)
        return
    with database(db) as opened, database(old_db) if old_db else nullcontext(opened) as earlier:
        changes = earlier.site(old).diff(opened.site(old if new is None else new))
        if redirects:
            print_lines(changes.to_redirects(redirects).splitlines(), output)
            _tell_of_map([change["change"] for change in changes])
            return
        is_table = format_for(format, output) is Format.TABLE
        if changes or format or output:
            columns = _CHANGE_COLUMNS[1:] if is_table else _CHANGE_COLUMNS
            print_rows(changes, columns, format, output)
        tell(summary([change["change"] for change in changes], "change"))


def _diff_series(name: str, db: str | None, format: Format | None, output: Path | None) -> None:
    """Each site against the one before it. A row's `site` is the later."""
    with database(db) as opened:
        try:
            series = opened.series(name)
        except NotFoundError:
            series = []
        if len(series) < 2:
            raise typer.BadParameter(
                "name the later site too, or give --old-db; or name a series of several sites.",
                param_hint="NEW",
            )
        steps = {f"{old.name} to {new.name}": old.diff(new) for old, new in pairwise(series)}
        if any(steps.values()) or format or output:
            print_rows(chain.from_iterable(steps.values()), _CHANGE_COLUMNS, format, output)
        for step, changes in steps.items():
            tell(f"{harmless(step)}: {summary([it['change'] for it in changes], 'change')}")


def _tell_of_map(kinds: list[str]) -> None:
    tell(f"{counted(kinds.count('renamed'), 'renamed page')}.")
    if removed := kinds.count("removed"):
        unsure = kinds.count("unsure")
        pairs = f", with {counted(unsure, 'unsure pair')}" * bool(unsure)
        tell(f"Not in the map: {counted(removed, 'removed page')}{pairs}. `diff` lists them.")
