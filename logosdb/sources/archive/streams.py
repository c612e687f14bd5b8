"""An archive's bytes, unpacked and buffered.

A file is read as a row of runs, which no record spans. A plain file is one run. In a compressed
file a run begins at each gzip member or Zstandard frame that begins with a record, so damage in one
run spares the others.
"""

import re
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import IO

import zstandard

from logosdb.sources.archive.limits import MEMBER_BOMB, Budget, CutOffError, DamageError, is_bomb
from logosdb.sources.content_codings import GZIP_MAGIC, ZSTD_MAGIC, salvage

STEP = 64 * 1024
_FIRST_STEP = 16 * 1024
_PREVIEW = 1024
_GZIP = zlib.MAX_WBITS + 16
DICTIONARY_MAGIC = b"\x5d\x2a\x4d\x18"
_SKIPPABLE_FRAME = re.compile(rb"[\x50-\x5f]\x2a\x4d\x18(.{4})", re.DOTALL)
_MAX_DICTIONARY_BYTES = 32 * 2**20
_LONGEST_BLOCK = 129 * 1024
# The decoder cannot bound its output, so we bound its input: 4 bytes give at most 128 KiB.
_ZSTD_STEP = 512
_PADDING = re.compile(rb"[\0\s]*")


class Buffer:
    """Looks ahead in a stream of pieces, none of which is empty."""

    def __init__(self, pieces: Iterator[bytes]) -> None:
        self.position = 0
        self._pieces = pieces
        self._data = b""
        self._at = 0

    def peek(self, size: int) -> bytes:
        """The next `size` bytes, or all that are left."""
        while len(self._data) - self._at < size and self._fill():
            pass
        return self._data[self._at : self._at + size]

    def take(self, most: int) -> bytes:
        """At least one byte, unless none is left."""
        if self._at == len(self._data):
            self._fill()
        piece = self._data[self._at : self._at + most]
        self.advance(len(piece))
        return piece

    def advance(self, size: int) -> None:
        """Pass bytes that `peek` has shown."""
        self._at += size
        self.position += size

    def skip(self, size: int) -> None:
        while size and (piece := self.take(size)):
            size -= len(piece)

    def skip_padding(self) -> None:
        while self._at < len(self._data) or self._fill():
            padding = _PADDING.match(self._data, self._at)
            self.advance(len(padding[0]) if padding else 0)
            if self._at < len(self._data):
                return

    def skip_to(self, pattern: re.Pattern[bytes]) -> bool:
        """Go to the next match of a short pattern, or to the end."""
        while not (found := pattern.search(self._data, self._at)):
            self.advance(max(0, len(self._data) - self._at - _PREVIEW))
            if not self._fill():
                self.advance(len(self._data) - self._at)
                return False
        self.advance(found.start() - self._at)
        return True

    def peek_through(self, pattern: re.Pattern[bytes], most: int) -> bytes | None:
        """All through the next line break or blank line, if that is within `most` bytes."""
        searched = 0
        while not (found := pattern.search(self._data, self._at + searched, self._at + most)):
            held = len(self._data) - self._at
            if held >= most or not self._fill():
                return None
            searched = max(0, held - 2)
        return self._data[self._at : found.end()]

    def rewind(self, position: int) -> None:
        """Go back, where the stream allows it."""

    def _fill(self) -> bool:
        piece = next(self._pieces, b"")
        if piece:
            self._data = self._data[self._at :] + piece
            self._at = 0
        return bool(piece)


@dataclass(slots=True)
class Member:
    offset: int
    position: int = 0
    """Where in its run it begins."""


class Run(Buffer):
    def __init__(self, pieces: Iterator[bytes], member: Member) -> None:
        super().__init__(pieces)
        self.member = member
        """Kept up to date as the one that is being unpacked."""
        self._first = Member(member.offset)

    def place(self) -> str:
        """Where in the file this is, for a message."""
        member = self.member if self.member.position <= self.position else self._first
        within = self.position - member.position
        return f"offset {member.offset}" + (f" (unpacked byte {within})" if within else "")


class PlainRun(Run):
    def __init__(self, file: IO[bytes], budget: Budget) -> None:
        super().__init__(iter(self._read, b""), Member(0))
        self._file = file
        self._budget = budget
        file.seek(0)

    def place(self) -> str:
        return f"offset {self.position}"

    def rewind(self, position: int) -> None:
        self._file.seek(position)
        self.position, self._data, self._at = position, b"", 0
        self._pieces = iter(self._read, b"")

    def _read(self) -> bytes:
        piece = self._file.read(STEP)
        self._budget.spend(len(piece))
        return piece


def preview(packed: bytes) -> bytes | None:
    """The first bytes of a gzip member, or None if it is none."""
    try:
        return zlib.decompressobj(_GZIP).decompress(packed, _PREVIEW)
    except zlib.error:
        return None


def salvage_head(packed: bytes) -> bytes:
    """What the start of a damaged gzip member decodes to."""
    return salvage(zlib.decompressobj(_GZIP).decompress, packed[:_FIRST_STEP])


