"""`logosdb ingest`."""

import gc
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from logosdb.row_text import to_json
from logosdb_cli.ingest_summary import summary_lines
from logosdb_cli.options import Db, Format, Kernel, Output, named_values
from logosdb_cli.output import format_for, print_lines
from logosdb_cli.running import database

commands = typer.Typer()

_WEB = "Crawls and archives"
_CRAWL = "Crawls"


class SummaryFormat(StrEnum):
    TABLE = "table"
    JSON = "json"


def _option(help: str, metavar: str | None = None, panel: str | None = _CRAWL) -> object:
    return Option(help=help, metavar=metavar, rich_help_panel=panel)


def _flag(name: str, help: str, panel: str | None = None) -> object:
    return Option(name, help=help, rich_help_panel=panel)


@commands.command()
def ingest(
    sources: Annotated[
        list[str],
        typer.Argument(metavar="SOURCE", help="Folders, URLs, WARC, ARC, WACZ or GXL files."),
    ],
    db: Db = None,
    site: Annotated[
        str | None, _option("The site's name. Default: the folder's or the host's.", "NAME", None)
    ] = None,
    base_url: Annotated[
        str | None,
        _option("Where a folder is published. Default: http://SITE.localhost/.", "URL", None),
    ] = None,
    root: Annotated[
        str | None, _option("The top of the hierarchy, by URL or path.", "PAGE", None)
    ] = None,
    scope: Annotated[
        str | None, _option("The URL prefix of the site's pages.", "URL", None)
    ] = None,
    partial: Annotated[
        bool | None,
        _flag("--partial", "Links to files that the folder lacks are unvisited, not broken."),
    ] = None,
    kernel: Annotated[
        Kernel | None,
        _option("How to derive the hierarchy. Default: bfs, or what a GXL file holds.", None, None),
    ] = None,
    dom: Annotated[
        Literal["auto", "all", "none"] | None,
        _option("Store DOM subgraphs. Default: auto, up to about 200,000 nodes.", None, None),
    ] = None,
    replace: Annotated[
        bool,
        _flag("--replace", "Store what was read, whatever the stored site was or would lose."),
    ] = False,
    forget: Annotated[
        list[str] | None,
        _option(
            "Do not reuse this option of the last ingest, such as scope; or all.", "OPTION", None
        ),
    ] = None,
    format: Annotated[SummaryFormat | None, _option("Of the summary.", None, None)] = None,
    output: Output = None,
    ignore_param: Annotated[
        list[str] | None,
        _option("URLs that differ only in this query parameter are one page.", "NAME", _WEB),
    ] = None,
    keep_param: Annotated[
        list[str] | None,
        _option("A query parameter to heed, though it is ignored by default.", "NAME", _WEB),
    ] = None,
    max_pages: Annotated[
        int | None, _option("Stop at so many pages. Default: 10,000.", "N")
    ] = None,
    max_depth: Annotated[int | None, _option("Go at most so many clicks deep.", "N")] = None,
    delay: Annotated[float | None, _option("Between requests. Default: 0.25.", "SECONDS")] = None,
    concurrency: Annotated[int | None, _option("Requests at once. Default: 2.", "N")] = None,
    timeout: Annotated[float | None, _option("For one reply. Default: 30.", "SECONDS")] = None,
    include: Annotated[list[str] | None, _option("Fetch only URLs that match.", "PATTERN")] = None,
    exclude: Annotated[list[str] | None, _option("Fetch no URL that matches.", "PATTERN")] = None,
    sitemaps: Annotated[
        bool | None,
        _flag("--sitemaps", "Also fetch what the sitemaps list, to find orphans.", _CRAWL),
    ] = None,
    header: Annotated[
        list[str] | None, _option("Sent to this site alone, and not stored.", "'NAME: VALUE'")
    ] = None,
    cookie: Annotated[
        list[str] | None, _option("Sent to this site alone, and not stored.", "NAME=VALUE")
    ] = None,
    warc: Annotated[Path | None, _option("Also write the crawl as a WARC.", "FILE")] = None,
    fresh: Annotated[
        bool, _flag("--fresh", "Start over, though a crawl is unfinished.", _CRAWL)
    ] = False,
) -> None:
    """Load sites from folders, crawls, archives or GXL, and derive their hierarchies."""
    headers = {name: value.strip() for name, value in named_values(header, ":", "--header").items()}
    cookies = named_values(cookie, "=", "--cookie")
    # An ingest makes millions of objects and little garbage. Other commands' trees would pile up.
    gc.set_threshold(50_000)
    with database(db) as opened:
        summary = opened.ingest(
            *sources,
            site=site,
            base_url=base_url,
            root=root,
            scope=scope,
            partial=partial,
            kernel=kernel.value if kernel else None,
            dom=dom,
            replace=replace,
            forget=forget,
            ignore_params=ignore_param,
            keep_params=keep_param,
            max_pages=max_pages,
            max_depth=max_depth,
            delay=delay,
            concurrency=concurrency,
            timeout=timeout,
            include=include,
            exclude=exclude,
            sitemaps=sitemaps,
            headers=headers or None,
            cookies=cookies or None,
            warc=warc,
            fresh=fresh,
        ).summary
        assert summary is not None
        as_json = format_for(Format(format) if format else None, output) is Format.JSON
        print_lines([to_json(summary, indent=2)] if as_json else summary_lines(summary), output)
