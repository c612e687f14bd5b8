"""Bodies of pages: taken out of their transfer encoding, and kept in a temporary file."""

import re
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, NamedTuple

from logosdb.errors import SourceError
from logosdb.ingest.archive.limits import CHUNK_COST, Budget
from logosdb.ingest.archive.streams import STEP, Buffer

_CHUNK_SIZE = re.compile(rb"(?:\r?\n)?([0-9A-Fa-f]{1,16})[ \t]*(?:;[^\n]*)?\r?\n")
_LONGEST_SIZE_LINE = 256


class Payload:
    """A reply's body without chunks. Many archivers undo the chunks and keep the header."""

    def __init__(self, block: Buffer, transfer_encoding: str, budget: Budget) -> None:
        self.cut_off = False
        self._block = block
        self._chunked = "chunked" in transfer_encoding.lower()
        self._budget = budget

    def __iter__(self) -> Iterator[bytes]:
        if self._chunked and self._begins_with_a_chunk():
            yield from self._chunks()
        else:
            yield from self._rest()

    def _begins_with_a_chunk(self) -> bool:
        head = self._block.peek(STEP)
        line = _CHUNK_SIZE.match(head, 0, _LONGEST_SIZE_LINE)
        return line is not None and head[line.end() + int(line[1], 16) :][:1] in b"\r\n"

    def _chunks(self) -> Iterator[bytes]:
        while line := _CHUNK_SIZE.match(self._block.peek(_LONGEST_SIZE_LINE)):
            self._budget.spend(CHUNK_COST)
            self._block.advance(line.end())
            left = int(line[1], 16)
            if not left:
                return
            while left and (piece := self._block.take(min(left, STEP))):
                left -= len(piece)
                yield piece
            if left:
                self.cut_off = True
                return
        if self._block.peek(_LONGEST_SIZE_LINE).strip(b"\r\n0"):
            yield from self._rest()

    def _rest(self) -> Iterator[bytes]:
        while piece := self._block.take(STEP):
            yield piece


class Spool:
    """One temporary file for all bodies. The system removes it, however the process ends."""

    def __init__(self) -> None:
        with _writing():
            self._file: IO[bytes] = tempfile.TemporaryFile(prefix="logosdb-")  # noqa: SIM115
        self._lock = threading.Lock()
        self.size = 0

    def write(self, data: bytes) -> None:
        with _writing():
            self._file.write(data)
        self.size += len(data)

    def drop_from(self, start: int) -> None:
        with _writing():
            self.size = self._file.seek(start)

    def flush(self) -> None:
        with _writing():
            self._file.flush()

    def read(self, start: int, size: int) -> bytes:
        with self._lock:
            self._file.seek(start)
            return self._file.read(size)

    def close(self) -> None:
        # On a full disk, closing fails as the last write did.
        with suppress(OSError):
            self._file.close()


class Body(NamedTuple):
    spool: Spool
    start: int
    size: int

    def read(self) -> bytes:
        return self.spool.read(self.start, self.size)


@contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SourceError(
            f"Cannot keep the archive's pages in a temporary file: {error.strerror or error}. "
            "Make room, or set TMPDIR to a folder that has some."
        ) from error
