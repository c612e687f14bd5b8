"""The JSON in a page's scripts and attributes."""

import json
import re
from collections.abc import Iterator
from typing import Any

from selectolax.lexbor import LexborNode

MAX_JSON_DEPTH = 200
"""Deeper JSON counts as none, so that callers may recurse."""

_WRAPPING = re.compile(r"(?:\s|<!--|<!\[CDATA\[|/\*|\*/|//)*+")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


class Number(str):
    """A JSON number as it is written, so that `4.20` keeps its zero and a long id its digits."""

    __slots__ = ()


# Not strict: pages often have raw line breaks in strings.
_DECODER = json.JSONDecoder(
    parse_float=Number, parse_int=Number, parse_constant=lambda _: None, strict=False
)


def parse_json(text: str, start: int = 0) -> Any:
    """The object or array that begins at `start`, past comment marks; None if there is none.

    What follows it is ignored. Its numbers are `Number`s.
    """
    wrapping = _WRAPPING.match(text, start)
    start = wrapping.end() if wrapping else start
    if not text.startswith(("{", "["), start):
        return None
    try:
        data, end = _DECODER.raw_decode(text, start)
    except (ValueError, RecursionError):
        return None
    if _is_too_deep(data):
        return None
    return _well_formed(data) if _SURROGATE.search(text, start, end) else data


def json_ld(root: LexborNode) -> Iterator[Any]:
    """The data of each JSON-LD script that parses, in document order."""
    for script in root.css('script[type*="ld+json" i]'):
        if (data := parse_json(script.text())) is not None:
            yield data


def _is_too_deep(data: Any) -> bool:
    level = [data]
    for _ in range(MAX_JSON_DEPTH):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
        if not level:
            return False
    return True


def _well_formed(data: Any) -> Any:
    """With U+FFFD for half a surrogate pair, which JSON can spell and no file can hold."""
    if isinstance(data, dict):
        return {_well_formed(key): _well_formed(value) for key, value in data.items()}
    if isinstance(data, list):
        return [_well_formed(value) for value in data]
    if type(data) is str:
        return data.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return data
