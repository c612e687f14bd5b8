"""Commands that give the graph itself: `query`, `export` and `copy`."""

import json
import re
import sys
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from logosdb.errors import LogosError
from logosdb.row_text import to_json
from logosdb_cli.command import database
from logosdb_cli.options import Db, Format, Output, RowFormat, Sites, named_values
from logosdb_cli.output import format_for, print_lines, print_rows
from logosdb_cli.report_commands import ONLY_TYPES, LinkType
from logosdb_cli.terminal import counted, harmless, tell

commands = typer.Typer()

_GRAPH_FILE = re.compile(r"\.(graphml|gexf)(\.gz)?$", re.IGNORECASE)


@commands.command()
def query(
    cypher: Annotated[
        str,
        typer.Argument(metavar="CYPHER", help="The query, or - to read it from standard input."),
    ],
    db: Db = None,
    write: Annotated[
        bool, typer.Option("--write", help="Allow changes, procedures and LOAD CSV.")
    ] = False,
    param: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=VALUE", help="The value of $NAME, as JSON or else text; repeatable."
        ),
    ] = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="The query's time limit.")] = 60,
    format: RowFormat = None,
    output: Output = None,
    site: Annotated[list[str] | None, typer.Option("--site", hidden=True)] = None,
) -> None:
    """Run a Cypher query. -o FILE.graphml or .gexf writes the nodes and relationships returned."""
    if site:
        raise typer.BadParameter(
            "a query covers all sites. Keep to one with (p:Page {site: 'NAME'}).",
            param_hint="--site",
        )
    if not timeout > 0:
        raise typer.BadParameter("it must be more than 0.", param_hint="--timeout")
    parameters = {name: _value(text) for name, text in named_values(param, "=", "--param").items()}
    with database(db) as opened:
        text = _decoded(sys.stdin.buffer.read()) if cypher == "-" else cypher
        result = opened.query(text, parameters, write=write, timeout=timeout)
        if not format and output and _GRAPH_FILE.search(output.name):
            opened.export_result(result, output)
        else:
            print_rows(result, result.columns, format, output)
        if write:
            changes = [_change(*each) for each in result.changes.items()]
            tell(f"Done: {', '.join(changes)}." if changes else "Done.")


def _value(text: str) -> Any:
    try:
        return json.loads(text, parse_constant=str)
    except (ValueError, RecursionError):
        return text


def _decoded(data: bytes) -> str:
    """A query as an editor saved it."""
    from logosdb.dom.encodings import decode_plain

    return decode_plain(data)


@commands.command()
def export(
    db: Db = None,
    site: Sites = None,
    format: Annotated[
        Literal["gxl", "graphml", "gexf", "csv", "parquet", "xlsx"] | None,
        typer.Option(help="Default: what the suffix of -o says, else gxl; with --by, csv."),
    ] = None,
    dom: Annotated[bool, typer.Option("--dom", help="GXL: add each page's DOM subgraph.")] = False,
    types: Annotated[
        list[LinkType] | None,
        typer.Option("--type", metavar="TYPE", help=ONLY_TYPES),
    ] = None,
    merge: Annotated[
        bool, typer.Option("--merge", help="One edge with a weight for parallel links.")
    ] = False,
    content: Annotated[
        bool, typer.Option("--content", help="Only the links in pages' own content.")
    ] = False,
    by: Annotated[
        Literal["page", "site", "host"] | None,
        typer.Option(help="What the nodes are. Default: page."),
    ] = None,
    table: Annotated[
        Literal["pages", "links"] | None,
        typer.Option(help="The nodes or the edges. Default: links; in a folder or workbook, both."),
    ] = None,
    schema: Annotated[
        bool, typer.Option("--schema", help="Write the GXL schema graph, and no site.")
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Write here, whole or not at all; .gz packs it."
        ),
    ] = None,
) -> None:
    """Write sites as GXL hypergraphs, GraphML, GEXF or tables."""
    from logosdb.formats.export import ExportOptions, checked_options

    output = None if str(output) in ("-", "/dev/stdout") else output
    kinds = [kind.value for kind in types or []]
    options = ExportOptions(
        format=format, dom=dom, types=kinds, merge=merge, content=content, by=by, table=table
    )
    try:
        chosen, _ = checked_options(output, options)
    except LogosError as error:
        raise typer.BadParameter(str(error)) from None
    is_packed = output is not None and output.suffix.lower() == ".gz"
    if schema and (site or dom or is_packed or chosen != "gxl"):
        raise typer.BadParameter("it is one plain GXL file. Give only -o.", param_hint="--schema")
    if chosen in ("parquet", "xlsx") and output is None and sys.stdout.isatty():
        raise typer.BadParameter(f"{chosen} is not for a terminal. Add -o.", param_hint="--format")
    with database(db) as opened:
        if schema:
            from logosdb.formats.gxl.schema import schema_graph

            print_lines([schema_graph().rstrip()], output)
            return
        opened.export(output or sys.stdout.buffer, sites=site or None, **options)


@commands.command()
def copy(
    source: Annotated[
        str, typer.Argument(metavar="FROM", help="A database file, or Neo4j's bolt:// URL.")
    ],
    target: Annotated[
        str, typer.Argument(metavar="TO", help="A new file, or a Neo4j with no logosdb data.")
    ],
    format: Annotated[Literal["table", "json"] | None, typer.Option(help="Of the summary.")] = None,
    output: Output = None,
    db: Annotated[str | None, typer.Option("--db", hidden=True)] = None,
) -> None:
    """Copy a whole database to either engine, with all that it holds."""
    if not (source and target):
        raise typer.BadParameter("name two databases.", param_hint="FROM TO")
    with database(source) as opened:
        summary = opened.copy(target)
        if format_for(Format(format) if format else None, output) is Format.JSON:
            print_lines([to_json(summary, indent=2)], output)
            return
        nodes = counted(sum(summary["nodes"].values()), "node")
        relationships = counted(summary["relationships"], "relationship")
        head = f"Copied {nodes} and {relationships} from {summary['source']} to {summary['target']}"
        kinds = (f"  {count:>11,}  {label}" for label, count in summary["nodes"].items())
        print_lines([harmless(head), *kinds], output)


def _change(name: str, count: int) -> str:
    things, verb = name.split("_")
    return f"{count:,} {things if count > 1 else things.replace('ies', 'ys')[:-1]} {verb}"
