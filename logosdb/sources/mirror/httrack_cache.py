"""HTTrack's `hts-cache/new.zip`: every URL that it asked for, the reply, and the file it saved."""

import hashlib
import io
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from logosdb.sources.documents import REDIRECTS, Document, Kind
from logosdb.sources.recorded import Fields, parse_fields, target_url, text_of
from logosdb.urls import resolve

CACHE = Path("hts-cache", "new.zip")

_LOCAL_HEADER = struct.Struct("<4s14xI4xHH")


class Entry(NamedTuple):
    reply: Document
    """Never a page: whether there is one depends on the file."""
    place: str | None


def read_cache(project: Path) -> list[Entry]:
    try:
        members = list(_members(project / CACHE)) if (project / CACHE).is_file() else []
    except OSError:
        return []
    named = ((target_url(name if "://" in name else f"http://{name}"), f) for name, f in members)
    return [_entry(url, fields) for url, fields in named if url]


def _members(path: Path) -> Iterator[tuple[str, Fields]]:
    """Each reply's head is in its member's local header, which zipfile does not show. Going from
    one to the next also reads the cache of a mirror that was interrupted."""
    with path.open("rb") as file:
        while len(data := file.read(_LOCAL_HEADER.size)) == _LOCAL_HEADER.size:
            magic, size, name_length, head_length = _LOCAL_HEADER.unpack(data)
            if magic != b"PK\x03\x04":
                return
            yield text_of(file.read(name_length)), parse_fields(file.read(head_length))
            file.seek(size, io.SEEK_CUR)


def _entry(url: str, fields: Fields) -> Entry:
    code = fields.get("x-statuscode", "")
    status = int(code) if len(code) == 3 and code.isdecimal() else None
    location = resolve(fields["location"], url) if fields.get("location") else None
    if status is None:
        reply = Document(url, Kind.UNVISITED, reason="HTTrack got no reply")
    elif status in REDIRECTS and location:
        reply = Document(url, Kind.REDIRECT, status=status, location=location)
    elif status >= 300 and status != 304:
        reply = Document(url, Kind.MISSING, reason=f"HTTP {status}", status=status)
    else:
        content_type = fields.get("content-type")
        if content_type and (charset := fields.get("x-charset")):
            content_type += f"; charset={charset}"
        reply = Document(url, Kind.RESOURCE, status=status, content_type=content_type)
    return Entry(reply, fields.get("x-save", "").replace("\\", "/") or None)


def saved_names(url: str) -> list[str]:
    """Where in its host's folder HTTrack may put an error page, which the cache does not say."""
    path, _, query = url.split("/", 3)[3].partition("?")
    folder, slash, name = unquote(path).replace("~", "_").rpartition("/")
    stem, dot, suffix = name.rpartition(".") if "." in name else (name or "index", "", "")
    mark = hashlib.md5(query.encode(), usedforsecurity=False).hexdigest()[:4] if query else ""
    return [f"{folder}{slash}{stem}{mark}{ending}" for ending in (".html", dot + suffix) if ending]
