"""Bodies of pages: taken out of their transfer encoding, and kept in a temporary file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from logosdb.sources.archive.limits import CHUNK_COST, Budget
from logosdb.sources.archive.streams import STEP, Buffer
from logosdb.spool import Spool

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


class Body(NamedTuple):
    spool: Spool
    start: int
    size: int

    def read(self) -> bytes:
        return self.spool.read(self.start, self.size)
