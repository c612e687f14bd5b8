"""Commands that list and change sites."""

from typing import Annotated

import typer

from logosdb_cli.command import chosen_sites, database
from logosdb_cli.options import Db, Kernel, Output, RowFormat, Sites
from logosdb_cli.output import print_lines, print_rows
from logosdb_cli.terminal import counted, harmless

commands = typer.Typer()

_COLUMNS = ("site", "pages", "root", "scope", "source", "kernel", "complete", "ingested_at")


@commands.command()
def sites(
    db: Db = None, site: Sites = None, format: RowFormat = None, output: Output = None
) -> None:
    """List the sites."""
    with database(db) as opened:
        names = {opened.site(name).name for name in site or []}
        rows = [row for row in opened.sites() if row["site"] in names or not names]
        print_rows(rows, _COLUMNS, format, output)


@commands.command()
def drop(
    site: Annotated[str, typer.Argument(metavar="SITE", help="The site's name.")], db: Db = None
) -> None:
    """Remove a site, with all that was added to its pages."""
    with database(db) as opened:
        opened.drop(site)
        print_lines([harmless(f"Dropped the site {site}.")])


@commands.command()
def detached(
    db: Db = None,
    site: Sites = None,
    drop: Annotated[bool, typer.Option("--drop", help="Remove what is listed, for good.")] = False,
    format: RowFormat = None,
    output: Output = None,
) -> None:
    """List what you added to pages, links or segments that are gone."""
    from logosdb_schema.additions import DetachedRow

    with database(db) as opened:
        rows = opened.detached(site or None, drop=drop)
        print_rows(rows, list(DetachedRow.__annotations__), format, output)


@commands.command()
def derive(
    db: Db = None,
    site: Sites = None,
    root: Annotated[
        str | None, typer.Option(metavar="PAGE", help="The new root, by URL or path.")
    ] = None,
    kernel: Annotated[
        Kernel | None,
        typer.Option(help="By fewest clicks, or as the authors meant it. Default: as it is."),
    ] = None,
) -> None:
    """Derive the kernel and the link types again."""
    with database(db) as opened:
        kind = kernel and kernel.value
        if root is None:
            derived = list(map(opened.site, opened.derive(site or None, kernel=kind)))
        else:
            derived = chosen_sites(opened, site, needs_one=True)
            for chosen in derived:
                chosen.derive(root=root, kernel=kind)
        for chosen in derived:
            stats = chosen.stats()
            reach = f"the root reaches {stats['reached']:,} of {counted(stats['pages'], 'page')}"
            print_lines([harmless(f"Derived the site {chosen.name}: {reach}.")])


@commands.command()
def expand(
    pages: Annotated[
        list[str] | None,
        typer.Argument(metavar="PAGE", help="By URL or path. Default: all pages."),
    ] = None,
    db: Db = None,
    site: Sites = None,
) -> None:
    """Store the DOM subgraphs of pages that lack them."""
    with database(db) as opened:
        names = site if site or pages else opened.sites_with_content()
        for chosen in chosen_sites(opened, names, needs_one=bool(pages)):
            added = chosen.expand(pages or None)
            line = f"Stored {counted(added, 'DOM subgraph')} of the site {chosen.name}"
            print_lines([harmless(f"{line}." if added else f"{line}: none was lacking.")])
