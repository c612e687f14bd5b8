"""`logosdb ingest`. Its flags are made from the library's declaration of the options."""

import gc
import inspect
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, get_origin, get_type_hints

import typer

from logosdb.row_text import to_json
from logosdb.sources.options import OPTIONS, CrawlOptions, SourceOptions, flag_of
from logosdb_cli.command import database
from logosdb_cli.ingest_summary import summary_lines
from logosdb_cli.options import Db, Format, Output, named_values
from logosdb_cli.output import format_for, print_lines

commands = typer.Typer()

_TYPES = get_type_hints(SourceOptions) | get_type_hints(CrawlOptions)


def ingest(
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="SOURCE", help="Folders, URLs, lists of URLs, WARC, ARC, WACZ or GXL."
        ),
    ],
    db: Db = None,
    format: Annotated[Literal["table", "json"] | None, typer.Option(help="Of the summary.")] = None,
    output: Output = None,
    **options: Any,
) -> None:
    """Load sites from folders, crawls, archives or GXL, and derive their hierarchies."""
    prepare_ingest(options)
    with database(db) as opened:
        summary = opened.ingest(*sources, **options).summary
        assert summary is not None
        as_json = format_for(Format(format) if format else None, output) is Format.JSON
        print_lines([to_json(summary, indent=2)] if as_json else summary_lines(summary), output)


def prepare_ingest(options: dict[str, Any]) -> None:
    """Turn the flags' values into the library's."""
    headers = named_values(options["headers"], ":", "--header")
    options["headers"] = {name: value.strip() for name, value in headers.items()} or None
    options["cookies"] = named_values(options["cookies"], "=", "--cookie") or None
    # An ingest makes millions of objects and little garbage. Other commands' trees would pile up.
    gc.set_threshold(50_000)


def option_flag(name: str) -> inspect.Parameter:
    """Each is None unless it is given, so that a site's remembered options can stand in."""
    option, kind = OPTIONS[name], _TYPES[name]
    if get_origin(kind) in (Sequence, Mapping):
        kind = list[str]
    elif option.metavar == "FILE":
        kind = Path
    panel = "Crawls" if option.kinds == ("crawl",) else None
    flag = typer.Option(
        flag_of(name), help=option.help, metavar=option.metavar, rich_help_panel=panel
    )
    annotation = Annotated[kind | None, flag]  # type: ignore[valid-type]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )


*_own, _ = inspect.signature(ingest).parameters.values()
_flags = list(map(option_flag, OPTIONS))
ingest.__signature__ = inspect.Signature([*_own, *_flags])  # type: ignore[attr-defined]
ingest.__annotations__ |= {flag.name: flag.annotation for flag in _flags}
commands.command()(ingest)
