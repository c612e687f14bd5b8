"""The `logosdb` command."""

from typing import Annotated

import typer

from logosdb_cli import (
    graph_commands,
    ingest_command,
    report_commands,
    site_commands,
    wrapper_commands,
)

app = typer.Typer(
    name="logosdb",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"]},
)
for module in (ingest_command, site_commands, report_commands, graph_commands, wrapper_commands):
    app.add_typer(module.commands)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"logosdb {version('logosdb')}")
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Load web sites into a graph, query them in Cypher, and extract records from their pages."""
