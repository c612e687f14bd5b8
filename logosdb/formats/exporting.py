"""Exporting stored sites to a file or a stream."""

import os
from collections.abc import Callable
from typing import BinaryIO

from logosdb.errors import LogosError
from logosdb.files import whole_file
from logosdb.formats.gxl import write_gxl
from logosdb.progress import Progress
from logosdb.store.sites import StoredSite
from logosdb.store.store import Store


def export_sites(
    store: Store,
    find_sites: Callable[[], list[StoredSite]],
    names: list[str],
    target: str | os.PathLike[str] | BinaryIO,
    format: str,
    dom: bool,
    progress: Progress,
) -> None:
    if format != "gxl":
        raise LogosError(f"There is no export format {format!r}. Use gxl.")

    def write(stream: BinaryIO) -> None:
        write_gxl(store.run, find_sites(), stream, dom=dom, progress=progress)

    if not isinstance(target, str | os.PathLike):
        with store.reading(names):
            write(target)
        return
    with whole_file(target) as stream:

        def write_anew() -> None:
            if stream.seekable() and stream.tell():
                stream.seek(0)
                stream.truncate()
            write(stream)

        store.read(write_anew, names)
