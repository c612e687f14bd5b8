"""Which request each reply answers. Only the reply to a GET is what a link leads to."""

from typing import NamedTuple

from logosdb.sources.archive.captures import Capture, record_ids
from logosdb.sources.archive.records import Record


class Request(NamedTuple):
    url: str | None
    method: str
    record_id: str | None
    concurrent: list[str]


def read_request(record: Record, url: str | None) -> Request:
    word = record.block.peek(16).partition(b" ")[0]
    return Request(
        url,
        word.decode().upper() if word.isalpha() else "GET",
        next(iter(record_ids(record.fields.get("warc-record-id"))), None),
        record_ids(record.fields.get("warc-concurrent-to")),
    )


class Methods:
    """A request and its reply may name each other either way round, or only stand together."""

    def __init__(self) -> None:
        self._by_id: dict[str | None, str] = {}
        self._neighbours: list[tuple[Request, Capture]] = []
        self._unpaired: Request | Capture | None = None

    def add(self, item: Request | Capture) -> None:
        if isinstance(item, Request) and item.method != "GET":
            names = filter(None, [item.record_id, *item.concurrent])
            self._by_id.update(dict.fromkeys(names, item.method))
        before, self._unpaired = self._unpaired, item
        match before, item:
            case (Request() as request, Capture() as reply) | (
                Capture() as reply,
                Request() as request,
            ):
                if request.url == reply.url:
                    self._unpaired = None
                    if request.method != "GET" and not (request.concurrent or reply.concurrent):
                        self._neighbours.append((request, reply))

    def settle(self, captures: list[Capture]) -> None:
        """Set each capture's method, once all records are read."""
        named = set()
        for capture in captures:
            for name in (capture.record_id, *capture.concurrent):
                if name in self._by_id:
                    capture.method = self._by_id[name]
                    named.add(name)
        for request, reply in self._neighbours:
            if request.record_id not in named:
                reply.method = request.method
