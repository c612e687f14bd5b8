"""The WARC and ARC files in a file: itself, or the members of a WACZ."""

import io
import json
import struct
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from logosdb.sources.archive.headers import Format, Warc
from logosdb.sources.archive.limits import MEMBER_BOMB, Budget, FileLimitError, is_bomb
from logosdb.sources.archive.records import format_of
from logosdb.sources.archive.streams import DICTIONARY_MAGIC, GzipRuns, PackedRuns, ZstdRuns
from logosdb.sources.content_codings import GZIP_MAGIC, ZSTD_MAGIC

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, struct.error)

_HEAD = 8192
_ZIP_MAGIC = b"PK\x03\x04"
_LOCAL_HEADER = struct.Struct("<26xHH")
_WACZ_NAMES = (b"archive/", b"indexes/", b"pages/", b"logs/", b"datapackage")
_PAGE_LIST = "pages/pages.jsonl"
_PAGE_LIST_BYTES = 2**20


class Part(NamedTuple):
    name: str
    file: IO[bytes]
    format: Format
    packing: type[PackedRuns] | None


class Seeds(NamedTuple):
    urls: list[str]


class Unreadable(NamedTuple):
    message: str


def is_archive(path: Path) -> bool:
    """Whether a file is a WARC, an ARC or a WACZ, by its content."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            parts = parts_of(str(path), file, Budget(path.stat().st_size))
            return any(not isinstance(part, Seeds) for part in parts)
    except (OSError, FileLimitError):
        return False


def parts_of(
    name: str, file: IO[bytes], budget: Budget, nesting: int = 0
) -> Iterator[Part | Seeds | Unreadable]:
    head = file.read(_HEAD)
    budget.spend(len(head))
    if form := format_of(head):
        yield Part(name, file, form, GzipRuns if head.startswith(GZIP_MAGIC) else None)
    elif head.startswith((ZSTD_MAGIC, DICTIONARY_MAGIC)):
        if form := format_of(ZstdRuns(file, budget, Warc.begins).head() or b""):
            yield Part(name, file, form, ZstdRuns)
    elif head.startswith(_ZIP_MAGIC) and nesting < 2:  # a WACZ may be made of others
        try:
            archive = zipfile.ZipFile(file)
        except (*ZIP_ERRORS, ValueError):
            if head[_LOCAL_HEADER.size :].startswith(_WACZ_NAMES):
                # Its gzipped records can still be found, as after any other damage.
                yield Unreadable(f"{name}: its list of members is damaged or cut off.")
                yield Part(name, file, Warc, GzipRuns)
            return
        with archive:
            yield from _members(name, file, archive, budget, nesting)


def _members(
    name: str, file: IO[bytes], archive: zipfile.ZipFile, budget: Budget, nesting: int
) -> Iterator[Part | Seeds | Unreadable]:
    members = sorted(archive.infolist(), key=lambda member: member.filename)
    is_wacz = "datapackage.json" in archive.namelist()
    for member in (member for member in members if member.file_size):
        member_name = f"{name}, member {member.filename}"
        problem = _refusal(member)
        if not problem:
            try:
                with _open(file, archive, member) as inner:
                    if member.filename == _PAGE_LIST:
                        yield Seeds(_seeds(inner.read(_PAGE_LIST_BYTES)))
                        continue
                    problem = "is no WARC or ARC file"
                    deeper = nesting + (1 if member.compress_type == zipfile.ZIP_STORED else 2)
                    for part in parts_of(member_name, inner, budget, deeper):
                        problem = None
                        yield part
            except (*ZIP_ERRORS, ValueError):
                problem = "is damaged"
        if problem and _should_hold_records(member.filename, is_wacz):
            yield Unreadable(f"{member_name} {problem}.")


def _should_hold_records(name: str, is_wacz: bool) -> bool:
    named_so = name.lower().endswith((".warc", ".warc.gz", ".warc.zst", ".arc.gz", ".wacz"))
    return (named_so or (is_wacz and name.startswith("archive/"))) and not name.startswith(
        "__MACOSX/"
    )


def _refusal(member: zipfile.ZipInfo) -> str | None:
    if member.flag_bits & 1:
        return "is encrypted"
    # zipfile cannot bound what its other methods expand to, and WACZ does not use them.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "is neither stored nor deflated: unzip it, and give the files in it"
    return MEMBER_BOMB if is_bomb(member.compress_size, member.file_size) else None


def _open(file: IO[bytes], archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.compress_type != zipfile.ZIP_STORED:
        return archive.open(member)
    file.seek(member.header_offset)
    lengths = _LOCAL_HEADER.unpack(file.read(_LOCAL_HEADER.size))
    return cast(IO[bytes], _Window(file, file.tell() + sum(lengths), member.file_size))


class _Window(io.RawIOBase):
    """A stored member. zipfile's own reader seeks by reading from the start."""

    def __init__(self, file: IO[bytes], start: int, size: int) -> None:
        self._file, self._start, self._size = file, start, size
        self._position = 0

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self._size)[whence])
        return self._position

    def read(self, size: int | None = -1) -> bytes:
        left = max(0, self._size - self._position)
        self._file.seek(self._start + self._position)
        data = self._file.read(left if size is None or size < 0 else min(size, left))
        self._position += len(data)
        return data


def _seeds(page_list: bytes) -> list[str]:
    """The URLs that are marked as seeds; where none is, all that are listed."""
    entries = filter(None, map(_json_object, page_list.splitlines()))
    pages = [entry for entry in entries if isinstance(entry.get("url"), str)]
    return [page["url"] for page in [page for page in pages if page.get("seed")] or pages]


def _json_object(line: bytes) -> dict[str, Any] | None:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None