class PackedRuns(ABC):
    """A compressed file's runs. After a damaged member, the next that begins a record is found."""

    MEMBER: re.Pattern[bytes]

    def __init__(
        self, file: IO[bytes], budget: Budget, begins_record: Callable[[bytes], bool]
    ) -> None:
        self._packed = PlainRun(file, budget)
        self._budget = budget
        self._begins_record = begins_record
        self._member = Member(0)
        self._ended_well = False

    def __iter__(self) -> Iterator[Run]:
        self._skip_to_member()
        while self._packed.peek(1):
            self._ended_well = False
            self._member = Member(self._packed.position)
            yield Run(self._run(), self._member)
            if not self._ended_well:
                self._find_record()

    def _run(self) -> Iterator[bytes]:
        position = 0
        while True:
            self._member.offset, self._member.position = self._packed.position, position
            for piece in filter(None, self._inflate_member()):
                position += len(piece)
                yield piece
            self._skip_to_member()
            head = self._preview()
            if not head or self._begins_record(head):
                self._ended_well = True
                return

    def _find_record(self) -> None:
        # A member that was cut off has been read on into the members after it.
        self._packed.rewind(self._member.offset + 1)
        while self._packed.skip_to(self.MEMBER):
            self._budget.spend(_PREVIEW)
            if self._begins_record(self._preview() or b""):
                return
            self._packed.advance(1)

    def _skip_to_member(self) -> None:
        self._packed.skip_padding()

    @abstractmethod
    def _preview(self) -> bytes | None:
        """The first bytes of the member that comes next, or None if it is none."""

    @abstractmethod
    def _inflate_member(self) -> Iterator[bytes]: ...


class GzipRuns(PackedRuns):
    MEMBER = re.compile(re.escape(GZIP_MAGIC))

    def _preview(self) -> bytes | None:
        return preview(self._packed.peek(2 * _PREVIEW))

    def _inflate_member(self) -> Iterator[bytes]:
        start = self._packed.position
        inflater = zlib.decompressobj(_GZIP)
        size = 0
        while not inflater.eof:
            # Most members are small, and what is left of a step is copied for each.
            data = self._packed.peek(STEP if size else _FIRST_STEP)
            before = inflater.copy() if self._packed.position > start else None
            try:
                piece = inflater.decompress(data, STEP)
            except zlib.error:
                yield salvage(before.decompress, data) if before else salvage_head(data)
                raise DamageError("has damaged gzip data") from None
            if not (data or piece or inflater.eof):
                raise CutOffError
            left = inflater.unused_data if inflater.eof else inflater.unconsumed_tail
            self._packed.advance(len(data) - len(left))
            size += len(piece)
            self._budget.spend(max(len(piece), _PREVIEW))
            if is_bomb(self._packed.position - start, size):
                raise DamageError(MEMBER_BOMB)
            yield piece


class ZstdRuns(PackedRuns):
    """A `.warc.zst` may begin with a skippable frame that holds the dictionary of the others."""

    MEMBER = re.compile(re.escape(ZSTD_MAGIC))

    def __init__(
        self, file: IO[bytes], budget: Budget, begins_record: Callable[[bytes], bool]
    ) -> None:
        super().__init__(file, budget, begins_record)
        self._decoder = zstandard.ZstdDecompressor()

    def head(self) -> bytes | None:
        self._skip_to_member()
        return self._preview()

    def _skip_to_member(self) -> None:
        self._packed.skip_padding()
        while frame := _SKIPPABLE_FRAME.match(self._packed.peek(8)):
            self._budget.spend(_PREVIEW)
            self._packed.advance(frame.end())
            size = int.from_bytes(frame[1], "little")
            if frame[0].startswith(DICTIONARY_MAGIC) and size <= _MAX_DICTIONARY_BYTES:
                self._take_dictionary(self._packed.peek(size))
            self._packed.skip(size)

    def _take_dictionary(self, data: bytes) -> None:
        """One that is damaged shows in the frames that need it."""
        with suppress(zstandard.ZstdError):
            if data.startswith(ZSTD_MAGIC):
                data = zstandard.ZstdDecompressor().stream_reader(data).read(_MAX_DICTIONARY_BYTES)
                self._budget.spend(len(data))
            self._decoder = zstandard.ZstdDecompressor(zstandard.ZstdCompressionDict(data))

    def _preview(self) -> bytes | None:
        # A block gives nothing until it is whole.
        for size in (_FIRST_STEP, _LONGEST_BLOCK):
            try:
                if head := self._decoder.stream_reader(self._packed.peek(size)).read(_PREVIEW):
                    return head
            except zstandard.ZstdError:
                break
        return None

    def _inflate_member(self) -> Iterator[bytes]:
        start, size = self._packed.position, 0
        frame = self._decoder.decompressobj()
        self._budget.spend(_PREVIEW)
        while not frame.eof:
            if not (data := self._packed.peek(_ZSTD_STEP)):
                raise CutOffError
            try:
                piece = frame.decompress(data)
            except zstandard.ZstdError:
                raise DamageError("has damaged Zstandard data") from None
            self._packed.advance(len(data) - len(frame.unused_data))
            size += len(piece)
            self._budget.spend(len(piece))
            if is_bomb(self._packed.position - start, size):
                raise DamageError(MEMBER_BOMB)
            yield piece
