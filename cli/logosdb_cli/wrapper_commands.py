"""Commands that learn and run wrappers."""

import typer

commands = typer.Typer()
