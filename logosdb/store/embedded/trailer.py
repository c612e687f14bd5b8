"""The overview of the sites, at the very end of the database's file, past all that kglite reads.

It is counted anew for each save, and is part of the draft that replaces the file. So it travels
with the file, has its permissions, and is gone when another program saves the graph.
"""

import json
import os
import struct
import zlib
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path

from logosdb.errors import StoreError
from logosdb.store.engine import Run
from logosdb.store.overview import read_sites, read_stats
from logosdb.store.stored_site import Overview, StoredSite
from logosdb_schema.graph import FORMAT_VERSION

_MARK = b"logosdb sites %02d" % FORMAT_VERSION
_END = struct.Struct(f"<QI{len(_MARK)}s")
"""Where the overview starts, its checksum, and the mark."""


def append_overview(path: Path, run: Run) -> None:
    """A user's query may have stored what cannot be counted. The file then goes without."""
    try:
        if run("MATCH (m:LogosMeta {id: 0}) RETURN m.format AS it") != [{"it": FORMAT_VERSION}]:
            return
        counted = [(astuple(site), read_stats(run, site.id)) for site in read_sites(run)]
        text = json.dumps(counted).encode()
    except (StoreError, TypeError):
        return
    with path.open("ab") as file:
        file.write(text + _END.pack(file.tell(), zlib.crc32(text), _MARK))
        file.flush()
        os.fsync(file.fileno())


def read_overview(path: Path) -> Overview | None:
    with suppress(OSError, ValueError, TypeError), path.open("rb") as file:
        end = file.seek(-_END.size, os.SEEK_END)
        start, checksum, mark = _END.unpack(file.read(_END.size))
        if mark == _MARK and start < end:
            file.seek(start)
            if zlib.crc32(text := file.read(end - start)) == checksum:
                counted = [(StoredSite(*site), stats) for site, stats in json.loads(text)]
                by_name = {site.name: (site, stats) for site, stats in counted}
                return by_name if len(by_name) == len(counted) else None
    return None
