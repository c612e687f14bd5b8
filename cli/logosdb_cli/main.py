"""The `logosdb` command."""

import atexit
import gc
from typing import Annotated

import typer

from logosdb_cli import (
    audit_commands,
    build_command,
    category_commands,
    compare_command,
    corpus_commands,
    diff_command,
    explain_command,
    graph_commands,
    ingest_command,
    page_data_commands,
    report_commands,
    search_command,
    serve_command,
    site_commands,
    text_command,
    wrapper_commands,
)
from logosdb_cli.file_guard import GuardedCommand

# Spares the search for garbage at the exit, which takes a tenth of a short command.
atexit.register(gc.freeze)

app = typer.Typer(
    name="logosdb",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"]},
)
_PANELS = {
    "Load": (ingest_command, site_commands),
    "Look": (report_commands, explain_command, search_command, serve_command),
    "Query and export": (graph_commands, text_command, build_command),
    "Check": (audit_commands, diff_command),
    "Extract": (page_data_commands, wrapper_commands),
    "Analyse": (category_commands, corpus_commands, compare_command),
}
for panel, modules in _PANELS.items():
    for module in modules:
        for command in module.commands.registered_commands:
            command.rich_help_panel = panel
            command.cls = (
                command.cls if issubclass(command.cls or object, GuardedCommand) else GuardedCommand
            )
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
    db: Annotated[str | None, typer.Option("--db", hidden=True)] = None,
) -> None:
    """Load web sites into a graph, query them in Cypher, and extract records from their pages."""
    if db is not None:
        raise typer.BadParameter("put it after the command.", param_hint="--db")
