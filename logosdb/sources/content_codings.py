"""Undoing a reply's Content-Encoding piece by piece, within a limit of size."""

import zlib
from collections.abc import Callable, Iterator
from typing import Protocol

import brotli
import zstandard

from logosdb.dom.limits import MAX_PAGE_BYTES
from logosdb.dom.signatures import begins_as_html, is_binary

ACCEPT_ENCODING = "gzip, deflate, br, zstd"
GZIP_MAGIC = b"\x1f\x8b\x08"
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"

CUT_OFF = "compressed body is cut off"
DAMAGED = "compressed body is damaged"

_CODINGS = ("gzip", "x-gzip", "deflate", "x-deflate", "br", "zstd")
_MAX_STACKED = 5
_MAX_MEMBERS = 10_000
_HEAD = 1024
_STEP = 64 * 1024
_ERRORS = (zlib.error, brotli.error, zstandard.ZstdError)


class BodyDecoder:
    """Give `feed` each chunk of a body, then call `finish`. Both return decoded bytes.

    Nothing is raised. Past `limit` bytes, `too_large` is set and the rest is dropped. A stream
    that is cut off or damaged gives what could be decoded, and sets `damage`.

    The bytes outrank the header: a body that is not compressed passes unchanged, and one in gzip
    or zstd is decoded whichever coding was named. Names that are no coding are ignored.
    """

    def __init__(self, content_encoding: str | None, limit: int = MAX_PAGE_BYTES) -> None:
        names = [name.strip() for name in (content_encoding or "").lower().split(",")]
        codings = [name for name in reversed(names) if name in _CODINGS][:_MAX_STACKED]
        self._layers = [_Layer(coding, limit) for coding in codings or [""]]
        self._limit = limit

    @property
    def expanded(self) -> int:
        """The bytes that all codings have given so far: a measure of the work done."""
        return sum(self._limit - layer.room for layer in self._layers)

    @property
    def too_large(self) -> bool:
        return any(layer.room < 0 for layer in self._layers)

    @property
    def damage(self) -> str | None:
        """`CUT_OFF` or `DAMAGED`. The first is known only after `finish`."""
        found = (layer.damage for layer in self._layers if layer.damage)
        return None if self.too_large else next(found, None)

    def feed(self, chunk: bytes) -> bytes:
        return self._through(chunk, last=False)

    def finish(self) -> bytes:
        return self._through(b"", last=True)

    def _through(self, chunk: bytes, last: bool) -> bytes:
        if self.too_large:
            return b""
        pieces = iter([chunk])
        for layer in self._layers:
            pieces = layer.decode(pieces, last)
        return b"".join(pieces)


class _Stream(Protocol):
    @property
    def ended(self) -> bool: ...

    def expand(self, data: bytes) -> Iterator[bytes]:
        """What `data` decodes to, in pieces of bounded size."""


class _Layer:
    """One coding, which holds back the first bytes until they show what it really is."""

    def __init__(self, coding: str, limit: int) -> None:
        self.room = limit
        self.damage: str | None = None
        self._coding = coding
        self._head = b""
        self._stream: _Stream | None = None if coding else _Plain()

    def decode(self, pieces: Iterator[bytes], last: bool) -> Iterator[bytes]:
        for piece in pieces:
            if self._stream:
                yield from self._expand(self._stream, piece)
            else:
                self._head += piece
                if len(self._head) >= _HEAD:
                    yield from self._begin()
            if self.room < 0 or self.damage:
                return
        if last and not self._stream:
            yield from self._begin()
        if last and self._stream and not self._stream.ended:
            self.damage = self.damage or CUT_OFF

    def _begin(self) -> Iterator[bytes]:
        self._stream = _stream_for(self._coding, self._head[:_HEAD])()
        head, self._head = self._head, b""
        return self._expand(self._stream, head)

    def _expand(self, stream: _Stream, data: bytes) -> Iterator[bytes]:
        if self.damage:
            return
        try:
            for piece in stream.expand(data):
                allowed = piece[: self.room]
                self.room -= len(piece)
                yield allowed
                if self.room < 0:
                    return
        except _ERRORS:
            self.damage = DAMAGED


