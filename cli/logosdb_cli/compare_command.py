"""The command `compare`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from textwrap import wrap
from typing import Annotated, Any

import typer

from logosdb_cli.command import database
from logosdb_cli.options import Db, Format, Output, RowFormat
from logosdb_cli.output import format_for, print_lines, print_rows
from logosdb_cli.terminal import counted, harmless, tell
from logosdb_schema.comparison import AlignmentRow, Basis, ClusterRow

commands = typer.Typer()


@commands.command()
def compare(
    sites: Annotated[
        list[str] | None, typer.Argument(metavar="SITE", help="Or a series. Default: all sites.")
    ] = None,
    db: Db = None,
    on: Annotated[
        Basis, typer.Option(help="The kernels, the categories that `classify` gave, or both.")
    ] = "structure",
    under: Annotated[
        list[str] | None,
        typer.Option(metavar="PAGE", help="Compare this page's subtree in each site; repeatable."),
    ] = None,
    level: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="Compare the subtrees that begin on this level."),
    ] = None,
    align: Annotated[
        bool, typer.Option("--align", help="Of two: which page answers to which.")
    ] = False,
    nearest: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="So many neighbours of each.")
    ] = None,
    clusters: Annotated[
        bool, typer.Option("--clusters", help="Group them, and name what each group shares.")
    ] = False,
    groups: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="So many clusters. Default: as many as it finds."),
    ] = None,
    format: RowFormat = None,
    output: Output = None,
) -> None:
    """Measure how alike sites are, from 0 for a copy to 1. No words, URLs or markup count.

    `-o FILE.html` draws the clusters, their dendrogram and the matrix.
    """
    is_report = not format and output is not None and output.suffix.lower() in (".html", ".htm")
    clusters = clusters or is_report or groups is not None
    if align + bool(nearest) + clusters > 1:
        raise typer.BadParameter("give one of --align, --nearest, and --clusters or -o FILE.html.")
    is_table = format_for(format, output) is Format.TABLE

    def show(rows: Iterable[Mapping[str, Any]], columns: Sequence[str]) -> None:
        print_rows(map(_rounded, rows) if is_table else rows, columns, format, output)

    with database(db) as opened:
        found = opened.compare(sites or None, on=on, under=under or (), level=level)
        if is_report:
            print_lines([found.to_html(groups)], output)
        elif clusters and is_table:
            print_lines(_cluster_lines(found.clusters(groups)), output)
        elif clusters:
            show(found.clusters(groups), ("cluster", "site", "shares"))
        elif nearest:
            show(found.nearest(nearest), ("a", "b", "distance", "rank"))
        elif align:
            rows = found.align()
            unused = {"structure": "category", "function": "level"}.get(on) if is_table else None
            show(rows, [name for name in AlignmentRow.__annotations__ if name != unused])
            lacks = [sum(row[side] is None for row in rows) for side in ("a", "b")]
            pairs = counted(len(rows) - sum(lacks), "pair")
            tell(
                f"Distance {found[0]['distance']:.3f}, with {pairs}."
                f" a is {found.names[0]}, and lacks {lacks[0]:,};"
                f" b is {found.names[1]}, and lacks {lacks[1]:,}."
            )
        else:
            show(found, ("a", "b", "distance"))


def _rounded(row: Mapping[str, Any]) -> Mapping[str, Any]:
    return {**row, "distance": row["distance"] and round(row["distance"], 3)}


def _cluster_lines(rows: list[ClusterRow]) -> Iterator[str]:
    for number, group in groupby(rows, lambda row: row["cluster"]):
        members = list(group)
        yield harmless(f"Cluster {number}, of {len(members):,}: {'; '.join(members[0]['shares'])}")
        names = harmless(", ".join(row["site"] for row in members))
        yield from wrap(
            names, 100, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False
        )
