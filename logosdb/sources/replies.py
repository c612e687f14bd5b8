"""What is kept of a page's reply besides its body. Worker processes import this."""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from logosdb.dom.link_headers import Headers


class KeptReply(NamedTuple):
    url: str
    status: int
    headers: Headers
    """Those that bear on links, and a crawl's validators. Names are in lower case."""
    variant: str = ""
    """Tells one kind of request from another, since the site may answer them differently."""


def pack_replies(replies: Sequence[KeptReply]) -> str | None:
    return json.dumps(replies) if replies else None


def unpack_replies(text: str | None) -> tuple[KeptReply, ...]:
    return tuple(
        KeptReply(url, status, tuple(map(tuple, headers)), variant)
        for url, status, headers, variant in json.loads(text or "[]")
    )


def headers_named(names: Sequence[str], headers: Iterable[tuple[str, str]]) -> Headers:
    return tuple((name.lower(), value) for name, value in headers if name.lower() in names)
