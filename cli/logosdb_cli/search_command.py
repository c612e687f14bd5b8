"""The command `search`."""

from __future__ import annotations

import os
import re
import shlex
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

from logosdb_cli.command import database
from logosdb_cli.file_guard import GuardedCommand
from logosdb_cli.options import Db, Format, Output, RowFormat, Sites
from logosdb_cli.output import format_for, print_lines, print_rows
from logosdb_cli.terminal import counted, harmless, tell

if TYPE_CHECKING:
    from logosdb.search.hits import Hits

commands = typer.Typer()

_COLUMNS = ("site", "url", "path", "title", "heading", "trail", "snippet", "score")
_EXCLUSION = re.compile(r"-(?![oh]?$)[^-]")


class SearchCommand(GuardedCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """`-workshop` is a word to exclude, and not the flags w, o and so on."""
        flags = {
            flag for it in self.params if not getattr(it, "is_flag", False) for flag in it.opts
        }
        words = [
            f" {word}" if _EXCLUSION.match(word) and before not in flags else word
            for before, word in zip(["", *args], args, strict=False)
        ]
        return super().parse_args(ctx, words)


@commands.command(cls=SearchCommand)
def search(
    query: Annotated[
        list[str], typer.Argument(help='Words, a "phrase", a prefix* or an -excluded word.')
    ],
    db: Db = None,
    site: Sites = None,
    under: Annotated[
        str | None, typer.Option(metavar="PAGE", help="Only this page and those below it.")
    ] = None,
    category: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only pages that `classify` gave this; repeatable."),
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(min=1, help="At most so many. Default: 10, or all with --per-site."),
    ] = None,
    per_site: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="At most so many of each site.")
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the parts of each score.")
    ] = False,
    format: RowFormat = None,
    output: Output = None,
) -> None:
    """Find the sections that are about some words, one for each page.

    The template's words match nothing. The index is built on first use.
    """
    with database(db) as opened:
        hits = opened.search(
            " ".join(query).strip(),
            sites=site or None,
            under=under,
            category=category or None,
            limit=limit,
            per_site=per_site,
            explain=explain,
        )
        if format_for(format, output) is Format.TABLE:
            is_marked = output is None and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
            print_lines(_lines(hits, is_marked), output)
        else:
            print_rows(hits, [*_COLUMNS, *["parts"] * explain], format, output)
        for note in _notes(hits):
            tell(note)


def _lines(hits: Hits, is_marked: bool) -> Iterator[str]:
    has_sites = len({hit["site"] for hit in hits}) > 1
    for number, (hit, marks) in enumerate(zip(hits, hits.marks, strict=True), 1):
        title, heading = hit["title"] or hit["path"], hit["heading"]
        name = f"{heading} · {title}" if heading and heading not in title else title
        if number > 1:
            yield ""
        yield harmless(f"{number}. {hit['site'] + ': ' if has_sites else ''}{name}")
        if trail := hit["trail"][1:]:
            yield harmless(f"   in {' > '.join(trail)}")
        yield harmless(f"   {hit['url']}")
        if hit["snippet"]:
            yield f"   {_marked(hit['snippet'], marks if is_marked else [])}"
        if parts := hit.get("parts"):
            sums = " ".join(f"{part:+.2f} {signal}" for signal, part in parts.items() if part)
            yield f"   score {hit['score']:.2f} = {sums.removeprefix('+')}"


def _marked(text: str, marks: list[tuple[int, int]]) -> str:
    line, done = "", 0
    for start, end in marks:
        line += f"{harmless(text[done:start])}\x1b[1;33m{harmless(text[start:end])}\x1b[0m"
        done = end
    return line + harmless(text[done:])


def _notes(hits: Hits) -> Iterator[str]:
    if not hits:
        yield "No page matches."
    if hits.is_partial:
        yield "No page has all the words. These have some."
    if hits.suggestion:
        yield f"Did you mean: {harmless(hits.suggestion)}"
    if start := hits.start:
        yield harmless(
            f"Start at {start['title'] or start['path']} (--under {shlex.quote(start['path'])}),"
            f" which holds {start['hits']} of the {counted(len(hits), 'hit')}."
        )
