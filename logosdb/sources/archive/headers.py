"""The headers of WARC records, ARC records and HTTP messages."""

import re
from typing import NamedTuple

from logosdb.sources.archive.limits import MAX_HEADER_BYTES, CutOffError, DamageError
from logosdb.sources.archive.streams import Buffer
from logosdb.sources.recorded import Fields, parse_fields, text_of

BLANK_LINE = re.compile(rb"\n\r?\n")
LINE_END = re.compile(rb"\n")

_WARC_LINE = re.compile(rb"WARC/\d\.\d\d?[ \t]*\r?\n")
# Version 1 has the URL, address, date, media type and length; version 2 has five more before the
# length. Old crawlers left spaces in URLs and media types.
_ARC = rb"([a-zA-Z][\w+.-]{1,20}:[^\n]*?) [\w.:-]{0,45} (\d{12,17}) ([^\n]{0,4000}) (\d{1,18})\r?\n"
_ARC_LINE = re.compile(_ARC)
_STATUS_LINE = re.compile(rb"\s{0,8}HTTP/?[\d.]* +(\d{3})\b", re.IGNORECASE)


class Warc:
    endings = (b"\r\n\r\n", b"\n\n")
    next_record = re.compile(_WARC_LINE.pattern + rb"[\w-]{1,50}:")

    @staticmethod
    def begins(head: bytes) -> bool:
        return bool(_WARC_LINE.match(head))

    @staticmethod
    def read_header(buffer: Buffer) -> Fields:
        header = _peek_header(buffer, BLANK_LINE)
        if Warc.next_record.search(header, 1):
            raise CutOffError
        buffer.advance(len(header))
        return parse_fields(header)


class Arc:
    endings = (b"\n",)
    next_record = re.compile(rb"(?<=\n)" + _ARC)

    @staticmethod
    def begins(head: bytes) -> bool:
        return bool(_ARC_LINE.match(head))

    @staticmethod
    def read_header(buffer: Buffer) -> Fields:
        """An ARC record's line, as the WARC fields that mean the same."""
        line = _ARC_LINE.match(_peek_header(buffer, LINE_END))
        if not line:
            raise DamageError("has no header")
        buffer.advance(line.end())
        url, date, media_type, length = map(text_of, line.groups())
        return {
            "warc-type": "warcinfo" if url.startswith("filedesc:") else "response",
            "warc-target-uri": url,
            "warc-date": date,
            "content-type": media_type.partition(" ")[0],
            "content-length": length,
        }


Format = type[Warc] | type[Arc]


def _peek_header(buffer: Buffer, end: re.Pattern[bytes]) -> bytes:
    header = buffer.peek_through(end, MAX_HEADER_BYTES)
    if header is not None:
        return header
    if len(buffer.peek(MAX_HEADER_BYTES)) < MAX_HEADER_BYTES:
        raise CutOffError
    raise DamageError(f"has a header of more than {MAX_HEADER_BYTES // 2**20} MiB")


class HttpHead(NamedTuple):
    status: int
    fields: Fields


def read_http_head(block: Buffer) -> HttpHead | None:
    """The last head of a reply, past any `100 Continue`. None where the block is a bare body."""
    head = None
    for _ in range(10):
        line = _STATUS_LINE.match(block.peek(64))
        if not line:
            break
        block.skip_padding()
        data = block.peek_through(BLANK_LINE, MAX_HEADER_BYTES) or block.peek(MAX_HEADER_BYTES)
        block.advance(len(data))
        head = HttpHead(int(line[1]), parse_fields(data))
        if head.status >= 200:
            break
    return head
