"""What `extract` prints: a wrapper's records, those joined with another's, or their changes."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from logosdb.row_text import Rows
from logosdb_cli.options import Format
from logosdb_cli.output import format_for, print_rows
from logosdb_cli.terminal import summary, tell

if TYPE_CHECKING:
    from logosdb import Site
    from logosdb.operations.records import RecordRows
    from logosdb.wrappers.extraction import Extraction
    from logosdb.wrappers.wrapper import Wrapper

Join = Annotated[
    str | None,
    typer.Option(metavar="WRAPPER", help="Add its fields, from the page that a record links to."),
]
On = Annotated[
    str | None,
    typer.Option(metavar="FIELD", help="For --join: the field with the URL, if there are several."),
]
Changes = Annotated[
    bool, typer.Option("--changes", help="Print what has changed since the last --store.")
]
Key = Annotated[
    list[str] | None,
    typer.Option(metavar="FIELD", help="For --changes: what names a record. Default: its page."),
]


@dataclass
class RecordView:
    join: str | None
    on: str | None
    changes: bool
    key: list[str] | None
    _columns: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.on and not self.join:
            raise typer.BadParameter("it goes with --join WRAPPER.", param_hint="--on")
        if self.key and not self.changes:
            raise typer.BadParameter("it goes with --changes.", param_hint="--key")
        if self.join and self.changes:
            raise typer.BadParameter("ask each wrapper for its own.", param_hint="--changes")

    def rows(
        self, site: Site, wrapper: Wrapper, pages: list[str] | None, under: str | None, store: bool
    ) -> Extraction | RecordRows:
        if self.join:
            rows = site.join(wrapper, self.join, pages, on=self.on, under=under, store=store)
        elif self.changes:
            rows = site.record_changes(wrapper, pages, key=self.key, under=under, store=store)
        else:
            self._columns = ["site", "page", "record", *wrapper.fields]
            return site.extract(wrapper, pages, under=under, store=store)
        self._columns = rows.columns
        return rows

    def print(self, rows: Rows, format: Format | None, output: Path | None) -> None:
        if not self.changes:
            print_rows(rows, self._columns, format, output)
            return
        rows = list(rows)
        if rows or format or output:
            is_brief = format_for(format, output) is Format.TABLE
            is_brief &= len({row["site"] for row in rows}) < 2
            print_rows(rows, self._columns[1:-1] if is_brief else self._columns, format, output)
        tell(summary([row["change"] for row in rows], "change"))
