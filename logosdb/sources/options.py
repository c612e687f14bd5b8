"""An ingest's options. Each is a keyword of `Database.ingest` and a flag of `logosdb ingest`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

if TYPE_CHECKING:
    from logosdb.urls import UrlKeys

SourceKind = Literal["folder", "crawl", "archive", "gxl"]

_ANY: tuple[SourceKind, ...] = get_args(SourceKind)
_CRAWL: tuple[SourceKind, ...] = ("crawl",)
_FOLDER: tuple[SourceKind, ...] = ("folder",)
_ARCHIVE: tuple[SourceKind, ...] = ("archive",)
_NOT_GXL: tuple[SourceKind, ...] = ("folder", "crawl", "archive")


class Option(NamedTuple):
    help: str
    metavar: str | None = None
    kinds: tuple[SourceKind, ...] = _ANY
    """The sources that it is for."""
    is_remembered: bool = True
    """Whether the next ingest of the site uses it again."""
    flag: str | None = None
    """Where that is not its name."""


def _option(default: Any, *about: Any, **more: Any) -> Any:
    return field(default=default, metadata={"option": Option(*about, **more)})


def _login(metavar: str, flag: str) -> Any:
    option = Option("Sent to this site alone, and not stored.", metavar, _CRAWL, False, flag)
    return field(default_factory=dict, repr=False, metadata={"option": option})


@dataclass(frozen=True, kw_only=True)
class SourceOptions:
    """`base_url` and `scope` have been through `urls.web_url`."""

    site: str | None = _option(
        None, "The site's name. Default: the folder's or the host's.", "NAME"
    )
    base_url: str | None = _option(
        None, "Where a folder is published. Default: http://SITE.localhost/.", "URL", _FOLDER
    )
    root: str | None = _option(None, "The top of the hierarchy, by URL or path.", "PAGE")
    scope: str | None = _option(None, "The URL prefix of the site's pages.", "URL", _NOT_GXL)
    partial: bool = _option(
        False, "Links to files that the folder lacks are unvisited, not broken.", None, _FOLDER
    )
    at: str | None = _option(
        None, "Take archives as of this date, such as 2019 or 2019-05-31.", "DATE", _ARCHIVE, False
    )
    every: Literal["year", "month"] | None = _option(
        None, "Store archives as a series: SITE@2019, SITE@2020.", None, _ARCHIVE, False
    )
    within: int | None = _option(
        None, "Join all captures of so many days into one site.", "DAYS", _ARCHIVE
    )
    kernel: Literal["bfs", "logical"] | None = _option(
        None, "How to derive the hierarchy. Default: logical, or what a GXL file holds."
    )
    dom: Literal["auto", "all", "none"] = _option(
        "auto", "Store DOM subgraphs. Default: auto, up to about 200,000 nodes."
    )
    render: Literal["auto", "always", "never"] = _option(
        "auto", "Run pages' scripts in a browser. Default: auto, for empty shells.", None, _NOT_GXL
    )
    wait_for: str | None = _option(
        None, "A rendered page is ready once it has such an element.", "SELECTOR", _NOT_GXL
    )
    replace: bool = _option(
        False,
        "Store what was read, whatever the stored site was or would lose.",
        is_remembered=False,
    )
    forget: Sequence[str] = _option(
        (),
        "Do not reuse this option of the last ingest, such as scope; or all.",
        "OPTION",
        is_remembered=False,
    )
    ignore_params: Sequence[str] = _option(
        (),
        "URLs that differ only in this query parameter are one page.",
        "NAME",
        flag="ignore-param",
    )
    keep_params: Sequence[str] = _option(
        (), "A query parameter to heed, though it is ignored by default.", "NAME", flag="keep-param"
    )
    former_base_url: str | None = None
    """Stands in for `base_url`, unless the folder is a mirror."""

    @cached_property
    def keys(self) -> UrlKeys:
        from logosdb.urls import UrlKeys  # late, as `logosdb --help` imports this module

        return UrlKeys(self.ignore_params, self.keep_params)


@dataclass(frozen=True, kw_only=True)
class CrawlOptions:
    max_pages: int = _option(10_000, "Stop at so many pages. Default: 10,000.", "N", _CRAWL)
    max_depth: int | None = _option(None, "Go at most so many clicks deep.", "N", _CRAWL, False)
    delay: float = _option(0.25, "Between requests. Default: 0.25.", "SECONDS", _CRAWL)
    concurrency: int = _option(2, "Requests at once. Default: 2.", "N", _CRAWL)
    timeout: float = _option(30.0, "For one reply. Default: 30.", "SECONDS", _CRAWL)
    include: Sequence[str] = _option((), "Fetch only URLs that match.", "PATTERN", _CRAWL)
    exclude: Sequence[str] = _option(
        (), "Leave out the URLs or files that match.", "PATTERN", ("folder", "crawl")
    )
    sitemaps: bool = _option(
        False, "Also fetch what the sitemaps list, to find orphans.", None, _CRAWL
    )
    headers: Mapping[str, str] = _login("'NAME: VALUE'", "header")
    cookies: Mapping[str, str] = _login("NAME=VALUE", "cookie")
    warc: str | PathLike[str] | None = _option(  # noqa: RUF009
        None, "Also write the crawl as a WARC.", "FILE", _CRAWL, False
    )
    keep_files: bool = _option(
        False, "Also download images and fonts, for `serve` to show.", None, _CRAWL
    )
    fresh: bool = _option(False, "Start over, and fetch every page whole.", None, _CRAWL, False)
    seeds: Sequence[str] = ()
    """Further URLs to start from, out of a list."""


FIELDS = {it.name: it for it in (*fields(SourceOptions), *fields(CrawlOptions)) if it.metadata}
OPTIONS: dict[str, Option] = {name: it.metadata["option"] for name, it in FIELDS.items()}


def flag_of(name: str) -> str:
    return "--" + (OPTIONS[name].flag or name.replace("_", "-"))
