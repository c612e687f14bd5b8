"""Exporting stored sites to a file, a folder or a stream."""

import gzip
import os
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, ExitStack, nullcontext
from pathlib import Path
from typing import BinaryIO, Literal, TypedDict, cast

from logosdb.errors import LogosError
from logosdb.files import whole_file
from logosdb.formats import graph_files
from logosdb.formats.attributes import PlainGraph
from logosdb.formats.flat import FlatGraph, LinkChoice
from logosdb.formats.gxl.writer import write_gxl
from logosdb.formats.query_graph import QueryGraph
from logosdb.formats.site_network import SiteNetwork
from logosdb.formats.tables import edge_table, node_table
from logosdb.progress import Progress
from logosdb.row_files import check_installed, write_parquet, write_workbook
from logosdb.row_text import csv_lines
from logosdb.store.engine import Row
from logosdb.store.graph.links import lacks_regions, link_types
from logosdb.store.graph.sites import StoredSite
from logosdb.store.store import Store

Target = str | os.PathLike[str] | BinaryIO

_OF_TABLES = ("csv", "parquet", "xlsx")
_GRAPH_WRITERS = {"graphml": graph_files.write_graphml, "gexf": graph_files.write_gexf}
_FORMATS = ("gxl", *_GRAPH_WRITERS, *_OF_TABLES)
_TABLES = {"pages": node_table, "links": edge_table}
_OF_OTHER_FORMATS = (".json", ".jsonl", ".tsv", ".xls", ".dot", ".gv", ".gml", ".html", ".zip")


class ExportOptions(TypedDict, total=False):
    """The keywords of `export`, which are the flags of the command."""

    format: str | None
    dom: bool
    types: str | Iterable[str]
    merge: bool
    content: bool
    by: Literal["page", "site", "host"] | None
    table: Literal["pages", "links"] | None


def export_sites(
    store: Store,
    find_sites: Callable[[], list[StoredSite]],
    names: list[str],
    target: Target,
    options: ExportOptions,
    progress: Progress,
) -> None:
    path = Path(target) if isinstance(target, str | os.PathLike) else None
    format, choice = checked_options(path, options)
    table = options.get("table")

    def write(part: str, stream: BinaryIO) -> None:
        if format == "gxl":
            dom = options.get("dom", False)
            write_gxl(store, find_sites(), stream, dom=dom, progress=progress)
            return
        graph = plain_graph(store, find_sites(), choice, progress)
        if format in _GRAPH_WRITERS:
            _GRAPH_WRITERS[format](graph, stream)
        elif format == "xlsx":
            write_workbook(
                {it: _TABLES[it](graph) for it in ([table] if table else _TABLES)}, stream
            )
        elif format == "parquet":
            write_parquet(*_TABLES[part](graph), stream)
        else:
            stream.writelines(f"{line}\n".encode() for line in csv_lines(*_TABLES[part](graph)))

    is_folder = path and not table and (path.is_dir() or not (path.suffix or path.exists()))
    if path is None:
        with store.reading(names):
            write(table or "links", cast("BinaryIO", target))
    elif format in ("csv", "parquet") and is_folder:
        files = {name: path / f"{name}.{format}" for name in _TABLES}
        try:
            path.mkdir(exist_ok=True)
        except OSError as error:
            raise LogosError(f"Cannot make the folder {path}: {error.strerror}.") from error
        _write_files(store, names, files, write)
    else:
        _write_files(store, names, {table or "links": path}, write)


def plain_graph(
    store: Store, sites: list[StoredSite], choice: LinkChoice, progress: Progress
) -> PlainGraph:
    for site in sites if choice.content else ():
        if lacks_regions(store.run, site.id):
            raise LogosError(
                f"It is not known which links of {site.name!r} stand in its pages' content. Run"
                " `logosdb derive --kernel logical` for it, or leave out --content."
            )
    return (SiteNetwork if choice.by else FlatGraph)(store, sites, choice, progress)


def write_result(rows: list[Row], target: Target, format: str | None) -> None:
    path = Path(target) if isinstance(target, str | os.PathLike) else None
    if (format := format or _suffix(path)[1:]) not in _GRAPH_WRITERS:
        raise LogosError("A query's graph is written as graphml or gexf. Name one as the format.")
    graph = QueryGraph(rows)
    opened = whole_file(path) if path else nullcontext(cast("BinaryIO", target))
    with opened as stream, _packing(path, stream) as packed:
        _GRAPH_WRITERS[format](graph, packed)


def link_choice(options: ExportOptions) -> LinkChoice:
    if (by := options.get("by")) not in (None, "page", "site", "host"):
        raise LogosError(f"A graph's nodes are by page, site or host, not by {by!r}.")
    types = link_types(options.get("types") or ())
    merge, content = options.get("merge", False), options.get("content", False)
    return LinkChoice(types, merge, content, None if by == "page" else by)


def checked_options(path: Path | None, options: ExportOptions) -> tuple[str, LinkChoice]:
    """The format and the links that are asked for. Raises for options that do not fit."""
    choice = link_choice(options)
    format = options.get("format") or _format_named_by(path, choice)
    _check(options, format, choice)
    check_installed(format)
    if format in ("parquet", "xlsx") and path and path.suffix.lower() == ".gz":
        raise LogosError(f"A .{format} file is packed already. Leave out .gz.")
    return format, choice


def _write_files(
    store: Store, names: list[str], files: dict[str, Path], write: Callable[[str, BinaryIO], None]
) -> None:
    """The files appear only once the sites are known not to have changed meanwhile."""
    with ExitStack() as stack:
        streams = {kind: stack.enter_context(whole_file(path)) for kind, path in files.items()}

        def write_anew() -> None:
            for kind, stream in streams.items():
                if stream.seekable() and stream.tell():
                    stream.seek(0)
                    stream.truncate()
                with _packing(files[kind], stream) as packed:
                    write(kind, packed)

        store.read(write_anew, names)


def _packing(path: Path | None, stream: BinaryIO) -> AbstractContextManager[BinaryIO]:
    if path is None or path.suffix.lower() != ".gz":
        return nullcontext(stream)
    # Without a name or a time, so that equal sites still give equal bytes.
    return cast("BinaryIO", gzip.GzipFile("", "wb", 6, stream, mtime=0))


def _suffix(path: Path | None) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix if path else ""


def _format_named_by(path: Path | None, choice: LinkChoice) -> str:
    suffix = _suffix(path)
    if suffix in _OF_OTHER_FORMATS:
        raise LogosError(
            f"There is no export as {suffix}. Name a file that ends in .{', .'.join(_FORMATS)},"
            " or choose with --format."
        )
    return suffix[1:] if suffix[1:] in _FORMATS else "csv" if choice.by else "gxl"


def _check(options: ExportOptions, format: str, choice: LinkChoice) -> None:
    if unknown := sorted(options.keys() - ExportOptions.__annotations__.keys()):
        raise TypeError(f"export() got an unexpected keyword argument {unknown[0]!r}")
    if format not in _FORMATS:
        raise LogosError(f"There is no export format {format!r}. Use {', '.join(_FORMATS)}.")
    if options.get("dom") and format != "gxl":
        raise LogosError(f"--dom is for GXL, and the format is {format}. Leave it out.")
    if format == "gxl" and choice != LinkChoice():
        raise LogosError(
            "GXL holds a whole site, so that it loads again. For --type, --merge, --content and"
            " --by, choose --format graphml, gexf or csv."
        )
    if (table := options.get("table")) and (format not in _OF_TABLES or table not in _TABLES):
        raise LogosError("--table is pages or links, and needs --format csv, parquet or xlsx.")
