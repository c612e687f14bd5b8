"""Exporting stored sites to a file, a folder or a stream."""

import gzip
import os
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO, Literal, TypedDict, cast

from logosdb.errors import LogosError
from logosdb.files import whole_file
from logosdb.formats import graph_files
from logosdb.formats.flat import FlatGraph, LinkChoice
from logosdb.formats.gxl.writer import write_gxl
from logosdb.progress import Progress
from logosdb.store.graph.links import link_types
from logosdb.store.graph.sites import StoredSite
from logosdb.store.store import Store

Target = str | os.PathLike[str] | BinaryIO

_FORMATS = ("gxl", "graphml", "gexf", "csv")
_TABLES = ("pages", "links")
_FLAT_WRITERS = {
    "graphml": graph_files.write_graphml,
    "gexf": graph_files.write_gexf,
    "pages": graph_files.write_page_table,
    "links": graph_files.write_link_table,
}
_OF_OTHER_FORMATS = (".json", ".jsonl", ".tsv", ".xlsx", ".dot", ".gv", ".gml", ".html", ".zip")


class ExportOptions(TypedDict, total=False):
    """The keywords of `export`, which are the flags of the command."""

    format: str | None
    dom: bool
    types: str | Iterable[str]
    merge: bool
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

    def write(kind: str, stream: BinaryIO) -> None:
        if kind == "gxl":
            dom = options.get("dom", False)
            write_gxl(store.run, find_sites(), stream, dom=dom, progress=progress)
        else:
            _FLAT_WRITERS[kind](FlatGraph(store.run, find_sites(), choice, progress), stream)

    kind = (table or "links") if format == "csv" else format
    if path is None:
        with store.reading(names):
            write(kind, cast("BinaryIO", target))
    elif format == "csv" and not table and (path.is_dir() or not (path.suffix or path.exists())):
        files = {name: path / f"{name}.csv" for name in _TABLES}
        try:
            path.mkdir(exist_ok=True)
        except OSError as error:
            raise LogosError(f"Cannot make the folder {path}: {error.strerror}.") from error
        _write_files(store, names, files, write)
    else:
        _write_files(store, names, {kind: path}, write)


def checked_options(path: Path | None, options: ExportOptions) -> tuple[str, LinkChoice]:
    """The format and the links that are asked for. Raises for options that do not fit."""
    format = options.get("format") or _format_named_by(path)
    choice = LinkChoice(link_types(options.get("types") or ()), options.get("merge", False))
    _check(options, format, choice)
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
                if files[kind].suffix.lower() != ".gz":
                    write(kind, stream)
                    continue
                # Without a name or a time, so that equal sites still give equal bytes.
                with gzip.GzipFile("", "wb", 6, stream, mtime=0) as packing:
                    write(kind, cast("BinaryIO", packing))

        store.read(write_anew, names)


def _format_named_by(path: Path | None) -> str:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix if path else ""
    if suffix in _OF_OTHER_FORMATS:
        raise LogosError(
            f"There is no export as {suffix}. Name a file that ends in .{', .'.join(_FORMATS)},"
            " or choose with --format."
        )
    return suffix[1:] if suffix[1:] in _FORMATS else "gxl"


def _check(options: ExportOptions, format: str, choice: LinkChoice) -> None:
    if unknown := sorted(options.keys() - ExportOptions.__annotations__.keys()):
        raise TypeError(f"export() got an unexpected keyword argument {unknown[0]!r}")
    if format not in _FORMATS:
        raise LogosError(f"There is no export format {format!r}. Use {', '.join(_FORMATS)}.")
    if options.get("dom") and format != "gxl":
        raise LogosError(f"--dom is for GXL, and the format is {format}. Leave it out.")
    if format == "gxl" and (choice.types or choice.merge):
        raise LogosError(
            "GXL holds a whole site, so that it loads again. For --type and --merge, choose"
            " --format graphml, gexf or csv."
        )
    if (table := options.get("table")) and (format != "csv" or table not in _TABLES):
        raise LogosError("--table is pages or links, and needs --format csv.")
