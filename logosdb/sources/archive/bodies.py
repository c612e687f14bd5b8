"""Bodies of pages: taken out of their transfer encoding, and kept in a temporary file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from logosdb.sources.archive.limits import CHUNK_COST, Budget
from logosdb.sources.archive.streams import STEP, Buffer
from logosdb.sources.recorded import Fields
from logosdb.spool import Spool

_CHUNK_SIZE = re.compile(rb"(?:\r?\n)?([0-9A-Fa-f]{1,16})[ \t]*(?:;[^\n]*)?\r?\n")
_PART_OF_A_SIZE = re.compile(rb"[0-9A-Fa-f]{0,16}")
_LONGEST_SIZE_LINE = 256
_CODINGS = ("content-encoding", "transfer-encoding")  # also as `X-Archive-Orig-…`
_LENGTH = re.compile(r"([0-9]{1,18})(?: *, *\1)*")


def stated_length(http: Fields) -> int | None:
    """None for a body with a coding, which an archiver may have undone, leaving the length."""
    codings = (text for name, text in http.items() if name.endswith(_CODINGS))
    if any(text.lower() not in ("", "identity") for text in codings):
        return None
    found = _LENGTH.fullmatch(http.get("content-length", ""))
    return int(found[1]) if found else None


class Payload:
    """A reply's body without chunks. Many archivers undo the chunks and keep the header."""

    def __init__(self, block: Buffer, http: Fields, budget: Budget) -> None:
        self.cut_off = False
        """Known once it has been read."""
        self._block = block
        self._chunked = "chunked" in http.get("transfer-encoding", "").lower()
        self._length = stated_length(http)
        self._budget = budget

    def __iter__(self) -> Iterator[bytes]:
        if self._chunked and self._begins_with_a_chunk():
            yield from self._chunks()
        else:
            missing, end = self._length or 0, b""
            for piece in self._rest():
                missing, end = missing - len(piece), (end + piece[-16:])[-16:]
                yield piece
            # Some tools trim the last line break.
            self.cut_off = missing > (2 if end.rstrip().lower().endswith(b"</html>") else 0)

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
        left_over = self._block.peek(_LONGEST_SIZE_LINE).strip()
        if _PART_OF_A_SIZE.fullmatch(left_over):
            self.cut_off = left_over != b"0"
        else:
            yield from self._rest()

    def _rest(self) -> Iterator[bytes]:
        while piece := self._block.take(STEP):
            yield piece


class Body(NamedTuple):
    spool: Spool
    start: int
    size: int

    def read(self) -> bytes:
        return self.spool.read(self.start, self.size)
