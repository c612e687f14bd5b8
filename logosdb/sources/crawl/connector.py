"""Connections that read a reply as a browser does.

aiohttp refuses much that browsers pass over, and has no setting for it. So each head, and the
lines between chunks, are put in regular form before aiohttp sees them.
"""

import asyncio
import re
from ipaddress import ip_address
from typing import Any

import aiohttp
from aiohttp.connector import Connection

from logosdb.sources.crawl.addresses import is_public

MAX_HEAD_BYTES = 256 * 1024

_START = re.compile(rb".{0,4}?http", re.IGNORECASE | re.DOTALL)
_START_BYTES = 8
_END = re.compile(rb"\n\r?\n")
_STATUS = re.compile(rb"(?:/(\d)(?:\.(\d))?)?[^ ]* *(\d*)")
_FOLD = re.compile(rb"[\r\n]+[ \t]+")
_FIELD = re.compile(rb"([\w!#$%&'*+.^`|~-]+)[ \t]*:(.*)")
_CONTROL = re.compile(rb"[\x01-\x08\x0a-\x1f\x7f]")
_LENGTH = re.compile(rb"\d{1,18}")
_CHUNK_SIZE = re.compile(rb"[0-9A-Fa-f]+")
_CHUNKED = b"\r\nTransfer-Encoding: chunked"
_REFUSED = b"not HTTP\r\n\r\n"
_FRAMING = (b"content-length", b"transfer-encoding")


class Connector(aiohttp.TCPConnector):
    has_met_public_address = False

    async def connect(self, req: aiohttp.ClientRequest, *rest: Any, **named: Any) -> Connection:
        connection = await super().connect(req, *rest, **named)
        if (transport := connection.transport) and connection.protocol is not None:
            transport.set_protocol(_OneReply(connection.protocol))
            if not req.proxy and (peer := transport.get_extra_info("peername")):
                self.has_met_public_address |= is_public(ip_address(peer[0]))
        return connection


class _OneReply(asyncio.Protocol):
    def __init__(self, parser: asyncio.Protocol) -> None:
        self._parser = parser
        self._held: bytearray | None = bytearray()
        """None once the body has begun."""
        self._chunks: _Chunks | None = None

    def data_received(self, data: bytes) -> None:
        while (held := self._held) is not None:
            searched = max(0, len(held) - 2)
            held += data
            start = _START.match(held)
            if start and (end := _END.search(held, searched, MAX_HEAD_BYTES)):
                status, head = _regular(bytes(held[start.end() : end.start()]))
                data = bytes(held[end.end() :])
                self._held = bytearray() if 100 <= status < 200 else None
                self._chunks = _Chunks() if head.endswith(_CHUNKED + b"\r\n\r\n") else None
                # Apart from the body, so that stray bytes after that cannot undo the reply.
                self._parser.data_received(head)
            elif len(held) >= (MAX_HEAD_BYTES if start else _START_BYTES):
                self._held, self._chunks, data = None, None, _REFUSED
            else:
                return
        if data := self._chunks.regular(data) if self._chunks else data:
            self._parser.data_received(data)

    def eof_received(self) -> bool | None:
        return self._parser.eof_received()

    def connection_lost(self, exc: Exception | None) -> None:
        self._parser.connection_lost(exc)

    def pause_writing(self) -> None:
        self._parser.pause_writing()

    def resume_writing(self) -> None:
        self._parser.resume_writing()


class _Chunks:
    """Ends each line between chunks with CRLF, and drops whatever follows the last."""

    def __init__(self) -> None:
        self._line = b""
        self._left = 0
        self._is_last = self._has_ended = False

    def regular(self, data: bytes) -> bytes:
        pieces, at = [], 0
        while at < len(data) and not self._has_ended:
            if self._left:
                pieces.append(piece := data[at : at + self._left])
                self._left, at = self._left - len(piece), at + len(piece)
            elif (end := data.find(b"\n", at)) < 0:
                self._line += data[at:]
                return b"".join(pieces) if len(self._line) < MAX_HEAD_BYTES else _REFUSED
            else:
                pieces.append(self._take_line((self._line + data[at:end]).strip()))
                self._line, at = b"", end + 1
        return b"".join(pieces)

    def _take_line(self, line: bytes) -> bytes:
        if self._is_last:
            self._has_ended = not line
            return b"" if line else b"\r\n"
        if size := _CHUNK_SIZE.match(line):
            self._left = int(size[0], 16)
            self._is_last = not self._left
        return line + b"\r\n"


def _regular(head: bytes) -> tuple[int, bytes]:
    """The status and the regular form of a head, which is given from after its `HTTP`."""
    first, _, rest = head.partition(b"\n")
    line = _STATUS.match(first)
    assert line
    is_1_1 = (line[1] or b"1", line[2] or b"0") >= (b"1", b"1")
    status = int(line[3][:4] or 200)
    matches = map(_FIELD.match, _FOLD.sub(b" ", rest).splitlines())
    fields = [(it[1], _CONTROL.sub(b" ", it[2]).strip()) for it in matches if it]

    def values(name: bytes) -> set[bytes]:
        lists = (value for key, value in fields if key.lower() == name)
        return {part.strip().lower() for value in lists for part in value.split(b",")}

    lengths, codings = map(values, _FRAMING)
    fields = [field for field in fields if field[0].lower() not in _FRAMING]
    if is_1_1 and b"chunked" in codings:
        fields.append((b"Transfer-Encoding", b"chunked"))
    elif len(lengths) > 1:
        return status, _REFUSED
    else:
        fields += [(b"Content-Length", it) for it in lengths if _LENGTH.fullmatch(it)]
    lines = [b"HTTP/1.%d %d -" % (is_1_1, status), *map(b": ".join, fields), b"", b""]
    return status, b"\r\n".join(lines)
