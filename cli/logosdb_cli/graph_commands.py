"""Commands that give the graph itself: `query` and `export`."""

import json
import sys
from typing import Annotated, Any, Literal

import typer

from logosdb_cli.options import Db, Output, RowFormat, Sites, named_values
from logosdb_cli.output import print_rows
from logosdb_cli.running import database
from logosdb_cli.terminal import tell

commands = typer.Typer()


@commands.command()
def query(
    cypher: Annotated[str, typer.Argument(help="The query, or - to read it from standard input.")],
    db: Db = None,
    write: Annotated[
        bool, typer.Option("--write", help="Allow changes, procedures and LOAD CSV.")
    ] = False,
    param: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="The value of $NAME: JSON if it is, else text."),
    ] = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="Stop the query then.")] = 60,
    format: RowFormat = None,
    output: Output = None,
) -> None:
    """Run a Cypher query."""
    parameters = {name: _value(text) for name, text in named_values(param, "=", "--param").items()}
    with database(db) as opened:
        text = _decoded(sys.stdin.buffer.read()) if cypher == "-" else cypher
        result = opened.query(text, parameters, write=write, timeout=timeout)
        print_rows(result, result.columns, format, output)
        if write:
            changes = [f"{n:,} {name.replace('_', ' ')}" for name, n in result.changes.items()]
            tell(f"Done: {', '.join(changes)}." if changes else "Done.")


def _value(text: str) -> Any:
    try:
        return json.loads(text, parse_constant=str)
    except (ValueError, RecursionError):
        return text


def _decoded(data: bytes) -> str:
    """A query as an editor saved it."""
    from logosdb.dom.decoding import decode_plain

    return decode_plain(data)


@commands.command()
def export(
    db: Db = None,
    site: Sites = None,
    format: Annotated[Literal["gxl"], typer.Option(help="The format.")] = "gxl",
    dom: Annotated[bool, typer.Option("--dom", help="Add each page's DOM subgraph.")] = False,
    output: Output = None,
) -> None:
    """Write sites as GXL hypergraphs."""
    if output and output.suffix.lower() in (".graphml", ".gexf", ".csv", ".json", ".jsonl"):
        tell(f"Warning: {output} is written as GXL, whatever its name says.")
    with database(db) as opened:
        opened.export(output or sys.stdout.buffer, sites=site or None, format=format, dom=dom)
