"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from logosdb.errors import LogosError
from logosdb.files import check_writable
from logosdb.row_files import check_installed
from logosdb_cli.terminal import tell


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    JSONL = "jsonl"
    CSV = "csv"
    PARQUET = "parquet"
    XLSX = "xlsx"


class Kernel(StrEnum):
    BFS = "bfs"
    LOGICAL = "logical"


def _writable(path: Path | None) -> Path | None:
    """Checked before the work, which may change the database."""
    if path is None or str(path) in ("-", "/dev/stdout"):
        return None
    try:
        check_writable(path)
        check_installed(path.suffix[1:].lower())
    except LogosError as error:
        tell(f"Error: {error}")
        raise typer.Exit(1) from None
    return path


Db = Annotated[
    str | None,
    typer.Option(
        "--db",
        metavar="FILE|URL",
        help="A database file, or Neo4j's bolt:// URL. Default: LOGOSDB_DB, else logos.db.",
    ),
]
Sites = Annotated[
    list[str] | None,
    typer.Option(
        "--site", metavar="NAME", help="Only this site or series; repeatable. Default: all."
    ),
]
OneSite = Annotated[
    str | None,
    typer.Option("--site", metavar="NAME", help="The site, where there are several."),
]
RowFormat = Annotated[
    Format | None,
    typer.Option("--format", help="Default: table, or what the suffix of -o says."),
]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="Write here, whole or not at all.",
        callback=_writable,
    ),
]


def named_values(texts: list[str] | None, separator: str, flag: str) -> dict[str, str]:
    """Options of the form NAME=VALUE. A malformed one is not echoed, as it may be a secret."""
    values = {}
    for text in texts or []:
        name, found, value = text.partition(separator)
        if not (found and name.strip()):
            raise typer.BadParameter(f"write it as NAME{separator}VALUE.", param_hint=flag)
        values[name.strip()] = value
    return values
