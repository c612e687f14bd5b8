"""The command `explain`."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from logosdb.row_text import to_json
from logosdb_cli.command import database
from logosdb_cli.options import Db, Format, OneSite, Output, RowFormat
from logosdb_cli.output import format_for, print_lines, print_rows
from logosdb_cli.terminal import counted, harmless

if TYPE_CHECKING:
    from logosdb_schema.explanations import Explanation
    from logosdb_schema.rows import LinkRow

commands = typer.Typer()

_EXAMPLES = 3
_LONGEST = 60
_COLUMNS = ("site", "url", "state", "reason", "path", "depth", "level", "parent", "ancestors")


@commands.command()
def explain(
    page: Annotated[str, typer.Argument(help="A page's URL or path, or any other URL.")],
    db: Db = None,
    site: OneSite = None,
    format: RowFormat = None,
    output: Output = None,
) -> None:
    """Show how the root reaches a page, why it has its parent, and its links."""
    with database(db) as opened:
        chosen = opened.site(site)
        found = chosen.explain(page)
        match format_for(format, output):
            case Format.TABLE:
                paths = {row["url"]: row["path"] for row in chosen.pages()}
                print_lines(map(harmless, _lines(found, paths)), output)
            case Format.JSON:
                print_lines([to_json(found, indent=2)], output)
            case other:
                print_rows([found], _COLUMNS, other, output)


def _lines(found: Explanation, paths: dict[str, str]) -> Iterator[str]:
    if found["state"] != "page":
        yield f"{found['url']} is no page of the site {found['site']}."
        yield found["reason"] or ""
        yield from (f"  → {url}" for url in found["redirects"])
    else:
        yield "  ".join(filter(None, [found["path"], found["title"]]))
        yield found["url"]
        yield from _place(found, paths)
        yield from _links("Links out", found["links_out"], "target", paths)
    if found["links_in"]:
        yield from _links("Links in", found["links_in"], "source", paths)


def _place(found: Explanation, paths: dict[str, str]) -> Iterator[str]:
    yield ""
    if found["parent"] is None:
        yield "The root does not reach it. " * (found["depth"] is None) + (found["reason"] or "")
        return
    yield f"{counted(found['depth'] or 0, 'click')} from the root"
    for click in found["click_path"]:
        text = f'  by "{click["text"]}"' if click["text"] else ""
        yield f"  {'' if click['text'] is None else '→ '}{click['path']}{text}"
    yield ""
    yield f"Level {found['level']} of the {found['kernel']} kernel"
    *above, own = (paths.get(url, url) for url in [*found["ancestors"], found["url"]])
    yield "  " + " › ".join([*above, *(f"[{heading}]" for heading in found["headings"]), own])
    yield ""
    yield f"Why {paths.get(found['parent'], found['parent'])} is its parent"
    yield from (f"  {reason['meaning']}" for reason in found["evidence"])


def _links(
    heading: str, links: list[LinkRow], end: Literal["source", "target"], paths: dict[str, str]
) -> Iterator[str]:
    from logosdb_schema.hypertext import LINK_TYPES

    yield ""
    yield f"{heading}: {len(links):,}"
    ends: dict[str, Counter[str]] = defaultdict(Counter)
    for link in links:
        name = paths.get(link[end], link[end])
        ends[link["type"]][name if len(name) <= _LONGEST else name[:_LONGEST] + "…"] += 1
    for kind in filter(ends.__contains__, LINK_TYPES):
        names = list(ends[kind])
        more = f" and {len(names) - _EXAMPLES:,} more" * (len(names) > _EXAMPLES)
        yield f"  {kind:9} {ends[kind].total():>6,}  {', '.join(names[:_EXAMPLES])}{more}"