def _stream_for(coding: str, head: bytes) -> Callable[[], _Stream]:
    if head.startswith(GZIP_MAGIC):
        return lambda: _Members(_Gzip, GZIP_MAGIC)
    if head.startswith(ZSTD_MAGIC):
        return lambda: _Members(_Zstd, ZSTD_MAGIC)
    if not head or begins_as_html(head):
        return _Plain
    # Brotli and raw deflate have no signature: only trying tells.
    named = _Brotli if coding == "br" else _RawDeflate
    for stream in (_Zlib, named):
        if _decodes(stream(), head):
            return stream
    return named if is_binary(head) and not coding.endswith("gzip") else _Plain


def _decodes(stream: _Stream, head: bytes) -> bool:
    try:
        output = next(filter(None, stream.expand(head)), b"")
    except _ERRORS:
        return False
    if stream.ended:
        return bool(output) or len(head) <= 8  # an empty body, compressed
    # Text may pass for the start of a stream, and a stream may store its first block as text.
    return is_binary(head) or b"\0" in head or begins_as_html(output[:_HEAD])


class _Plain:
    ended = True

    def expand(self, data: bytes) -> Iterator[bytes]:
        yield data


class _Zlib:
    WINDOW = zlib.MAX_WBITS

    def __init__(self) -> None:
        self._inflater = zlib.decompressobj(self.WINDOW)
        self.ended = False
        self.unused = b""

    def expand(self, data: bytes) -> Iterator[bytes]:
        while not self.ended:
            before = self._inflater.copy() if data else None
            try:
                piece = self._inflater.decompress(data, _STEP)
            except zlib.error:
                if before:
                    yield salvage(before.decompress, data)
                raise
            data = self._inflater.unconsumed_tail
            self.ended, self.unused = self._inflater.eof, self._inflater.unused_data
            yield piece
            if not data and len(piece) < _STEP:
                return


def salvage(decompress: Callable[[bytes], bytes], data: bytes) -> bytes:
    """What `data` decodes to before its fault. zlib drops the output of a call that fails."""
    output = bytearray()
    try:
        for start in range(len(data)):
            output += decompress(data[start : start + 1])
    except zlib.error:
        pass
    return bytes(output)


class _RawDeflate(_Zlib):
    WINDOW = -zlib.MAX_WBITS


class _Gzip(_Zlib):
    WINDOW = zlib.MAX_WBITS + 16


class _Zstd:
    # This decoder cannot bound its output, so we bound its input: 4 bytes give at most 128 KiB.
    SLICE = 128

    def __init__(self) -> None:
        self._decoder = zstandard.ZstdDecompressor().decompressobj()
        self.ended = False
        self.unused = b""

    def expand(self, data: bytes) -> Iterator[bytes]:
        for start in range(0, len(data), self.SLICE):
            piece = self._decoder.decompress(data[start : start + self.SLICE])
            if self._decoder.eof:
                self.ended = True
                self.unused = self._decoder.unused_data + data[start + self.SLICE :]
            if piece:
                yield piece
            if self.ended:
                return


class _Members:
    """Gzip members or zstd frames in a row. Other bytes after one are ignored, as browsers do."""

    def __init__(self, member: type[_Gzip] | type[_Zstd], magic: bytes) -> None:
        self._new_member, self._magic = member, magic
        self._member = member()
        self._count = 1
        self._following = b""

    @property
    def ended(self) -> bool:
        return self._member.ended

    def expand(self, data: bytes) -> Iterator[bytes]:
        while data:
            if self._member.ended:
                data = self._following + data
                self._following = data[: len(self._magic)]
                if self._following != self._magic:
                    return
                self._member, self._following = self._new_member(), b""
                self._count += 1
                if self._count > _MAX_MEMBERS:
                    raise zlib.error("too many members")
            yield from self._member.expand(data)
            data = self._member.unused


class _Brotli:
    def __init__(self) -> None:
        self._decoder = brotli.Decompressor()
        self.ended = False

    def expand(self, data: bytes) -> Iterator[bytes]:
        while not self.ended:
            piece = self._decoder.process(data, output_buffer_limit=_STEP)
            data = b""
            self.ended = self._decoder.is_finished()
            yield piece
            if not piece and self._decoder.can_accept_more_data():
                return
